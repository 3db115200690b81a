title: Incoming inspection
description: >
  For drives that have just arrived: is each what it says, does it keep what is written, is it as
  fast as its kind, and does its health stay the same meanwhile. Identity and health are recorded
  with the run. It writes the drive about three times.
method: {fills: 1, trim: true, pause: 15m, region: 5%, duration: 20s, sample_interval: 1s}
tests:
  - {id: integrity, kind: integrity}
  - {id: sequential-read, kind: io, pattern: sequential, read_percent: 100, block: 128KiB, depth: 32}
  - {id: sequential-write, kind: io, pattern: sequential, read_percent: 0, block: 128KiB, depth: 32}
  - {id: random-read, kind: io, pattern: random, read_percent: 100, block: 4KiB, depth: [1, 32],
     share_preparation: true}
  - {id: random-write, kind: io, pattern: random, read_percent: 0, block: 4KiB, depth: 32}
