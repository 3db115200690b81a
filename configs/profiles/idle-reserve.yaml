title: Idle reserve SATA 500 GB
description: No cache, but it collects garbage while idle, and so takes 1.7 GB at speed even when saturated.
capacity: 500GB
read: {speed: 520MiB/s, iops: 92000, latency: 118us}
write: {speed: 330MiB/s, iops: 42000, latency: 32us, jitter: 3%}
collection: {iops: 9000, jitter: 12%, reserve: 1.7GB}
trim: {slowdown: 2s}
heat: {idle: 32C, reading: 44C, writing: 52C}
