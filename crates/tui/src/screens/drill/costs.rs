//! Judging a try's moves in the background, one after another.

use replay2048_analysis::json::FormationRow;
use replay2048_analysis::tables::FormationTable;
use replay2048_analysis::{Engine, Judgement};

use crate::background::task::Task;
use crate::context::Context;
use crate::widgets::board::LastMove;

/// When the cost of each move is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CostTiming {
    AtTheEnd,
    AtOnce,
    Never,
}

impl CostTiming {
    pub(super) fn next(self) -> Self {
        match self {
            Self::AtTheEnd => Self::AtOnce,
            Self::AtOnce => Self::Never,
            Self::Never => Self::AtTheEnd,
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::AtTheEnd => "told at the end",
            Self::AtOnce => "told at once",
            Self::Never => "not told",
        }
    }
}

pub(super) struct JudgedMove {
    pub(super) judgement: Judgement,
    pub(super) formation: Option<FormationRow>,
}

#[derive(Default)]
pub(super) struct Costs {
    /// The moves that have been judged so far, in order.
    pub(super) judged_moves: Vec<JudgedMove>,
    /// The engine, with its cache, while it has nothing to judge.
    idle: Option<Engine>,
    judging: Option<Task<(Engine, Option<JudgedMove>)>>,
}

impl Costs {
    pub(super) fn tick(
        &mut self,
        moves: &[LastMove],
        tables: &[FormationTable],
        context: &mut Context,
    ) {
        loop {
            if let Some(task) = &self.judging {
                let Some((engine, judged_move)) = task.take() else { return };
                (self.idle, self.judging) = (Some(engine), None);
                self.judged_moves.push(judged_move.expect("a move that was played is legal"));
            }
            let Some(&LastMove { before, direction, .. }) = moves.get(self.judged_moves.len())
            else {
                return;
            };
            let engine = self.idle.take().or_else(|| context.engine(before.size()).ok());
            let (Some(mut engine), tables) = (engine, tables.to_vec()) else { return };
            self.judging = Some(context.spawn(move || {
                let formation = tables.iter().find_map(|table| FormationRow::new(table, &before));
                let judgement = engine.judge(&before, direction);
                (engine, judgement.map(|judgement| JudgedMove { judgement, formation }))
            }));
        }
    }

    /// The indices of the moves that have a grade.
    pub(super) fn marks(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.judged_moves.len()).filter(|&at| self.judged_moves[at].judgement.grade().is_some())
    }
}
