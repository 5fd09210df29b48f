//! Who is playing now.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use replay2048_contest::Watching;
use replay2048_core::{Deal, Game};
use replay2048_record::seal::ContestName;
use tokio::sync::Mutex;

use crate::server::failure::Failure;
use crate::server::routes::state::AppState;
use crate::server::writer::{ActiveGame, WriterTask};

/// However many ask, the writer is asked no oftener than this.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// A connected player with an attempt under way, as far as the contest lets others know.
pub(crate) struct Playing {
    pub(crate) contest: ContestName,
    pub(crate) player: String,
    pub(crate) attempt: u32,
    /// Unless the game may not be watched.
    pub(crate) commitment: Option<[u8; 32]>,
    /// Only if it may be watched with no delay.
    pub(crate) game: Option<Game>,
}

impl From<ActiveGame> for Playing {
    fn from(ActiveGame { watch, attempt, game }: ActiveGame) -> Self {
        Self {
            contest: attempt.contest,
            commitment: (watch != Watching::Off).then(|| Deal::commitment(&attempt.secret)),
            player: attempt.player,
            attempt: attempt.number,
            game: (watch == Watching::Live).then_some(game),
        }
    }
}

#[derive(Default)]
pub(crate) struct ActivePlayers(Mutex<Option<(Instant, Arc<Vec<Playing>>)>>);

impl AppState {
    /// The best scores first, and then by name those whose scores are not shown.
    pub(crate) async fn playing(&self) -> Result<Arc<Vec<Playing>>, Failure> {
        let mut latest = self.active_players.0.lock().await;
        if let Some((_, playing)) = latest.as_ref().filter(|(at, _)| at.elapsed() < FRESH_FOR) {
            return Ok(playing.clone());
        }
        let games = self.ask_writer(WriterTask::ListActiveGames).await?;
        let playing = self.page_worker.run(|| in_order(games)).await;
        let playing = Arc::new(playing.ok_or_else(Failure::busy)?);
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
