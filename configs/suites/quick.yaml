title: Quick look
description: >
  A few minutes for a first try, on a drive or a scratch file. It has no fill and hardly a pause,
  so it is nonstandard: do not publish its figures.
method: {fills: 0, trim: true, pause: 2s, region: 2%, duration: 5s, sample_interval: 500ms}
tests:
  - {id: sequential-read, kind: io, pattern: sequential, read_percent: 100, block: 128KiB,
     depth: [1, 32], share_preparation: true}
  - {id: sequential-write, kind: io, pattern: sequential, read_percent: 0, block: 128KiB, depth: 32}
  - {id: random-read, kind: io, pattern: random, read_percent: 100, block: 4KiB,
     depth: [1, 4, 32], share_preparation: true}
  - {id: random-write, kind: io, pattern: random, read_percent: 0, block: 4KiB, depth: [1, 32]}
  - {id: random-mixed, kind: io, pattern: random, read_percent: 70, block: 4KiB, depth: 4}
  - {id: linear-write, kind: linear-write, duration: 1m}
