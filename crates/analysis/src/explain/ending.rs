//! An account of how a game came to be lost: the errors and the spawns that took it from its last
//! sound position to its end.

use replay2048_core::{Board, Log, Spawn, Step};

use super::{outcomes, place_of};
use crate::engine::{Engine, Outlook};
use crate::figures::{Percent, grouped, listed};
use crate::review::{Judgement, Review};

/// The account starts at the last position that has this share of the best recent prospects.
const SOUND_SHARE: f32 = 0.8;
/// How many of the last moves count as recent, for each cell of the board beyond eight.
const RECENT_MOVES_PER_CELL: usize = 30;
const MIN_RECENT_MOVES: usize = 10;
/// A spawn is named if it took away this share of the prospects.
const MIN_SPAWN_LOSS: f32 = 0.2;
/// Moves that have no mark are mentioned if they gave up this share between them.
const MIN_SMALL_LOSSES: f32 = 0.1;
/// A sum of chances this high is a certainty.
const SURE: f32 = 0.999;
/// The most errors that are named, and the most spawns.
const MAX_NAMED: usize = 3;

/// A spawn that did much to end a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BadSpawn {
    /// The number of the move that it followed, counted from 1.
    pub after_move: usize,
    /// The new tile.
    pub spawn: Spawn,
    /// The chance, from 0 to 1, of a spawn that bad or worse.
    pub chance: f32,
    /// The share of the prospects that it took away, which is 1 if it ended the game.
    pub loss: f32,
}

/// How a game that is over came to its end.
#[derive(Clone, Debug, PartialEq)]
pub struct LossAccount {
    /// The number of the last move that was made from a sound position, and its judgement.
    pub from: (usize, Judgement),
    /// The numbers of the marked moves from then on, with their judgements, in order.
    pub errors: Vec<(usize, Judgement)>,
    /// The share of the prospects that the other moves gave up between them.
    pub small_losses: f32,
    /// The spawns that did the most harm, in order. The last one ended the game.
    pub spawns: Vec<BadSpawn>,
    /// The board on which no move is left.
    pub last_board: Board,
}

impl Engine {
    /// The account of a reviewed game's end. `None` unless the review is whole and no move is left.
    pub fn explain_ending(&mut self, log: &Log, review: &Review) -> Option<LossAccount> {
        let (judgements, end) = (review.judgements(), log.play_out().game);
        if !end.is_over() || judgements.len() != end.moves() {
            return None;
        }
        let prospects =
            |index: usize| judgements.get(index).map_or(0.0, |one| one.outlook().prospects());
        let cells = end.board().size().cells().min(16);
        let recent = (RECENT_MOVES_PER_CELL * cells.saturating_sub(8)).max(MIN_RECENT_MOVES);
        let recent = judgements.len().saturating_sub(recent)..judgements.len();
        let peak = recent.clone().map(prospects).fold(0.0, f32::max);
        let first = recent.rev().find(|&index| prospects(index) >= SOUND_SHARE * peak)?;

        let moves = (first + 1..).zip(judgements[first..].iter().copied());
        let (errors, others): (Vec<_>, Vec<_>) = moves.partition(|(_, one)| one.grade().is_some());
        let kept: f32 = others.iter().map(|(_, one)| 1.0 - one.cost().loss).product();

        let mut start = log.start();
        log.advance(&mut start, first).ok()?;
        let mut harms: Vec<(Step, f32)> = (first..)
            .zip(log.steps_from(start))
            .filter_map(|(index, step)| {
                let played = judgements[index].assessment().outlook(step.turn.direction)?;
                let merged = step.before.slide(step.turn.direction)?.merged as f32;
                let expected = played.points.map_or(played.prospects(), |points| points - merged);
                let harm = expected - prospects(index + 1);
                (harm >= MIN_SPAWN_LOSS * expected || step.after.is_over()).then_some((step, harm))
            })
            .collect();
        let last = harms.pop()?;
        harms.sort_by(|one, other| other.1.total_cmp(&one.1));
        harms.truncate(MAX_NAMED - 1);
        harms.sort_by_key(|(step, _)| step.after.moves());
        let spawns = harms.into_iter().chain([last]).filter_map(|(step, harm)| {
            let left = prospects(step.after.moves());
            let loss = if left > 0.0 { harm / (harm + left) } else { 1.0 };
            Some(BadSpawn {
                after_move: step.after.moves(),
                spawn: step.turn.spawn,
                chance: self.chance_of_worse(&step)?,
                loss,
            })
        });
        Some(LossAccount {
            from: (first + 1, judgements[first]),
            errors,
            small_losses: 1.0 - kept,
            // A spawn is not to blame if none could have been kinder.
            spawns: spawns
                .filter(|spawn| spawn.chance < SURE || spawn.after_move == end.moves())
                .collect(),
            last_board: *end.board(),
        })
    }

