title: Huge cache SATA 240 GB
description: All free flash serves as cache, a third of the drive. Data reads faster until it is pushed out of it.
capacity: 240GB
mixed_penalty: 45%
read: {speed: 500MiB/s, iops: 40000, latency: 195.7us}
write: {speed: 60MiB/s, iops: 6000, latency: 40us, jitter: 15%}
cache: {dynamic: 33.3%, speed: 400MiB/s, iops: 55000, read_latency: 163.4us, keeps_copies: true}
folding: {speed: 120MiB/s}
collection: {iops: 2000, jitter: 30%}
trim: {stop: 3.5s}
