title: Uneven SATA 500 GB
description: Even in linear writes, very uneven in random ones, for which its cache is also smaller.
capacity: 500GB
noise: 0.5%
read: {speed: 535MiB/s, iops: 94000, latency: 112us}
write: {speed: 408MiB/s, iops: 26000, latency: 30us, jitter: 30%}
cache: {static: 7GB, speed: 500MiB/s, iops: 80000, random_yield: 71.5%}
collection: {iops: 14000, jitter: 35%}
trim: {slowdown: 1.5s}
heat: {idle: 33C, reading: 46C, writing: 56.2C}
