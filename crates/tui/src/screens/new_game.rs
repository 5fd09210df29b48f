use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::{Rules, Size, Variant};

use super::play::PlayScreen;
use super::{Action, Screen};
use crate::Play;
use crate::canvas::Canvas;
use crate::context::Context;
use crate::widgets::form::{Field, Form};

pub(super) struct NewGame(Form<5>);

impl NewGame {
    pub(super) fn new() -> Self {
        let side = |label, help| {
            Field::choice(label, help, Size::MIN_SIDE..=Size::MAX_SIDE, 4 - Size::MIN_SIDE)
        };
        Self(Form::new([
            side("Rows", "The board's height."),
            side("Columns", "The board's width."),
            Field::choice("Rules", "classic scores merges; moves counts moves.", Rules::ALL, 0),
            Field::text("Seed", "The same seed gives the same tiles.", "", "random"),
            Field::switch("Practice", "Undo and hints. Marks the game assisted.", false),
        ]))
    }

    fn request(&self) -> Result<Play, String> {
        let [rows, columns, rules, seed, practice] = &self.0.fields;
        let size = Size::new(Size::MIN_SIDE + rows.chosen(), Size::MIN_SIDE + columns.chosen())
            .unwrap_or_default();
        let seed =
            Some(seed.typed()).filter(|digits| !digits.is_empty()).map(str::parse).transpose();
        let seed = seed.map_err(|_| format!("A seed is a whole number from 0 to {}.", u64::MAX))?;
        let play = Play::new(Variant::new(size, Rules::ALL[rules.chosen()]), seed);
        Ok(if practice.is_on() { play.practice() } else { play })
    }
}

impl Screen for NewGame {
    fn least_size(&self) -> Vec2 {
        Form::<5>::LEAST_SIZE
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        self.0.draw(canvas, "New game", "play");
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match event {
            Event::Key(Key::Esc) => return Action::Back,
            Event::Key(Key::Enter) | Event::Char(' ') => match self.request() {
                Ok(play) => return Action::Replace(Box::new(PlayScreen::begin(play, context))),
                Err(mistake) => context.complain(mistake),
            },
            _ => self.0.on_event(event),
        }
        Action::Stay
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Action {
        self.0.paste(text);
        Action::Stay
    }

    fn is_typing(&self) -> bool {
        self.0.is_typing()
    }
}
