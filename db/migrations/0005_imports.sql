CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE, -- of the content and of what the user said about it
    name TEXT,
    format TEXT NOT NULL,
    submitter TEXT,
    created_ms INTEGER NOT NULL,
    original BLOB NOT NULL
) STRICT;

CREATE TABLE import_runs (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    import INTEGER NOT NULL REFERENCES imports
) STRICT;
CREATE INDEX import_runs_by_import ON import_runs (import);

-- A file goes with its last run, so that it can be imported again.
CREATE TRIGGER forget_import AFTER DELETE ON import_runs
WHEN NOT EXISTS (SELECT 1 FROM import_runs WHERE import = old.import)
BEGIN
    DELETE FROM imports WHERE id = old.import;
END;
