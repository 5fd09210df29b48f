//! A bounded sample of the moves in which a player had a choice.

use replay2048_core::{Board, Direction, Log};

const MOST_SAMPLED: usize = 1000;
/// 2^32 over the golden ratio. In the order of their multiples of it, any first few of a run of
/// numbers are spread evenly over the run.
const SPREAD: u32 = 0x9e37_79b9;

pub(super) struct Choice {
    pub(super) board: Board,
    pub(super) played: Direction,
    /// What this player plays most often when the same directions are legal.
    habit: Direction,
    /// The empty cells after each legal direction.
    room: [Option<usize>; 4],
}

impl Choice {
    pub(super) fn options(&self) -> usize {
        self.room.iter().flatten().count()
    }

    /// Whether habit, or a merge in plain sight, is reason enough for this move.
    pub(super) fn is_obvious(&self, direction: Direction) -> bool {
        direction == self.habit || self.room[direction as usize] > self.room[self.habit as usize]
    }

    /// A bit for each legal direction.
    fn legal_set(&self) -> usize {
        self.room.iter().fold(0, |set, room| set << 1 | usize::from(room.is_some()))
    }
}

/// The board and the move played on it, for `count` moves whose rising indices `index_of` gives,
/// and the score before the last.
pub(super) fn moves_at(
    log: &Log,
    count: usize,
    index_of: impl Fn(usize) -> usize,
) -> (Vec<(Board, Direction)>, u64) {
    let (mut game, mut moves) = (log.start(), Vec::with_capacity(count));
    let mut wanted = (0..count).map(&index_of).peekable();
    let mut offer = |index: usize, board: &Board| {
        while wanted.next_if_eq(&index).is_some() {
            moves.extend(log.moves().get(index).map(|played| (*board, played)));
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

/// The unforced moves among an even sample of `count`, whose rising indices `index_of` gives.
///
/// They come in an order in which a trial that stops early has still seen all of the stretch.
pub(super) fn sample(log: &Log, count: usize, index_of: impl Fn(usize) -> usize) -> Vec<Choice> {
    let sampled = count.min(MOST_SAMPLED);
    let spread = |nth: usize| index_of((nth as u64 * count as u64 / sampled as u64) as usize);
    let (moves, score) = moves_at(log, sampled, spread);
    let choices = moves.into_iter().map(|(board, played)| {
        let room = Direction::ALL.map(|way| Some(board.slide(way)?.board.empty_cells().count()));
        Choice { board, played, habit: played, room }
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
        let commonest = Direction::ALL.into_iter().max_by_key(|&way| counts[way as usize]);
        choice.habit = commonest.unwrap_or(choice.played);
    }
}
