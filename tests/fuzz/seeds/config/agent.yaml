bench: one
drive: [/a, /b]
slots: 2
trim: yes
spool_limit: 1.5 GiB
pause: 15m
