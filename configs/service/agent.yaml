# The settings of `ssdlab-agent run`: each of its flags is a key here. See ssdlab-agent(1).
daemon: http://127.0.0.1:8440
#ca-file: /etc/ssdlab/lab.pem
token-file: /etc/ssdlab/agent.token
state: /var/lib/ssdlab-agent

# This machine's name in the lab. The agent does not start without one.
#bench: bench-1

# These drives will be OVERWRITTEN. `ssdlab-agent list` shows the serials.
#drive:
#  - serial:SERIAL

# Drives on one bench share links, CPU and heat, so by default only one works at a time.
#slots: 1
