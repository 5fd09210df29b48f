//! Checking sealed games for flags in the background, when nothing else needs the processor.
//!
//! A check is a search that can take many milliseconds. It has its own thread, so that no request
//! for standings waits behind one.

use std::time::{Duration, Instant};

use futures_util::FutureExt;

use super::Setup;
use crate::Result;
use crate::engines::Engines;
use crate::server::reader::Reader;
use crate::server::worker::{Priority, Worker};
use crate::server::writer::WriterHandle;

/// How long the task sleeps when no game needs checking.
const INTERVAL: Duration = Duration::from_secs(1);
/// After a check, the task sleeps this many times as long as it ran, since even idle-priority work
/// evicts the players' data from the processor's cache.
const SLEEP_FACTOR: u32 = 20;

pub(super) fn start(setup: &Setup) -> Result<()> {
    let worker = Worker::start("flags", Priority::Idle, 2)?;
    let engines = setup.folder.engines.clone();
    setup.runtime.spawn(run(setup.reader.clone(), setup.writer.clone(), worker, engines).boxed());
    Ok(())
}

async fn run(reader: Reader, writer: WriterHandle, worker: Worker, engines: Engines) {
    // Games that are damaged, or whose table is missing, stay unchecked, and must not keep the others waiting.
    let mut skipped = 0;
    loop {
        let started = Instant::now();
        let is_stored = check_one(&reader, &writer, &worker, engines.clone(), skipped).await;
        skipped = is_stored.map_or(0, |is_stored| skipped + u32::from(!is_stored));
        let pause = is_stored.map_or(INTERVAL, |_| INTERVAL.min(started.elapsed() * SLEEP_FACTOR));
        tokio::time::sleep(pause).await;
    }
}

/// Checks one game, and says whether its flags were stored. Errors are ignored here, since a request
/// for standings will meet them again and log them.
async fn check_one(
    reader: &Reader,
    writer: &WriterHandle,
    worker: &Worker,
    engines: Engines,
    skipped: u32,
) -> Option<bool> {
    let game = reader.read(move |db| db.next_unchecked_game(skipped)).await.ok()??;
    let check = move || {
        let game = game.decode().ok()?;
        Some(game.flags(&engines.load(game.log().variant().size(), drop)))
    };
    let Some(checked) = worker.run(check).await?.filter(|checked| checked.is_final) else {
        return Some(false);
    };
    writer.write(|tx| tx.store_flags(&[checked])).await.ok().map(|()| true)
}
