//! Lists the boards that a game can reach, from the lowest layer up.
//!
//! The lists of all the layers are almost as large as the table, so each is written to scratch
//! storage, and read back when the backward pass comes to it.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use replay2048_core::{PackedBoard, Spawn};

use crate::tables::backward::{self, TableRules};
use crate::tables::file::Extent;
use crate::tables::grid::{Grid, each_bit};
use crate::tables::numbering::{Layer, Numbering};
use crate::tables::storage::Storage;
use crate::tables::{Error, block, resources};

/// Every afterstate that a game can reach, in its canonical orientation.
pub(super) struct Reachable {
    grid: Grid,
    scratch: Box<dyn Storage>,
    /// By layer, how many boards it has, and where their list is in `scratch`.
    lists: Vec<(usize, Extent)>,
    /// The list of the layer that is being valued.
    current: Vec<u8>,
}

/// One place in a layer's list, as it is stored. A list is in ascending order.
type StoredPlace = [u8; size_of::<u32>()];

fn place_of(stored: StoredPlace) -> usize {
    u32::from_le_bytes(stored) as usize
}

impl Reachable {
    pub(super) fn list(
        grid: Grid,
        numbering: &Numbering,
        mut scratch: Box<dyn Storage>,
        progress: impl Fn(f32) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let layers = || (0..numbering.layers()).map(|number| numbering.layer(number));
        let longest = (0..numbering.layers() + 2).map(|number| numbering.layer(number).len).max();
        let new_set = || PlaceSet::new(longest.unwrap_or(0));
        let mut found = [new_set()?, new_set()?, new_set()?];

        // The empty board is the afterstate of games that start with one tile, and a lone tile is
        // that of games that start with two.
        found[0].insert(0);
        for cell in each_bit(grid.cells()) {
            for (exponent, _) in Spawn::CHANCES {
                let board = grid.canonical(PackedBoard::default().with(cell, exponent));
                let layer = usize::from(exponent);
                found[layer].insert(numbering.layer(layer).place(board));
            }
        }

        let mut lists = Vec::new();
        for layer in layers() {
            let current = found[0].take(layer.len)?;
            // A spawn's exponent is also the number of layers that it climbs.
            let above = Spawn::CHANCES
                .map(|(exponent, _)| numbering.layer(layer.number + usize::from(exponent)));
            current.par_iter().with_min_len(256).for_each(|&stored| {
                let board = layer.board(place_of(stored));
                for cell in each_bit(grid.empty_cells(board)) {
                    for (&(exponent, _), layer) in Spawn::CHANCES.iter().zip(&above) {
                        let spawned = board.with(cell, exponent);
                        for (afterstate, _) in grid.slides(spawned) {
                            if afterstate != spawned {
                                found[usize::from(exponent)]
                                    .insert(layer.place(grid.canonical(afterstate)));
                            }
                        }
                    }
                }
            });
            lists.push((current.len(), Extent::of(current.as_flattened(), scratch.len()?)));
            scratch.write_all(current.as_flattened())?;
            found.rotate_left(1);
            // The higher layers hold fewer boards, so progress is not linear in the layers done.
            let left = 1.0 - lists.len() as f32 / numbering.layers() as f32;
            backward::report_progress(&progress, 1.0 - left * left)?;
        }
        Ok(Self { grid, scratch, lists, current: Vec::new() })
    }
}

impl TableRules for Reachable {
    fn grid(&self) -> &Grid {
        &self.grid
    }

    fn start_layer(&mut self, layer: &Layer) -> io::Result<()> {
        let (_, list) = &self.lists[layer.number];
        let unusable = |flaw| io::Error::other(format!("its scratch file is {flaw}"));
        self.current = list.read(&*self.scratch).map_err(unusable)?;
        Ok(())
    }

    #[inline]
    fn boards(
        &self,
        layer: &Layer,
        places: Range<usize>,
        mut visit: impl FnMut(usize, PackedBoard),
    ) {
        let (list, _) = self.current.as_chunks();
        let before = |end| list.partition_point(|&stored| place_of(stored) < end);
        for place in list[before(places.start)..before(places.end)].iter().copied().map(place_of) {
            visit(place, layer.board(place));
        }
    }

    #[inline(always)]
    fn best(&self, board: PackedBoard, value: impl Fn(PackedBoard) -> f32) -> f32 {
        let mut best = 0.0;
        for (afterstate, points) in self.grid.slides(board) {
            if afterstate != board {
                best = f32::max(best, points as f32 + value(self.grid.canonical(afterstate)));
            }
        }
        best
    }

    #[inline]
    fn store(value: f32, place: usize, block: &mut block::Builder) {
        block.push(place, &value.to_le_bytes());
    }

    fn work(&self, layer: &Layer) -> usize {
        self.lists[layer.number].0
    }
}

/// A bit set of places, to which all threads add at once.
struct PlaceSet(Vec<AtomicU64>);

impl PlaceSet {
    fn new(places: usize) -> io::Result<Self> {
        resources::zeros(places.div_ceil(64)).map(Self)
    }

    #[inline]
    fn insert(&self, place: usize) {
        let (word, bit) = (&self.0[place / 64], 1 << (place % 64));
        // Most boards are found many times, and reading is much cheaper than an atomic write.
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// Empties the set into a sorted list. All its places must be below `end`.
    fn take(&mut self, end: usize) -> io::Result<Vec<StoredPlace>> {
        let words = &mut self.0[..end.div_ceil(64)];
        let count: u32 = words.iter_mut().map(|word| word.get_mut().count_ones()).sum();
        let mut list = resources::reserve(count as usize)?;
        for (index, word) in (0..).zip(words) {
            let bits = each_bit(std::mem::take(word.get_mut()));
            list.extend(bits.map(|bit| (64 * index + bit.trailing_zeros()).to_le_bytes()));
        }
        Ok(list)
    }
}
