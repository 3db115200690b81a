title: Throttling NVMe 512 GB
description: Idles warm, and throttles after two minutes of reading. Frees nothing while idle.
capacity: 512GB
read: {speed: 2900MiB/s, iops: 330000, latency: 76us}
write: {speed: 900MiB/s, iops: 135000, latency: 24us, jitter: 1%}
cache: {static: 4GiB, speed: 1900MiB/s, iops: 150000}
folding: {when_idle: false}
collection: {iops: 62000, jitter: 8%}
trim: {slowdown: 2.5s, speed: 35%}
heat: {idle: 60C, reading: 84C, writing: 73C, time_constant: 122s, limit: 75C}
