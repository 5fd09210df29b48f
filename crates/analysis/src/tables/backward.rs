//! Backward induction, which makes both kinds of table: it values boards from the highest layer
//! down.
//!
//! It values afterstates: the boards after a slide and before its spawn. A
//! [layer](super::numbering) holds the boards with one sum of tiles. A slide keeps the sum and a
//! spawn adds 2 or 4, so a layer's values follow from those of the two layers above it.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;
use replay2048_core::{PackedBoard, Spawn};

use crate::tables::grid::{Grid, each_bit};
use crate::tables::numbering::{Layer, Numbering};
use crate::tables::{Error, block, file, resources};

/// How many blocks are valued between writes, and between reports of progress.
pub(crate) const BATCH_BLOCKS: usize = 256;

/// The game that a table solves: which boards it has, what a move is worth, and how a value is
/// stored.
pub(crate) trait TableRules: Sync {
    fn grid(&self) -> &Grid;

    /// Called before any of the layer's boards are asked for.
    fn start_layer(&mut self, _layer: &Layer) -> io::Result<()> {
        Ok(())
    }

    /// Visits the afterstates among these places, in ascending order. Each must have an empty cell,
    /// and every afterstate that `best` looks up must be visited in its own layer.
    fn boards(&self, layer: &Layer, places: Range<usize>, visit: impl FnMut(usize, PackedBoard));

    /// The value of a board's best move, given the value of any afterstate.
    fn best(&self, board: PackedBoard, value: impl Fn(PackedBoard) -> f32) -> f32;

    /// Encodes a value into its block.
    fn store(value: f32, place: usize, block: &mut block::Builder);

    /// The work that a layer takes, in any unit.
    fn work(&self, layer: &Layer) -> usize;
}

/// Reports progress, and fails if the caller asks to stop.
pub(crate) fn report_progress(
    progress: impl Fn(f32) -> ControlFlow<()>,
    done: f32,
) -> Result<(), Error> {
    progress(done).continue_value().ok_or(Error::Stopped)
}

pub(crate) fn write_table(
    mut rules: impl TableRules,
    numbering: &Numbering,
    mut writer: file::Writer<impl Write>,
    progress: impl Fn(f32) -> ControlFlow<()>,
) -> Result<(), Error> {
    let layers = || (0..numbering.layers()).rev().map(|number| numbering.layer(number));
    let longest = layers().map(|layer| layer.len).max().unwrap_or(0);
    let all_work = layers().map(|layer| rules.work(&layer)).sum::<usize>() as f64;
    let mut work_done = 0.0;
    // These buffers are reused without being cleared. A place is read only after it was written for
    // the layer in question.
    let mut values =
        [resources::zeros(longest)?, resources::zeros(longest)?, resources::zeros(longest)?];
    for layer in layers() {
        rules.start_layer(&layer)?;
        values.rotate_right(1);
        let [current, after_two, after_four] = &mut values;
        let above = [
            (numbering.layer(layer.number + 1), after_two.as_slice()),
            (numbering.layer(layer.number + 2), after_four.as_slice()),
        ];
        let batches = current[..layer.len].chunks_mut(BATCH_BLOCKS * block::PLACES);
        for (batch, values) in batches.enumerate() {
            work_done += rules.work(&layer) as f64 * values.len() as f64 / layer.len as f64;
            let blocks = values.par_chunks_mut(block::PLACES).with_max_len(1).enumerate();
            let blocks = blocks.map(|(block, values)| {
                let start = (batch * BATCH_BLOCKS + block) * block::PLACES;
                value_block(&rules, &layer, &above, start, values)
            });
            blocks
                .collect::<io::Result<Vec<_>>>()?
                .iter()
                .try_for_each(|block| writer.push(block))?;
            report_progress(&progress, (work_done / all_work) as f32)?;
        }
    }
    Ok(writer.finish()?)
}

fn value_block<P: TableRules>(
    rules: &P,
    layer: &Layer,
    above: &[(Layer, &[f32]); 2],
    start: usize,
    values: &mut [f32],
) -> io::Result<Vec<u8>> {
    let mut block = block::Builder::new()?;
    rules.boards(layer, start..start + values.len(), |place, board| {
        let (mut total, mut cells) = (0.0, 0.0);
        for cell in each_bit(rules.grid().empty_cells(board)) {
            for (&(exponent, chance), (layer, values)) in Spawn::CHANCES.iter().zip(above) {
                let spawned = board.with(cell, exponent);
                total += chance * rules.best(spawned, |afterstate| values[layer.place(afterstate)]);
            }
            cells += 1.0;
        }
        values[place - start] = total / cells;
        P::store(total / cells, place - start, &mut block);
    });
    block.finish()
}
