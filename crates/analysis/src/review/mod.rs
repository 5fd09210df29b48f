//! Reviews: a judgement of each move of a game, and what the judgements add up to.

mod caveat;
mod judgement;
mod split;

use std::iter;
use std::ops::ControlFlow;

use rayon::prelude::*;
use replay2048_core::{Board, Direction, Log};

pub use self::caveat::Caveat;
pub use self::judgement::{Cost, Grade, Judgement};
pub use self::split::Split;
use crate::engine::{Assessment, Engine};
use crate::in_order::InOrder;

/// How many consecutive moves one thread judges at a time. The heuristic search's transposition
/// table helps most with neighbouring moves.
const RUN_MOVES: usize = 16;
/// A move's accuracy is `exp(-loss / ACCURACY_SCALE)`, so a move with this loss is 37% accurate.
const ACCURACY_SCALE: f32 = 0.05;
/// A move on which nothing was at stake has this weight in a game's accuracy.
const MIN_WEIGHT: f32 = 0.001;

/// The judgements of a game's moves, and what they add up to. Moves are numbered from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    judgements: Vec<Judgement>,
    split: Option<Split>,
}

impl Review {
    /// Judges every legal move, on the current `rayon` pool. `on_move` is called after each.
    pub fn of(log: &Log, engine: &Engine, on_move: impl Fn() + Sync) -> Self {
        Self::streamed(log, engine, |_| {
            on_move();
            ControlFlow::Continue(())
        })
    }

    /// Like [`Review::of`], but calls `on_judgement` with each judgement, in order, as soon as it
    /// is made.
    ///
    /// If `on_judgement` returns `Break`, the review ends with that move.
    pub fn streamed(
        log: &Log,
        engine: &Engine,
        mut on_judgement: impl FnMut(&Judgement) -> ControlFlow<()> + Send,
    ) -> Self {
        let mut moves = log.steps().map(|step| (step.before, step.turn.direction));
        let runs = iter::repeat_with(|| moves.by_ref().take(RUN_MOVES).collect::<Vec<_>>())
            .take_while(|run| !run.is_empty());
        let mut judgements = Vec::new();
        let in_order = InOrder::new(|run: Vec<Judgement>| {
            run.into_iter().try_for_each(|judgement| {
                judgements.push(judgement);
                on_judgement(&judgement).continue_value().ok_or(())
            })
        });
        let judge = move |engine: &mut Engine, (index, run): (usize, Vec<(Board, Direction)>)| {
            let run = run.iter().filter_map(|(board, direction)| engine.judge(board, *direction));
            in_order.add(index, run.collect())
        };
        let outcome = runs.enumerate().par_bridge().try_for_each_init(|| engine.clone(), judge);
        let split = if outcome.is_ok() { Split::of(log, &judgements, engine) } else { None };
        Self { judgements, split }
    }

    /// Makes a review again from the assessments that an earlier one holds. `None` unless there is
    /// one for each legal move, in which that move is legal.
    pub fn from_assessments(
        log: &Log,
        engine: &Engine,
        assessments: &[Assessment],
    ) -> Option<Self> {
        let moves = assessments.iter().zip(log.moves().iter());
        let judgements = moves.map(|(&assessment, played)| Judgement::new(assessment, played));
        let judgements: Vec<_> = judgements.collect::<Option<_>>()?;
        (assessments.len() == log.play_out().game.moves())
            .then(|| Self { split: Split::of(log, &judgements, engine), judgements })
    }

    /// Adds the next move's judgement, for reviewing a game bit by bit.
    pub fn push(&mut self, judgement: Judgement) {
        self.judgements.push(judgement);
        self.split = None;
    }

    /// The judgement of each move, in order.
    pub fn judgements(&self) -> &[Judgement] {
        &self.judgements
    }

    /// Whether there are moves, and a table of perfect play judged them all.
    pub fn is_exact(&self) -> bool {
        !self.judgements.is_empty()
            && self.judgements.iter().all(|judgement| judgement.assessment().is_exact())
    }

    /// How much of the score is due to the moves, and how much to luck. It is known only for an
    /// exact review of a whole game under the classic rules.
    pub fn split(&self) -> Option<Split> {
        self.split
    }

    /// The moves that have a grade, with their numbers.
    pub fn marks(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        (1..).zip(&self.judgements).filter(|(_, judgement)| judgement.grade().is_some())
    }

    /// The mean accuracy of the moves that were not forced, from 0 to 100. `None` if there were no
    /// such moves.
    ///
    /// Each move is weighted by how much its choice mattered. On an open board every move is about as
    /// good as the best, and such moves would otherwise make a careless game look accurate.
    pub fn accuracy(&self) -> Option<f64> {
        let (mut sum, mut weights) = (0.0, 0.0);
        for judgement in self.judgements.iter().filter(|judgement| !judgement.is_forced()) {
            let weight = f64::from(judgement.stakes().max(MIN_WEIGHT));
            sum += weight * f64::from(-judgement.cost().loss / ACCURACY_SCALE).exp();
            weights += weight;
        }
        (weights > 0.0).then(|| 100.0 * sum / weights)
    }

    /// The number of the move where the game was lost: the costliest mistake or blunder after which
    /// the outlook never came back to 85% of what it had been.
    pub fn turning_point(&self) -> Option<usize> {
        let (mut best_later, mut turning) = (0.0, None);
        // Points cannot be compared with the chances of a board that has none, as with some huge tiles.
        let has_points = |judgement: &Judgement| judgement.outlook().points.is_some();
        let ends_with_points = has_points(self.judgements.last()?);
        let judgements = self.judgements.iter().enumerate().rev();
        for (index, judgement) in judgements.filter(|(_, it)| has_points(it) == ends_with_points) {
            let (outlook, cost) = (judgement.outlook(), judgement.cost());
            let (prospects, amount_lost) = (outlook.prospects(), cost.points.unwrap_or(cost.risk));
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
