//! The writer's work for the site. Tasks run after a batch's commit, so that they show only what is
//! stored, and so that their failure costs no player a move.

use replay2048_contest::Watching;
use replay2048_core::Game;
use replay2048_record::seal::Attempt;
use tokio::sync::oneshot;

use super::Writer;
use super::live::Feed;
use super::sessions::Stage;
use crate::store::attempts::WatchedAttempt;
use crate::store::{Database, Transaction};
use crate::{Error, Result};

type Write = Box<dyn FnOnce(&Database) -> Result<()> + Send>;

/// Work for the writer thread. On failure the reply channel is dropped, so the caller gets an error.
pub(crate) enum WriterTask {
    Write(Write),
    ListActiveGames(oneshot::Sender<Vec<ActiveGame>>),
    /// The answer is `None` if the attempt is not under way.
    Follow(Box<WatchedAttempt>, oneshot::Sender<Option<Feed>>),
}

impl WriterTask {
    /// A task that makes a change in one transaction, and replies with the result.
    pub(super) fn write<T: Send + 'static>(
        change: impl FnOnce(&Transaction) -> Result<T> + Send + 'static,
        reply: oneshot::Sender<Result<T>>,
    ) -> Self {
        Self::Write(Box::new(move |db| {
            match db.transaction(change) {
                Err(error @ Error::SyncFailed(_)) => return Err(error),
                outcome => _ = reply.send(outcome),
            }
            Ok(())
        }))
    }
}

/// An attempt whose player is connected, and is no guest.
pub(crate) struct ActiveGame {
    pub(crate) watch: Watching,
    /// Whether its contest is listed.
    pub(crate) is_listed: bool,
    pub(crate) attempt: Attempt,
    pub(crate) game: Game,
}

impl Writer {
    /// Runs one task. It returns an error only if the server must stop.
    pub(super) fn run_task(&mut self, task: WriterTask) -> Result<()> {
        match (task, &mut self.cache) {
            (WriterTask::Write(change), _) => change(&self.db)?,
            (WriterTask::ListActiveGames(reply), Some(cache)) => {
                let games = self.sessions.all().filter_map(|session| {
                    let Stage::Playing { attempt } = session.stage else { return None };
                    let live = cache.live.get(&attempt).filter(|_| !session.player.is_guest)?;
                    let contest = cache.contests.get(&session.contest)?;
                    // Someone who has only opened the front page is not playing yet.
                    if live.game.moves() == 0 && contest.is_on_front_page() {
                        return None;
                    }
                    let terms = &contest.terms;
                    let mut attempt = live.stored.attempt.clone();
                    attempt.player.clone_from(&session.player.name);
                    let (watch, is_listed) = (terms.watch, terms.is_listed());
                    Some(ActiveGame { watch, is_listed, attempt, game: live.game.clone() })
                });
                let _ = reply.send(games.collect());
            }
            (WriterTask::Follow(watched, reply), Some(cache)) => {
                let presence = self.sessions.presence(watched.player_id);
                if let Ok(feed) = cache.feed(&self.db, &watched, presence, self.clock.now()) {
                    let _ = reply.send(feed);
                }
            }
            // The last commit failed, so no one can move. Pages must still be shown.
            (WriterTask::ListActiveGames(reply), None) => drop(reply.send(Vec::new())),
            (WriterTask::Follow(..), None) => {}
        }
        Ok(())
    }
}