    /// The chance of a spawn that is no better than the one that came.
    fn chance_of_worse(&mut self, step: &Step) -> Option<f32> {
        let outcomes = outcomes(self, &step.before.slide(step.turn.direction)?.board);
        let real = outcomes.iter().find(|outcome| outcome.spawn == step.turn.spawn)?;
        let no_better = outcomes.iter().filter(|outcome| match real.outlook {
            Some(_) => outcome.prospects() <= real.prospects(),
            None => outcome.outlook.is_none(),
        });
        Some(no_better.map(|outcome| outcome.chance).sum::<f32>().min(1.0))
    }
}

impl LossAccount {
    /// The account in a few sentences.
    pub fn sentences(&self) -> Vec<String> {
        let sentences = [self.where_it_stood(), self.what_the_moves_did()];
        let spawns = self.spawns.iter().map(|spawn| self.what_a_spawn_did(spawn));
        sentences.into_iter().chain(spawns).collect()
    }

    fn where_it_stood(&self) -> String {
        let (number, judgement) = (grouped(self.from.0 as u64), &self.from.1);
        let (assessment, outlook) = (judgement.assessment(), judgement.outlook());
        let standing = match (assessment.next_tile().zip(outlook.chance), outlook.points) {
            (Some((tile, chance)), _) => {
                format!("the chance of making {tile} was {}", Percent(chance))
            }
            (None, Some(points)) => {
                format!("there were {} to come", assessment.shown(points).in_words())
            }
            (None, None) => format!(
                "the risk of losing within {} moves was {}",
                Outlook::RISK_MOVES,
                Percent(outlook.risk)
            ),
        };
        format!("Before move {number}, {standing}.")
    }

    fn what_the_moves_did(&self) -> String {
        let mut worst = self.errors.clone();
        worst.sort_by(|one, other| other.1.cost().loss.total_cmp(&one.1.cost().loss));
        worst.truncate(MAX_NAMED);
        worst.sort_by_key(|&(number, _)| number);
        let mut names: Vec<_> = worst
            .iter()
            .map(|(number, judgement)| {
                let (played, cost) = (judgement.played(), judgement.cost());
                let share =
                    cost.points.zip(judgement.outlook().points).map(|(lost, all)| lost / all);
                let loss = Percent(share.unwrap_or(cost.loss));
                format!("move {} ({played}) gave up {loss}", grouped(*number as u64))
            })
            .collect();
        match self.errors.len() - worst.len() {
            0 => {}
            1 => names.push("one more move was marked".into()),
            more => names.push(format!("{more} more moves were marked")),
        }
        let stake = match self.from.1.outlook().points {
            Some(_) => "the points then to come",
            None => "the chance of living on",
        };
        let small_losses = Percent(self.small_losses);
        match (names.is_empty(), self.small_losses >= MIN_SMALL_LOSSES) {
            (false, _) => format!("Of {stake}, {}.", listed(&names, "and")),
            (true, true) => format!(
                "No move from there on is marked, but small slips gave up {small_losses} in all."
            ),
            (true, false) => "There was no error after that.".into(),
        }
    }

    fn what_a_spawn_did(&self, &BadSpawn { after_move, spawn, chance, loss }: &BadSpawn) -> String {
        let (tile, place) = (spawn.tile(), place_of(&self.last_board, spawn.cell()));
        let subject = format!("The {tile} in {place} after move {}", grouped(after_move as u64));
        let is_last = self.spawns.last().is_some_and(|last| last.after_move == after_move);
        match (is_last, Percent(chance)) {
            (true, _) if chance >= SURE => {
                format!("{subject} ended the game, as any tile would have.")
            }
            (true, chance) => {
                format!("{subject} ended the game; the chance of a tile as bad was {chance}.")
            }
            (false, chance) => format!(
                "{subject} took {} of what was left; the chance of a tile as bad was {chance}.",
                Percent(loss)
            ),
        }
    }
}
