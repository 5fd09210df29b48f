-- A name has two keys, each equal for names that look alike. Neither is unique: players who were
-- accepted under an earlier rule all stay.
DROP INDEX players_by_outline;
ALTER TABLE players RENAME COLUMN outline TO shape_key;
ALTER TABLE players ADD COLUMN caseless_key TEXT NOT NULL DEFAULT '';
CREATE INDEX players_by_shape ON players (contest, shape_key);
CREATE INDEX players_by_caseless ON players (contest, caseless_key);
-- The rule and the Unicode tables that made the keys. A program with others makes them again.
ALTER TABLE referee ADD COLUMN name_keys_version TEXT NOT NULL DEFAULT '';

-- With the referee's private key, it gives an invited player's token again.
ALTER TABLE players ADD COLUMN token_seed BLOB;
