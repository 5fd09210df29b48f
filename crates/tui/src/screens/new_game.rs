use replay2048_core::{Rules, Size, Variant};

use super::settings::Settings;
use crate::context::Context;
use crate::screen::{Action, Route};
use crate::start::Play;
use crate::widgets::form::{Field, Form};

pub(super) fn screen() -> Settings<5> {
    let side = |label, help| {
        Field::choice(label, help, Size::MIN_SIDE..=Size::MAX_SIDE, 4 - Size::MIN_SIDE)
    };
    Settings {
        title: "New game",
        enter_does: "play",
        space_submits: true,
        form: Form::new([
            side("Rows", "The board's height."),
            side("Columns", "The board's width."),
            Field::choice("Rules", "classic scores merges; moves counts moves.", Rules::ALL, 0),
            Field::text("Seed", "The same seed gives the same tiles.", "", "random"),
            Field::switch("Practice", "Undo and hints. Marks the game assisted.", false),
        ]),
        submit: start,
        theme: |_| None,
    }
}

fn start(fields: &[Field; 5], _: &mut Context) -> Result<Action, String> {
    let [rows, columns, rules, seed, practice] = fields;
    let size = Size::new(Size::MIN_SIDE + rows.chosen(), Size::MIN_SIDE + columns.chosen())
        .unwrap_or_default();
    let seed = Some(seed.typed()).filter(|digits| !digits.is_empty());
    let seed = seed.map(|digits| digits.parse()).transpose();
    let seed = seed.map_err(|_| format!("A seed is a whole number from 0 to {}.", u64::MAX))?;
    let play = Play::new(Variant::new(size, Rules::ALL[rules.chosen()]), seed);
    let play = if practice.is_on() { play.practice() } else { play };
    Ok(Action::Replace(Route::Play(play.into())))
}
