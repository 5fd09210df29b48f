//! What is wrong with a move that was not the best.

use replay2048_core::{Board, Direction, Motion};

use super::line::{Variation, line};
use super::{SpawnOutcome, capitalised, outcomes, place_of};
use crate::engine::{Engine, Outlook};
use crate::figures::{Percent, listed};
use crate::review::Judgement;

/// A spawn punishes a move if it leaves at least this share of the move's average loss.
const PUNISHING_SHARE: f32 = 0.75;
/// Moving a smaller tile than this is never named as a move's fault.
const MIN_NAMED_TILE: u64 = 32;
/// Nor is shifting a tile that is more than this many times smaller than the largest.
const MAX_SHIFTED_RATIO: u64 = 16;
/// A move's risk is named if it is this much above the best move's.
const MIN_NAMED_RISK: f32 = 0.05;
/// A risk this high is spoken of as certain.
const SURE_RISK: f32 = 0.995;
/// The most by which the spawns' points are scaled up to agree with their move's.
const MAX_SCALE: f32 = 2.0;
/// The most cells that a sentence names.
const MAX_NAMED_CELLS: usize = 2;

/// Why the engine prefers another move to the one that was played.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The board that the player saw.
    pub board: Board,
    /// The verdict that is explained.
    pub judgement: Judgement,
    /// The spawns after the played move that make it as costly as it is, the worst first. If the move
    /// does its harm whatever comes, these are all of them.
    pub punishing: Vec<SpawnOutcome>,
    /// The spawns after which the player gets away with less.
    pub sparing: Vec<SpawnOutcome>,
    /// The played move, then the punishing spawn that does most to its cost, and the best play after.
    pub played_line: Variation,
    /// The best move, and the best play after it.
    pub best_line: Variation,
}

impl Engine {
    /// Explains a move that was judged on `board`. `None` if it cost nothing.
    ///
    /// This assesses every board that can follow the move, so it takes some tens of milliseconds.
    pub fn explain(&mut self, board: &Board, judgement: &Judgement) -> Option<Explanation> {
        let slide = board.slide(judgement.played()).filter(|_| judgement.cost().loss > 0.0)?;
        let best = judgement.outlook();
        let scored = if best.points.is_some() { slide.merged as f32 } else { 0.0 };
        let loss = |outcome: &SpawnOutcome| best.prospects() - scored - outcome.prospects();
        let outcomes = outcomes(self, &slide.board);
        let mean_loss: f32 = outcomes.iter().map(|outcome| outcome.chance * loss(outcome)).sum();
        let least = (PUNISHING_SHARE * mean_loss).min(loss(outcomes.first()?));
        let (punishing, sparing): (Vec<_>, _) =
            outcomes.into_iter().partition(|outcome| loss(outcome) >= least);
        let harm = |outcome: &&SpawnOutcome| outcome.chance * loss(outcome);
        let worst = punishing.iter().max_by(|one, other| harm(one).total_cmp(&harm(other)));
        Some(Explanation {
            board: *board,
            judgement: *judgement,
            played_line: line(self, board, judgement.played(), worst.map(|outcome| outcome.spawn)),
            best_line: line(self, board, judgement.best(), None),
            punishing,
            sparing,
        })
    }
}

impl Explanation {
    /// The chance, from 0 to 1, that one of the punishing spawns comes.
    pub fn punishing_chance(&self) -> f32 {
        if self.sparing.is_empty() { 1.0 } else { total_chance(&self.punishing) }
    }

    /// The explanation in a few sentences.
    pub fn sentences(&self) -> Vec<String> {
        let sentences = [self.what_it_does(), Some(self.what_punishes_it()), self.what_is_left()];
        sentences.into_iter().flatten().collect()
    }

