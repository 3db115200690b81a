title: Endurance, to the death
description: >
  Writes the drive over and over until it dies or the run is cancelled, which may take a year. It
  DESTROYS the drive. To stop at a volume or after a time, copy the suite and set `volume` or
  `duration`.
method: {fills: 1, trim: true, pause: 15m}
tests:
  - {id: endurance, kind: endurance, load: sequential, static: 10%}
