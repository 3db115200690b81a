title: Budget drive review, 2021 method
description: >
  For drives that lean on a large write cache: data is pushed out of the cache before it is read,
  and the cache itself is measured.
method: {fills: 1, trim: true, pause: 15m, region: 32GiB, duration: 40s, sample_interval: 1s}
tests:
  - {id: sequential-read, kind: io, pattern: sequential, read_percent: 100, block: 128KiB,
     depth: [1, 32], evict: 40%}
  - {id: sequential-write, kind: io, pattern: sequential, read_percent: 0, block: 128KiB,
     depth: [1, 32], evict: 40%}
  - {id: random-read, kind: io, pattern: random, read_percent: 100, block: 4KiB,
     depth: [1, 4], evict: 40%}
  - {id: random-write, kind: io, pattern: random, read_percent: 0, block: 4KiB,
     depth: [1, 4], evict: 40%}
  - {id: linear-write, kind: linear-write}
  - {id: degradation, kind: degradation, idle: 30m}
  - {id: slc-read, kind: slc-read}
  - {id: trim-stall, kind: trim-stall, size: 32GiB, via: delete, files: 4, pattern: sequential,
     block: 1MiB}
  - {id: thermal, kind: thermal, read_percent: 0}
  - {id: crystal, kind: crystal, version: 8}
  - {id: files, kind: files, set: work, evict: 40%}
  - {id: applications, kind: replay,
     trace: [app-writer, app-calc, app-impress, app-gimp, app-inkscape]}
