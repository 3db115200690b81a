title: Desktop review, 2015 method
description: >
  The review method of the SATA years: longer points, 256 KiB sequential blocks and a finer mixed
  sweep.
method: {fills: 1, trim: true, pause: 15m, region: 32GiB, duration: 180s, sample_interval: 1s}
tests:
  - {id: sequential-read, kind: io, pattern: sequential, read_percent: 100, block: 256KiB,
     depth: 1, duration: 60s}
  - {id: sequential-write, kind: io, pattern: sequential, read_percent: 0, block: 256KiB,
     depth: 1, duration: 60s}
  - {id: random-read, kind: io, pattern: random, read_percent: 100, block: 4KiB,
     depth: [1, 2, 4, 8, 16, 32], headline: {depth: [1, 4]}}
  - {id: random-write, kind: io, pattern: random, read_percent: 0, block: 4KiB,
     depth: [1, 2, 4, 8, 16, 32], headline: {depth: [1, 4]}}
  - {id: block-read, kind: io, pattern: random, read_percent: 100, depth: 4, headline: false,
     block: [512B, 1KiB, 2KiB, 4KiB, 8KiB, 16KiB, 32KiB, 64KiB, 128KiB, 256KiB]}
  - {id: block-write, kind: io, pattern: random, read_percent: 0, depth: 4, headline: false,
     block: [512B, 1KiB, 2KiB, 4KiB, 8KiB, 16KiB, 32KiB, 64KiB, 128KiB, 256KiB]}
  - {id: sequential-mixed, kind: io, pattern: sequential, block: 128KiB, depth: 1, threads: 2,
     duration: 60s, read_percent: [100, 90, 80, 70, 60, 50, 40, 30, 20, 10, 0],
     headline: {read_percent: 80}}
  - {id: degradation, kind: degradation, idle: 15m}
  - {id: crystal, kind: crystal, version: 3}
  - {id: files, kind: files, set: [iso, program, work]}
  - {id: applications, kind: replay,
     trace: [app-writer, app-calc, app-impress, app-gimp, app-inkscape]}
