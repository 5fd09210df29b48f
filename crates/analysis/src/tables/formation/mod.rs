//! Formations: making one tile on 4x4, while the large tiles stay where they are.
//!
//! The large tiles' values play no part, so one table serves every game that passes through the
//! shape. A table has every way to fill the free cells with tiles below the target. That is
//! log2(target) to the power of the free cells, so doubling the target costs about three times as
//! much with ten free cells, and each further free cell about eight times.
//!
//! Chances are rounded to 1 part in 65,535 only when they are stored, so the rounding does not
//! build up. They are exact for the rules, which is not quite the game. A player may shift a large
//! tile and recover, which counts here as failure. A target made far from the tile that it should
//! join counts as success.

#[cfg(feature = "cache")]
mod needs;
mod pattern;
mod rules;
mod table;

use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;

use replay2048_core::{Board, PackedBoard, Size};

#[cfg(feature = "cache")]
pub use self::needs::Needs;
pub use self::pattern::{ParsePatternError, Pattern};
use self::rules::FormationRules;
pub use self::table::FormationTable;
use crate::tables::grid::LARGE;
use crate::tables::numbering::Numbering;
use crate::tables::reader::Reader;
use crate::tables::storage::Storage;
use crate::tables::{Error, Flaw, backward, file};

/// The exponent of the lowest target. A lower tile could appear by spawning.
const MIN_TARGET: u8 = 3;
/// The most boards that a formation may have.
const MAX_BOARDS: u64 = 1 << 40;

/// A pattern of large tiles, and a target tile to make in its free cells.
///
/// A move that would shift a large tile is not allowed. Success is an allowed move that makes the
/// target, in any free cell. Failure is a board with no allowed move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formation {
    pattern: Pattern,
    /// The target's exponent. It is also the number of states that a free cell can have, counting
    /// empty.
    target: u8,
}

impl Formation {
    /// The target is a tile from 8 to 16384.
    pub fn new(pattern: Pattern, target: u64) -> Result<Self, Error> {
        let exponent = (MIN_TARGET..LARGE).find(|exponent| 1 << exponent == target);
        let formation = Self { pattern, target: exponent.ok_or(Error::Target(target))? };
        if formation.boards() > MAX_BOARDS { Err(Error::TooManyBoards) } else { Ok(formation) }
    }

    /// Where the large tiles stand.
    pub fn pattern(self) -> Pattern {
        self.pattern
    }

    /// The tile to make.
    pub fn target(self) -> u64 {
        1 << self.target
    }

    /// Whether a 4x4 board is in this formation: its tiles of the target or more stand on just the
    /// pattern's cells, in any orientation, and no two of them that touch are equal.
    pub fn covers(self, board: &Board) -> bool {
        self.mask(board).is_some()
    }

    /// Replaces each large tile with [`LARGE`], and finds the index of the symmetry that maps the
    /// board onto the pattern. `None` if the formation does not cover the board.
    fn mask(self, board: &Board) -> Option<(PackedBoard, usize)> {
        if board.size() != Size::default() {
            return None;
        }
        let cells = board.exponents();
        let masked: [u8; 16] =
            std::array::from_fn(
                |cell| if cells[cell] >= self.target { LARGE } else { cells[cell] },
            );
        let masked = PackedBoard::pack(&masked);
        let images = PackedBoard(masked.holding(LARGE)).symmetries(4, 4);
        let symmetry = images.iter().position(|large| large.0 == self.pattern.large())?;
        let can_merge = |cell: usize| {
            let equals = |other| cells.get(other) == Some(&cells[cell]);
            cells[cell] >= self.target && (cell % 4 < 3 && equals(cell + 1) || equals(cell + 4))
        };
        (!(0..cells.len()).any(can_merge)).then_some((masked, symmetry))
    }

    /// The number of ways to fill the free cells.
    fn boards(self) -> u64 {
        u64::from(self.target).saturating_pow(self.pattern.free_cells())
    }

    fn numbering(self) -> Numbering {
        let highest_layer = self.pattern.free_cells() as usize * self.target() as usize / 4;
        Numbering::new(self.pattern.free(), self.target, highest_layer + 1)
    }

    /// The formation's name in its file's header and file name. It spells out the rows, so it does
    /// not depend on which patterns have names.
    pub(crate) fn key(self) -> String {
        format!(
            "{}-{}",
            self.pattern.to_string().replace('/', "-").replace('.', "_"),
            self.target()
        )
    }

    pub(crate) fn from_key(key: &str) -> Option<Self> {
        let (rows, target) = key.rsplit_once('-')?;
        Self::new(rows.replace('-', "/").parse().ok()?, target.parse().ok()?).ok()
    }

    pub(crate) fn reader(self, storage: Box<dyn Storage>) -> Result<Reader, Flaw> {
        Reader::new(storage, &self.key(), self.numbering())
    }

    pub(crate) fn write_table(
        self,
        sink: &mut dyn Write,
        progress: &dyn Fn(f32) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let writer = file::Writer::new(sink, &self.key())?;
        backward::write_table(FormationRules::new(self), &self.numbering(), writer, progress)
    }
}

/// Writes the pattern's name, or else its rows, and the target: `L3 256`.
impl fmt::Display for Formation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pattern = self.pattern.name().map_or_else(|| self.pattern.to_string(), String::from);
        f.pad(&format!("{pattern} {}", self.target()))
    }
}
