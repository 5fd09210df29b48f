//! Each direction's worth on the board being edited, worked out in the background.

use std::sync::Arc;
use std::time::Duration;

use replay2048_analysis::Assessment;
use replay2048_analysis::json::FormationRow;
use replay2048_analysis::tables::FormationTable;
use replay2048_core::Board;

use crate::background::engines::TableProgress;
use crate::background::task::Task;
use crate::context::Context;

/// A board must stay unchanged this long before it is assessed, so that passing through a size does
/// not start building its table.
const DEBOUNCE: Duration = Duration::from_millis(250);

pub(super) struct Advice {
    pub(super) board: Board,
    pub(super) assessment: Assessment,
    pub(super) formation: Option<FormationRow>,
}

/// Assesses the board being edited. It runs one search at a time, however fast the board changes.
#[derive(Default)]
pub(super) struct Adviser {
    /// The board that waits for a search, and when that may start.
    waiting: Option<(Board, Duration)>,
    search: Option<Task<Advice>>,
    latest: Option<Advice>,
    solving: Option<TableProgress>,
    formations: Option<Arc<[FormationTable]>>,
}

impl Adviser {
    pub(super) fn on(&self, board: &Board) -> Option<&Advice> {
        self.latest.as_ref().filter(|advice| advice.board == *board)
    }

    /// The progress of the table that the advice waits for.
    pub(super) fn solving(&self) -> Option<TableProgress> {
        self.solving
    }

    /// When the debounce delay ends. A search or a table wakes the screen itself, but that delay
    /// does not.
    pub(super) fn next_frame(&self, now: Duration) -> Option<Duration> {
        self.waiting.map(|(_, start)| start).filter(|&start| start > now)
    }

    pub(super) fn tick(&mut self, board: Board, context: &mut Context) {
        self.collect();
        self.solving = None;
        if self.on(&board).is_some() || board.check_set_up().is_err() {
            self.waiting = None;
            return;
        }
        self.waiting.take_if(|(waiting, _)| *waiting != board);
        let &mut (_, start) = self.waiting.get_or_insert((board, context.now + DEBOUNCE));
        if context.now >= start && self.search.is_none() {
            self.start_search(board, context);
            self.collect();
        }
    }

    fn start_search(&mut self, board: Board, context: &mut Context) {
        let mut engine = match context.engine(board.size()) {
            Ok(engine) => engine,
            Err(solving) => return self.solving = Some(solving),
        };
        let tables = self.formations.get_or_insert_with(|| context.engines.formations().into());
        let tables = tables.clone();
        self.search = Some(context.spawn(move || Advice {
            board,
            assessment: engine.assess(&board),
            formation: tables.iter().find_map(|table| FormationRow::new(table, &board)),
        }));
    }

    fn collect(&mut self) {
        if let Some(advice) = self.search.as_ref().and_then(Task::take) {
            (self.latest, self.search) = (Some(advice), None);
        }
    }
}
