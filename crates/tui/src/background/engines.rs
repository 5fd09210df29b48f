//! The engine for each board size, and the loading of the table of perfect play that it needs.

use std::collections::HashMap;
use std::fmt;

use replay2048_analysis::tables::{Cache, FormationTable};
use replay2048_analysis::{Engine, EngineLoader};
use replay2048_core::Size;
use replay2048_library::paths;
use replay2048_record::Library;

use super::gauge::Gauge;
use super::task::{Task, Waker};

/// The progress of a table that is being built.
#[derive(Clone, Copy)]
pub(crate) struct TableProgress {
    size: Size,
    percent: u8,
}

/// Writes a sentence and a progress bar.
impl fmt::Display for TableProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, percent } = *self;
        let bar = "█".repeat(usize::from(percent / 5));
        write!(f, "Working out perfect play on {size} {bar:░<20} {percent:>2}%")
    }
}

/// An engine, and any notices about its table for the user.
type LoadedEngine = (Engine, Vec<String>);

/// A table that is being opened or built.
struct Loading {
    task: Task<LoadedEngine>,
    gauge: Gauge,
}

/// The engines that all screens share. A table keeps building after the screen that asked for it
/// closes, so that leaving and coming back loses nothing.
pub(crate) struct Engines {
    cache: Cache,
    loader: EngineLoader,
    loading: HashMap<Size, Loading>,
}

impl Engines {
    pub(crate) fn new(library: &Library) -> Self {
        let cache = Cache::at(paths::tables(library));
        let loader = EngineLoader::new(Engine::default(), Some(cache.clone()));
        Self { cache, loader, loading: HashMap::new() }
    }

    /// The engine for a size, or the progress of its table. Each notice is returned only once.
    pub(crate) fn poll(
        &mut self,
        size: Size,
        waker: Option<&Waker>,
    ) -> Result<LoadedEngine, TableProgress> {
        if !self.loading.contains_key(&size)
            && let Some(engine) = self.loader.get(size)
        {
            let damage = self.loader.unload_if_damaged(size);
            return Ok((engine, damage.iter().map(ToString::to_string).collect()));
        }
        let loading =
            self.loading.entry(size).or_insert_with(|| start_loading(&self.loader, size, waker));
        let percent = loading.gauge.percent().unwrap_or(0).min(99);
        let loaded = loading.task.take().ok_or(TableProgress { size, percent })?;
        self.loading.remove(&size);
        Ok(loaded)
    }

    pub(crate) fn formations(&self) -> Vec<FormationTable> {
        self.cache.formations()
    }
}

fn start_loading(loader: &EngineLoader, size: Size, waker: Option<&Waker>) -> Loading {
    let (loader, gauge) = (loader.clone(), Gauge::default());
    let reporter = gauge.reporter(waker);
    let task = Task::spawn(waker, move || {
        let (engine, notices) = loader.load(size, |done| reporter.report(done)).unwrap_or_default();
        (engine, notices.iter().map(ToString::to_string).collect())
    });
    Loading { task, gauge }
}
