title: Counterfeit USB 1 TB
description: Says 1 TB and holds 64 GB. Its addresses wrap around, so new data takes the place of old.
capacity: 1TB
read: {speed: 420MiB/s, iops: 9000, latency: 350us}
write: {speed: 380MiB/s, iops: 4000, latency: 400us}
counterfeit: {real_capacity: 64GB}
