-- Very short games can have the same id. The first to be sealed has the page of that name.
CREATE TABLE first_seals (
    game_id TEXT PRIMARY KEY,
    attempt INTEGER NOT NULL REFERENCES attempts
) STRICT, WITHOUT ROWID;
INSERT INTO first_seals
    SELECT game_id, min(id) FROM attempts WHERE game_id IS NOT NULL GROUP BY game_id;

-- Games that anyone has sent in. No contest reads them.
CREATE TABLE uploads (
    id       INTEGER PRIMARY KEY,
    game_id  TEXT NOT NULL UNIQUE,
    uploaded INTEGER NOT NULL,
    player   TEXT,
    score    INTEGER NOT NULL,
    replay   BLOB NOT NULL
) STRICT;
-- What the uploads take up, with an allowance for each row.
ALTER TABLE referee ADD COLUMN upload_bytes INTEGER NOT NULL DEFAULT 0;

-- Only a cache: any row may be deleted.
CREATE TABLE reviews (
    id      INTEGER PRIMARY KEY,
    game_id TEXT NOT NULL UNIQUE,
    -- The release that made it.
    version TEXT NOT NULL,
    -- As `/api/reviews` gives it.
    review  TEXT NOT NULL
) STRICT;
