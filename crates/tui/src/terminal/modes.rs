//! Setting the terminal's modes, and restoring them on exit, on suspension and on a panic.

use std::io::{self, Write};
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute, style};

/// Turns on reports of buttons and drags only. crossterm's own command also reports every movement.
const MOUSE_ON: &str = "\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1002l\x1b[?1006l";

/// Whether the modes are set. It is static because the panic hook, which may run on any thread,
/// needs it.
static ARE_SET: AtomicBool = AtomicBool::new(false);

pub(super) struct Modes {
    has_mouse: bool,
}

impl Modes {
    pub(super) fn enter() -> io::Result<Self> {
        let report = panic::take_hook();
        // The terminal is restored first, or the panic's message would vanish with the alternate
        // screen.
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let modes = Self { has_mouse: false };
        set()?;
        Ok(modes)
    }

    /// Whether the modes are still set. They are not after a panic on another thread, or if setting
    /// them again failed.
    pub(super) fn are_set(&self) -> bool {
        ARE_SET.load(Ordering::SeqCst)
    }

    /// Turns mouse reports on or off. They are off where a screen has no use for them, so that the
    /// user can select text.
    pub(super) fn set_mouse(&mut self, is_wanted: bool) {
        if std::mem::replace(&mut self.has_mouse, is_wanted) != is_wanted {
            let _ = io::stdout().write_all(if is_wanted { MOUSE_ON } else { MOUSE_OFF }.as_bytes());
        }
    }

    /// Hands the terminal to the shell, and returns after `fg`.
    pub(super) fn suspend(&mut self) {
        restore();
        // The signal goes to the whole process group, as the terminal's would, because a wrapper
        // script must stop too.
        #[cfg(unix)]
        let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
        self.reapply();
    }

    /// Sets the modes again, after something else has had the terminal.
    pub(super) fn reapply(&mut self) {
        restore();
        self.has_mouse = false;
        let _ = set();
    }
}

impl Drop for Modes {
    fn drop(&mut self) {
        restore();
    }
}

fn set() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    ARE_SET.store(true, Ordering::SeqCst);
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        cursor::Hide,
        DisableLineWrap,
        EnableBracketedPaste
    )
}

fn restore() {
    if ARE_SET.swap(false, Ordering::SeqCst) {
        // If the terminal has gone, there is nothing to restore.
        let _ = execute!(
            io::stdout(),
            style::Print(MOUSE_OFF),
            style::SetAttribute(style::Attribute::Reset),
            DisableBracketedPaste,
            EnableLineWrap,
            cursor::Show,
            LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}
