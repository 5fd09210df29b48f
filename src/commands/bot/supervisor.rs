//! Starts an outside bot's processes, and warns the user when one is killed or restarted.

use std::fmt::Display;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use indicatif::ProgressBar;
use replay2048_bot::{Ending, Launcher, Player, Position, Program, Shutdown};
use replay2048_core::Direction;

use crate::output;
use crate::process::interrupt;

pub(super) struct Supervisor {
    launcher: Launcher,
    /// Set by Ctrl-C.
    pub(super) stop: Arc<AtomicBool>,
    /// Set by a second Ctrl-C.
    kill: Arc<AtomicBool>,
    /// How many persistent processes were closed in the middle of a game and have not yet been
    /// restarted.
    pending_restarts: AtomicUsize,
    progress: OnceLock<ProgressBar>,
}

impl Supervisor {
    /// Also installs handlers for Ctrl-C, SIGTERM and SIGHUP, so that a signal leaves no bot
    /// running.
    pub(super) fn new(launcher: Launcher) -> io::Result<Arc<Self>> {
        let supervisor = Arc::new(Self {
            launcher,
            stop: Arc::default(),
            kill: Arc::default(),
            pending_restarts: AtomicUsize::new(0),
            progress: OnceLock::new(),
        });
        let weak = Arc::downgrade(&supervisor);
        interrupt::watch_in_two_steps(
            supervisor.stop.clone(),
            supervisor.kill.clone(),
            move || {
                if let Some(supervisor) = weak.upgrade() {
                    supervisor.message(
                        "note: waiting for the bot to save and exit; Ctrl-C again kills it",
                    );
                }
            },
        )?;
        Ok(supervisor)
    }

    /// Makes later warnings print above this progress bar, instead of through it.
    pub(super) fn print_above(&self, progress: &ProgressBar) {
        self.progress.get_or_init(|| progress.clone());
    }

    pub(super) fn start(self: &Arc<Self>) -> io::Result<Box<dyn Player>> {
        if self
            .pending_restarts
            .fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1))
            .is_ok()
        {
            self.message(
                "warning: after its fault the bot is started again, and knows only what it saved",
            );
        }
        let program = self.launcher.start()?;
        Ok(Box::new(Supervised { program, supervisor: self.clone() }))
    }

    fn close(&self, program: &mut Program) {
        if program.is_persistent() && program.is_in_game() {
            self.pending_restarts.fetch_add(1, Relaxed);
        }
        match program.close(&self.kill) {
            Some(Shutdown::TimedOut(timeout)) => self.message(format_args!(
                "warning: the bot was killed, since it had not exited {timeout:?} after its input \
                 was closed; --exit-timeout sets that time"
            )),
            Some(Shutdown::Killed) => {
                self.message("warning: the bot was killed, and may not have saved");
            }
            _ => {}
        }
    }

    fn message(&self, text: impl Display) {
        match self.progress.get() {
            Some(progress) => progress.suspend(|| output::message(text)),
            None => output::message(text),
        }
    }
}

/// A bot's process, which its supervisor closes when it is dropped.
struct Supervised {
    program: Program,
    supervisor: Arc<Supervisor>,
}

impl Player for Supervised {
    fn choose(&mut self, position: &Position, stop: &AtomicBool) -> Result<Direction, Ending> {
        self.program.choose(position, stop)
    }

    fn finish(&mut self, position: &Position, ending: &Ending) {
        self.program.finish(position, ending);
    }

    fn is_persistent(&self) -> bool {
        self.program.is_persistent()
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        self.supervisor.close(&mut self.program);
    }
}
