-- The engine that flags and reviews are worked out with has changed.
UPDATE attempts SET findings = NULL;
DELETE FROM reviews;

ALTER TABLE attempts ADD COLUMN is_reviewed INTEGER NOT NULL DEFAULT 0;
-- A percentage. It stays null if the review has none that is fit to compare.
ALTER TABLE attempts ADD COLUMN accuracy REAL;
