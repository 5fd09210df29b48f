//! Runs a program on a pseudo-terminal, and tracks the screen that a user would see.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

/// Only a broken program takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Pty {
    terminal: Option<File>,
    child: Child,
    parser: vt100::Parser,
    pub(crate) output: Vec<u8>,
    pub(crate) last_output: Instant,
}

impl Pty {
    /// Runs a shell script, with `$0` set to `program`, in a folder whose `home` is the library.
    pub(crate) fn run(
        folder: &Path,
        program: impl AsRef<Path>,
        script: &str,
        (columns, rows): (u16, u16),
    ) -> Self {
        let (terminal, side) = pty_process::blocking::open().unwrap();
        terminal.resize(pty_process::Size::new(rows, columns)).unwrap();
        let child = pty_process::blocking::Command::new("sh")
            .args(["-c", script])
            .arg(program.as_ref())
            .current_dir(folder)
            .envs([
                ("REPLAY2048_HOME", "home"),
                ("TERM", "xterm-256color"),
                ("COLORTERM", "truecolor"),
                ("NO_COLOR", ""),
            ])
            .spawn(side)
            .unwrap();
        let terminal = Some(std::os::fd::OwnedFd::from(terminal).into());
        Self {
            terminal,
            child,
            parser: vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0),
            output: Vec::new(),
            last_output: Instant::now(),
        }
    }

    fn terminal(&self) -> &File {
        self.terminal.as_ref().unwrap()
    }

    /// Reads what the program has printed, waiting briefly for it. Returns false if there was
    /// nothing.
    fn read_output(&mut self) -> bool {
        let Some(mut terminal) = self.terminal.as_ref() else { return false };
        let mut bytes = [0; 1 << 16];
        let timeout = Timespec::try_from(Duration::from_millis(20)).unwrap();
        let is_ready = poll(&mut [PollFd::new(terminal, PollFlags::IN)], Some(&timeout)) == Ok(1);
        let count = if is_ready { terminal.read(&mut bytes).unwrap_or(0) } else { 0 };
        if count > 0 {
            self.last_output = Instant::now();
        }
        self.output.extend(&bytes[..count]);
        self.parser.process(&bytes[..count]);
        count > 0
    }

    pub(crate) fn press(&mut self, keys: &str) {
        if keys.len() < 100 {
            return self.terminal().write_all(keys.as_bytes()).unwrap();
        }
        // The program cannot take a long burst unless its output is read meanwhile.
        let (mut writer, keys) = (self.terminal().try_clone().unwrap(), keys.to_owned());
        let typing = std::thread::spawn(move || writer.write_all(keys.as_bytes()).unwrap());
        while !typing.is_finished() {
            self.read_output();
        }
    }

    /// The screen's text, with each run of white space as one space.
    pub(crate) fn text(&self) -> String {
        self.parser.screen().contents().split_whitespace().collect::<Vec<_>>().join(" ") + " "
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < TIMEOUT, "{}", self.parser.screen().contents());
            self.read_output();
        }
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, words: &str) {
        self.wait_until(|pty| pty.text().contains(words));
    }

    #[track_caller]
    pub(crate) fn wait_for_exit(&mut self) -> ExitStatus {
        let start = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                while self.read_output() {}
                return status;
            }
            assert!(start.elapsed() < TIMEOUT, "{}", self.parser.screen().contents());
            if !self.read_output() {
                std::thread::sleep(Duration::from_millis(2));
            }
        }
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub(crate) fn hang_up(&mut self) {
        self.terminal = None;
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        let size =
            rustix::termios::Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        self.parser.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        rustix::termios::tcsetwinsize(self.terminal(), size).unwrap();
    }

    pub(crate) fn is_restored(&self) -> bool {
        let screen = self.parser.screen();
        tcgetattr(self.terminal())
            .unwrap()
            .local_modes
            .contains(LocalModes::ICANON | LocalModes::ECHO)
            && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
