//! Who is playing now.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use replay2048_contest::Watching;
use replay2048_core::{Deal, Game};
use replay2048_record::seal::ContestName;
use tokio::sync::Mutex;

use super::desk::{Errand, Sighting};
use super::failed::Failed;
use super::shared::Shared;

/// However many ask, the desk is asked no oftener than this.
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

impl From<Sighting> for Playing {
    fn from(Sighting { watch, attempt, game }: Sighting) -> Self {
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
pub(super) struct Census(Mutex<Option<(Instant, Arc<Vec<Playing>>)>>);

impl Shared {
    /// The best scores first, and then by name those whose scores are not shown.
    pub(super) async fn playing(&self) -> Result<Arc<Vec<Playing>>, Failed> {
        let mut latest = self.census.0.lock().await;
        if let Some((_, playing)) = latest.as_ref().filter(|(at, _)| at.elapsed() < FRESH_FOR) {
            return Ok(playing.clone());
        }
        let sightings = self.ask_desk(Errand::Census).await?;
        let playing = self.page_worker.run(|| in_order(sightings)).await;
        let playing = Arc::new(playing.ok_or_else(Failed::busy)?);
        *latest = Some((Instant::now(), playing.clone()));
        Ok(playing)
    }
}

fn in_order(sightings: Vec<Sighting>) -> Vec<Playing> {
    let mut playing: Vec<Playing> = sightings.into_iter().map(Playing::from).collect();
    let score = |playing: &Playing| Reverse(playing.game.as_ref().map(Game::score));
    playing.sort_by(|one, other| (score(one), &one.player).cmp(&(score(other), &other.player)));
    playing
}
