-- The club's settings. `joining` and `uploads` are null until the organiser has set them, or the server
-- has first been public. A folder that is upgraded keeps what it allowed.
ALTER TABLE referee ADD COLUMN club_name TEXT;
ALTER TABLE referee ADD COLUMN club_about TEXT;
ALTER TABLE referee ADD COLUMN joining TEXT;
ALTER TABLE referee ADD COLUMN uploads TEXT;
-- Whether it is open to anyone exactly when joining is open, as free play is.
ALTER TABLE contests ADD COLUMN follows_joining INTEGER NOT NULL DEFAULT 0;
UPDATE contests SET follows_joining = 1 WHERE name = 'lobby' AND terms ->> 'open_entry' AND NOT is_settled;
UPDATE referee SET uploads = 'anyone',
    joining = iif(EXISTS (SELECT 1 FROM contests WHERE follows_joining), 'open', 'invited');

-- Two databases with the same lineage have the members of one history. A restore that cannot carry them over
-- starts another.
ALTER TABLE referee ADD COLUMN lineage INTEGER NOT NULL DEFAULT 0;

-- Where the server has been reached, so that clients can follow it.
CREATE TABLE addresses (
    id  INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO addresses (url) SELECT url FROM referee WHERE url IS NOT NULL;

CREATE TABLE members (
    -- It is random, so that no restore can give one member's id to another.
    id            INTEGER PRIMARY KEY,
    -- It is null for a guest.
    name          TEXT UNIQUE,
    shape_key     TEXT,
    caseless_key  TEXT,
    team          TEXT,
    -- Whether the organiser added them.
    is_invited    INTEGER NOT NULL,
    -- The hash of the name that the organiser added them under, which a roster may still have.
    added_as      BLOB,
    joined        INTEGER NOT NULL,
    -- When they are deleted unless they come back, or null for never.
    lapses        INTEGER,
    password_hash TEXT
) STRICT;
CREATE INDEX members_by_shape ON members (shape_key);
CREATE INDEX members_by_caseless ON members (caseless_key);
CREATE INDEX lapsing_members ON members (lapses) WHERE lapses IS NOT NULL;

-- Neither a restore nor a roster may bring these back.
CREATE TABLE removed_members (id INTEGER PRIMARY KEY, added_as BLOB) STRICT;

CREATE TABLE devices (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    member     INTEGER NOT NULL REFERENCES members,
    token_hash BLOB NOT NULL UNIQUE,
    -- Only the link from the organiser has one. With the private key, it gives the token again.
    token_seed BLOB,
    -- Only a link for another device has one. It signs in once, and does nothing else.
    expires    INTEGER,
    label      TEXT NOT NULL,
    added      INTEGER NOT NULL,
    used       INTEGER
) STRICT;
CREATE INDEX devices_by_member ON devices (member);

CREATE TABLE series (
    id              INTEGER PRIMARY KEY,
    name            TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- As in an export's JSON.
    definition      TEXT NOT NULL,
    latest_round    INTEGER NOT NULL DEFAULT 0,
    -- When the next round opens, or null if there is none.
    next_round      INTEGER,
    follows_joining INTEGER NOT NULL DEFAULT 0
) STRICT;
ALTER TABLE contests ADD COLUMN series INTEGER REFERENCES series;
ALTER TABLE contests ADD COLUMN round INTEGER;
CREATE INDEX rounds ON contests (series, round) WHERE series IS NOT NULL;
CREATE INDEX unsettled_contests ON contests (id) WHERE NOT is_settled;

-- A row of `players` is an entry: one person's part in one contest. Its name follows its member's.
ALTER TABLE players ADD COLUMN member INTEGER REFERENCES members;
ALTER TABLE players ADD COLUMN team TEXT;
ALTER TABLE players ADD COLUMN first_name TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN joined INTEGER NOT NULL DEFAULT 0;
-- Its member was still a guest when the contest closed, or is one now.
ALTER TABLE players ADD COLUMN is_guest INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN is_withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
-- Whether the standings show it.
ALTER TABLE players ADD COLUMN is_listed INTEGER NOT NULL DEFAULT 0;
-- The organiser's reason, while it is disqualified.
ALTER TABLE players ADD COLUMN disqualified TEXT;
UPDATE players SET
    first_name = name,
    joined = unixepoch() * 1000,
    is_listed = EXISTS (SELECT 1 FROM attempts WHERE player = players.id) OR name IN (
        SELECT action ->> 'player' FROM decisions JOIN contests ON contests.name = decisions.contest
        WHERE contests.id = players.contest AND action ->> 'player' IS NOT NULL
    ),
    disqualified = (
        SELECT action ->> 'disqualified' FROM decisions JOIN contests ON contests.name = decisions.contest
        WHERE contests.id = players.contest AND action ->> 'player' = players.name
            AND action ->> 'kind' IN ('disqualify', 'reinstate')
        ORDER BY decisions.id DESC LIMIT 1
    );
CREATE UNIQUE INDEX entries_by_member ON players (member, contest) WHERE member IS NOT NULL;
DROP INDEX open_entrants;
CREATE INDEX open_entrants ON players (contest) WHERE NOT is_invited AND member IS NULL AND NOT is_removed;

-- The name that it is sealed under.
ALTER TABLE attempts ADD COLUMN played_as TEXT NOT NULL DEFAULT '';
UPDATE attempts SET played_as = (SELECT name FROM players WHERE id = player);
-- These two are null until it is sealed.
ALTER TABLE attempts ADD COLUMN size TEXT;
ALTER TABLE attempts ADD COLUMN sum INTEGER;

-- The rest follows from the above, so that a page need not read every attempt. `rankings.rs` and
-- `records.rs` keep it up to date, and work it all out again if this is not their version.
ALTER TABLE referee ADD COLUMN rankings_version INTEGER NOT NULL DEFAULT 0;
-- What it adds to its player's total, or null if it cannot count.
ALTER TABLE attempts ADD COLUMN merit INTEGER;
-- Its entry's member, once it is sealed.
ALTER TABLE attempts ADD COLUMN member INTEGER;
-- The leaderboard that it counts for, if any.
ALTER TABLE attempts ADD COLUMN ranked_size TEXT;
CREATE INDEX attempts_by_merit ON attempts (player, merit DESC, number) WHERE merit IS NOT NULL;
CREATE INDEX attempts_by_member ON attempts (member, ended) WHERE member IS NOT NULL;
CREATE INDEX ranked_attempts ON attempts (member, ranked_size, score DESC, sum DESC)
    WHERE ranked_size IS NOT NULL;
-- What it is ranked by, or null if it has no rank.
ALTER TABLE players ADD COLUMN total INTEGER;
-- When its first attempt that is not void started.
ALTER TABLE players ADD COLUMN window_opened INTEGER;
CREATE INDEX standings ON players (contest, total DESC, name) WHERE is_listed;

-- A member's best games on one size, of all time or of the last seven days.
CREATE TABLE records (
    member       INTEGER NOT NULL REFERENCES members,
    size         TEXT NOT NULL,
    is_week      INTEGER NOT NULL,
    -- It is kept up only for all time.
    games        INTEGER NOT NULL,
    best_attempt INTEGER NOT NULL,
    best_score   INTEGER NOT NULL,
    best_ended   INTEGER NOT NULL,
    rating       REAL,
    -- The worst of the games that the rating comes from, once there are enough.
    last_score   INTEGER,
    last_sum     INTEGER,
    -- When the oldest of those games is a week old.
    expires      INTEGER NOT NULL,
    PRIMARY KEY (member, size, is_week)
) STRICT, WITHOUT ROWID;
CREATE INDEX records_by_score ON records (size, is_week, best_score DESC, best_ended);
CREATE INDEX records_by_rating ON records (size, is_week, rating DESC) WHERE rating IS NOT NULL;
CREATE INDEX expiring_records ON records (expires) WHERE is_week;

-- Each sender of a game now has a page of their own.
ALTER TABLE uploads RENAME TO single_uploads;
CREATE TABLE uploads (
    id         INTEGER PRIMARY KEY,
    -- What its link ends with: the game's id, with more digits if that was taken.
    key        TEXT NOT NULL UNIQUE,
    game_id    TEXT NOT NULL,
    uploaded   INTEGER NOT NULL,
    player     TEXT,
    score      INTEGER NOT NULL,
    member     INTEGER REFERENCES members,
    -- The hash of the token with which its sender can change it.
    token_hash BLOB,
    replay     BLOB NOT NULL
) STRICT;
INSERT INTO uploads (id, key, game_id, uploaded, player, score, replay)
    SELECT id, game_id, game_id, uploaded, player, score, replay FROM single_uploads;
DROP TABLE single_uploads;
CREATE INDEX uploads_by_game ON uploads (game_id);
CREATE INDEX uploads_by_member ON uploads (member) WHERE member IS NOT NULL;
