title: Long-lived SATA 3.84 TB
description: A data centre drive that takes a year of writing without an error.
capacity: 3840GB
read: {speed: 530MiB/s, iops: 95000, latency: 105us}
write: {speed: 500MiB/s, iops: 70000, latency: 30us}
collection: {iops: 32000, jitter: 2%}
wear: {life: 24PB, errors_after: 30PB, dies_after: 36PB}
