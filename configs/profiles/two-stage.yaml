title: Two-stage SATA 240 GB
description: Its cache has a fast stage and a slower one. A TRIM stops it. Data reads faster until it is pushed out of the cache.
capacity: 240GB
mixed_penalty: 45%
read: {speed: 515MiB/s, iops: 45000, latency: 179.7us}
write: {speed: 100MiB/s, iops: 12000, latency: 38us, jitter: 10%}
cache: {static: 5%, speed: 450MiB/s, iops: 64000, read_latency: 146us, keeps_copies: true}
second_stage: {size: 2%, speed: 270MiB/s, iops: 38000}
collection: {iops: 4000, jitter: 25%}
trim: {stop: 3.5s}
heat: {idle: 36C, reading: 50C, writing: 58C}
