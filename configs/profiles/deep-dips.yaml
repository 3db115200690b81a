title: Deep dips SATA 240 GB
description: A large dynamic cache, then very slow writes with deep dips. Data reads faster until it is pushed out of the cache.
capacity: 240GB
mixed_penalty: 50%
read: {speed: 490MiB/s, iops: 38000, latency: 191.8us}
write: {speed: 30MiB/s, iops: 3500, latency: 42us, jitter: 20%}
cache: {dynamic: 18%, speed: 416MiB/s, iops: 52000, read_latency: 157.1us, keeps_copies: true}
folding: {speed: 80MiB/s}
collection: {iops: 1200, jitter: 30%}
dips: {every: 6GiB, length: 4s, speed: 20%}
trim: {stop: 4s}
