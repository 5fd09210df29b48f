//! The board editor, in which a board is set up with keys or the mouse.

mod advice;
mod draw;
mod layout;
mod sketch;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key, MouseButton, MouseEvent};
use replay2048_core::{Board, Rules, Size};
use replay2048_record::position;

use self::advice::Adviser;
use self::layout::{Button, Layout};
use self::sketch::Sketch;
use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::input::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::start::Play;
use crate::widgets::bars::Message;

pub(super) struct Editor {
    sketch: Sketch,
    rules: Rules,
    /// `None` while each direction's worth is hidden.
    adviser: Option<Adviser>,
    /// Whether the left button went down on the cursor's cell, and is still down.
    is_dragging: bool,
}

impl Editor {
    pub(super) fn new(board: Option<Board>, context: &Context) -> Self {
        let board = board.or(context.edited_board).unwrap_or(Board::empty(Size::default()));
        Self {
            sketch: Sketch::new(board),
            rules: Rules::default(),
            adviser: Some(Adviser::default()),
            is_dragging: false,
        }
    }

    fn press(&mut self, button: Button) {
        match button {
            Button::Rows(step) => self.sketch.resize_by(step, 0),
            Button::Columns(step) => self.sketch.resize_by(0, step),
            Button::Rules(step) => {
                let at = Rules::ALL.iter().take_while(|&&rules| rules != self.rules).count();
                let next = (at + Rules::ALL.len()).saturating_add_signed(step);
                self.rules = Rules::ALL[next % Rules::ALL.len()];
            }
            Button::Tile(tile) => self.sketch.set(tile),
        }
    }

    fn type_digit(&mut self, digit: char, context: &mut Context) {
        if !self.sketch.type_digit(digit) {
            context.show_error(format!("No tile starts with {digit}."));
        }
    }

    fn on_mouse(&mut self, event: MouseEvent, position: Vec2, context: &Context) {
        let layout = Layout::new(self.sketch.board().size(), context.size);
        let cell = layout.cell_at(position);
        match (event, cell) {
            (MouseEvent::Hold(_), _) => {}
            (MouseEvent::Release(_), _) => {
                let was_dragging = std::mem::take(&mut self.is_dragging);
                if was_dragging && let Some(cell) = cell {
                    self.sketch.swap_with(cell);
                }
            }
            (_, Some(cell)) => {
                self.sketch.select(cell);
                self.is_dragging = event == MouseEvent::Press(MouseButton::Left);
                match event {
                    MouseEvent::WheelUp => self.sketch.double(),
                    MouseEvent::WheelDown => self.sketch.halve(),
                    MouseEvent::Press(MouseButton::Right) => self.sketch.set(0),
                    _ => {}
                }
            }
            (MouseEvent::Press(MouseButton::Left), None) => {
                if let Some(button) = layout.button_at(position) {
                    self.press(button);
                }
            }
            _ => {}
        }
    }

    fn play(&self, context: &mut Context) -> Action {
        match Play::from_board(*self.sketch.board(), self.rules, None) {
            Ok(play) => Action::Open(Route::Play(play.into())),
            Err(invalid) => {
                context.show_error(format!("Cannot play: {invalid}."));
                Action::Stay
            }
        }
    }
}

impl Screen for Editor {
    fn min_size(&self) -> Vec2 {
        Layout::min_size(self.sketch.board().size())
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        self.draw_all(canvas);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.status_message().into_iter().collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let (cursor, size) = (self.sketch.cursor(), self.sketch.board().size());
        match *event {
            Event::Char(digit @ '0'..='9') => self.type_digit(digit, context),
            Event::Char(' ' | '/' | ',') | Event::Key(Key::Tab) => self.sketch.select(cursor + 1),
            Event::Shift(Key::Tab) => self.sketch.select(cursor + size.cells() - 1),
            Event::Char('+' | '=') => self.sketch.double(),
            Event::Char('-') => self.sketch.halve(),
            Event::Char('.') | Event::Key(Key::Backspace | Key::Del) => self.sketch.set(0),
            Event::Char('[') => self.press(Button::Columns(-1)),
            Event::Char(']') => self.press(Button::Columns(1)),
            Event::Char('{') => self.press(Button::Rows(-1)),
            Event::Char('}') => self.press(Button::Rows(1)),
            Event::Char('m') => self.press(Button::Rules(1)),
            Event::Char('x') => {
                self.sketch.replace(Board::empty(size));
                self.sketch.select(0);
            }
            Event::Char('d' | 'i') => {
                return Action::Open(Route::Drill(*self.sketch.board(), None));
            }
            Event::Char('u') => self.sketch.undo(),
            Event::Char('e') => self.adviser = self.adviser.is_none().then(Adviser::default),
            Event::Char('c' | 'y') => {
                let rows = position::to_rows(self.sketch.board());
                context.show_message(format!("Copied: {rows}"));
                context.clipboard = Some(rows);
            }
            Event::Key(Key::Enter) => return self.play(context),
            Event::Key(Key::Esc) => return Action::Back,
            Event::Char('?') => return Action::Open(Route::Help(Topic::Editor)),
            Event::Mouse { event, position, .. } => self.on_mouse(event, position, context),
            // Only hjkl and the arrows move the cursor, because D starts a drill.
            Event::Char('h' | 'j' | 'k' | 'l') | Event::Key(_) => {
                if let Some(direction) = keys::navigation(event) {
                    self.sketch.step(direction);
                }
            }
            _ => {}
        }
        Action::Stay
    }

    fn paste(&mut self, text: &str, context: &mut Context) -> Action {
        match position::read(text) {
            Ok(position) => {
                self.sketch.replace(position.board);
                context.warn(position.notice().as_slice());
            }
            Err(error) => context.show_error(format!("Cannot paste that: {error}.")),
        }
        Action::Stay
    }

    fn wants_mouse(&self) -> bool {
        true
    }

    fn tick(&mut self, context: &mut Context) {
        if let Some(adviser) = &mut self.adviser {
            adviser.tick(*self.sketch.board(), context);
        }
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        self.adviser.as_ref()?.next_frame(context.now)
    }

    fn close(&mut self, context: &mut Context) {
        context.edited_board = Some(*self.sketch.board());
    }
}
