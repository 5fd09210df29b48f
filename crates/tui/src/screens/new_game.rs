//! The form that starts a new game: its size, rules, seed, practice and target.

use replay2048_core::{Rules, Size, Variant};

use super::settings::Settings;
use crate::context::Context;
use crate::screen::{Action, Route};
use crate::start::Play;
use crate::widgets::form::{Field, Form};

const TARGETS: [u64; 12] = [32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536];

pub(super) fn screen() -> Settings<6> {
    let side = |label, help| {
        Field::choice(label, help, Size::MIN_SIDE..=Size::MAX_SIDE, 4 - Size::MIN_SIDE)
    };
    let targets = ["none".to_owned()].into_iter().chain(TARGETS.map(|tile| tile.to_string()));
    Settings {
        title: "New game",
        enter_does: "play",
        space_submits: true,
        form: Form::new([
            side("Rows", "The board's height."),
            side("Columns", "The board's width."),
            Field::choice("Rules", "classic scores merges; moves counts moves.", Rules::ALL, 0),
            Field::text("Seed", "The same seed gives the same tiles.", "", "random"),
            Field::switch("Practice", "Undo and hints. The game sets no best.", false),
            Field::choice("Target", "A speedrun ends at this tile, with splits.", targets, 0),
        ]),
        submit: start,
        theme: |_| None,
    }
}

fn start(fields: &[Field; 6], _: &mut Context) -> Result<Action, String> {
    let [rows, columns, rules, seed, practice, target] = fields;
    let size = Size::new(Size::MIN_SIDE + rows.chosen(), Size::MIN_SIDE + columns.chosen())
        .unwrap_or_default();
    let seed = Some(seed.typed()).filter(|digits| !digits.is_empty());
    let seed = seed.map(|digits| digits.parse()).transpose();
    let seed = seed.map_err(|_| format!("A seed is a whole number from 0 to {}.", u64::MAX))?;
    let play = Play::new(Variant::new(size, Rules::ALL[rules.chosen()]), seed);
    let play = if practice.is_on() { play.practice() } else { play };
    let play = match target.chosen().checked_sub(1) {
        Some(at) => play.target(TARGETS[at]).map_err(|why| format!("Cannot run: {why}."))?,
        None => play,
    };
    Ok(Action::Replace(Route::Play(play.into())))
}