    /// Names what the played move does to the board that the best one does not.
    fn what_it_does(&self) -> Option<String> {
        let (played, best) = (self.judgement.played(), self.judgement.best());
        let [after_played, after_best] =
            [self.played_line.first()?, self.best_line.first()?].map(|first| first.afterstate);
        let mut faults = Vec::new();
        if let Some((tile, cell)) = self.largest_shifted(played)
            && self.largest_shifted(best).is_none_or(|(other, _)| other < tile)
        {
            let is_cornered = tile == self.board.max_tile() && is_corner(&self.board, cell);
            faults.push(match is_cornered {
                true => format!("pulls the {tile} out of its corner"),
                false => format!("shifts the {tile}"),
            });
        }
        if let Some(tile) = self.largest_made(best)
            && self.largest_made(played).is_none_or(|other| other < tile)
        {
            faults.push(format!("passes up making {} {tile}", article(tile)));
        }
        let (risk, best_risk) = (self.played_outlook()?.risk, self.judgement.outlook().risk);
        if risk - best_risk >= MIN_NAMED_RISK && self.judgement.outlook().points.is_some() {
            let (risk, best_risk, moves) = (Percent(risk), Percent(best_risk), Outlook::RISK_MOVES);
            faults.push(format!(
                "raises the risk of losing within {moves} moves from {best_risk} to {risk}"
            ));
        }
        // This comes last, since any fault after it would seem to be the best move's.
        let [room, best_room] = [after_played, after_best].map(|board| board.empty_cells().count());
        if room < best_room {
            let cells = if room == 1 { "cell" } else { "cells" };
            faults.push(format!("leaves {room} empty {cells}, where {best} leaves {best_room}"));
        }
        let subject = capitalised(&played.to_string());
        (!faults.is_empty()).then(|| format!("{subject} {}.", listed(&faults, "and")))
    }

    fn played_outlook(&self) -> Option<Outlook> {
        self.judgement.assessment().outlook(self.judgement.played())
    }

    fn tile_at(&self, cell: usize) -> u64 {
        self.board.tiles().nth(cell).unwrap_or(0)
    }

    /// The largest tile that a move shifts without merging it, and the cell that it leaves.
    fn largest_shifted(&self, direction: Direction) -> Option<(u64, usize)> {
        let motions = self.board.motions(direction);
        let is_alone =
            |motion: &&Motion| motions.iter().filter(|other| other.to == motion.to).count() == 1;
        let shifted = motions.iter().filter(|motion| motion.from != motion.to).filter(is_alone);
        let largest = shifted.map(|motion| (self.tile_at(motion.from), motion.from)).max();
        largest.filter(|&(tile, _)| {
            tile >= MIN_NAMED_TILE.max(self.board.max_tile() / MAX_SHIFTED_RATIO)
        })
    }

    /// The largest tile that a move makes by merging.
    fn largest_made(&self, direction: Direction) -> Option<u64> {
        let motions = self.board.motions(direction);
        let merging = motions.iter().filter(|motion| motion.merges);
        let largest = merging.map(|motion| 2 * self.tile_at(motion.from)).max();
        largest.filter(|&tile| tile >= MIN_NAMED_TILE)
    }

    fn what_punishes_it(&self) -> String {
        let played = self.judgement.played();
        let effect = self.effect_of(&self.punishing);
        if self.sparing.is_empty() {
            let is_lost = |outlook: Outlook| outlook.risk >= SURE_RISK;
            let is_fatal = self.punishing.iter().all(|outcome| outcome.outlook.is_none_or(is_lost));
            let which =
                if is_fatal { "any new tile" } else { "no new tile helps much: on average it" };
            return format!("After {played}, {which} {effect}.");
        }
        let (spawns, chance) = (self.name_spawns(), Percent(self.punishing_chance()));
        let otherwise = self.effect_of(&self.sparing);
        let others = match self.sparing[..] {
            _ if effect == otherwise => {
                return format!("After {played}, the new tile hardly matters: it {effect}.");
            }
            [only] if self.punishing.len() == 1 => format!("a {}", only.spawn.tile()),
            [only] => {
                format!("a {} in {}", only.spawn.tile(), place_of(&self.board, only.spawn.cell()))
            }
            _ => "any other tile, on average,".into(),
        };
        format!("After {played}, {spawns} ({chance} likely) {effect}; {others} {otherwise}.")
    }

