title: Slow TRIM NVMe 500 GB
description: Fast, with a static and a dynamic cache. A TRIM slows it for a quarter of a minute, but never stops it.
capacity: 500GB
mixed_penalty: 10%
read: {speed: 3300MiB/s, iops: 370000, latency: 70us}
write: {speed: 620MiB/s, iops: 110000, latency: 20us, jitter: 3%}
cache: {static: 4GB, dynamic: 18GB, speed: 2250MiB/s, iops: 210000, read_latency: 58us}
folding: {speed: 500MiB/s}
collection: {iops: 32000, jitter: 10%}
trim: {slowdown: 16s, speed: 55%}
heat: {idle: 42C, reading: 68C, writing: 72C, time_constant: 80s, limit: 82C}
