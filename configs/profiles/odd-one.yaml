title: No cache SATA 256 GB
description: Sold as the same model as no-cache, but its random writes are far slower. The outlier of a lot.
capacity: 256GB
noise: 2%
read: {speed: 500MiB/s, iops: 60000, latency: 124.5us}
write: {speed: 265MiB/s, iops: 11000, latency: 36us, jitter: 4%}
collection: {iops: 9000, jitter: 20%}
trim: {stop: 2.5s}
