//! Loads the table that the engine needs for a size.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use replay2048_core::Size;

use super::Engine;
use crate::tables::cache::build_in_memory;
use crate::tables::{Cache, Error, Exact, Notice};

/// Gives the strongest engine for each size. That engine has the size's table, if the size is
/// [small enough](Exact::covers) to have one.
///
/// Each table is loaded once. Clones share what is loaded, so one of them may build a table on
/// another thread.
#[derive(Clone, Debug)]
pub struct EngineLoader {
    engine: Engine,
    cache: Option<Cache>,
    /// The tables loaded so far, with `None` for a size whose table could not be built or read.
    tables: Arc<Mutex<BTreeMap<Size, Option<Exact>>>>,
}

impl EngineLoader {
    /// Makes a loader whose engines are clones of `engine`. With no cache, it builds tables in
    /// memory.
    pub fn new(engine: Engine, cache: Option<Cache>) -> Self {
        Self { engine, cache, tables: Arc::default() }
    }

    /// The engine for a size, or `None` if its table has yet to be [loaded](Self::load).
    pub fn get(&self, size: Size) -> Option<Engine> {
        let table = if Exact::covers(size) { self.tables().get(&size)?.clone() } else { None };
        Some(table.into_iter().fold(self.engine.clone(), Engine::with_table))
    }

    /// The engine for a size. The first call opens the table, or else builds it and reports its
    /// [progress](crate::tables#progress).
    ///
    /// The answer is `None` only if `progress` returns `Break`. Any other failure gives a notice,
    /// and at worst an engine that searches instead.
    pub fn load(
        &self,
        size: Size,
        progress: impl Fn(f32) -> ControlFlow<()>,
    ) -> Option<(Engine, Vec<Notice>)> {
        if let Some(engine) = self.get(size) {
            return Some((engine, Vec::new()));
        }
        let loaded = match &self.cache {
            Some(cache) => cache.exact(size, progress),
            None => build_in_memory(size, progress).map(|table| (table, Vec::new())),
        };
        let (table, notices) = match loaded {
            Ok((table, notices)) => (Some(table), notices),
            Err(Error::Stopped) => return None,
            Err(error) => (None, vec![Notice::Estimated(size, error.to_string())]),
        };
        self.tables().insert(size, table.clone());
        Some((table.into_iter().fold(self.engine.clone(), Engine::with_table), notices))
    }

    /// Makes the next [load](Self::load) of this size start afresh.
    pub fn unload(&self, size: Size) {
        self.tables().remove(&size);
    }

    /// If the size's table has been found damaged since it was opened, this unloads it and says
    /// why. The next load then builds it again.
    pub fn unload_if_damaged(&self, size: Size) -> Option<Notice> {
        let mut tables = self.tables();
        let notice = tables.get(&size)?.as_ref()?.notice()?;
        tables.remove(&size);
        Some(notice)
    }

    /// A notice for each table that has been found damaged since it was opened. Call this after the
    /// last lookup, since lookups are what find the damage.
    pub fn damage(&self) -> Vec<Notice> {
        self.tables().values().flatten().filter_map(Exact::notice).collect()
    }

    fn tables(&self) -> MutexGuard<'_, BTreeMap<Size, Option<Exact>>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
