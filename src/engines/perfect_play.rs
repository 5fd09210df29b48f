//! Loading a small size's table, with a progress bar and notes on standard error.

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

/// From this many cells on, a table takes long enough that a silent wait would puzzle.
const SLOW_CELLS: usize = 9;

/// The library's tables, if there is a library.
pub(crate) fn cache() -> Option<Cache> {
    Library::locate().ok().map(|library| Cache::at(paths::tables(&library)))
}

/// Gives `engine` the library's tables.
pub(crate) fn loader(engine: Engine) -> EngineLoader {
    EngineLoader::new(engine, cache())
}

/// Opens the size's table, or builds it unless `stop` is set meanwhile. Other sizes need none.
pub(crate) fn load_table(loader: &EngineLoader, size: Size, stop: &AtomicBool) -> Outcome<Engine> {
    let bar = OnceLock::new();
    let progress = |done: f32| {
        let start = || {
            if size.cells() >= SLOW_CELLS {
                output::remark(format_args!("note: solving {size} for perfect play, just once"));
            }
            output::progress(100, &format!("of solving {size}"))
        };
        bar.get_or_init(start).set_position((done * 100.0) as u64);
        if stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let loaded = loader.load(size, progress);
    drop(bar);
    let (engine, notices) = loaded.ok_or_else(|| Failure::trouble(Error::Stopped))?;
    notices.into_iter().for_each(print);
    Ok(engine)
}

/// Says so if a table has gone bad while it was open. Call it after the last look-up.
pub(crate) fn report_damage(loader: &EngineLoader) {
    loader.damage().into_iter().for_each(print);
}

fn print(notice: Notice) {
    output::remark(format_args!("note: {notice}"));
}
