//! Studying sealed games for flags before anyone asks, when nothing else needs the processor.
//!
//! A study is a search that can take many milliseconds. It has a thread of its own, so that no request
//! for standings waits behind one.

use std::time::{Duration, Instant};

use futures_util::FutureExt;

use super::Setup;
use crate::Result;
use crate::server::reader::Reader;
use crate::server::worker::{Priority, Worker};
use crate::server::writer::WriterHandle;

/// How often it looks for a game to study, when it found none.
const INTERVAL: Duration = Duration::from_secs(1);
/// It sleeps this many times as long as it ran, since even idle work takes cache from play.
const SLEEP_FACTOR: u32 = 20;

pub(super) fn start(setup: &Setup) -> Result<()> {
    let worker = Worker::start("flags", Priority::Idle, 2)?;
    setup.runtime.spawn(run(setup.reader.clone(), setup.writer.clone(), worker).boxed());
    Ok(())
}

async fn run(reader: Reader, writer: WriterHandle, worker: Worker) {
    loop {
        let started = Instant::now();
        let pause = match study_one(&reader, &writer, &worker).await {
            Some(()) => INTERVAL.min(started.elapsed() * SLEEP_FACTOR),
            None => INTERVAL,
        };
        tokio::time::sleep(pause).await;
    }
}

/// A failure is left for a request for standings to meet, and to log.
async fn study_one(reader: &Reader, writer: &WriterHandle, worker: &Worker) -> Option<()> {
    let game = reader.read(|db| db.next_unstudied()).await.ok()??;
    let studied = worker.run(|| game.study().ok()).await??;
    writer.write(|tx| tx.store_flags(&[studied])).await.ok()
}
