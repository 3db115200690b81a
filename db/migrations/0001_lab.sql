-- Columns ending in _ms are wall-clock times for display. Documents are JSON with sorted keys.

CREATE TABLE benches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    instance TEXT NOT NULL,
    session TEXT NOT NULL,
    version TEXT NOT NULL,
    slots INTEGER NOT NULL,
    facts TEXT,
    seen_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE drives (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    bench INTEGER REFERENCES benches, -- NULL for an imported drive
    path TEXT,
    model TEXT NOT NULL,
    serial TEXT NOT NULL,
    firmware TEXT NOT NULL,
    interface TEXT NOT NULL,
    target TEXT NOT NULL,
    capacity_bytes INTEGER,
    traits TEXT,
    facts TEXT,
    label TEXT, -- NULL: the model stands in
    spec TEXT NOT NULL DEFAULT '{}'
) STRICT;

CREATE TABLE drive_history (
    id INTEGER PRIMARY KEY,
    drive INTEGER NOT NULL REFERENCES drives,
    bench TEXT NOT NULL,
    firmware TEXT NOT NULL,
    since_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX drive_history_by_drive ON drive_history (drive);

CREATE TABLE suites (
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    text TEXT NOT NULL,
    saved_ms INTEGER NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (name, version)
) STRICT;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    drive INTEGER NOT NULL REFERENCES drives,
    suite TEXT NOT NULL,
    suite_version INTEGER, -- NULL for a built-in suite
    state TEXT NOT NULL,
    error TEXT,
    priority INTEGER NOT NULL DEFAULT 0,
    note TEXT,
    submitter TEXT,
    -- Of the drive as the run found it.
    target TEXT NOT NULL,
    bench TEXT,
    firmware TEXT,
    capacity_bytes INTEGER,
    deviations TEXT NOT NULL DEFAULT '[]',
    write_bytes INTEGER NOT NULL DEFAULT 0,
    created_ms INTEGER NOT NULL,
    started_ms INTEGER,
    ended_ms INTEGER,
    -- Where the scheduler stands in it.
    progress TEXT
) STRICT;
CREATE INDEX runs_by_drive ON runs (drive);
CREATE INDEX runs_by_state ON runs (state);
CREATE INDEX runs_in_progress ON runs (id) WHERE progress IS NOT NULL;

-- Large and seldom read, so kept apart from the run.
CREATE TABLE run_facts (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    suite TEXT, -- resolved
    bench TEXT,
    drive TEXT,
    health_before TEXT,
    health_after TEXT
) STRICT;

CREATE TABLE submissions (
    key TEXT PRIMARY KEY,
    request TEXT NOT NULL,
    runs TEXT NOT NULL
) STRICT;

CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    test TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    settings TEXT,
    outline TEXT NOT NULL, -- its jobs without their steps
    steps TEXT NOT NULL,   -- a list for each job
    UNIQUE (run, position)
) STRICT;

CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
    position INTEGER NOT NULL, -- in its trial; suite order is (trial, position)
    attempt INTEGER NOT NULL DEFAULT 1,
    latest INTEGER NOT NULL DEFAULT 1,
    test TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    point TEXT NOT NULL,
    headline INTEGER NOT NULL DEFAULT 0,
    definition TEXT NOT NULL,
    deviations TEXT NOT NULL DEFAULT '[]',
    planned_flags TEXT NOT NULL DEFAULT '[]',
    state TEXT NOT NULL,
    reason TEXT,
    pause_ns INTEGER,
    flags TEXT NOT NULL DEFAULT '[]',
    metrics TEXT NOT NULL DEFAULT '{}', -- as computed; corrections lie over these and the verdicts
    verdicts TEXT NOT NULL DEFAULT '{}',
    corrections TEXT NOT NULL DEFAULT '{}', -- {NAME: {value, note}}
    excluded INTEGER NOT NULL DEFAULT 0,
    note TEXT,
    sentence TEXT,
    analysis_version INTEGER,
    findings TEXT -- {phases, events, details}
) STRICT;
CREATE INDEX results_by_run ON results (run, trial, position);
CREATE INDEX results_by_trial ON results (trial);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY, -- rises with time
    number INTEGER NOT NULL, -- random; the agent knows it by this
    trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    position INTEGER NOT NULL,
    outcome TEXT,
    error TEXT,
    pause_ns INTEGER, -- as the agent attested it
    flags TEXT NOT NULL DEFAULT '[]',
    released_ms INTEGER NOT NULL,
    started_ms INTEGER,
    ended_ms INTEGER
) STRICT;
CREATE INDEX jobs_by_trial ON jobs (trial, attempt);

CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    result INTEGER, -- the position in its trial of the result that it measures, if any
    step TEXT NOT NULL,
    report TEXT, -- NULL unless it ran to its end
    UNIQUE (job, position)
) STRICT;

-- Samples are appended to the journal as they arrive, which stays fast with thousands of streams.
-- Each row points to its step's row before it; the chain is copied into a chunk now and then, and the
-- journal is cut off below the oldest chain.
CREATE TABLE sample_journal (
    id INTEGER PRIMARY KEY,
    previous INTEGER,
    packed BLOB NOT NULL
) STRICT;

-- One small row for each job that is out, so that the rows which change every second share few pages.
CREATE TABLE job_cursors (
    job INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    seq INTEGER NOT NULL DEFAULT 0, -- the last record stored
    step INTEGER,                   -- the one that is running
    chain_first INTEGER,
    chain_last INTEGER,
    chain_samples INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE sample_chunks (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    count INTEGER NOT NULL,
    packed BLOB NOT NULL
) STRICT;
CREATE INDEX sample_chunks_by_step ON sample_chunks (step);
