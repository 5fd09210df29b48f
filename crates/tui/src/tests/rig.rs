//! The app in a terminal emulator, and games for the tests to use.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::{Direction, Game, Log, Rules, Variant};
use replay2048_library::Games;
use replay2048_record::{Coding, Library, Replay};
use tempfile::TempDir;

use crate::app::{App, first_routes};
use crate::context::{Context, Host};
use crate::draw::colours::Depth;
use crate::terminal::display::Display;
use crate::{ExitSummary, Start, Watch};

#[derive(Clone)]
struct Emulator(Arc<Mutex<vt100::Parser>>);

impl Write for Emulator {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().process(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Rig {
    pub(super) display: Display,
    emulator: Emulator,
    now: Duration,
    pub(super) home: TempDir,
}

impl Rig {
    /// Starts the app at 80x24 with no colour, in which tiles show as blocks.
    pub(super) fn new(start: impl Into<Start>) -> Self {
        Self::at(tempfile::tempdir().unwrap(), start, Depth::None)
    }

    pub(super) fn at(home: TempDir, start: impl Into<Start>, depth: Depth) -> Self {
        let host = Host {
            depth,
            date: || "2026-12-25T18:30:00Z".parse().unwrap(),
            local_date: |date| date.to_string(),
            fresh_seed: || 7,
            home: Some(home.path().into()),
            is_in_tmux: false,
            waker: None,
        };
        let library = Library::at(home.path());
        let routes = first_routes(start.into(), &library).unwrap();
        let app = App::start(Context::new(library, host), routes);
        let emulator = Emulator(Arc::new(Mutex::new(vt100::Parser::default())));
        let output = emulator.clone();
        let display = Display::new(app, move || Box::new(output.clone()), Vec2::new(80, 24));
        let mut rig = Self { display, emulator, now: Duration::ZERO, home };
        rig.wait(0);
        rig
    }

    pub(super) fn quit(&mut self) -> ExitSummary {
        self.display.app().quit();
        self.display.app().context.summary.exit_summary()
    }

    pub(super) fn paste(&mut self, text: &str) -> &mut Self {
        self.display.app().paste(text);
        self.wait(0)
    }

    /// Quits, and starts again on the same library.
    pub(super) fn reopen(mut self, start: impl Into<Start>) -> Self {
        self.quit();
        Self::at(self.home, start, Depth::None)
    }

    pub(super) fn wait(&mut self, millis: u64) -> &mut Self {
        self.now += Duration::from_millis(millis);
        self.display.draw(self.now);
        self
    }

    /// Presses a key, and lets half a second pass.
    pub(super) fn key(&mut self, event: impl Into<Event>) -> &mut Self {
        self.display.send(event.into());
        self.wait(500)
    }

    /// Presses each key in turn. Arrows stand for the arrow keys, and a newline for Enter.
    pub(super) fn press(&mut self, keys: &str) -> &mut Self {
        self.press_every(500, keys)
    }

    pub(super) fn press_every(&mut self, millis: u64, keys: &str) -> &mut Self {
        for symbol in keys.chars() {
            self.display.send(match symbol {
                '↑' => Key::Up.into(),
                '→' => Key::Right.into(),
                '↓' => Key::Down.into(),
                '←' => Key::Left.into(),
                '\n' => Key::Enter.into(),
                '\x1b' => Key::Esc.into(),
                other => other.into(),
            });
            self.now += Duration::from_millis(millis);
            self.display.app().context.now = self.now;
        }
        self.wait(0)
    }

    pub(super) fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        *self.emulator.0.lock().unwrap() =
            vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
        self.display.reset(Vec2::new(columns.into(), rows.into()));
        self.wait(0)
    }

    pub(super) fn cells(&self) -> vt100::Screen {
        self.emulator.0.lock().unwrap().screen().clone()
    }

    pub(super) fn screen(&self) -> String {
        self.cells().rows(0, 500).map(|row| format!("|{}\n", row.trim_end())).collect()
    }

    pub(super) fn has(&self, words: &str) -> bool {
        (self.screen().replace('|', "").split_whitespace().collect::<Vec<_>>().join(" ") + " ")
            .contains(words)
    }

    #[track_caller]
    pub(super) fn shows(&mut self, words: &str) -> &mut Self {
        assert!(self.has(words), "no {words:?} in\n{}", self.screen());
        self
    }

    /// Waits for another thread to make these words appear. The screens' own clock stands still.
    #[track_caller]
    pub(super) fn awaits(&mut self, words: &str) -> &mut Self {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.wait(0).has(words) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.shows(words)
    }

    /// Snapshots the screen, then checks that it draws at any size and comes back the same.
    pub(super) fn snapshot(&mut self, name: &str) -> &mut Self {
        let screen = self.screen();
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, screen);
        });
        assert_eq!(self.draws_at_any_size().screen(), screen);
        self
    }

    pub(super) fn draws_at_any_size(&mut self) -> &mut Self {
        for columns in [1, 2, 20, 37, 44, 46, 52, 56, 62, 72, 79] {
            for rows in [1, 2, 8, 9, 10, 11, 13, 14, 17, 23] {
                self.resize(columns, rows);
            }
        }
        self.resize(200, 50).resize(80, 24)
    }

    pub(super) fn games(&self) -> Vec<Replay> {
        let entries = Games::of(&Library::at(self.home.path())).entries().unwrap();
        entries.iter().map(|entry| entry.source().open().unwrap().replay).collect()
    }
}

pub(super) fn variant(size: &str) -> Variant {
    Variant::new(size.parse().unwrap(), Rules::Classic)
}

/// A game that plays the four directions in turn, at 400 ms a move.
pub(super) fn circling(size: &str, seed: u64, moves: usize) -> Replay {
    let mut game = Game::new(variant(size), seed);
    let mut replay = Replay::new(Log::seeded(variant(size), seed)).unwrap();
    for direction in Direction::ALL.into_iter().cycle().take(moves * 4) {
        if game.moves() < moves
            && let Ok(turn) = game.play(direction)
        {
            replay.push(direction, turn.spawn, Some(400)).unwrap();
        }
    }
    replay.set_player("ada").unwrap();
    replay
}

pub(super) fn arrows(replay: &Replay) -> String {
    replay.log().moves().iter().map(Direction::arrow).collect()
}

pub(super) fn watch(replay: &Replay) -> Watch {
    Watch::new(replay2048_record::decode(&replay.to_binary(Coding::Plain)).unwrap())
}
