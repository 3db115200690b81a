-- A run that failed, or failed its acceptance, asks for attention until somebody acknowledges it.
ALTER TABLE runs ADD COLUMN acknowledged_by TEXT;
ALTER TABLE runs ADD COLUMN acknowledged_ms INTEGER;

-- A removed bench keeps its row for its drives, and is listed again if its agent returns.
ALTER TABLE benches ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;

CREATE INDEX audit_by_subject ON audit (subject);

-- What a run's steps have reported, of all attempts.
ALTER TABLE runs ADD COLUMN written_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET written_bytes = (
    SELECT CAST(total(s.report ->> 'write_bytes') AS INTEGER)
    FROM trials t JOIN jobs j ON j.trial = t.id JOIN steps s ON s.job = j.id WHERE t.run = runs.id);
