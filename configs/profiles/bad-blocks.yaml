title: Bad blocks SATA 256 GB
description: Fast enough, but 48 MiB in the middle of it cannot be read back.
capacity: 256GB
read: {speed: 520MiB/s, iops: 85000, latency: 110us}
write: {speed: 450MiB/s, iops: 60000, latency: 35us}
damage: {kind: unreadable, at: 140GiB, size: 48MiB}
