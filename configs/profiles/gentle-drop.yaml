title: Gentle drop SATA 250 GB
description: A large cache and fast flash behind it. A TRIM barely shows. Data reads faster until it idles.
capacity: 250GB
mixed_penalty: 15%
read: {speed: 535MiB/s, iops: 98000, latency: 100.7us}
write: {speed: 350MiB/s, iops: 68000, latency: 26us, jitter: 2%}
cache: {static: 1.2%, dynamic: 13.8%, speed: 500MiB/s, iops: 90000, read_latency: 78.9us}
folding: {speed: 300MiB/s}
collection: {iops: 15000, jitter: 10%}
trim: {slowdown: 0.5s}
heat: {idle: 29C, reading: 40C, writing: 47C}
