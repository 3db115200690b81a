-- A long step's samples are folded 4,096 at a time. Each fold leaves a mark, from which reading can
-- begin, and coarser copies: a sample of level N stands for 16^N.
CREATE TABLE sample_marks (
    step INTEGER NOT NULL,
    position INTEGER NOT NULL, -- these three count all samples before it
    elapsed_ns INTEGER NOT NULL,
    written_bytes INTEGER NOT NULL,
    chunk INTEGER NOT NULL, -- it has the last of them
    chunk_position INTEGER NOT NULL,
    PRIMARY KEY (step, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE sample_levels (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL,
    level INTEGER NOT NULL,
    position INTEGER NOT NULL, -- of the first sample that it stands for
    packed BLOB NOT NULL,
    UNIQUE (step, level, position)
) STRICT;

DROP INDEX sample_chunks_by_step;
CREATE INDEX sample_chunks_by_step ON sample_chunks (step, id, count);

CREATE TABLE unfolded_steps (step INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE) STRICT;
INSERT INTO unfolded_steps SELECT step FROM sample_chunks GROUP BY step HAVING sum(count) >= 4096;

-- Months of samples cannot be deleted in one short transaction, so they outlive their step until
-- they are swept. This is SQLite's way to drop a constraint without copying the table.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, ' REFERENCES steps ON DELETE CASCADE', '')
WHERE name = 'sample_chunks';
PRAGMA writable_schema = RESET;

CREATE TABLE unswept_steps (step INTEGER PRIMARY KEY) STRICT;
CREATE TRIGGER leave_samples_to_sweep AFTER DELETE ON steps
WHEN EXISTS (SELECT 1 FROM sample_chunks WHERE step = old.id)
BEGIN
    INSERT INTO unswept_steps VALUES (old.id);
END;

ALTER TABLE steps ADD COLUMN started_ms INTEGER; -- on its bench's clock; NULL if the agent did not say

-- For the webhook, until they are delivered or given up.
CREATE TABLE notices (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    notice TEXT NOT NULL
) STRICT;

-- A drive with the same identity that has work on another bench, which has not let it go.
ALTER TABLE drives ADD COLUMN may_be INTEGER REFERENCES drives ON DELETE SET NULL;
CREATE INDEX drives_in_doubt ON drives (may_be) WHERE may_be IS NOT NULL;

-- The steps of a trial are large, and the same for like drives. Its own column then holds '[]'.
CREATE TABLE shared_steps (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    steps TEXT NOT NULL
) STRICT;
ALTER TABLE trials ADD COLUMN shared_steps INTEGER REFERENCES shared_steps;
CREATE INDEX trials_by_shared_steps ON trials (shared_steps);
CREATE TRIGGER drop_unused_steps AFTER DELETE ON trials
WHEN NOT EXISTS (SELECT 1 FROM trials WHERE shared_steps = old.shared_steps)
BEGIN
    DELETE FROM shared_steps WHERE id = old.shared_steps;
END;
