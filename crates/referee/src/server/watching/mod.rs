//! Watching games as they are played.
//!
//! The desk feeds a watched game's moves to one `relay`, and never waits for it. The relay holds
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

pub(super) use self::socket::upgrade;
use super::shared::{Shared, lock};
use crate::store::attempts::Watched;

/// A relay outlives its last watcher by up to this long, since starting one replays the game.
const LINGER: Duration = Duration::from_secs(5);

/// The messages that a game's watchers should have had by now.
#[derive(Clone, Default)]
struct Screen {
    position: Option<Utf8Bytes>,
    /// Nothing follows it.
    last_word: Option<Utf8Bytes>,
}

type Screens = HashMap<i64, watch::Sender<Screen>>;

pub(super) struct Gallery {
    runtime: Handle,
    places: Arc<Semaphore>,
    /// By attempt. Each has a relay running.
    screens: Mutex<Screens>,
}

impl Gallery {
    pub(super) fn new(runtime: Handle, most_watchers: usize) -> Self {
        Self { runtime, places: Semaphore::new(most_watchers).into(), screens: Mutex::default() }
    }

    fn screens(&self) -> MutexGuard<'_, Screens> {
        lock(&self.screens)
    }

    /// Returns once no one is watching, with the screen taken down.
    async fn await_desertion(&self, attempt: i64, screen: &watch::Sender<Screen>) {
        loop {
            tokio::time::sleep(LINGER).await;
            let mut screens = self.screens();
            if screen.is_closed() {
                screens.remove(&attempt);
                return;
            }
        }
    }
}

fn subscribe(shared: &Arc<Shared>, watched: Watched) -> watch::Receiver<Screen> {
    let mut screens = shared.gallery.screens();
    let screen = screens.entry(watched.id).or_insert_with(|| {
        let screen = watch::Sender::default();
        shared.gallery.runtime.spawn(show(shared.clone(), watched, screen.clone()));
        screen
    });
    screen.subscribe()
}

async fn show(shared: Arc<Shared>, watched: Watched, screen: watch::Sender<Screen>) {
    tokio::select! {
        last_word = relay::run(&shared, &watched, &screen) => {
            screen.send_modify(|screen| screen.last_word = Some(last_word));
            shared.gallery.screens().remove(&watched.id);
        }
        () = shared.gallery.await_desertion(watched.id, &screen) => {}
    }
}
