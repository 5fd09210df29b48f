//! How a game began, which is also how a restart begins the next one.

use replay2048_core::{Log, Variant};
use replay2048_record::{Recording, Replay};

use crate::context::Context;

#[derive(Clone)]
pub(super) enum Opening {
    /// With no seed, each game takes a fresh one.
    Start(Variant, Option<u64>),
    /// The moves of another game, up to where it was taken over.
    Position(Box<Replay>),
}

impl Opening {
    pub(super) fn position(from: &Replay, at: usize) -> Self {
        let mut log = from.log().clone();
        log.truncate(at);
        let mut replay = Replay::new(log).expect("part of a replay is within the limits");
        replay.set_times(from.times().take(at).collect()).expect("there is one time for each move");
        Self::Position(replay.into())
    }

    pub(super) fn taken_over_at(&self) -> Option<usize> {
        match self {
            Self::Start(..) => None,
            Self::Position(replay) => Some(replay.log().moves().len()),
        }
    }

    /// The opening of a new game like this one, from its first move.
    pub(super) fn without_position(&self) -> Self {
        match self {
            Self::Start(..) => self.clone(),
            Self::Position(replay) => Self::Start(replay.log().variant(), None),
        }
    }

    /// Starts recording a game of the player's own, from now.
    pub(super) fn record(&self, is_assisted: bool, context: &mut Context) -> Recording {
        let mut replay = match self {
            Self::Start(variant, seed) => {
                let log = Log::seeded(*variant, seed.unwrap_or_else(context.host.fresh_seed));
                Replay::new(log).expect("a game of no moves is within the limits")
            }
            Self::Position(replay) => Replay::clone(replay),
        };
        if let Err(limit) = replay.set_player(context.player()) {
            context.complain(format!("Playing with no name: {limit}."));
        }
        replay.set_started(Some((context.host.date)()));
        replay.set_assisted(is_assisted);
        context.library.start(replay, (context.host.fresh_seed)())
    }
}
