//! Expectimax: the best move against the average of all possible spawns.

use replay2048_core::{Direction, Spawn};

/// A way of holding and judging boards.
pub(crate) trait Evaluator {
    type Board: Copy + PartialEq;
    /// The transposition table has this many bits of index.
    const TABLE_BITS: u32;

    /// For each legal direction, the board after its slide and what that gains.
    fn slides(&self, board: &Self::Board) -> [Option<(Self::Board, f32)>; 4];
    /// A bit for each empty cell, in any numbering that `spawned` shares.
    fn empties(board: &Self::Board) -> u64;
    fn spawned(board: &Self::Board, bit: u32, exponent: u8) -> Self::Board;
    /// The expected worth of the rest of the game, from a board after a slide.
    fn worth(&self, board: &Self::Board) -> f32;
    fn worth_when_over(&self, board: &Self::Board) -> f32;
    fn key(board: &Self::Board) -> u64;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Value {
    pub(crate) worth: f32,
    /// The chance that the game ends within the search.
    pub(crate) risk: f32,
}

/// By direction. An illegal one has none.
pub(crate) type Values = [Option<Value>; 4];

/// `None` if no direction is legal.
pub(crate) fn best_of(values: &Values) -> Option<Direction> {
    let legal =
        Direction::ALL.into_iter().filter_map(|way| Some((way, values[way as usize]?.worth)));
    legal.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(way, _)| way)
}

/// A value depends only on its board and plies, and the table holds both in full. So what is in
/// the table changes how long an answer takes, and never the answer.
pub(crate) struct Search<E: Evaluator> {
    evaluator: E,
    table: Vec<Option<(E::Board, u8, Value)>>,
}

impl<E: Evaluator> Search<E> {
    pub(crate) fn new(evaluator: E) -> Self {
        Self { evaluator, table: Vec::new() }
    }

    /// The value of each legal direction, looking `plies` moves ahead, that one included.
    pub(crate) fn directions(&mut self, board: &E::Board, plies: u8) -> Values {
        let slides = self.evaluator.slides(board);
        if plies == 1 {
            let glance =
                |(slid, gain)| Value { worth: gain + self.evaluator.worth(&slid), risk: 0.0 };
            return slides.map(|slide| slide.map(glance));
        }
        // Made only now, since many callers never look further.
        self.table.resize(1 << E::TABLE_BITS, None);
        slides.map(|slide| slide.map(|(slid, gain)| self.after_slide(&slid, gain, plies - 1)))
    }

    #[inline]
    fn after_slide(&mut self, board: &E::Board, gain: f32, plies: u8) -> Value {
        let mixed = (E::key(board) ^ u64::from(plies)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - E::TABLE_BITS)) as usize;
        let value = match &self.table[slot] {
            Some((known, known_plies, value)) if known == board && *known_plies == plies => *value,
            _ => {
                let value = match plies {
                    0 => Value { worth: self.evaluator.worth(board), risk: 0.0 },
                    _ => self.over_spawns(board, plies),
                };
                self.table[slot] = Some((*board, plies, value));
                value
            }
        };
        Value { worth: gain + value.worth, ..value }
    }

    fn over_spawns(&mut self, board: &E::Board, plies: u8) -> Value {
        let mut empties = E::empties(board);
        let (count, mut sum) = (empties.count_ones() as f32, Value::default());
        while empties != 0 {
            for (exponent, chance) in Spawn::CHANCES {
                // A 4 is rare, so a deep search looks one move less far after it.
                let plies = if exponent == 2 && plies >= 3 { plies - 1 } else { plies };
                let value =
                    self.best_reply(&E::spawned(board, empties.trailing_zeros(), exponent), plies);
                sum = Value {
                    worth: sum.worth + chance * value.worth,
                    risk: sum.risk + chance * value.risk,
                };
            }
            empties &= empties - 1;
        }
        Value { worth: sum.worth / count, risk: sum.risk / count }
    }

    fn best_reply(&mut self, board: &E::Board, plies: u8) -> Value {
        let mut best: Option<Value> = None;
        for (slid, gain) in self.evaluator.slides(board).into_iter().flatten() {
            let value = self.after_slide(&slid, gain, plies - 1);
            best = best.filter(|best| best.worth >= value.worth).or(Some(value));
        }
        best.unwrap_or_else(|| Value { worth: self.evaluator.worth_when_over(board), risk: 1.0 })
    }
}
