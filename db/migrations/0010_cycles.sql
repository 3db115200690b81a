-- A row for each job of a trial with cycles, as proto/cycle.h describes it. The job's own rows go
-- when the next one begins, so a year of cycles takes a few MiB.
CREATE TABLE cycles (
    trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
    entry INTEGER NOT NULL,
    ending TEXT NOT NULL,
    ended_ms INTEGER NOT NULL,
    damaged_bytes INTEGER NOT NULL,
    cycles INTEGER NOT NULL,
    written_bytes INTEGER NOT NULL,
    worked_ns INTEGER NOT NULL,
    load_bytes INTEGER NOT NULL,
    load_ns INTEGER NOT NULL,
    errors INTEGER NOT NULL,
    first_error_bytes INTEGER NOT NULL,
    wear_since_bytes INTEGER NOT NULL,
    trouble TEXT,
    wear_percent INTEGER,
    spare_percent INTEGER,
    media_errors INTEGER,
    reallocated_blocks INTEGER,
    host_bytes INTEGER,
    flash_bytes INTEGER,
    temperature_c INTEGER,
    PRIMARY KEY (trial, entry)
) STRICT, WITHOUT ROWID;
