title: Steady state, enterprise profile
description: >
  In the style of SNIA's SSS PTS 2.0, and not a certified result:
  the whole drive, 4 threads at depth 32 and the write cache off.
method: {fills: 1, trim: true, pause: 15m}
tests:
  - {id: iops, kind: steady-state, test: iops, profile: enterprise}
  - {id: throughput, kind: steady-state, test: throughput, profile: enterprise}
  - {id: latency, kind: steady-state, test: latency, profile: enterprise}
  - {id: saturation, kind: steady-state, test: saturation, profile: enterprise}
