title: Long TRIM stop SATA 240 GB
description: Slow after a small cache, and a TRIM stops it for over five seconds. Data reads slightly faster until it idles.
capacity: 240GB
mixed_penalty: 50%
read: {speed: 480MiB/s, iops: 32000, latency: 209us}
write: {speed: 60MiB/s, iops: 7000, latency: 45us, jitter: 15%}
cache: {static: 2.5%, speed: 420MiB/s, iops: 40000, read_latency: 199.2us}
folding: {speed: 100MiB/s}
collection: {iops: 2200, jitter: 30%}
trim: {stop: 5.5s}
heat: {idle: 31C, reading: 42C, writing: 46C}
