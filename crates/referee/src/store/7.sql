-- The engine that flags and reviews are worked out with has changed.
UPDATE attempts SET findings = NULL;
DELETE FROM reviews;
