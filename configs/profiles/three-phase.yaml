title: Three-phase SATA 250 GB
description: Random writes pass clearly through the cache, direct writes and the steady state. Idling frees only the cache.
capacity: 250GB
read: {speed: 525MiB/s, iops: 97000, latency: 92us}
write: {speed: 300MiB/s, iops: 74000, latency: 27us, jitter: 1%}
cache: {static: 3GiB, speed: 500MiB/s, iops: 89000}
collection: {iops: 14000, jitter: 15%}
trim: {slowdown: 1s, speed: 50%}
heat: {idle: 30C, reading: 41C, writing: 48C, time_constant: 90s}
