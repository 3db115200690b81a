title: Forgetful SATA 256 GB
description: Passes any test of a day, and has lost data after a week of rest.
capacity: 256GB
read: {speed: 520MiB/s, iops: 85000, latency: 110us}
write: {speed: 450MiB/s, iops: 60000, latency: 35us}
damage: {kind: corrupt, at: 12GiB, size: 3GiB, after_idle: 7d}
