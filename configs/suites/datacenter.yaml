title: Data centre drive
description: >
  Server loads on the whole drive, each from a steady state of random writes: an enterprise mix in
  the style of JESD219 (not a certified result), a database with its log, flushes, and latency
  against offered load.
method: {fills: 1, trim: true, pause: 15m}
tests:
  - id: jesd219
    title: JESD219-style
    kind: workload
    precondition: steady
    warm_up: 5m
    duration: 15m
    streams:
      - name: mix
        read_percent: 40
        depth: 32
        threads: 4
        region: 100%
        block: {512B: 4%, 1KiB: 1%, 1536B: 1%, 2KiB: 1%, 2560B: 1%, 3KiB: 1%, 3584B: 1%,
                4KiB: 67%, 8KiB: 10%, 16KiB: 7%, 32KiB: 3%, 64KiB: 3%}
        hot: [{space: 5%, requests: 50%}, {space: 15%, requests: 30%}]
  - id: database
    title: Database
    kind: workload
    precondition: steady
    warm_up: 1m
    duration: 10m
    streams:
      - {name: queries, block: {8KiB: 70%, 16KiB: 30%}, depth: 32, region: 95%, rate: 10000iops,
         hot: [{space: 5%, requests: 50%}, {space: 15%, requests: 30%}]}
      - {name: checkpoints, read_percent: 0, block: 8KiB, depth: 8, region: 95%, rate: 1000iops}
      - {name: log, pattern: sequential, read_percent: 0, block: 16KiB, offset: 95%, region: 5%,
         rate: 4MiB/s, flush_every: 1}
  - id: flush
    title: Flush after each write
    kind: workload
    precondition: steady
    warm_up: 30s
    duration: 5m
    streams:
      - {name: commits, read_percent: 0, block: 4KiB, region: 100%, flush_every: 1}
  - id: latency-under-load
    title: Latency under load
    headline: false
    kind: workload
    precondition: steady
    warm_up: 30s
    duration: 2m
    streams:
      - {name: mixed, read_percent: 70, block: 4KiB, depth: 64, threads: 4, region: 100%,
         rate: [5000iops, 10000iops, 25000iops, 50000iops, 100000iops, 200000iops, 400000iops]}
