CREATE TABLE traces (
    name TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    description TEXT NOT NULL,
    statistics TEXT NOT NULL,
    saved_ms INTEGER NOT NULL
) STRICT;

-- The stored form of proto/trace_file.h, in pieces. Names may share it, and it outlives its last
-- name while an unfinished run needs it.
CREATE TABLE trace_chunks (
    hash TEXT NOT NULL,
    position INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (hash, position)
) STRICT;
