//! The moves of attempts under way.
//!
//! A row for each move would touch a page for each player at every commit. So a commit appends all
//! its moves as one row of `recent_moves`, and now and then those are sorted into `moves`.

use std::collections::HashMap;

use replay2048_core::Direction;
use rusqlite::Connection;

use super::{Fault, Stored};

const STEP_BYTES: usize = 5;
const ID_BYTES: usize = size_of::<i64>();

/// An attempt's moves in order, each with its milliseconds.
#[derive(Default)]
pub(crate) struct Steps(Vec<u8>);

impl Steps {
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Direction, u32)> {
        let step = |&[way, ref millis @ ..]: &[u8; STEP_BYTES]| {
            (Direction::ALL[usize::from(way & 3)], u32::from_le_bytes(*millis))
        };
        self.0.as_chunks().0.iter().map(step)
    }

    pub(crate) fn millis(&self) -> u64 {
        self.iter().map(|(_, millis)| u64::from(millis)).sum()
    }
}

/// The table `recent_moves`, by attempt. After a rollback or an organiser's change it is out of date,
/// and must be loaded again.
#[derive(Default)]
pub(crate) struct Recent {
    by_attempt: HashMap<i64, Vec<u8>>,
    unwritten: Vec<u8>,
    count: usize,
}

impl Recent {
    pub(crate) fn load(db: &Connection) -> Stored<Self> {
        let mut recent = Self::default();
        let mut query = db.prepare_cached("SELECT steps FROM recent_moves ORDER BY id")?;
        for row in query.query_map([], |row| row.get::<_, Vec<u8>>(0))? {
            let row = row?;
            let (records, []) = row.as_chunks::<{ ID_BYTES + STEP_BYTES }>() else {
                return Err(Fault::damaged("a move is cut short"));
            };
            for (attempt, step) in records.iter().filter_map(|record| record.split_first_chunk()) {
                recent.remember(i64::from_le_bytes(*attempt), step);
            }
        }
        Ok(recent)
    }

    fn remember(&mut self, attempt: i64, step: &[u8]) {
        self.by_attempt.entry(attempt).or_default().extend(step);
        self.count += 1;
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Adds a move, which [`Recent::write`] must then store.
    pub(crate) fn push(&mut self, attempt: i64, direction: Direction, millis: u32) {
        let [first, second, third, fourth] = millis.to_le_bytes();
        let step = [direction as u8, first, second, third, fourth];
        self.unwritten.extend(attempt.to_le_bytes().into_iter().chain(step));
        self.remember(attempt, &step);
    }

    pub(crate) fn write(&mut self, db: &Connection) -> Stored<()> {
        if !self.unwritten.is_empty() {
            db.prepare_cached("INSERT INTO recent_moves (steps) VALUES (?)")?
                .execute([&self.unwritten])?;
            self.unwritten.clear();
        }
        Ok(())
    }

    /// Sorts the recent moves into `moves`, but for those of attempts that are sealed by now.
    pub(crate) fn file_away(&mut self, db: &Connection) -> Stored<()> {
        let mut insert = db.prepare_cached(
            "INSERT INTO moves (attempt, steps) SELECT id, ?2 FROM attempts WHERE id = ?1 AND ending IS NULL",
        )?;
        for row in std::mem::take(self).by_attempt {
            insert.execute(row)?;
        }
        Ok(db.execute("DELETE FROM recent_moves", []).map(drop)?)
    }

    pub(crate) fn steps(&self, db: &Connection, attempt: i64) -> Stored<Steps> {
        let mut query =
            db.prepare_cached("SELECT steps FROM moves WHERE attempt = ? ORDER BY id")?;
        let mut steps = Vec::new();
        for row in query.query_map([attempt], |row| row.get::<_, Vec<u8>>(0))? {
            steps.extend(row?);
        }
        steps.extend(self.by_attempt.get(&attempt).into_iter().flatten());
        Ok(Steps(steps))
    }

    /// For an attempt whose sealed game now holds its moves.
    pub(super) fn forget(&mut self, db: &Connection, attempt: i64) -> Stored<()> {
        self.by_attempt.remove(&attempt);
        Ok(db
            .prepare_cached("DELETE FROM moves WHERE attempt = ?")?
            .execute([attempt])
            .map(drop)?)
    }
}
