-- Moments are milliseconds since 1970-01-01 UTC.

-- One row.
CREATE TABLE referee (
    key     TEXT NOT NULL,
    -- Where the server was last reached, for making links.
    url     TEXT,
    -- Raised by each server as it starts. A server that is not the latest stops dealing.
    run     INTEGER NOT NULL DEFAULT 0,
    -- Raised by each change that a running server must take up.
    changes INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE contests (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- As in the protocol's JSON.
    terms TEXT NOT NULL,
    -- Whether its last attempts are sealed. It then stays closed, whatever the clock does.
    is_settled INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE players (
    id         INTEGER PRIMARY KEY,
    contest    INTEGER NOT NULL REFERENCES contests,
    name       TEXT NOT NULL,
    -- The same for names that look alike.
    outline    TEXT NOT NULL,
    token_hash BLOB NOT NULL UNIQUE,
    is_invited INTEGER NOT NULL,
    UNIQUE (contest, name)
) STRICT;
CREATE INDEX players_by_outline ON players (contest, outline);
CREATE INDEX open_entrants ON players (contest) WHERE NOT is_invited;

CREATE TABLE decisions (
    id     INTEGER PRIMARY KEY,
    player INTEGER NOT NULL REFERENCES players,
    at     INTEGER NOT NULL,
    -- The reason, or null to reinstate.
    disqualified TEXT
) STRICT;

CREATE TABLE attempts (
    id         INTEGER PRIMARY KEY,
    player     INTEGER NOT NULL REFERENCES players,
    number     INTEGER NOT NULL,
    secret     BLOB NOT NULL,
    nonce      BLOB NOT NULL,
    commitment BLOB NOT NULL UNIQUE,
    started    INTEGER NOT NULL,
    is_bot     INTEGER NOT NULL,
    -- These four are null until it is sealed.
    ending     TEXT,
    ended      INTEGER,
    score      INTEGER,
    game_id    TEXT,
    -- A JSON list of flags with their evidence, once the sealed game has been studied.
    findings   TEXT,
    UNIQUE (player, number)
) STRICT;
CREATE UNIQUE INDEX under_way ON attempts (player) WHERE ending IS NULL;
CREATE INDEX unreviewed ON attempts (score) WHERE ending IS NOT NULL AND findings IS NULL;

CREATE TABLE sealed_games (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    replay  BLOB NOT NULL
) STRICT;

-- The moves of attempts under way. A step is a direction (1 byte) and its milliseconds (4 bytes).
CREATE TABLE moves (
    id      INTEGER PRIMARY KEY,
    attempt INTEGER NOT NULL REFERENCES attempts,
    steps   BLOB NOT NULL
) STRICT;
CREATE INDEX moves_by_attempt ON moves (attempt);

-- The moves that follow those: a row for each commit, with an attempt (8 bytes) before each step.
CREATE TABLE recent_moves (
    id    INTEGER PRIMARY KEY,
    steps BLOB NOT NULL
) STRICT;
