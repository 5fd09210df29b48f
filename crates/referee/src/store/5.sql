-- Decisions are now of many kinds. They belong to a contest's name, so that the deletion of a contest
-- is on the record of the next one of that name.
ALTER TABLE decisions RENAME TO disqualifications;
CREATE TABLE decisions (
    id      INTEGER PRIMARY KEY,
    contest TEXT NOT NULL COLLATE NOCASE,
    at      INTEGER NOT NULL,
    -- As in an export's JSON, without `at`.
    action  TEXT NOT NULL
) STRICT;
CREATE INDEX decisions_by_contest ON decisions (contest);
INSERT INTO decisions
    SELECT disqualifications.id, contests.name, at, json_object(
        'kind', iif(disqualified IS NULL, 'reinstate', 'disqualify'),
        'player', players.name,
        'disqualified', disqualified
    )
    FROM disqualifications JOIN players ON players.id = player JOIN contests ON contests.id = contest;
DROP TABLE disqualifications;

-- A void attempt does not count, and is not used.
ALTER TABLE attempts ADD COLUMN is_void INTEGER NOT NULL DEFAULT 0;
CREATE INDEX void_attempts ON attempts (player) WHERE is_void;
-- The milliseconds by which the referee's clock was set forward while it was under way.
ALTER TABLE attempts ADD COLUMN clock_steps INTEGER NOT NULL DEFAULT 0;
-- Without it, deleting each attempt would read this whole table.
CREATE INDEX first_seals_by_attempt ON first_seals (attempt);

-- When it was last restored from a backup.
ALTER TABLE referee ADD COLUMN restored INTEGER;
-- The server's time when it last stored that, and how far the system's clock was ahead of it.
ALTER TABLE referee ADD COLUMN clock INTEGER NOT NULL DEFAULT 0;
ALTER TABLE referee ADD COLUMN ignored_step INTEGER NOT NULL DEFAULT 0;
