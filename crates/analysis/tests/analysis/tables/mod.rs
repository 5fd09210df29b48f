//! Tables of perfect play.

mod cache;
mod exact;
mod formations;
mod patterns;
mod plain;

use std::ops::ControlFlow;

use replay2048_analysis::tables::Formation;
use replay2048_core::{Board, Size};

fn keep_going(_done: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

fn board(size_text: &str, tiles: &[u64]) -> Board {
    Board::from_tiles(size(size_text), tiles).unwrap()
}

fn formation(pattern: &str, target: u64) -> Formation {
    Formation::new(pattern.parse().unwrap(), target).unwrap()
}

#[track_caller]
fn assert_near(found: [Option<f32>; 4], expected: [Option<f64>; 4], within: f64, board: &Board) {
    let is_near = found.into_iter().zip(expected).all(|pair| match pair {
        (Some(found), Some(expected)) => (f64::from(found) - expected).abs() <= within,
        (found, expected) => found.is_none() && expected.is_none(),
    });
    assert!(is_near, "{board:?}: {found:?} is not {expected:?}");
}
