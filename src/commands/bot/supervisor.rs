//! Starts an outside bot's processes, and tells the user of any that ends badly or is replaced.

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
    /// Persistent processes that were closed in mid-game, and that no new one has replaced.
    unreplaced: AtomicUsize,
    progress: OnceLock<ProgressBar>,
}

impl Supervisor {
    /// It takes over Ctrl-C, SIGTERM and SIGHUP, so that they leave no bot running.
    pub(super) fn new(launcher: Launcher) -> io::Result<Arc<Self>> {
        let this = Arc::new(Self {
            launcher,
            stop: Arc::default(),
            kill: Arc::default(),
            unreplaced: AtomicUsize::new(0),
            progress: OnceLock::new(),
        });
        let weak = Arc::downgrade(&this);
        interrupt::watch_in_two_steps(this.stop.clone(), this.kill.clone(), move || {
            if let Some(this) = weak.upgrade() {
                this.remark("note: waiting for the bot to save and exit; Ctrl-C again kills it");
            }
        })?;
        Ok(this)
    }

    /// Keeps its messages clear of this bar.
    pub(super) fn print_above(&self, progress: &ProgressBar) {
        self.progress.get_or_init(|| progress.clone());
    }

    pub(super) fn start(self: &Arc<Self>) -> io::Result<Box<dyn Player>> {
        if self.unreplaced.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1)).is_ok() {
            self.remark(
                "warning: after its fault the bot is started again, and knows only what it saved",
            );
        }
        let program = self.launcher.start()?;
        Ok(Box::new(Supervised { program, supervisor: self.clone() }))
    }

    fn close(&self, program: &mut Program) {
        if program.is_persistent() && program.is_in_game() {
            self.unreplaced.fetch_add(1, Relaxed);
        }
        match program.close(&self.kill) {
            Some(Shutdown::TimedOut(timeout)) => self.remark(format_args!(
                "warning: the bot was killed, since it had not exited {timeout:?} after its input \
                 was closed; --exit-timeout sets that time"
            )),
            Some(Shutdown::Killed) => {
                self.remark("warning: the bot was killed, and may not have saved");
            }
            _ => {}
        }
    }

    fn remark(&self, text: impl Display) {
        match self.progress.get() {
            Some(progress) => progress.suspend(|| output::remark(text)),
            None => output::remark(text),
        }
    }
}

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
