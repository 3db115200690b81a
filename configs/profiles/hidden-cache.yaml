title: Hidden cache SATA 500 GB
description: Its flash keeps up with the interface, so its cache does not show.
capacity: 500GB
read: {speed: 525MiB/s, iops: 98000, latency: 90us}
write: {speed: 500MiB/s, iops: 89000, latency: 27us, jitter: 1%}
cache: {static: 6GiB, speed: 500MiB/s, iops: 89000}
collection: {iops: 14000, jitter: 15%}
trim: {slowdown: 1s, speed: 50%}
heat: {idle: 30C, reading: 42C, writing: 51C, time_constant: 90s}
