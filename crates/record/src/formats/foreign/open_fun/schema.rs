//! The parts of the app's JSON that are read.

use replay2048_core::{Board, Direction, Size};
use serde::Deserialize;

use crate::formats::bounded::{Bookmarks, Bounded};
use crate::limits;

const MAX_CELLS: usize = Size::MAX_SIDE * Size::MAX_SIDE;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Header {
    pub(super) note: Option<String>,
    pub(super) start: String,
    pub(super) final_board: Position,
    #[serde(default)]
    pub(super) bookmarks: Bookmarks<Position>,
    /// Where older files keep their plies.
    #[serde(default)]
    pub(super) players_moves: Bounded<Ply, { 2 * limits::MOVES + 2 }>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Position {
    pub(super) pieces: Bounded<u8, MAX_CELLS>,
    pub(super) score: u64,
    #[serde(alias = "moveNumber")]
    pub(super) ply_number: Option<usize>,
    #[serde(default)]
    pub(super) retries: u32,
}

#[derive(Deserialize)]
pub(super) struct Ply {
    #[serde(default, alias = "moveEnum")]
    pub(super) ply: PlyKind,
    pub(super) seconds: Option<u32>,
    #[serde(default)]
    pub(super) retries: u32,
    pub(super) moves: Changes,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PlyKind {
    Up,
    Right,
    Down,
    Left,
    Load,
    #[default]
    Place,
}

/// The part of a ply's list of changes that is kept. Little is needed, since slides are computed
/// again.
#[derive(Deserialize)]
#[serde(from = "Bounded<Change, MAX_CELLS>")]
pub(super) struct Changes {
    /// The tile of a ply that changes only one.
    pub(super) only: Option<Tile>,
    pub(super) movers: Movers,
}

impl From<Bounded<Change, MAX_CELLS>> for Changes {
    fn from(changes: Bounded<Change, MAX_CELLS>) -> Self {
        let mut movers = Movers::default();
        for tile in changes.0.iter().flat_map(|change| [change.first, change.second]).flatten() {
            movers.add((tile.square.y.into(), tile.square.x.into()), tile.piece);
        }
        Self { only: if let [only] = &changes.0[..] { only.first } else { None }, movers }
    }
}

/// The starting cells of the tiles that a slide moves or merges, as a bit for each cell of the
/// largest board.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Movers {
    all: u64,
    /// Those that are 2s, which is enough to tell a new 2 from a new 4.
    twos: u64,
}

impl Movers {
    /// What the app would list for this slide.
    pub(super) fn of(board: &Board, direction: Direction) -> Self {
        let (mut movers, motions) = (Self::default(), board.motions(direction));
        let merges_at = |cell| motions.iter().any(|motion| motion.merges && motion.to == cell);
        for motion in &motions {
            if motion.from != motion.to || merges_at(motion.to) {
                movers.add(board.size().locate(motion.from), board.exponents()[motion.from]);
            }
        }
        movers
    }

    fn add(&mut self, (row, column): (usize, usize), exponent: u8) {
        if row.max(column) < Size::MAX_SIDE {
            let bit = 1 << (row * Size::MAX_SIDE + column);
            self.all |= bit;
            self.twos |= if exponent == 1 { bit } else { 0 };
        }
    }
}

#[derive(Deserialize)]
struct Change {
    first: Option<Tile>,
    second: Option<Tile>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Tile {
    pub(super) piece: u8,
    pub(super) square: Square,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Square {
    pub(super) x: u8,
    pub(super) y: u8,
}
