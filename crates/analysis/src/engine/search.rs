//! Expectimax search to a fixed depth, with a transposition table.
//!
//! A max node picks the best move. That leads to an *afterstate*, the board after a slide and
//! before its spawn. An afterstate is a chance node, which averages over all possible spawns.

use replay2048_core::{Direction, Spawn};

/// The board representation and static evaluation that a [`Search`] uses.
pub(crate) trait Evaluator {
    type Board: Copy + PartialEq;
    /// The transposition table has this many bits of index.
    const TABLE_BITS: u32;

    /// For each legal direction, its afterstate and its reward.
    fn slides(&self, board: &Self::Board) -> [Option<(Self::Board, f32)>; 4];
    /// A bit for each empty cell. The bits may be numbered in any way that `spawned` understands.
    fn empties(board: &Self::Board) -> u64;
    /// The board with a new tile in the cell that `bit` stands for.
    fn spawned(board: &Self::Board, bit: u32, exponent: u8) -> Self::Board;
    /// The static value of an afterstate: an estimate of the rest of the game.
    fn evaluate(&self, board: &Self::Board) -> f32;
    /// The value of a board with no move left.
    fn evaluate_terminal(&self, board: &Self::Board) -> f32;
    /// The board's hash in the transposition table.
    fn key(board: &Self::Board) -> u64;
}

/// What a search finds for one node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Evaluation {
    pub(crate) value: f32,
    /// The chance that the game ends within the search.
    pub(crate) risk: f32,
}

/// The evaluation of each direction, indexed by `Direction as usize`. An illegal one has `None`.
pub(crate) type Evaluations = [Option<Evaluation>; 4];

/// The direction with the highest value, or `None` if no direction is legal.
pub(crate) fn best_direction(evaluations: &Evaluations) -> Option<Direction> {
    let legal = Direction::ALL
        .into_iter()
        .filter_map(|direction| Some((direction, evaluations[direction as usize]?.value)));
    legal.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(direction, _)| direction)
}

/// An expectimax search, with its transposition table.
///
/// A node's evaluation depends only on its board and the plies left, and an entry must match both.
/// So the table's contents change how long an answer takes, but never the answer.
pub(crate) struct Search<E: Evaluator> {
    evaluator: E,
    table: Vec<Option<(E::Board, u8, Evaluation)>>,
}

impl<E: Evaluator> Search<E> {
    pub(crate) fn new(evaluator: E) -> Self {
        Self { evaluator, table: Vec::new() }
    }

    /// The value of each legal direction, looking `plies` moves ahead, that one included.
    pub(crate) fn directions(&mut self, board: &E::Board, plies: u8) -> Evaluations {
        let slides = self.evaluator.slides(board);
        if plies == 1 {
            let evaluate = |(afterstate, reward)| Evaluation {
                value: reward + self.evaluator.evaluate(&afterstate),
                risk: 0.0,
            };
            return slides.map(|slide| slide.map(evaluate));
        }
        // The table is allocated only here, since many callers never search beyond one ply.
        self.table.resize(1 << E::TABLE_BITS, None);
        slides.map(|slide| {
            slide.map(|(afterstate, reward)| self.chance_node(&afterstate, reward, plies - 1))
        })
    }

    #[inline]
    fn chance_node(&mut self, board: &E::Board, reward: f32, plies: u8) -> Evaluation {
        let mixed = (E::key(board) ^ u64::from(plies)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - E::TABLE_BITS)) as usize;
        let evaluation = match &self.table[slot] {
            Some((cached, cached_plies, evaluation))
                if cached == board && *cached_plies == plies =>
            {
                *evaluation
            }
            _ => {
                let evaluation = match plies {
                    0 => Evaluation { value: self.evaluator.evaluate(board), risk: 0.0 },
                    _ => self.average_over_spawns(board, plies),
                };
                self.table[slot] = Some((*board, plies, evaluation));
                evaluation
            }
        };
        Evaluation { value: reward + evaluation.value, ..evaluation }
    }

    fn average_over_spawns(&mut self, board: &E::Board, plies: u8) -> Evaluation {
        let mut empties = E::empties(board);
        let (count, mut sum) = (empties.count_ones() as f32, Evaluation::default());
        while empties != 0 {
            for (exponent, chance) in Spawn::CHANCES {
                // A 4 is rare, so a deep search looks one move less far after it.
                let plies = if exponent == 2 && plies >= 3 { plies - 1 } else { plies };
                let evaluation =
                    self.max_node(&E::spawned(board, empties.trailing_zeros(), exponent), plies);
                sum = Evaluation {
                    value: sum.value + chance * evaluation.value,
                    risk: sum.risk + chance * evaluation.risk,
                };
            }
            empties &= empties - 1;
        }
        Evaluation { value: sum.value / count, risk: sum.risk / count }
    }

    fn max_node(&mut self, board: &E::Board, plies: u8) -> Evaluation {
        let mut best: Option<Evaluation> = None;
        for (afterstate, reward) in self.evaluator.slides(board).into_iter().flatten() {
            let evaluation = self.chance_node(&afterstate, reward, plies - 1);
            best = best.filter(|best| best.value >= evaluation.value).or(Some(evaluation));
        }
        best.unwrap_or_else(|| Evaluation {
            value: self.evaluator.evaluate_terminal(board),
            risk: 1.0,
        })
    }
}
