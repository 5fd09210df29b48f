-- A folder that had free play for anyone on 4x4 gets it on the front page's other sizes too.
INSERT OR IGNORE INTO contests (name, terms, follows_joining)
    SELECT 'free-' || value, json_set(terms, '$.name', 'free-' || value, '$.size', value, '$.title', 'Free play ' || value), 1
    FROM contests, json_each('["3x4", "3x3", "2x4"]')
    WHERE name = 'lobby' AND follows_joining AND terms ->> 'attempts' IS NULL AND terms ->> 'closes' IS NULL;

-- The largest tile on its last board, once it is sealed. `rankings.rs` fills it in for earlier games.
ALTER TABLE attempts ADD COLUMN tile INTEGER;

-- The front page starts an attempt before anyone has swiped. This is set until its first move, or
-- until its player ends it.
ALTER TABLE attempts ADD COLUMN is_untouched INTEGER NOT NULL DEFAULT 0;

-- Its member took it with its token, and could be anyone who had that.
ALTER TABLE players ADD COLUMN is_claimed INTEGER NOT NULL DEFAULT 0;

CREATE INDEX members_by_team ON members (team) WHERE team IS NOT NULL;

-- These two are null unless its member's page lists it as their history.
ALTER TABLE uploads ADD COLUMN history_size TEXT;
-- When the game was played, or else uploaded.
ALTER TABLE uploads ADD COLUMN history_date INTEGER;
CREATE INDEX histories ON uploads (member, history_date) WHERE history_size IS NOT NULL;

-- The keys of uploads that were deleted one by one, which a restore must not bring back.
CREATE TABLE deleted_uploads (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- A marked move from one of a member's own games.
CREATE TABLE puzzles (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL REFERENCES members,
    -- What the link of its game ends with.
    game   TEXT NOT NULL,
    move   INTEGER NOT NULL,
    -- As `--board` takes it.
    board  TEXT NOT NULL,
    played TEXT NOT NULL,
    -- How many times running it has been solved.
    solved INTEGER NOT NULL DEFAULT 0,
    due    INTEGER NOT NULL
) STRICT;
CREATE INDEX puzzles_by_member ON puzzles (member, due);

-- Those of a member's latest games whose puzzles have been taken.
CREATE TABLE puzzle_games (
    member INTEGER NOT NULL REFERENCES members,
    game   TEXT NOT NULL,
    PRIMARY KEY (member, game)
) STRICT, WITHOUT ROWID;
