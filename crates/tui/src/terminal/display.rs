//! Running the app inside cursive, and drawing it to any writer: the terminal, or a test's
//! emulator.

use std::io::Write;
use std::time::Duration;

use cursive::event::Event;
use cursive::view::{Nameable, Position};
use cursive::views::{LayerPosition, NamedView, ViewRef};
use cursive::{Cursive, CursiveRunner, Vec2};

use super::backend::AnsiBackend;
use crate::app::App;

pub(crate) struct Display {
    runner: CursiveRunner<Cursive>,
    output: Box<dyn Fn() -> Box<dyn Write>>,
}

impl Display {
    pub(crate) fn new(app: App, output: impl Fn() -> Box<dyn Write> + 'static, size: Vec2) -> Self {
        let mut cursive = Cursive::new();
        cursive
            .screen_mut()
            .add_transparent_layer_at(Position::absolute((0, 0)), app.with_name("app"));
        let runner = cursive.into_runner(cursive::backend::Dummy::init());
        let mut display = Self { runner, output: Box::new(output) };
        display.reset(size);
        display
    }

    pub(crate) fn app(&mut self) -> ViewRef<App> {
        let layer = self.runner.screen_mut().get_mut(LayerPosition::FromBack(0));
        layer
            .and_then(|layer| layer.downcast_mut::<NamedView<App>>())
            .expect("the app is the one layer")
            .get_mut()
    }

    /// Forgets what is on the screen, so that the next frame is drawn whole.
    pub(crate) fn reset(&mut self, size: Vec2) {
        self.app().context.size = size;
        let depth = self.app().context.host.depth;
        let backend = AnsiBackend::new((self.output)(), size, depth);
        self.runner = std::mem::take(&mut *self.runner).into_runner(Box::new(backend));
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.runner.on_event(event);
    }

    pub(crate) fn draw(&mut self, now: Duration) {
        self.app().context.now = now;
        self.app().tick();
        self.runner.refresh();
    }
}
