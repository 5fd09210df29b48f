//! Finding out, in the background, whether a suggested goal is within reach.

use replay2048_analysis::tables::FormationTable;
use replay2048_library::Drill;

use crate::background::gauge::Gauge;
use crate::background::task::Task;
use crate::context::Context;

/// The background check of a goal. Dropping it stops the work.
#[derive(Default)]
pub(super) struct ReachCheck {
    /// `None` until the engine is ready.
    task: Option<Task<Option<Drill>>>,
    gauge: Gauge,
}

impl ReachCheck {
    /// When the check ends, returns the same drill if its goal is within reach, or else an easier
    /// one. It does so only once.
    pub(super) fn tick(
        &mut self,
        drill: Drill,
        tables: &[FormationTable],
        context: &mut Context,
    ) -> Option<Drill> {
        if self.task.is_none() {
            let (mut engine, tables) =
                (context.engine(drill.board().size()).ok()?, tables.to_vec());
            let reporter = self.gauge.reporter(None);
            let work = move || drill.within_reach(&tables, &mut engine, || reporter.report(0.0));
            self.task = Some(context.spawn(work));
        }
        self.task.as_ref()?.take()?
    }
}
