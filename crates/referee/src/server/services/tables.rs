//! Loading the tables of perfect play on a thread of their own, one at a time. Only a review or a hint
//! whose table has yet to be loaded waits while one is built.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use replay2048_analysis::Engine;
use replay2048_core::Size;

use super::Setup;
use crate::Result;
use crate::engines::Engines;
use crate::server::worker::{Priority, Worker};

/// More than there are sizes with a table.
const QUEUED_LOADS: usize = 64;

pub(super) struct Tables {
    engines: Engines,
    worker: Worker,
    loads: Mutex<HashMap<Size, Load>>,
}

struct Load {
    end: Shared<BoxFuture<'static, ()>>,
    /// The share of the table that has been built, if it has to be.
    built: Option<f32>,
}

impl Tables {
    pub(super) fn start(setup: &Setup) -> Result<Self> {
        let worker = Worker::start("tables", Priority::Low, QUEUED_LOADS)?;
        Ok(Self { engines: setup.folder.engines.clone(), worker, loads: Mutex::default() })
    }

    /// The engine for a size. If its table has to be loaded, that goes on even if the caller gives up.
    pub(super) async fn engine(self: &Arc<Self>, size: Size) -> Engine {
        if let Some(engine) = self.engines.loaded(size).filter(|engine| !engine.lacks_table(size)) {
            return engine;
        }
        let start = || {
            let end = tokio::spawn(self.clone().load(size).boxed()).map(drop).boxed().shared();
            Load { end, built: None }
        };
        let end = self.loads.lock().entry(size).or_insert_with(start).end.clone();
        end.await;
        self.engines.loaded(size).unwrap_or_default()
    }

    async fn load(self: Arc<Self>, size: Size) {
        let tables = self.clone();
        let on_progress = move |share| {
            tables.loads.lock().entry(size).and_modify(|load| load.built = Some(share));
        };
        let engines = self.engines.clone();
        self.worker.run(move || drop(engines.load(size, on_progress))).await;
        self.loads.lock().remove(&size);
    }

    /// The share of a size's table that has been built, while it is being built.
    pub(super) fn built(&self, size: Size) -> Option<f32> {
        self.loads.lock().get(&size)?.built
    }
}
