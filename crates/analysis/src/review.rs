use rayon::prelude::*;
use replay2048_core::{Board, Direction, Log};

use crate::{Engine, Grade, Judgement};

/// Moves that one engine takes in a row. Its table helps most with neighbouring moves.
const RUN: usize = 128;
/// Moves whose boards are held at once.
const ROUND: usize = RUN * 256;
/// A move that loses this share of the game's future counts as 37% accurate.
const ACCURACY_SCALE: f32 = 0.05;

/// The judgements of a game's moves, and what they add up to. Moves are numbered from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review(Vec<Judgement>);

impl Review {
    /// Judges every legal move, on the current `rayon` pool. `on_move` is called after each.
    pub fn of(log: &Log, engine: &Engine, on_move: impl Fn() + Sync) -> Self {
        let (mut review, mut steps) = (Self::default(), log.steps());
        loop {
            let moves: Vec<(Board, Direction)> =
                steps.by_ref().take(ROUND).map(|step| (step.before, step.turn.direction)).collect();
            if moves.is_empty() {
                return review;
            }
            let judge = |engine: &mut Engine, (board, played): &(Board, Direction)| {
                engine.judge(board, *played).inspect(|_| on_move())
            };
            review.0.par_extend(
                moves.par_iter().with_min_len(RUN).map_init(|| engine.clone(), judge).flatten(),
            );
        }
    }

    /// Adds the next move's judgement, for reviewing a game bit by bit.
    pub fn push(&mut self, judgement: Judgement) {
        self.0.push(judgement);
    }

    /// One for each move, in order.
    pub fn judgements(&self) -> &[Judgement] {
        &self.0
    }

    /// The moves that have a grade, with their numbers.
    pub fn marks(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        (1..).zip(&self.0).filter(|(_, judgement)| judgement.grade().is_some())
    }

    /// From 0 to 100, over the moves that were neither forced nor beyond the engine's strength.
    /// `None` if there were no such moves.
    pub fn accuracy(&self) -> Option<f64> {
        let counted = self.0.iter().filter(|judgement| {
            !judgement.is_forced() && !judgement.assessment().is_beyond_strength()
        });
        let scores =
            counted.map(|judgement| f64::from(-judgement.cost().loss / ACCURACY_SCALE).exp());
        let (sum, count) = scores.fold((0.0, 0u32), |(sum, count), score| (sum + score, count + 1));
        (count > 0).then(|| 100.0 * sum / f64::from(count))
    }

    /// The number of the move where the game was lost: the costliest mistake or blunder after which
    /// the outlook never came back to within a mistake of what it had been.
    pub fn turning_point(&self) -> Option<usize> {
        let (mut best_later, mut turning) = (0.0, None);
        for (index, judgement) in self.0.iter().enumerate().rev() {
            let (outlook, cost) = (judgement.outlook(), judgement.cost());
            let (prospects, amount_lost) =
                (outlook.points.unwrap_or(1.0 - outlook.risk), cost.points.unwrap_or(cost.risk));
            let is_lasting =
                judgement.grade() >= Some(Grade::Mistake) && best_later < 0.85 * prospects;
            if is_lasting && turning.is_none_or(|(_, highest)| amount_lost > highest) {
                turning = Some((index + 1, amount_lost));
            }
            best_later = f32::max(best_later, prospects);
        }
        turning.map(|(number, _)| number)
    }
}
