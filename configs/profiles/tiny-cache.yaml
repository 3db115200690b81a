title: Tiny cache SATA 250 GB
description: A cache of a few gigabytes, and half the speed after it. Data reads faster until it is pushed out of the cache.
capacity: 250GB
read: {speed: 530MiB/s, iops: 92000, latency: 113.7us}
write: {speed: 230MiB/s, iops: 30000, latency: 30us, jitter: 12%}
cache: {static: 1.5%, speed: 500MiB/s, iops: 78000, read_latency: 99.2us, keeps_copies: true}
collection: {iops: 9000, jitter: 20%}
trim: {slowdown: 1.5s}
heat: {idle: 32C, reading: 45C, writing: 53C}
