//! Asking the engine for a hint, in the background.

use replay2048_core::{Board, Direction};

use crate::background::engines::TableProgress;
use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::Tone;
use crate::widgets::bars::Message;

/// The state of a hint for the board on screen, from the request to the answer.
pub(super) enum Hint {
    Asked,
    TableProgress(TableProgress),
    Searching(Task<Option<Direction>>),
    Given(Option<Direction>),
}

impl Hint {
    pub(super) fn tick(&mut self, board: Board, context: &mut Context) {
        if matches!(self, Self::Asked | Self::TableProgress(_)) {
            *self = match context.engine(board.size()) {
                Ok(mut engine) => {
                    Self::Searching(context.spawn(move || engine.assess(&board).best()))
                }
                Err(solving) => Self::TableProgress(solving),
            };
        }
        if let Self::Searching(task) = self
            && let Some(best) = task.take()
        {
            *self = Self::Given(best);
        }
    }

    pub(super) fn message(&self) -> Option<Message<'_>> {
        match self {
            Self::TableProgress(solving) => Some(Message::Line(Tone::Accent, solving.to_string())),
            Self::Given(Some(best)) => {
                Some(Message::Line(Tone::Good, format!("Hint: {} {best}", best.arrow())))
            }
            _ => None,
        }
    }
}
