//! The form for the player's options: name, theme, animation and keys.

use replay2048_core::Direction;
use replay2048_library::{MoveKeys, Options, Theme};
use replay2048_record::limits;

use super::settings::Settings;
use crate::context::Context;
use crate::screen::Action;
use crate::widgets::form::{Field, Form};

pub(super) fn screen(options: &Options) -> Settings<7> {
    let keys = |label, direction: Direction| {
        let letters = options.keys.letters(direction);
        Field::text(label, "Any letters. The arrow keys always work.", letters, "arrow only")
    };
    let (player, themes) = (&options.player, Theme::ALL.map(Theme::name));
    Settings {
        title: "Options",
        enter_does: "save",
        space_submits: false,
        form: Form::new([
            Field::text("Player", "The name that goes into your replays.", player, "no name"),
            Field::choice(
                "Theme",
                "NO_COLOR turns all colour off.",
                themes,
                options.theme as usize,
            ),
            Field::switch("Animation", "Sliding tiles never delay a key.", options.animation),
            keys("Up keys", Direction::Up),
            keys("Left keys", Direction::Left),
            keys("Down keys", Direction::Down),
            keys("Right keys", Direction::Right),
        ]),
        submit: save,
        theme: |[_, theme, ..]| Some(Theme::ALL[theme.chosen()]),
    }
}

fn read([player, theme, animation, up, left, down, right]: &[Field; 7]) -> Result<Options, String> {
    limits::check_player(&player.typed()).map_err(|limit| limit.to_string())?;
    let keys = MoveKeys::new([up, right, down, left].map(Field::typed)).map_err(|(_, why)| why)?;
    Ok(Options {
        player: player.typed(),
        theme: Theme::ALL[theme.chosen()],
        animation: animation.is_on(),
        keys,
    })
}

fn save(fields: &[Field; 7], context: &mut Context) -> Result<Action, String> {
    context.options = read(fields).map_err(|error| format!("Not saved: {error}."))?;
    match context.options.save(&context.library) {
        Ok(()) => context.show_message("Options saved."),
        Err(cause) => {
            context.show_error(format!("The options hold for now, but are not saved. {cause}"))
        }
    }
    Ok(Action::Back)
}
