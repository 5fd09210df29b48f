//! A formation's rules, for the backward pass.
//!
//! A game can enter a formation with anything in the free cells, so there is no forward pass to
//! list reachable boards. Every board that could be an afterstate is valued.

use std::ops::Range;

use replay2048_core::{PackedBoard, Size};

use super::Formation;
use crate::tables::backward::TableRules;
use crate::tables::block;
use crate::tables::grid::{Grid, LARGE};
use crate::tables::numbering::Layer;

/// The stored form of a chance of 1. A chance is stored as a `u16` fraction of this.
pub(super) const CERTAIN: f32 = u16::MAX as f32;

/// The result of a slide in a formation.
pub(super) enum Outcome {
    /// It changes nothing, or shifts a large tile.
    NotAllowed,
    /// It makes the target.
    Success,
    /// Play goes on from the board after it.
    Open,
}

/// Judges a slide from one masked board to another, in any orientation.
#[inline(always)]
pub(super) fn outcome(
    board: PackedBoard,
    afterstate: PackedBoard,
    large: u64,
    target: u8,
) -> Outcome {
    // Large tiles keep their order in a line, so if they fill the same cells, none has moved.
    let large_tiles = large * u64::from(LARGE);
    if afterstate == board || afterstate.0 & large_tiles != large_tiles {
        Outcome::NotAllowed
    } else if afterstate.holding(target) != 0 {
        Outcome::Success
    } else {
        Outcome::Open
    }
}

/// Whether a slide could leave just these cells filled: one is empty, and all the tiles lie
/// against one edge with no gaps.
#[inline]
pub(super) fn could_be_afterstate(filled: u64) -> bool {
    const ALL_BUT_LAST_COLUMN: u64 = 0x0111_0111_0111_0111;
    let empty = PackedBoard::ALL_CELLS ^ filled;
    let gaps = [
        empty & filled >> 16,
        filled & empty >> 16,
        empty & filled >> 4 & ALL_BUT_LAST_COLUMN,
        filled & empty >> 4 & ALL_BUT_LAST_COLUMN,
    ];
    (empty != 0) & gaps.iter().fold(false, |found, &gaps| found | (gaps == 0))
}

pub(super) struct FormationRules {
    grid: Grid,
    large: u64,
    target: u8,
}

impl FormationRules {
    pub(super) fn new(Formation { pattern, target }: Formation) -> Self {
        Self { grid: Grid::new(Size::default()), large: pattern.large(), target }
    }
}

impl TableRules for FormationRules {
    fn grid(&self) -> &Grid {
        &self.grid
    }

    #[inline]
    fn boards(
        &self,
        layer: &Layer,
        places: Range<usize>,
        mut visit: impl FnMut(usize, PackedBoard),
    ) {
        layer.for_each(places, |place, free_tiles| {
            let board = free_tiles.with(self.large, LARGE);
            if could_be_afterstate(board.filled()) {
                visit(place, board);
            }
        });
    }

    #[inline(always)]
    fn best(&self, board: PackedBoard, value: impl Fn(PackedBoard) -> f32) -> f32 {
        let mut best = 0.0;
        for (afterstate, _) in self.grid.slides(board) {
            match outcome(board, afterstate, self.large, self.target) {
                Outcome::NotAllowed => {}
                Outcome::Success => return 1.0,
                Outcome::Open => best = f32::max(best, value(afterstate)),
            }
        }
        best
    }

    #[inline]
    fn store(chance: f32, place: usize, block: &mut block::Builder) {
        let parts = (chance * CERTAIN + 0.5) as u16;
        if parts != 0 {
            block.push(place, &parts.to_le_bytes());
        }
    }

    fn work(&self, layer: &Layer) -> usize {
        layer.len
    }
}
