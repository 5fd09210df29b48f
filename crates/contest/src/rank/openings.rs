//! How much of a game two honest players on one seed may share, by board size.
//!
//! The numbers come from simulated players. The figures and the method are in
//! `crates/analysis/benches/evidence/README.md`.

use replay2048_core::Size;

/// On a board with fewer cells than this, over 5% of players with the same habit can play identical
/// games.
const MIN_CELLS_FOR_UNIQUE_GAMES: usize = 15;

/// How many moves two players' games on one seed must share, for that to be evidence of copying.
///
/// `None` on 2x2, where nearly every honest game is also someone else's.
pub(super) fn min_shared_moves(size: Size) -> Option<usize> {
    match size.cells() {
        ..=4 => None,
        5..=6 => Some(60),
        7..=9 => Some(120),
        _ => Some(160),
    }
}

/// The fewest moves at which two players' wholly identical games are evidence of copying.
///
/// On a small board, honest games end while they still agree, so it takes a [`min_shared_moves`].
/// `None` where no length is evidence.
pub(super) fn shortest_copy(size: Size) -> Option<usize> {
    if size.cells() < MIN_CELLS_FOR_UNIQUE_GAMES { min_shared_moves(size) } else { Some(1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lengths_are_as_documented_in_either_orientation() {
        for (rows, columns, opening, copy) in [
            (2, 2, None, None),
            (2, 3, Some(60), Some(60)),
            (2, 4, Some(120), Some(120)),
            (3, 3, Some(120), Some(120)),
            (2, 5, Some(160), Some(160)),
            (3, 4, Some(160), Some(160)),
            (2, 7, Some(160), Some(160)),
            (3, 5, Some(160), Some(1)),
            (4, 4, Some(160), Some(1)),
            (8, 8, Some(160), Some(1)),
        ] {
            for size in [Size::new(rows, columns).unwrap(), Size::new(columns, rows).unwrap()] {
                assert_eq!(
                    (min_shared_moves(size), shortest_copy(size)),
                    (opening, copy),
                    "{size}"
                );
            }
        }
    }
}
