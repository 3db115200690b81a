title: Short-lived NVMe 128 GB
description: Wears out within hours. Its wear figure reaches 100%, then pages fail, and then it takes no more writes.
capacity: 128GB
read: {speed: 2200MiB/s, iops: 200000, latency: 85us}
write: {speed: 1100MiB/s, iops: 90000, latency: 25us}
wear: {life: 11TB, errors_after: 12TB, dies_after: 14TB}
