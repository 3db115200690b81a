title: Steady state, client profile
description: >
  In the style of SNIA's SSS PTS 2.0, and not a certified result:
  75% of the drive, 2 threads at depth 16 and the write cache on.
method: {fills: 1, trim: true, pause: 15m}
tests:
  - {id: iops, kind: steady-state, test: iops, profile: client}
  - {id: throughput, kind: steady-state, test: throughput, profile: client}
  - {id: latency, kind: steady-state, test: latency, profile: client}
  - {id: saturation, kind: steady-state, test: saturation, profile: client}
