//! Studying sealed games for flags before anyone asks, when nothing else needs the processor.
//!
//! A study is a search that can take many milliseconds. It has a thread of its own, so that no request
//! for standings waits behind one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::server::routes::state::AppState;
use crate::server::worker::Worker;
use crate::store::results;

/// How often it looks for a game to study, when it found none.
const INTERVAL: Duration = Duration::from_secs(1);
/// It sleeps this many times as long as it ran, since even idle work takes cache from play.
const SLEEP_FACTOR: u32 = 20;

pub(crate) async fn run(shared: Arc<AppState>, worker: Worker) {
    loop {
        let started = Instant::now();
        let pause = match study_one(&shared, &worker).await {
            Some(()) => INTERVAL.min(started.elapsed() * SLEEP_FACTOR),
            None => INTERVAL,
        };
        tokio::time::sleep(pause).await;
    }
}

/// A failure is left for a request for standings to meet, and to log.
async fn study_one(shared: &AppState, worker: &Worker) -> Option<()> {
    let game = shared.read(results::next_unstudied).await.ok()??;
    let studied = worker.run(|| game.study().ok()).await??;
    shared.write(|db| results::store_findings(db, &[studied])).await.ok()
}
