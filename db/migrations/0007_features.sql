-- The names from its agent's last hello, as a JSON list. An agent that lists none has none.
ALTER TABLE benches ADD COLUMN features TEXT NOT NULL DEFAULT '[]';
