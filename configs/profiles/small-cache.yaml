title: Small cache NVMe 500 GB
description: A small, very fast cache, even writes after it, and a short stop on TRIM. Runs hot without throttling.
capacity: 500GB
mixed_penalty: 15%
read: {speed: 3200MiB/s, iops: 400000, latency: 82us}
write: {speed: 840MiB/s, iops: 60000, latency: 22us, jitter: 1%}
cache: {static: 5GiB, speed: 2400MiB/s, iops: 120000}
folding: {speed: 600MiB/s}
collection: {iops: 25000, jitter: 3%}
trim: {stop: 1s, slowdown: 2s}
heat: {idle: 50C, reading: 76C, writing: 81.3C, limit: 85C}
