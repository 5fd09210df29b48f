//! Two games, and the two ways of stepping through them together.

use std::time::Duration;

use replay2048_core::Symmetry;
use replay2048_record::{Replay, Timeline};

use super::shared::{self, Stretch};

/// What keeps the games in step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StepMode {
    Move,
    Time,
}

pub(super) struct Pair {
    pub(super) games: [Timeline; 2],
    /// How the second game is shown, so that it matches the first.
    pub(super) symmetry: Symmetry,
    /// The stretches that the games share, each with the step at which it starts when stepping by
    /// move.
    pub(super) shared: Vec<(usize, Stretch)>,
    /// The moves that each game had made at each moment when either moved. It is empty if either
    /// game is untimed.
    moments: Vec<[usize; 2]>,
}

/// The steps from one pair of positions to a later one. The game with less far to go waits.
fn steps_between(from: [usize; 2], to: [usize; 2]) -> usize {
    (to[0] - from[0]).max(to[1] - from[1])
}

fn moments(games: &[Timeline; 2]) -> Vec<[usize; 2]> {
    let [first, second] = games.each_ref().map(|game| {
        game.replay().times().take(game.moves()).scan(0, |clock, millis| {
            *clock += u64::from(millis.unwrap_or(0));
            Some(*clock)
        })
    });
    let (mut clocks, mut at) = ([first.peekable(), second.peekable()], [0, 0]);
    let mut moments = vec![at];
    while let Some(next) = clocks.iter_mut().filter_map(|clock| clock.peek().copied()).min() {
        for (clock, at) in clocks.iter_mut().zip(&mut at) {
            *at += usize::from(clock.next_if_eq(&next).is_some());
        }
        moments.push(at);
    }
    moments
}

impl Pair {
    pub(super) fn new(replays: [Replay; 2]) -> Self {
        let is_timed = replays.iter().all(Replay::is_timed);
        let games = replays.map(Timeline::new);
        let (symmetry, stretches) = shared::find(&games);
        let shared = stretches.into_iter().scan((0, [0, 0]), |(step, at), stretch| {
            let start = *step + steps_between(*at, stretch.start);
            (*step, *at) = (start + stretch.moves, stretch.end());
            Some((start, stretch))
        });
        let moments = if is_timed { moments(&games) } else { Vec::new() };
        Self { symmetry, shared: shared.collect(), moments, games }
    }

    pub(super) fn is_timed(&self) -> bool {
        !self.moments.is_empty()
    }

    pub(super) fn ends(&self) -> [usize; 2] {
        self.games.each_ref().map(Timeline::moves)
    }

    pub(super) fn last_step(&self, by: StepMode) -> usize {
        match (by, self.shared.last()) {
            (StepMode::Time, _) => self.moments.len().saturating_sub(1),
            (StepMode::Move, Some((step, last))) => step + steps_between(last.start, self.ends()),
            (StepMode::Move, None) => steps_between([0, 0], self.ends()),
        }
    }

    /// The moves that each game has made at a step.
    pub(super) fn moves_at(&self, by: StepMode, step: usize) -> [usize; 2] {
        if by == StepMode::Time {
            return self.moments.get(step).copied().unwrap_or(self.ends());
        }
        let next = self.shared.partition_point(|&(start, _)| start <= step);
        let (since, from) = self.shared[..next]
            .last()
            .map_or((0, [0, 0]), |&(start, stretch)| (start, stretch.start));
        let until = self.shared.get(next).map_or(self.ends(), |(_, stretch)| stretch.start);
        [0, 1].map(|side| until[side].min(from[side] + step - since))
    }

    /// The first step at which one game has made this many moves.
    pub(super) fn step_of(&self, by: StepMode, side: usize, moves: usize) -> usize {
        let moves = moves.min(self.ends()[side]);
        if by == StepMode::Time {
            return self.moments.partition_point(|at| at[side] < moves);
        }
        let earlier = self.shared.iter().rfind(|(_, stretch)| stretch.start[side] <= moves);
        earlier.map_or(moves, |(start, stretch)| start + moves - stretch.start[side])
    }

    /// The clock at a step, when stepping by time.
    pub(super) fn clock(&self, step: usize) -> Duration {
        let at = self.moves_at(StepMode::Time, step);
        self.games[0].elapsed(at[0]).max(self.games[1].elapsed(at[1]))
    }

    /// The shared stretch that both games are in at once, if they are.
    pub(super) fn stretch_at(&self, at: [usize; 2]) -> Option<Stretch> {
        let next = self.shared.partition_point(|(_, stretch)| stretch.start[0] <= at[0]);
        let &(_, stretch) = self.shared[..next].last()?;
        let into = at[0] - stretch.start[0];
        (into <= stretch.moves && stretch.start[1] + into == at[1]).then_some(stretch)
    }

    /// The steps, by move, at which the games meet or are about to part.
    pub(super) fn forks(&self) -> impl Iterator<Item = usize> {
        self.shared.iter().flat_map(|&(start, stretch)| {
            let meeting = (start > 0).then_some(start);
            let parting = (stretch.end() != self.ends()).then_some(start + stretch.moves);
            meeting.into_iter().chain(parting)
        })
    }
}
