//! The moves of attempts under way.
//!
//! A row for each move would touch a page for each player at every commit. So a commit appends all
//! its moves as one row of `recent_moves`, and now and then those are sorted into `moves`.

use std::collections::HashMap;

use replay2048_core::Direction;

use super::{Database, Transaction};
use crate::{Error, Result};

const STEP_BYTES: usize = 5;
const ID_BYTES: usize = size_of::<i64>();

/// An attempt's moves in order, each with its milliseconds.
#[derive(Default)]
pub(crate) struct Steps(Vec<u8>);

impl Steps {
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Direction, u32)> {
        let step = |&[direction, ref millis @ ..]: &[u8; STEP_BYTES]| {
            (Direction::ALL[usize::from(direction & 3)], u32::from_le_bytes(*millis))
        };
        self.0.as_chunks().0.iter().map(step)
    }

    pub(crate) fn millis(&self) -> u64 {
        self.iter().map(|(_, millis)| u64::from(millis)).sum()
    }
}

/// An in-memory copy of the table `recent_moves`, by attempt. After a rollback or an organiser's
/// change it is out of date, and must be loaded again.
#[derive(Default)]
pub(crate) struct RecentMoves {
    by_attempt: HashMap<i64, Vec<u8>>,
    unwritten: Vec<u8>,
    count: usize,
}

impl RecentMoves {
    pub(crate) fn load(db: &Database) -> Result<Self> {
        let mut recent = Self::default();
        let mut query = db.sql.prepare_cached("SELECT steps FROM recent_moves ORDER BY id")?;
        for row in query.query_map([], |row| row.get::<_, Vec<u8>>(0))? {
            let row = row?;
            let (records, []) = row.as_chunks::<{ ID_BYTES + STEP_BYTES }>() else {
                return Err(Error::damaged("a move is cut short"));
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

    /// Adds a move, which [`RecentMoves::write`] must then store.
    pub(crate) fn push(&mut self, attempt: i64, direction: Direction, millis: u32) {
        let [first, second, third, fourth] = millis.to_le_bytes();
        let step = [direction as u8, first, second, third, fourth];
        self.unwritten.extend(attempt.to_le_bytes().into_iter().chain(step));
        self.remember(attempt, &step);
    }

    pub(crate) fn write(&mut self, tx: &Transaction) -> Result<()> {
        if !self.unwritten.is_empty() {
            tx.execute("INSERT INTO recent_moves (steps) VALUES (?)", [&self.unwritten])?;
            self.unwritten.clear();
        }
        Ok(())
    }

    /// Moves the recent moves into `moves`, grouped by attempt. Those of sealed attempts are
    /// dropped.
    pub(crate) fn compact(&mut self, tx: &Transaction) -> Result<()> {
        let mut insert = tx.sql.prepare_cached(
            "INSERT INTO moves (attempt, steps) SELECT id, ?2 FROM attempts WHERE id = ?1 AND ending IS NULL",
        )?;
        for row in std::mem::take(self).by_attempt {
            insert.execute(row)?;
        }
        tx.execute("DELETE FROM recent_moves", [])?;
        Ok(())
    }

    pub(crate) fn steps(&self, db: &Database, attempt: i64) -> Result<Steps> {
        let mut query =
            db.sql.prepare_cached("SELECT steps FROM moves WHERE attempt = ? ORDER BY id")?;
        let mut steps = Vec::new();
        for row in query.query_map([attempt], |row| row.get::<_, Vec<u8>>(0))? {
            steps.extend(row?);
        }
        steps.extend(self.by_attempt.get(&attempt).into_iter().flatten());
        Ok(Steps(steps))
    }

    /// Deletes the moves of an attempt whose sealed game now holds them.
    pub(super) fn forget(&mut self, tx: &Transaction, attempt: i64) -> Result<()> {
        self.by_attempt.remove(&attempt);
        tx.execute("DELETE FROM moves WHERE attempt = ?", [attempt])?;
        Ok(())
    }
}
