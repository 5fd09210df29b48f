//! A bounded sample of the moves in which a player had a choice.

use replay2048_core::{Board, Direction, Log};

const MAX_SAMPLED: usize = 1000;
/// 2^32 divided by the golden ratio. If consecutive numbers are sorted by their wrapping product
/// with this, every prefix of the result is spread evenly over them.
const SPREAD: u32 = 0x9e37_79b9;

/// A move for which more than one direction was legal.
pub(super) struct Choice {
    pub(super) board: Board,
    pub(super) played: Direction,
    /// What this player plays most often when the same directions are legal.
    habit: Direction,
    /// How many cells are empty after each legal direction.
    empty_cells: [Option<usize>; 4],
}

impl Choice {
    /// How many directions were legal.
    pub(super) fn options(&self) -> usize {
        self.empty_cells.iter().flatten().count()
    }

    /// Whether a move needs no engine to explain it: it is the player's habit, or it merges more
    /// tiles than the habit would.
    pub(super) fn is_obvious(&self, direction: Direction) -> bool {
        direction == self.habit
            || self.empty_cells[direction as usize] > self.empty_cells[self.habit as usize]
    }

    /// A bit for each legal direction.
    fn legal_set(&self) -> usize {
        self.empty_cells
            .iter()
            .fold(0, |set, empty_cells| set << 1 | usize::from(empty_cells.is_some()))
    }
}

/// Replays a log, and collects `count` moves, each with the board that it was played on.
/// `index_of(n)` is the index of the nth move to collect, and must never decrease. The second
/// result is the score before the last of them.
pub(super) fn moves_at(
    log: &Log,
    count: usize,
    index_of: impl Fn(usize) -> usize,
) -> (Vec<(Board, Direction)>, u64) {
    let (mut game, mut moves) = (log.start(), Vec::with_capacity(count));
    let mut wanted = (0..count).map(&index_of).peekable();
    let mut offer = |index: usize, board: &Board| {
        while wanted.next_if_eq(&index).is_some() {
            if let Some(played) = log.moves().get(index) {
                moves.push((*board, played));
            }
        }
    };
    offer(0, game.board());
    let (last, mut made) = (count.checked_sub(1).map_or(0, &index_of), 0);
    // An illegal move only leaves the sample short.
    let _ = log.advance_with(&mut game, last, |board, _| {
        made += 1;
        offer(made, board);
    });
    (moves, game.score())
}

/// Samples evenly from `count` moves, whose ascending indices `index_of` gives, and keeps those
/// that were not forced.
///
/// The result is shuffled, so that a test that stops early has still seen moves from the whole
/// range.
pub(super) fn sample(log: &Log, count: usize, index_of: impl Fn(usize) -> usize) -> Vec<Choice> {
    let sampled = count.min(MAX_SAMPLED);
    let spread = |nth: usize| index_of((nth as u64 * count as u64 / sampled as u64) as usize);
    let (moves, score) = moves_at(log, sampled, spread);
    let choices = moves.into_iter().map(|(board, played)| {
        let empty_cells = Direction::ALL
            .map(|direction| Some(board.slide(direction)?.board.empty_cells().count()));
        Choice { board, played, habit: played, empty_cells }
    });
    let mut choices: Vec<Choice> = choices.filter(|choice| choice.options() > 1).collect();
    learn_habits(&mut choices);

    // The score shifts the order, so that a player cannot tell which moves will be tried first.
    let mut keyed: Vec<(u32, Choice)> = (0u32..).zip(choices).collect();
    keyed.sort_by_key(|(nth, _)| nth.wrapping_add(score as u32).wrapping_mul(SPREAD));
    keyed.into_iter().map(|(_, choice)| choice).collect()
}

fn learn_habits(choices: &mut [Choice]) {
    let mut counts = [[0; 4]; 16];
    for choice in &*choices {
        counts[choice.legal_set()][choice.played as usize] += 1;
    }
    for choice in choices {
        let counts = counts[choice.legal_set()];
        let commonest =
            Direction::ALL.into_iter().max_by_key(|&direction| counts[direction as usize]);
        choice.habit = commonest.unwrap_or(choice.played);
    }
}
