//! Looking boards up in a formation's file, which may be far larger than memory.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use replay2048_core::{Board, PackedBoard};

use super::Formation;
use super::rules::{self, CERTAIN, Outcome};
use crate::tables::grid::{Grid, LARGE};
use crate::tables::reader::Reader;
use crate::tables::storage::Storage;
use crate::tables::{Flaw, Notice};

/// The chance that each move in a [`Formation`] leads to its target, under perfect play.
///
/// Its file is opened at the first board that it covers, and each part is checked as it is read.
/// Clones share it.
#[derive(Clone)]
pub struct FormationTable(Arc<Table>);

/// Opens a table's file. The cache supplies it, so that this module does no I/O.
type Open = fn(&Path) -> Result<Box<dyn Storage>, Flaw>;

struct Table {
    formation: Formation,
    path: PathBuf,
    open: Open,
    opened: OnceLock<Result<Reader, Flaw>>,
    /// The first flaw that a lookup found.
    flaw: OnceLock<Flaw>,
}

impl FormationTable {
    pub(crate) fn at(path: PathBuf, formation: Formation, open: Open) -> Self {
        Self(Arc::new(Table {
            formation,
            path,
            open,
            opened: OnceLock::new(),
            flaw: OnceLock::new(),
        }))
    }

    /// The formation that the table solves.
    pub fn formation(&self) -> Formation {
        self.0.formation
    }

    /// Each move's chance of success, by `Direction as usize`, from 0 to 1 in steps of 1/65535.
    /// A direction that is no move, or would shift a large tile, has `None`.
    ///
    /// The whole answer is `None` if the formation does not [cover](Formation::covers) the board.
    /// It is also `None` once a flaw has been found in the file, and there is then a
    /// [notice](Self::notice).
    pub fn chances(&self, board: &Board) -> Option<[Option<f32>; 4]> {
        let table = &self.0;
        if table.flaw.get().is_some() {
            return None;
        }
        let (masked, symmetry) = table.formation.mask(board)?;
        let large = masked.holding(LARGE);
        let mut chances = [None; 4];
        for (chance, (afterstate, _)) in
            chances.iter_mut().zip(Grid::new(board.size()).slides(masked))
        {
            *chance = match rules::outcome(masked, afterstate, large, table.formation.target) {
                Outcome::NotAllowed => None,
                Outcome::Success => Some(1.0),
                Outcome::Open => {
                    let chance = table.chance(afterstate.symmetries(4, 4)[symmetry]);
                    Some(chance.map_err(|flaw| table.flaw.set(flaw)).ok()?)
                }
            };
        }
        Some(chances)
    }

    /// What to tell the user, if a flaw has been found so far. Call this after the last lookup.
    pub fn notice(&self) -> Option<Notice> {
        self.0.flaw.get().map(|flaw| Notice::Unusable(self.0.path.clone(), flaw.clone()))
    }
}

impl Table {
    fn chance(&self, afterstate: PackedBoard) -> Result<f32, Flaw> {
        let opened = self.opened.get_or_init(|| self.formation.reader((self.open)(&self.path)?));
        let parts =
            opened.as_ref().map_err(Flaw::clone)?.find(afterstate)?.map_or(0, u16::from_le_bytes);
        Ok(f32::from(parts) / CERTAIN)
    }
}

impl fmt::Debug for FormationTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FormationTable({})", self.0.formation)
    }
}
