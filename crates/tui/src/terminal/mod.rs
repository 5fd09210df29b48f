//! The event loop.
//!
//! cursive's own loop sleeps 30 ms between polls, and spins when the terminal closes. Here, threads
//! for input and signals feed a channel, and the loop blocks on that channel.

mod backend;
pub(crate) mod display;
mod input;
mod modes;
#[cfg(all(test, unix))]
mod tests;

use std::io::{self, IsTerminal};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crossterm::clipboard::CopyToClipboard;
use cursive::Vec2;
use cursive::event::Event;
use replay2048_record::Timestamp;

use self::display::Display;
use self::input::Input;
use self::modes::Modes;
use crate::app::App;
use crate::context::Host;
use crate::draw::colours::Depth;
use crate::{Error, ExitSummary};

/// A terminal can close without a signal reaching this process, so the loop checks for that this
/// often.
const HANG_UP_CHECK: Duration = Duration::from_secs(1);
/// During a long burst of keys, the screen is still drawn this often.
const MAX_BATCH_TIME: Duration = Duration::from_millis(30);

pub(crate) fn run(make_app: impl FnOnce(Host) -> App) -> Result<ExitSummary, Error> {
    if !io::stdout().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return Err(Error::NoTerminal);
    }
    let (sender, inputs) = mpsc::channel();
    input::forward_signals(sender.clone())?;
    let mut modes = Modes::enter()?;
    input::forward_keys(sender.clone())?;
    let host = Host {
        depth: Depth::from_environment(),
        date: Timestamp::now,
        local_date: Timestamp::local,
        fresh_seed: rand::random,
        home: std::env::home_dir(),
        is_in_tmux: std::env::var_os("TMUX").is_some_and(|socket| !socket.is_empty()),
        waker: Some(Arc::new(move || drop(sender.send(Input::Wake)))),
    };
    let mut display = Display::new(make_app(host), || Box::new(io::stdout()), size());
    let epoch = Instant::now();
    let mut needs_redraw = true;

    while display.app().is_running() && modes.are_set() && io::stdout().is_terminal() {
        let is_due = |display: &mut Display| {
            display.app().next_frame().is_some_and(|due| due <= epoch.elapsed())
        };
        if needs_redraw || is_due(&mut display) {
            modes.set_mouse(display.app().wants_mouse());
            display.draw(epoch.elapsed());
            if let Some(text) = display.app().context.clipboard.take() {
                // Terminals do not answer this request, so a failure cannot be known either way.
                let _ = crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text));
            }
        }
        let wait = display
            .app()
            .next_frame()
            .map_or(HANG_UP_CHECK, |due| due.saturating_sub(epoch.elapsed()));
        let first = inputs.recv_timeout(wait.min(HANG_UP_CHECK)).ok();
        needs_redraw = first.is_some();
        let batch_start = Instant::now();
        let rest = std::iter::from_fn(|| {
            if batch_start.elapsed() < MAX_BATCH_TIME { inputs.try_recv().ok() } else { None }
        });
        for input in first.into_iter().chain(rest) {
            needs_redraw = true;
            display.app().context.now = epoch.elapsed();
            handle(input, &mut display, &mut modes);
        }
    }
    let mut app = display.app();
    app.quit();
    Ok(app.context.summary.exit_summary())
}

fn handle(input: Input, display: &mut Display, modes: &mut Modes) {
    match input {
        Input::Quit | Input::Event(Event::CtrlChar('c')) => display.app().quit(),
        Input::Event(Event::CtrlChar('z')) => {
            display.app().set_shown(false);
            modes.suspend();
            display.reset(size());
        }
        Input::Resumed => {
            modes.reapply();
            display.reset(size());
        }
        Input::Event(Event::WindowResize | Event::CtrlChar('l')) => display.reset(size()),
        Input::Event(event) => display.send(event),
        Input::Paste(text) => display.app().paste(&text),
        Input::Wake => {}
    }
}

fn size() -> Vec2 {
    // Some terminals, such as serial lines, report no size at all.
    let known = crossterm::terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
    let (columns, rows) = known.unwrap_or((80, 24));
    Vec2::new(columns.into(), rows.into()).or_min((2000, 1000))
}
