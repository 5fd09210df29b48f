//! Working out a drill's par in the background.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use replay2048_analysis::tables::FormationTable;
use replay2048_library::{Drill, Par};

use crate::background::engines::TableProgress;
use crate::background::task::Task;
use crate::context::Context;

const REPORT_EVERY: Duration = Duration::from_millis(250);

/// The background search for a drill's par. Dropping it stops the work.
#[derive(Default)]
pub(super) struct ParSearch {
    so_far: Arc<Mutex<Option<Par>>>,
    /// The search, which returns notices about damaged tables. It is `None` until the engine is
    /// ready.
    task: Option<Task<Vec<String>>>,
    /// The progress of the engine's table, while the search waits for it.
    pub(super) solving: Option<TableProgress>,
}

impl ParSearch {
    pub(super) fn so_far(&self) -> Option<Par> {
        *self.so_far.lock()
    }

    pub(super) fn tick(&mut self, drill: Drill, tables: &[FormationTable], context: &mut Context) {
        if let Some(task) = &self.task {
            return context.warn(&task.take().unwrap_or_default());
        }
        let engine = context.engine(drill.board().size());
        self.solving = engine.as_ref().err().copied();
        let Ok(mut engine) = engine else { return };
        let (so_far, tables) = (Arc::downgrade(&self.so_far), tables.to_vec());
        let (waker, mut reported) = (context.host.waker.clone(), Instant::now());
        let mut report = move |par: Option<Par>| {
            let Some(so_far) = so_far.upgrade() else { return ControlFlow::Break(()) };
            *so_far.lock() = par;
            if let Some(wake) = waker.as_ref().filter(|_| reported.elapsed() >= REPORT_EVERY) {
                wake();
                reported = Instant::now();
            }
            ControlFlow::Continue(())
        };
        self.task = Some(context.spawn(move || {
            let par = Par::of(&drill, &tables, &mut engine, &mut report);
            let _ = report(par);
            tables
                .iter()
                .filter_map(FormationTable::notice)
                .map(|notice| notice.to_string())
                .collect()
        }));
    }
}
