CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    bench TEXT,
    hash TEXT NOT NULL UNIQUE, -- BLAKE2b-256 of the secret, in hexadecimal
    created_by TEXT,
    created_ms INTEGER NOT NULL,
    revoked_ms INTEGER -- the row stays, so that an old token file cannot bring it back
) STRICT;
CREATE UNIQUE INDEX tokens_in_force ON tokens (name) WHERE revoked_ms IS NULL;

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time_ms INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT
) STRICT;
