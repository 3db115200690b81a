title: Random sawtooth SATA 256 GB
description: Empties its cache in batches under random writes, which makes a sawtooth. Ignores TRIM load. Data reads faster until it idles.
capacity: 256GB
mixed_penalty: 40%
read: {speed: 520MiB/s, iops: 62000, latency: 133us}
write: {speed: 70MiB/s, iops: 4000, latency: 34us, jitter: 10%}
cache: {static: 2.5%, speed: 441MiB/s, iops: 60000, read_latency: 94.1us}
folding: {speed: 60MiB/s, under_load: random, batch: 2GiB}
collection: {iops: 2500, jitter: 15%}
heat: {idle: 33C, reading: 43C, writing: 47C}
