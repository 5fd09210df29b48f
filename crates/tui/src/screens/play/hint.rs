use replay2048_core::{Board, Direction};

use crate::background::engines::Solving;
use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::Tone;
use crate::widgets::bars::Message;

/// The engine's move for the board that is shown, from the asking to the answer.
pub(super) enum Hint {
    Asked,
    Solving(Solving),
    Searching(Task<Option<Direction>>),
    Given(Option<Direction>),
}

impl Hint {
    pub(super) fn tick(&mut self, board: Board, context: &mut Context) {
        if matches!(self, Self::Asked | Self::Solving(_)) {
            *self = match context.engine(board.size()) {
                Ok(mut engine) => {
                    Self::Searching(context.spawn(move || engine.assess(&board).best()))
                }
                Err(solving) => Self::Solving(solving),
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
            Self::Solving(solving) => Some(Message::Line(Tone::Accent, solving.to_string())),
            Self::Given(Some(best)) => {
                Some(Message::Line(Tone::Good, format!("Hint: {} {best}", best.arrow())))
            }
            _ => None,
        }
    }
}
