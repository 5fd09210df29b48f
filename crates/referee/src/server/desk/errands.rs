//! What the desk does for the site. It comes after a round's commit, so that it shows only what is
//! on record, and so that its failure costs no player a move.

use replay2048_contest::Watching;
use replay2048_core::Game;
use replay2048_record::seal::Attempt;
use rusqlite::Connection;
use tokio::sync::oneshot;

use super::Desk;
use super::live::Feed;
use super::seats::Stage;
use crate::Error;
use crate::store::attempts::Watched;
use crate::store::{self, Stored};

type Write = Box<dyn FnOnce(&Connection) -> Result<(), Error> + Send>;

/// One that cannot be done is dropped, which its asker notices.
pub(in crate::server) enum Errand {
    Write(Write),
    Census(oneshot::Sender<Vec<Sighting>>),
    /// The answer is `None` if the attempt is not under way.
    Follow(Box<Watched>, oneshot::Sender<Option<Feed>>),
}

impl Errand {
    /// Makes a change, whole or not at all, and tells the asker how it went.
    pub(in crate::server) fn write<T: Send + 'static>(
        change: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
        asker: oneshot::Sender<Stored<T>>,
    ) -> Self {
        Self::Write(Box::new(move |db| {
            match store::change(db, change).map_err(Error::from) {
                Err(Error::SyncFailed) => return Err(Error::SyncFailed),
                outcome => drop(asker.send(outcome.map_err(Into::into))),
            }
            Ok(())
        }))
    }
}

/// An attempt whose player is connected.
pub(in crate::server) struct Sighting {
    pub(in crate::server) watch: Watching,
    pub(in crate::server) attempt: Attempt,
    pub(in crate::server) game: Game,
}

impl Desk {
    /// It fails only if the server must stop.
    pub(super) fn run_errand(&mut self, errand: Errand) -> Result<(), Error> {
        match (errand, &mut self.memory) {
            (Errand::Write(change), _) => change(&self.db)?,
            (Errand::Census(asker), Some(memory)) => {
                let sightings = self.seats.all().filter_map(|seat| {
                    let Stage::Playing { attempt } = seat.stage else { return None };
                    let live = memory.live.get(&attempt)?;
                    Some(Sighting {
                        watch: memory.contests.get(&seat.contest)?.terms.watch,
                        attempt: live.stored.attempt.clone(),
                        game: live.game.clone(),
                    })
                });
                let _ = asker.send(sightings.collect());
            }
            (Errand::Follow(watched, asker), Some(memory)) => {
                let presence = self.seats.presence(watched.player_id);
                if let Ok(feed) = memory.feed(&self.db, &watched, presence, self.clock.now()) {
                    let _ = asker.send(feed);
                }
            }
            // The last commit failed, so no one can move. Pages must still be shown.
            (Errand::Census(asker), None) => drop(asker.send(Vec::new())),
            (Errand::Follow(..), None) => {}
        }
        Ok(())
    }
}
