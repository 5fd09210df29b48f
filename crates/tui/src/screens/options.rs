use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_record::limits;

use super::{Action, Screen};
use crate::canvas::Canvas;
use crate::context::Context;
use crate::keys::MoveKeys;
use crate::options::{Options, Theme};
use crate::widgets::form::{Field, Form};

pub(super) struct OptionsScreen(Form<7>);

impl OptionsScreen {
    pub(super) fn new(options: &Options) -> Self {
        let keys = |label, way: Direction| {
            Field::text(
                label,
                "Any letters. The arrow keys always work.",
                options.keys.letters(way),
                "arrow only",
            )
        };
        Self(Form::new([
            Field::text(
                "Player",
                "The name that goes into your replays.",
                &options.player,
                "no name",
            ),
            Field::choice(
                "Theme",
                "NO_COLOR turns all colour off.",
                Theme::ALL.map(Theme::name),
                options.theme as usize,
            ),
            Field::switch("Animation", "Sliding tiles never delay a key.", options.animation),
            keys("Up keys", Direction::Up),
            keys("Left keys", Direction::Left),
            keys("Down keys", Direction::Down),
            keys("Right keys", Direction::Right),
        ]))
    }

    fn options(&self) -> Result<Options, String> {
        let [player, theme, animation, up, left, down, right] = &self.0.fields;
        limits::check_player(player.typed()).map_err(|limit| limit.to_string())?;
        let keys = MoveKeys::new([up, right, down, left].map(|keys| keys.typed().to_owned()))
            .map_err(|(_, cause)| cause)?;
        Ok(Options {
            player: player.typed().into(),
            theme: Theme::ALL[theme.chosen()],
            animation: animation.is_on(),
            keys,
        })
    }
}

impl Screen for OptionsScreen {
    fn least_size(&self) -> Vec2 {
        Form::<7>::LEAST_SIZE
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        self.0.draw(canvas, "Options", "save");
    }

    fn theme(&self, _: &Context) -> Theme {
        let [_, theme, ..] = &self.0.fields;
        Theme::ALL[theme.chosen()]
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match event {
            Event::Key(Key::Esc) => return Action::Back,
            Event::Key(Key::Enter) => match self.options() {
                Ok(options) => {
                    match options.save(&context.options_path()) {
                        Ok(()) => context.tell("Options saved."),
                        Err(cause) => context.complain(format!(
                            "The options hold for now, but are not saved. {cause}"
                        )),
                    }
                    context.options = options;
                    return Action::Back;
                }
                Err(mistake) => context.complain(format!("Not saved: {mistake}.")),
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
