CREATE TABLE comparisons (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    title TEXT,
    mode TEXT NOT NULL, -- latest or frozen
    sections TEXT NOT NULL,
    units TEXT NOT NULL,
    saved_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE comparison_runs (
    comparison INTEGER NOT NULL REFERENCES comparisons ON DELETE CASCADE,
    position INTEGER NOT NULL,
    run INTEGER NOT NULL, -- as saved; unless the comparison is frozen, it may since be deleted
    drive INTEGER NOT NULL,
    suite TEXT NOT NULL,
    reference INTEGER NOT NULL,
    frozen TEXT, -- the run and its drive as they were
    PRIMARY KEY (comparison, position)
) STRICT;
CREATE INDEX comparison_runs_by_run ON comparison_runs (run);

-- Copies of results, which later corrections and analyses do not reach.
CREATE TABLE frozen_results (
    comparison INTEGER NOT NULL REFERENCES comparisons ON DELETE CASCADE,
    run INTEGER NOT NULL,
    trial INTEGER NOT NULL,
    position INTEGER NOT NULL,
    id INTEGER NOT NULL,
    test TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    point TEXT NOT NULL,
    definition TEXT NOT NULL,
    state TEXT NOT NULL,
    deviations TEXT NOT NULL,
    flags TEXT NOT NULL,
    metrics TEXT NOT NULL,
    verdicts TEXT NOT NULL,
    corrections TEXT NOT NULL,
    reason TEXT,
    note TEXT,
    sentence TEXT,
    findings TEXT,
    pause_ns INTEGER,
    headline INTEGER NOT NULL,
    excluded INTEGER NOT NULL,
    PRIMARY KEY (comparison, run, trial, position)
) STRICT;
