//! Lists the boards that a game can reach, from the lowest layer up.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::backward::{self, Puzzle};
use crate::numbering::{Layer, Numbering};
use crate::packed::{self, Grid, Packed, SPAWNS};
use crate::{Error, block};

/// Every canonical board that can be waiting for a spawn.
pub(super) struct Reachable {
    grid: Grid,
    /// Each layer's places, in rising order.
    places: Vec<Vec<u32>>,
}

impl Reachable {
    pub(super) fn list(
        grid: Grid,
        numbering: &Numbering,
        progress: impl Fn(f32) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let layers = || (0..numbering.layers()).map(|number| numbering.layer(number));
        let longest = (0..numbering.layers() + 2).map(|number| numbering.layer(number).len).max();
        let mut found = [(); 3].map(|()| PlaceSet::new(longest.unwrap_or(0)));

        // From the empty board come the games that start with one tile, and from a lone tile those
        // that start with two.
        found[0].insert(0);
        for cell in packed::each(grid.cells()) {
            for (exponent, _) in SPAWNS {
                let board = grid.canonical(cell * exponent as u64);
                found[exponent].insert(numbering.layer(exponent).place(board));
            }
        }

        let mut places = Vec::new();
        for layer in layers() {
            let current = found[0].take(layer.len);
            let above = SPAWNS.map(|(exponent, _)| numbering.layer(layer.number + exponent));
            current.par_iter().with_min_len(256).for_each(|&place| {
                let board = layer.board(place as usize);
                for cell in packed::each(grid.empty_cells(board)) {
                    for (&(exponent, _), layer) in SPAWNS.iter().zip(&above) {
                        let spawned = board | (cell * exponent as u64);
                        for (slid, _) in grid.slides(spawned) {
                            if slid != spawned {
                                found[exponent].insert(layer.place(grid.canonical(slid)));
                            }
                        }
                    }
                }
            });
            places.push(current);
            found.rotate_left(1);
            // The higher layers hold fewer boards.
            let left = 1.0 - places.len() as f32 / numbering.layers() as f32;
            backward::report(&progress, 1.0 - left * left)?;
        }
        Ok(Self { grid, places })
    }
}

impl Puzzle for Reachable {
    fn grid(&self) -> &Grid {
        &self.grid
    }

    #[inline]
    fn boards(&self, layer: &Layer, places: Range<usize>, mut visit: impl FnMut(usize, Packed)) {
        let listed = &self.places[layer.number];
        let before = |end| listed.partition_point(|&place| (place as usize) < end);
        for &place in &listed[before(places.start)..before(places.end)] {
            visit(place as usize, layer.board(place as usize));
        }
    }

    #[inline(always)]
    fn best(&self, board: Packed, value: impl Fn(Packed) -> f32) -> f32 {
        let mut best = 0.0;
        for (slid, points) in self.grid.slides(board) {
            if slid != board {
                best = f32::max(best, points as f32 + value(self.grid.canonical(slid)));
            }
        }
        best
    }

    #[inline]
    fn store(value: f32, place: usize, block: &mut block::Builder) {
        block.push(place, &value.to_le_bytes());
    }

    fn work(&self, layer: &Layer) -> usize {
        self.places[layer.number].len()
    }
}

/// A set that all threads add to.
struct PlaceSet(Vec<AtomicU64>);

impl PlaceSet {
    fn new(places: usize) -> Self {
        Self((0..places.div_ceil(64)).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn insert(&self, place: usize) {
        let (word, bit) = (&self.0[place / 64], 1 << (place % 64));
        // Most boards are found many times, and reading is much cheaper than an atomic write.
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// Empties a set whose places are all below `end`.
    fn take(&mut self, end: usize) -> Vec<u32> {
        let mut places = Vec::new();
        for (index, word) in (0..).zip(&mut self.0[..end.div_ceil(64)]) {
            let bits = packed::each(std::mem::take(word.get_mut()));
            places.extend(bits.map(|bit| 64 * index + bit.trailing_zeros()));
        }
        places.shrink_to_fit();
        places
    }
}
