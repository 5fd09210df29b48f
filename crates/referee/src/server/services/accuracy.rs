//! Reviewing the games that count, for their accuracy in the standings.
//!
//! A review takes seconds, so only games that are in standings which someone has asked for get one.
//! It is made when nothing else needs the processor.

use std::collections::HashSet;
use std::time::Instant;

use futures_util::FutureExt;
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::Setup;
use crate::engines::Engines;
use crate::server::reader::Reader;
use crate::server::worker::{Priority, Worker};
use crate::server::writer::WriterHandle;
use crate::{Result, limits};

/// How many attempts may wait. The rest are queued by a later request for the standings.
const QUEUED_ATTEMPTS: usize = 256;

struct Reviewer {
    reader: Reader,
    writer: WriterHandle,
    worker: Worker,
    engines: Engines,
    /// The attempts that are too long to review here, so that none is decoded twice.
    too_long: HashSet<i64>,
}

/// Returns the queue that takes the ids of attempts to review.
pub(super) fn start(setup: &Setup) -> Result<Sender<i64>> {
    let (wanted, queue) = mpsc::channel(QUEUED_ATTEMPTS);
    let reviewer = Reviewer {
        reader: setup.reader.clone(),
        writer: setup.writer.clone(),
        worker: Worker::start("accuracy", Priority::Idle, 2)?,
        engines: setup.folder.engines.clone(),
        too_long: HashSet::new(),
    };
    setup.runtime.spawn(reviewer.run(queue).boxed());
    Ok(wanted)
}

impl Reviewer {
    async fn run(mut self, mut queue: Receiver<i64>) {
        while let Some(attempt) = queue.recv().await {
            if !self.too_long.contains(&attempt) {
                self.review(attempt).await;
            }
        }
    }

    /// Errors are ignored here, since the next request for standings queues the attempt again.
    async fn review(&mut self, attempt: i64) -> Option<()> {
        let game = self.reader.read(move |db| db.unreviewed_game(attempt)).await.ok()??;
        let game = self.worker.run(move || game.decode()).await?.ok()?;
        if game.log().moves().len() > limits::REVIEWED_MOVES {
            self.too_long.insert(attempt);
            return None;
        }
        let engines = self.engines.clone();
        let review = move || {
            let size = game.log().variant().size();
            let engine = engines.load(size, drop);
            (!engine.lacks_table(size)).then(|| game.accuracy(&engine, || ()))
        };
        let started = Instant::now();
        let found = self.worker.run(review).await??;
        let worked = started.elapsed();
        self.writer.write(move |tx| tx.store_accuracy(&found)).await.ok()?;
        // Even idle-priority work evicts the players' data from the processor's cache.
        tokio::time::sleep(worked).await;
        Some(())
    }
}
