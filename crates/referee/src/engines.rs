//! The engine for each size, with the tables of perfect play in the referee's data folder.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use replay2048_analysis::tables::{Cache, Exact};
use replay2048_analysis::{Engine, EngineLoader};
use replay2048_core::Size;

/// How long to wait before trying again to build a table. A build can fail after much work.
const TABLE_RETRY: Duration = Duration::from_secs(600);

/// Clones share the tables.
#[derive(Clone, Debug)]
pub(crate) struct Engines {
    loader: EngineLoader,
    /// When each table that could not be loaded was last tried. The lock is held during a build.
    missing_since: Arc<Mutex<HashMap<Size, Instant>>>,
}

impl Engines {
    pub(crate) fn in_folder(data: &Path) -> Self {
        let loader = EngineLoader::new(Engine::default(), Some(Cache::at(data.join("tables"))));
        Self { loader, missing_since: Arc::default() }
    }

    /// The engine for a size, unless its table has yet to be loaded. This never waits.
    pub(crate) fn loaded(&self, size: Size) -> Option<Engine> {
        self.loader.get(size)
    }

    /// The engine for a size. For a small size, this opens or builds its table, and tells `on_progress`
    /// what share of a build is done.
    pub(crate) fn load(&self, size: Size, on_progress: impl Fn(f32)) -> Engine {
        if !Exact::covers(size) {
            return Engine::default();
        }
        let mut missing_since = self.missing_since.lock();
        if let Some(notice) = self.loader.unload_if_damaged(size) {
            tracing::warn!("{notice}");
        }
        if missing_since.get(&size).is_some_and(|since| since.elapsed() >= TABLE_RETRY) {
            missing_since.remove(&size);
            self.loader.unload(size);
        }
        let loaded = self.loader.load(size, |done| {
            on_progress(done);
            ControlFlow::Continue(())
        });
        let (engine, notices) = loaded.unwrap_or_default();
        notices.iter().for_each(|notice| tracing::warn!("{notice}"));
        if engine.lacks_table(size) {
            missing_since.entry(size).or_insert_with(Instant::now);
        }
        engine
    }
}
