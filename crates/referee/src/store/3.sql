-- The attempts that uninvited players have started, so that they cannot fill the disk.
ALTER TABLE contests ADD COLUMN open_attempts INTEGER NOT NULL DEFAULT 0;
UPDATE contests SET open_attempts = (
    SELECT count(*) FROM attempts JOIN players ON players.id = player
    WHERE contest = contests.id AND NOT is_invited
);
