title: Desktop review, 2018 method
description: >
  The full review of a SATA or NVMe drive: each point on a used, trimmed and rested drive, then
  what short benchmarks hide.
method: {fills: 1, trim: true, pause: 15m, region: 32GiB, duration: 40s, sample_interval: 1s}
tests:
  - {id: sequential-read, kind: io, pattern: sequential, read_percent: 100, block: 128KiB,
     depth: [1, 2, 4, 8, 16, 32], headline: {depth: [1, 32]}}
  - {id: sequential-write, kind: io, pattern: sequential, read_percent: 0, block: 128KiB,
     depth: [1, 2, 4, 8, 16, 32], headline: {depth: [1, 32]}}
  - {id: random-read, kind: io, pattern: random, read_percent: 100, block: 4KiB,
     depth: [1, 2, 4, 8, 16, 32], headline: {depth: [1, 4]}}
  - {id: random-write, kind: io, pattern: random, read_percent: 0, block: 4KiB,
     depth: [1, 2, 4, 8, 16, 32], headline: {depth: [1, 4]}}
  - {id: block-read, kind: io, pattern: random, read_percent: 100, depth: 4, headline: false,
     block: [512B, 1KiB, 2KiB, 4KiB, 8KiB, 16KiB, 32KiB, 64KiB, 128KiB, 256KiB]}
  - {id: block-write, kind: io, pattern: random, read_percent: 0, depth: 4, headline: false,
     block: [512B, 1KiB, 2KiB, 4KiB, 8KiB, 16KiB, 32KiB, 64KiB, 128KiB, 256KiB]}
  - {id: sequential-mixed, kind: io, pattern: sequential, block: 128KiB, depth: 1, threads: 2,
     read_percent: [100, 80, 60, 40, 20, 0], headline: {read_percent: [80]}}
  - {id: random-mixed, kind: io, pattern: random, block: 4KiB, depth: 1, threads: 4,
     read_percent: [100, 80, 60, 40, 20, 0], headline: {read_percent: [80]}}
  - {id: linear-write, kind: linear-write}
  - {id: degradation, kind: degradation, idle: 15m}
  - {id: trim-stall, kind: trim-stall, size: 32GiB, via: delete, files: 1, pattern: random,
     block: 4KiB}
  - {id: thermal, kind: thermal, read_percent: [100, 0]}
  - {id: crystal, kind: crystal, version: 6}
  - {id: files, kind: files, set: work}
  - {id: applications, kind: replay,
     trace: [app-writer, app-calc, app-impress, app-gimp, app-inkscape]}
  - {id: game-start, kind: replay, trace: game-start}
  - {id: desktop-start, kind: replay, trace: desktop-start}
