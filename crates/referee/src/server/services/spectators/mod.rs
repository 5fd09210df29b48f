//! Watching games as they are played.
//!
//! The writer feeds a watched game's moves to one `relay`, and never waits for it. The relay holds
//! them back for the contest's delay, and keeps only the newest position, which each `socket` sends
//! when it can. So a slow watcher misses moves, and nothing piles up. All this runs on a thread of
//! its own, so that a crowd takes no turns from the players' sockets.

mod relay;
mod socket;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::extract::ws::Utf8Bytes;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, watch};

pub(crate) use self::socket::upgrade;
use replay2048_contest::Watching;

use crate::server::failure::Failure;
use crate::server::routes::state::{AppState, lock};
use crate::store::attempts::{self, Watched};

/// A relay outlives its last watcher by up to this long, since starting one replays the game.
const LINGER: Duration = Duration::from_secs(5);

/// The messages that a game's watchers should have had by now.
#[derive(Clone, Default)]
struct Screen {
    position: Option<Utf8Bytes>,
    /// Nothing follows it.
    last_word: Option<Utf8Bytes>,
}

type Screens = HashMap<[u8; 32], watch::Sender<Screen>>;

pub(crate) struct Spectators {
    runtime: Handle,
    places: Arc<Semaphore>,
    /// By commitment. Each has a relay running.
    screens: Mutex<Screens>,
}

impl Spectators {
    pub(crate) fn new(runtime: Handle, most_watchers: usize) -> Self {
        Self { runtime, places: Semaphore::new(most_watchers).into(), screens: Mutex::default() }
    }

    fn screens(&self) -> MutexGuard<'_, Screens> {
        lock(&self.screens)
    }

    /// Returns once no one is watching, with the screen taken down.
    async fn wait_until_unwatched(&self, commitment: [u8; 32], screen: &watch::Sender<Screen>) {
        loop {
            tokio::time::sleep(LINGER).await;
            let mut screens = self.screens();
            if screen.is_closed() {
                screens.remove(&commitment);
                return;
            }
        }
    }
}

/// The attempt with this commitment, if its contest's terms let it be watched.
async fn watchable(shared: &AppState, commitment: [u8; 32]) -> Result<Watched, Failure> {
    let watched = shared.read(move |db| attempts::watched(db, &commitment)).await?;
    let watched = watched.ok_or_else(Failure::no_game)?;
    if watched.contest.terms.watch == Watching::Off && !watched.is_sealed {
        return Err(Failure::forbidden("this contest's games cannot be watched until they end"));
    }
    Ok(watched)
}

fn subscribe(shared: &Arc<AppState>, commitment: [u8; 32]) -> watch::Receiver<Screen> {
    let mut screens = shared.spectators.screens();
    let screen = screens.entry(commitment).or_insert_with(|| {
        let screen = watch::Sender::default();
        shared.spectators.runtime.spawn(show(shared.clone(), commitment, screen.clone()));
        screen
    });
    screen.subscribe()
}

async fn show(shared: Arc<AppState>, commitment: [u8; 32], screen: watch::Sender<Screen>) {
    tokio::select! {
        last_word = relay::run(&shared, commitment, &screen) => {
            screen.send_modify(|screen| screen.last_word = Some(last_word));
            shared.spectators.screens().remove(&commitment);
        }
        () = shared.spectators.wait_until_unwatched(commitment, &screen) => {}
    }
}
