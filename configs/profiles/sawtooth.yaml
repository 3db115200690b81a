title: Sawtooth SATA 480 GB
description: Empties its cache in batches under any load, so its speed swings between fast and slow.
capacity: 480GB
mixed_penalty: 40%
read: {speed: 510MiB/s, iops: 58000, latency: 140us}
write: {speed: 65MiB/s, iops: 6000, latency: 36us, jitter: 10%}
cache: {static: 12GiB, speed: 450MiB/s, iops: 62000, read_latency: 105us}
folding: {speed: 220MiB/s, under_load: always, batch: 8GiB}
collection: {iops: 3000, jitter: 15%}
trim: {stop: 2s}
heat: {idle: 34C, reading: 45C, writing: 50C}
