-- A saved comparison keeps all that was asked of it.
ALTER TABLE comparisons ADD COLUMN weights TEXT;
ALTER TABLE comparisons ADD COLUMN form TEXT NOT NULL DEFAULT 'full';
ALTER TABLE comparisons ADD COLUMN selection TEXT; -- if its runs were chosen by what they share

-- Only a run that ends after this takes the place of one that was chosen.
ALTER TABLE comparisons ADD COLUMN follows_ms INTEGER NOT NULL DEFAULT 0;
