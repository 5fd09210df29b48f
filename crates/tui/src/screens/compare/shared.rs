//! Finding the boards that two games have in common.
//!
//! Boards are compared, not move letters. A shared stretch that comes at different move numbers, or
//! needs one game mirrored or turned, counts only from 8 moves. A set-up game is the exception, and
//! is lined up from its first board. Games of different sizes have nothing in common.

use std::cmp::{Ordering, Reverse};
use std::iter;

use replay2048_core::{Board, Symmetry};
use replay2048_record::Timeline;

/// The shortest stretch that is not put down to chance. Unrelated games often share a few early
/// boards, if any move number and any symmetry will do.
const MOVES_BEYOND_CHANCE: usize = 8;

/// A run of boards that are in both games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stretch {
    /// The moves that each game had made at its first board.
    pub(super) start: [usize; 2],
    /// How many moves it spans, which is 0 for a single board.
    pub(super) moves: usize,
}

impl Stretch {
    pub(super) fn end(self) -> [usize; 2] {
        self.start.map(|start| start + self.moves)
    }
}

/// The symmetry of the second game in which it shares most with the first, and what it shares.
pub(super) fn find(games: &[Timeline; 2]) -> (Symmetry, Vec<Stretch>) {
    let [first, second] = games.each_ref().map(|game| game.end().variant().size());
    let mut found: Vec<(Symmetry, Vec<Stretch>)> =
        Symmetry::between(second, first).map(|symmetry| (symmetry, Vec::new())).collect();
    for (at, [ours, theirs]) in with_equal_sums(games) {
        for (_, stretches) in found.iter_mut().filter(|(symmetry, _)| symmetry.maps(&theirs, &ours))
        {
            match stretches.last_mut().filter(|last| last.end().map(|end| end + 1) == at) {
                Some(last) => last.moves += 1,
                None => stretches.push(Stretch { start: at, moves: 0 }),
            }
        }
    }
    let is_set_up = games.each_ref().map(|game| game.replay().log().set_up_board().is_some());
    let is_expected = |start: [usize; 2]| {
        start[0] == start[1] || (0..2).any(|side| is_set_up[side] && start[side] == 0)
    };
    for (symmetry, stretches) in &mut found {
        let is_upright = *symmetry == Symmetry::default();
        stretches.retain(|stretch| {
            stretch.moves >= MOVES_BEYOND_CHANCE || is_upright && is_expected(stretch.start)
        });
    }
    let boards =
        |stretches: &[Stretch]| stretches.iter().map(|stretch| stretch.moves + 1).sum::<usize>();
    found.retain(|(_, stretches)| !stretches.is_empty());
    found.into_iter().min_by_key(|(_, stretches)| Reverse(boards(stretches))).unwrap_or_default()
}

/// The only pairs of boards that can be equal. Each move raises the sum of the tiles, so one pass
/// over both games meets them all.
fn with_equal_sums(games: &[Timeline; 2]) -> impl Iterator<Item = ([usize; 2], [Board; 2])> {
    let [mut first, mut second] = games.each_ref().map(|game| {
        let later = game.steps(0).map(|step| *step.after.board());
        iter::once(*game.seek(0).board()).chain(later).enumerate().peekable()
    });
    iter::from_fn(move || {
        loop {
            let (&(our_move, ours), &(their_move, theirs)) = (first.peek()?, second.peek()?);
            match ours.tiles().sum::<u64>().cmp(&theirs.tiles().sum()) {
                Ordering::Less => first.next(),
                Ordering::Greater => second.next(),
                Ordering::Equal => {
                    first.next();
                    return Some(([our_move, their_move], [ours, theirs]));
                }
            };
        }
    })
}
