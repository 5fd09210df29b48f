//! The kernel of [`afterstates`](crate::afterstates), for boards of up to 4x4.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::rows::{LANES, Layout, Packed, SIDE, bytes};
use crate::Afterstates;

/// Eight merges of a larger exponent than this could overflow a lane's points.
pub(crate) const MAX_EXPONENT: u8 = 27;

pub(crate) fn slide_all(level: Level, layout: &Layout, boards: &[u8]) -> Afterstates {
    dispatch!(level, simd => slide_with(simd, layout, boards))
}

#[inline(always)]
fn slide_with<S: Simd>(simd: S, layout: &Layout, boards: &[u8]) -> Afterstates {
    const GRID: usize = SIDE * SIDE;
    let cells = layout.size.cells();
    let count = boards.len() / cells;
    let room = 4 * count.next_multiple_of(LANES);
    let mut all = Afterstates {
        cells: vec![0; room * cells + GRID],
        points: vec![0; room],
        legal: vec![0; room],
    };
    for (number, chunk) in boards.chunks(LANES * cells).enumerate() {
        let (first, mut packed): (_, Packed) = (4 * LANES * number, [0; _]);
        packed[..chunk.len()].copy_from_slice(chunk);
        let rows = layout.load(simd, &packed);
        bytes(layout.legal(simd, &rows)).store_slice(&mut all.legal[first..][..4 * LANES]);
        let (mut slid, mut points) = ([packed; 4], [[0; LANES]; 4]);
        for direction in 0..4 {
            let mut rows = rows;
            let directions = u32x16::splat(simd, direction as u32);
            points[direction] = layout.slide(simd, &mut rows, directions).to_array();
            layout.store(simd, &rows, &mut slid[direction]);
        }
        let out = &mut all.cells[first * cells..];
        for (index, merged) in all.points[first..][..4 * LANES].iter_mut().enumerate() {
            let (lane, direction) = (index / 4, index % 4);
            *merged = points[direction][lane].into();
            // A copy of fixed length is faster. The next one overwrites what it has too much.
            out[index * cells..][..GRID].copy_from_slice(&slid[direction][lane * cells..][..GRID]);
        }
    }
    all.cells.truncate(4 * count * cells);
    all.points.truncate(4 * count);
    all.legal.truncate(4 * count);
    all
}
