//! Recognising the same game, however it was recorded.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use replay2048_core::{Board, Log, Size, Symmetry};

use crate::Replay;

/// Games this long never have the same boards by chance. Shorter ones on two seeds can.
const MOVES_BEYOND_CHANCE: usize = 64;

/// A hash of a game's boards. Unlike an [`Id`](crate::Id), it stays the same if a move is swapped
/// for another with the same result, if the starting tiles are listed in the other order, if the
/// seed is replaced by listed spawns, or if the game is mirrored or turned.
///
/// A game of under 64 moves is also told apart by its seed. Fingerprints may differ between
/// releases, so they are for comparing, and not for storing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Replay {
    /// The fingerprint of the game, as far as its moves are legal.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.log(), 0..self.log().moves().len())
    }
}

impl Fingerprint {
    /// The fingerprint of the boards from after `moves.start` moves to after `moves.end` moves.
    pub fn of(log: &Log, moves: Range<usize>) -> Self {
        let mut game = log.start();
        // At an illegal move the game stays where it is, and gives no more boards.
        let _ = log.advance(&mut game, moves.start);
        let (size, mut hasher) = (log.variant().size(), DefaultHasher::new());
        let seed = log.spawn_seed().filter(|_| log.moves().len() < MOVES_BEYOND_CHANCE);
        (size.cells(), size.rows().min(size.columns()), log.variant().rules(), seed)
            .hash(&mut hasher);
        let mut views = View::all(size);
        let mut add = |board: &Board| {
            View::keep_least(&mut views, board);
            hasher.write(&views[0].of(board)[..size.cells()]);
        };
        // Some programs start from one tile and others from two, for the very same game.
        let has_one_tile = game.board().empty_cells().count() + 1 == size.cells();
        if !has_one_tile || log.set_up_board().is_some() {
            add(game.board());
        }
        let _ = log.advance_with(&mut game, moves.end, |board, _| add(board));
        Self(hasher.finish())
    }
}

const MAX_CELLS: usize = Size::MAX_SIDE * Size::MAX_SIDE;

/// A [`Symmetry`] as a look-up table, for speed: the order in which to read the cells.
struct View(Vec<usize>);

impl View {
    /// Every view whose rows are the board's longer side. There are four, or eight on a square
    /// board.
    fn all(size: Size) -> Vec<Self> {
        let wide = size.landscape();
        let view = |symmetry: Symmetry| {
            Self((0..size.cells()).filter_map(|cell| symmetry.cell(wide, cell)).collect())
        };
        Symmetry::between(wide, size).map(view).collect()
    }

    fn of(&self, board: &Board) -> [u8; MAX_CELLS] {
        let mut seen = [0; MAX_CELLS];
        seen.iter_mut().zip(&self.0).for_each(|(seen, &cell)| *seen = board.exponents()[cell]);
        seen
    }

    /// Narrows the views to those in which the board sorts first, so that mirror images agree.
    fn keep_least(views: &mut Vec<Self>, board: &Board) {
        if views.len() > 1 {
            let least = views.iter().map(|view| view.of(board)).min();
            views.retain(|view| Some(view.of(board)) == least);
        }
    }
}
