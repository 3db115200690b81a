ALTER TABLE runs ADD COLUMN label TEXT; -- its own, which follows its drive's
ALTER TABLE runs ADD COLUMN tags TEXT NOT NULL DEFAULT '[]'; -- likewise

-- Judged anew whenever a result, a claim or the baseline changes.
ALTER TABLE runs ADD COLUMN acceptance TEXT;
ALTER TABLE run_facts ADD COLUMN checks TEXT;
ALTER TABLE runs ADD COLUMN baseline INTEGER REFERENCES runs;
CREATE INDEX runs_by_baseline ON runs (baseline) WHERE baseline IS NOT NULL;

ALTER TABLE results ADD COLUMN repeat INTEGER NOT NULL DEFAULT 1;
ALTER TABLE frozen_results ADD COLUMN repeat INTEGER NOT NULL DEFAULT 1;
ALTER TABLE comparisons ADD COLUMN grouping TEXT;
