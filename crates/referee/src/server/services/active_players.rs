//! The cached list of players who are playing now.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use replay2048_contest::Watching;
use replay2048_core::{Deal, Game};
use tokio::sync::Mutex;

use super::Setup;
use crate::server::http_error::HttpError;
use crate::server::worker::Worker;
use crate::server::writer::{ActiveGame, WriterHandle};
use crate::site::Playing;

/// How long the list is cached, so that many requests cost the writer little.
const CACHE_TIME: Duration = Duration::from_secs(1);

impl From<ActiveGame> for Playing {
    fn from(ActiveGame { watch, is_listed, attempt, game }: ActiveGame) -> Self {
        Self {
            contest: attempt.contest,
            is_listed,
            commitment: (watch != Watching::Off).then(|| Deal::commitment(&attempt.secret)),
            player: attempt.player,
            attempt: attempt.number,
            game: (watch == Watching::Live).then_some(game),
        }
    }
}

pub(crate) struct ActivePlayers {
    writer: WriterHandle,
    worker: Worker,
    /// The cached list, and when it was made.
    latest: Mutex<Option<(Instant, Arc<Vec<Playing>>)>>,
}

impl ActivePlayers {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            writer: setup.writer.clone(),
            worker: setup.workers.pages.clone(),
            latest: Mutex::default(),
        }
    }

    /// Lists the active players, best score first. Those whose scores are hidden come last, by
    /// name.
    pub(crate) async fn list(&self) -> Result<Arc<Vec<Playing>>, HttpError> {
        let mut latest = self.latest.lock().await;
        if let Some((_, playing)) = latest.as_ref().filter(|(at, _)| at.elapsed() < CACHE_TIME) {
            return Ok(playing.clone());
        }
        let games = self.writer.active_games().await?;
        let playing = self.worker.run(|| in_order(games)).await;
        let playing = Arc::new(playing.ok_or_else(HttpError::busy)?);
        *latest = Some((Instant::now(), playing.clone()));
        Ok(playing)
    }
}

fn in_order(games: Vec<ActiveGame>) -> Vec<Playing> {
    let mut playing: Vec<Playing> = games.into_iter().map(Playing::from).collect();
    let score = |playing: &Playing| Reverse(playing.game.as_ref().map(Game::score));
    playing.sort_by(|one, other| (score(one), &one.player).cmp(&(score(other), &other.player)));
    playing
}
