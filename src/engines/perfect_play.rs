//! Loads a small board's table of perfect play, with a progress bar and notes on standard error.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use replay2048_analysis::tables::{Cache, Error, Notice};
use replay2048_analysis::{Engine, EngineLoader};
use replay2048_core::Size;
use replay2048_library::paths;
use replay2048_record::Library;

use crate::failure::{Failure, Outcome};
use crate::output;

/// A table for this many cells takes so long to build that the user is told why.
const SLOW_CELLS: usize = 9;

/// The library's tables, if there is a library.
pub(crate) fn cache() -> Option<Cache> {
    Library::locate().ok().map(|library| Cache::at(paths::tables(&library)))
}

/// Makes a loader that adds the library's tables to `engine`.
pub(crate) fn loader(engine: Engine) -> EngineLoader {
    EngineLoader::new(engine, cache())
}

/// Returns the engine for a size. If the size has a table, this opens or builds it. Setting `stop`
/// cancels a build.
pub(crate) fn load_table(loader: &EngineLoader, size: Size, stop: &AtomicBool) -> Outcome<Engine> {
    let bar = progress_bar(size);
    let progress = move |done: f32| {
        bar(done);
        if stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let loaded = loader.load(size, progress);
    let (engine, notices) = loaded.ok_or_else(|| Failure::error(Error::Stopped))?;
    notices.into_iter().for_each(print);
    Ok(engine)
}

/// Returns a function that shows what share of a build is done. It shows nothing until it is called.
pub(crate) fn progress_bar(size: Size) -> impl Fn(f32) {
    let bar = OnceLock::new();
    move |done| {
        let start = || {
            if size.cells() >= SLOW_CELLS {
                output::message(format_args!("note: solving {size} for perfect play, just once"));
            }
            output::progress(100, &format!("of solving {size}"))
        };
        bar.get_or_init(start).set_position((done * 100.0) as u64);
    }
}

/// Reports any table that was found to be damaged while in use. Call this after the last look-up.
pub(crate) fn report_damage(loader: &EngineLoader) {
    loader.damage().into_iter().for_each(print);
}

fn print(notice: Notice) {
    output::message(format_args!("note: {notice}"));
}
