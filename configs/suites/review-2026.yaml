title: Desktop review, 2026 method
description: >
  A working day on an NVMe drive: the headline figures, the cache on an empty and a partly full
  drive and how soon it comes back, latency under load, reads beside a heavy writer, files and
  traces.
method: {fills: 1, trim: true, pause: 15m, region: 32GiB, duration: 40s, sample_interval: 1s}
tests:
  - {id: sequential-read, kind: io, pattern: sequential, read_percent: 100, block: 1MiB,
     depth: [1, 8], share_preparation: true}
  - {id: sequential-write, kind: io, pattern: sequential, read_percent: 0, block: 1MiB,
     depth: [1, 8]}
  - {id: random-read, kind: io, pattern: random, read_percent: 100, block: 4KiB,
     depth: [1, 4, 32], share_preparation: true, headline: {depth: [1, 32]}}
  - {id: random-write, kind: io, pattern: random, read_percent: 0, block: 4KiB, depth: [1, 32]}
  - {id: random-mixed, kind: io, pattern: random, read_percent: 70, block: 4KiB, depth: 4}
  - {id: linear-write, kind: linear-write, occupied: [0%, 50%, 80%]}
  - {id: cache-recovery, kind: cache-recovery}
  - id: latency-under-load
    title: Latency under load
    kind: workload
    share_preparation: true
    headline: false
    streams:
      - {name: reads, depth: 64, threads: 4,
         rate: [5000iops, 20000iops, 50000iops, 100000iops, 200000iops, 400000iops, 800000iops]}
  - id: reads-beside-writer
    title: Reads beside a heavy writer
    kind: workload
    duration: 2m
    streams:
      - {name: reader, depth: 256, rate: 1000iops}
      - {name: writer, pattern: sequential, read_percent: 0, block: 1MiB, depth: 4, offset: 32GiB,
         region: 100%}
  - {id: files, kind: files, set: work}
  - {id: applications, kind: replay,
     trace: [app-writer, app-calc, app-impress, app-gimp, app-inkscape]}
  - {id: game-start, kind: replay, trace: game-start}