    fn name_spawns(&self) -> String {
        let mut spawns: Vec<_> = self.punishing.iter().map(|outcome| outcome.spawn).collect();
        spawns.sort_by_key(|spawn| (spawn.cell(), spawn.tile()));
        let cells: Vec<_> = spawns.chunk_by(|one, other| one.cell() == other.cell()).collect();
        let all_cells = (self.punishing.len() + self.sparing.len()) / 2;
        let is_one_value = spawns.windows(2).all(|two| two[0].tile() == two[1].tile());
        match spawns.first() {
            Some(first) if is_one_value && cells.len() == all_cells => {
                format!("a new {}", first.tile())
            }
            _ if cells.len() > MAX_NAMED_CELLS => {
                format!("one of the worst {} of {} new tiles", spawns.len(), 2 * all_cells)
            }
            _ => {
                let names = cells.iter().map(|spawns| {
                    let place = place_of(&self.board, spawns[0].cell());
                    match spawns {
                        [only] => format!("a {} in {place}", only.tile()),
                        _ => format!("any tile in {place}"),
                    }
                });
                listed(&names.collect::<Vec<_>>(), "or")
            }
        }
    }

    /// What some spawns lead to on average, as a phrase that starts with a verb.
    fn effect_of(&self, outcomes: &[SpawnOutcome]) -> String {
        let (risk, moves) = (
            mean(outcomes, |one| one.outlook.map_or(1.0, |outlook| outlook.risk)),
            Outlook::RISK_MOVES,
        );
        let points = self.judgement.assessment().shown(self.points_after(outcomes));
        if outcomes.iter().all(|outcome| outcome.outlook.is_none()) {
            "ends the game".into()
        } else if self.judgement.outlook().points.is_none() {
            format!(
                "leaves a risk of {} that the game ends within {moves} more moves",
                Percent(risk)
            )
        } else if risk >= SURE_RISK {
            format!("ends the game within {moves} more moves")
        } else {
            format!("leaves {} to come", points.in_words())
        }
    }

    /// The played move's points, if one of these spawns follows it.
    ///
    /// The boards after the spawns were searched one move further, so their mean differs a little from
    /// the move's own figure. They are scaled to add up to that figure, since it is shown beside them.
    /// If it is far off, as it can be at depth 1, scaling would only spread its error.
    fn points_after(&self, outcomes: &[SpawnOutcome]) -> f32 {
        let scored =
            self.board.slide(self.judgement.played()).map_or(0, |slide| slide.merged) as f32;
        let later = self.played_outlook().map_or(0.0, |outlook| outlook.prospects() - scored);
        let all = mean(&[&self.punishing[..], &self.sparing].concat(), SpawnOutcome::prospects);
        let scale = later / all.max(f32::MIN_POSITIVE);
        let scale = if scale <= MAX_SCALE { scale } else { 1.0 };
        scored + mean(outcomes, SpawnOutcome::prospects) * scale
    }

    fn what_is_left(&self) -> Option<String> {
        let (judgement, best) = (&self.judgement, self.judgement.outlook());
        let subject = capitalised(&judgement.best().to_string());
        let Some(points) = best.points.map(|points| judgement.assessment().shown(points)) else {
            let (risk, moves) = (Percent(best.risk), Outlook::RISK_MOVES);
            return Some(format!("{subject} has a {risk} risk of losing within {moves} moves."));
        };
        let played = self.played_outlook()?;
        // Very few points are all shown alike, which would make the better move look no better.
        if played.points.is_some_and(|fewer| {
            judgement.assessment().shown(fewer).in_words() == points.in_words()
        }) {
            return None;
        }
        let mut words = format!("{subject} keeps {}", points.in_words());
        if let (Some(tile), Some(high), Some(low)) =
            (judgement.assessment().next_tile(), best.chance, played.chance)
            && high - low >= 0.02
        {
            let [high, low] = [high, low].map(Percent);
            words += &format!(", and makes {tile} in {high} of games against {low}");
        }
        Some(words + ".")
    }
}

fn mean(outcomes: &[SpawnOutcome], figure: fn(&SpawnOutcome) -> f32) -> f32 {
    outcomes.iter().map(|outcome| outcome.chance * figure(outcome)).sum::<f32>()
        / total_chance(outcomes)
}

fn total_chance(outcomes: &[SpawnOutcome]) -> f32 {
    outcomes.iter().map(|outcome| outcome.chance).sum()
}

fn is_corner(board: &Board, cell: usize) -> bool {
    let (size, (row, column)) = (board.size(), board.size().locate(cell));
    row % (size.rows() - 1) == 0 && column % (size.columns() - 1) == 0
}

fn article(tile: u64) -> &'static str {
    if tile.to_string().starts_with('8') { "an" } else { "a" }
}
