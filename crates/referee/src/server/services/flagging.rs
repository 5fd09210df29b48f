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
    loop {
        let started = Instant::now();
        let pause = match check_one(&reader, &writer, &worker, engines.clone()).await {
            Some(()) => INTERVAL.min(started.elapsed() * SLEEP_FACTOR),
            None => INTERVAL,
        };
        tokio::time::sleep(pause).await;
    }
}

/// Checks one game, and stores its flags. Errors are ignored here, since a request for standings
/// will meet them again and log them.
async fn check_one(
    reader: &Reader,
    writer: &WriterHandle,
    worker: &Worker,
    engines: Engines,
) -> Option<()> {
    let game = reader.read(|db| db.next_unchecked_game()).await.ok()??;
    let check = move || game.flags(&engines.load(game.log().variant().size(), drop));
    let checked = worker.run(check).await?;
    writer.write(|tx| tx.store_flags(&[checked])).await.ok()
}
