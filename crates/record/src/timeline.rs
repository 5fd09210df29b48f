//! Seeking in a replay, and playing on from any point in it.

use std::time::Duration;

use replay2048_core::{Blocked, Direction, Fault, Game, Steps, Turn};

use crate::limits::{self, LimitError};
use crate::{Demands, Rejection, Replay, Verified};

/// Moves between checkpoints: a seek plays at most this many.
const STRIDE: usize = 256;

/// A replay with checkpoints for fast seeking. It ends at the last legal move.
#[derive(Clone, Debug)]
pub struct Timeline {
    replay: Replay,
    /// The game after each multiple of [`STRIDE`] moves, and the time up to there.
    checkpoints: Vec<(Game, Duration)>,
    milestones: Vec<Milestone>,
    end: Game,
    fault: Option<Fault>,
}

/// The move that first made a larger tile than any before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Milestone {
    /// The tile's value.
    pub tile: u64,
    /// The move's number, counted from 1.
    pub at: usize,
}

/// Why a [`Timeline`] did not take a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    /// The move changes nothing.
    #[error(transparent)]
    Blocked(#[from] Blocked),
    /// The game is as long as a replay can be.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl Timeline {
    /// Plays the replay through once.
    pub fn new(replay: Replay) -> Self {
        let end = replay.log().start();
        let checkpoints = vec![(end.clone(), Duration::ZERO)];
        let mut timeline = Self { replay, checkpoints, milestones: Vec::new(), end, fault: None };
        while timeline.fault.is_none() && timeline.moves() < timeline.replay.log().moves().len() {
            let before = timeline.end.clone();
            timeline.fault =
                timeline.replay.log().advance(&mut timeline.end, before.moves() + STRIDE).err();
            timeline.record_progress_since(before);
        }
        timeline
    }

    fn record_progress_since(&mut self, before: Game) {
        let moved = self.moves() - before.moves();
        if moved > 0 && self.moves().is_multiple_of(STRIDE) {
            let elapsed = self.elapsed_from(self.checkpoints.len() - 1, self.moves());
            self.checkpoints.push((self.end.clone(), elapsed));
        }
        if self.end.board().max_tile() > before.board().max_tile() {
            let steps = self.replay.log().steps_from(before).take(moved);
            self.milestones.extend(steps.filter_map(|step| {
                let tile = step.after.board().max_tile();
                (tile > step.before.max_tile()).then(|| Milestone { tile, at: step.after.moves() })
            }));
        }
    }

    /// The replay.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// How many moves can be played: all of them, or those before the first fault.
    pub fn moves(&self) -> usize {
        self.end.moves()
    }

    /// The game after the last legal move.
    pub fn end(&self) -> &Game {
        &self.end
    }

    /// The target tile, if this is a speedrun and the tile was made.
    pub fn reached_target(&self) -> Option<u64> {
        self.replay.target().filter(|&tile| self.end.board().max_tile() >= tile)
    }

    /// [`Replay::is_finished`], after the last legal move.
    pub fn is_finished(&self) -> bool {
        self.replay.is_finished(&self.end)
    }

    /// The verdict of [`Replay::verify`] with no demands, without playing the game again.
    pub fn verdict(&self) -> Result<Verified, Rejection> {
        self.replay.judge(&self.end, self.fault, self.replay.check_seal()?, &Demands::default())
    }

    /// The game after `at` moves, or at the end if that comes first.
    pub fn seek(&self, at: usize) -> Game {
        let at = at.min(self.moves());
        let mut game = self.checkpoints[at / STRIDE].0.clone();
        self.replay.log().advance(&mut game, at).expect("these moves were played before");
        game
    }

    /// The moves that follow the position after `at` moves.
    pub fn steps(&self, at: usize) -> Steps<'_> {
        self.replay.log().steps_from(self.seek(at))
    }

    /// The sum of the known times of the first `at` moves.
    pub fn elapsed(&self, at: usize) -> Duration {
        let at = at.min(self.moves());
        self.elapsed_from(at / STRIDE, at)
    }

    /// How many moves had been made when the game's clock showed `time`.
    pub fn moves_within(&self, time: Duration) -> usize {
        let checkpoint = self.checkpoints.partition_point(|&(_, elapsed)| elapsed <= time) - 1;
        let (first, mut elapsed) = (checkpoint * STRIDE, self.checkpoints[checkpoint].1);
        let made = (first..self.moves()).take_while(|&index| {
            elapsed += Duration::from_millis(self.replay.time(index).unwrap_or(0).into());
            elapsed <= time
        });
        first + made.count()
    }

    fn elapsed_from(&self, checkpoint: usize, at: usize) -> Duration {
        let times = (checkpoint * STRIDE..at).filter_map(|index| self.replay.time(index));
        self.checkpoints[checkpoint].1 + Duration::from_millis(times.map(u64::from).sum())
    }

    /// Each new largest tile, in order.
    pub fn milestones(&self) -> &[Milestone] {
        &self.milestones
    }

    /// See [`Replay::set_bookmark`].
    pub fn set_bookmark(&mut self, at: usize, note: &str) -> Result<(), LimitError> {
        self.replay.set_bookmark(at, note)
    }

    /// See [`Replay::remove_bookmark`].
    pub fn remove_bookmark(&mut self, at: usize) {
        self.replay.remove_bookmark(at);
    }

    /// Sets the replay's `assisted` mark.
    pub fn mark_assisted(&mut self) {
        self.replay.set_assisted(true);
    }

    /// Plays one more move at the end of a timeline that has no fault.
    pub fn play(&mut self, direction: Direction, millis: u32) -> Result<Turn, Refused> {
        LimitError::Moves.fail_unless(self.moves() < limits::MOVES)?;
        let before = self.end.clone();
        let turn = self.end.play(direction)?;
        self.replay.push(direction, turn.spawn, Some(millis))?;
        self.record_progress_since(before);
        Ok(turn)
    }

    /// Ends the game after `at` moves, and drops its seal and claimed score. If its spawns are
    /// listed, later ones are drawn from `fresh_seed`.
    pub fn cut(&mut self, at: usize, fresh_seed: u64) {
        self.end = self.seek(at);
        let at = self.moves();
        self.fault = None;
        self.replay.truncate(at);
        self.replay.set_claim(None);
        self.replay.seal = None;
        self.checkpoints.truncate(at / STRIDE + 1);
        self.milestones.retain(|milestone| milestone.at <= at);
        if self.replay.log().origin().lists_spawns() {
            self.end.reseed(fresh_seed);
        }
    }
}
