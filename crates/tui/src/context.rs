//! What all screens share.

use std::path::PathBuf;
use std::time::Duration;

use cursive::Vec2;
use replay2048_record::{Bests, Library, Timeline, Timestamp};

use crate::canvas::Tone;
use crate::colours::Depth;
use crate::options::Options;
use crate::task::{Task, Waker};

/// Everything that differs between a real terminal and a test.
pub(crate) struct Host {
    pub(crate) depth: Depth,
    pub(crate) date: fn() -> Timestamp,
    pub(crate) local_date: fn(Timestamp) -> String,
    pub(crate) fresh_seed: fn() -> u64,
    pub(crate) waker: Option<Waker>,
}

/// What to tell the user once the terminal is theirs again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Farewell {
    /// Where the last game went, and the like.
    pub notes: Vec<String>,
    /// What could not be written.
    pub failures: Vec<String>,
}

/// A passing message. It never takes a key.
pub(crate) struct Notice {
    pub(crate) tone: Tone,
    pub(crate) text: String,
    pub(crate) until: Duration,
}

pub(crate) struct Context {
    pub(crate) library: Library,
    pub(crate) host: Host,
    pub(crate) options: Options,
    /// Time since the start, as of the event being handled.
    pub(crate) now: Duration,
    pub(crate) size: Vec2,
    pub(crate) notice: Option<Notice>,
    pub(crate) farewell: Farewell,
    /// Text to copy with the next frame.
    pub(crate) clipboard: Option<String>,
    /// The name given on the command line.
    pub(crate) player: Option<String>,
    bests: Option<Bests>,
    bests_task: Option<Task<Bests>>,
}

impl Context {
    pub(crate) fn new(library: Library, host: Host) -> Self {
        let mut context = Self {
            library,
            host,
            options: Options::default(),
            now: Duration::ZERO,
            size: Vec2::zero(),
            notice: None,
            farewell: Farewell::default(),
            clipboard: None,
            player: None,
            bests: None,
            bests_task: None,
        };
        match Options::load(&context.options_path()) {
            Ok(options) => context.options = options,
            Err(mistake) => {
                context.complain(format!("{mistake}. Using the default options."));
                let folder = context.library.root().display();
                context.farewell.notes.push(format!("{mistake} (in {folder})"));
            }
        }
        context
    }

    pub(crate) fn options_path(&self) -> PathBuf {
        self.library.root().join("options.toml")
    }

    pub(crate) fn player(&self) -> &str {
        self.player.as_deref().unwrap_or(&self.options.player)
    }

    fn announce(&mut self, tone: Tone, text: String, seconds: u64) {
        self.notice = Some(Notice { tone, text, until: self.now + Duration::from_secs(seconds) });
    }

    pub(crate) fn tell(&mut self, text: impl Into<String>) {
        self.announce(Tone::Good, text.into(), 5);
    }

    pub(crate) fn complain(&mut self, text: impl Into<String>) {
        self.announce(Tone::Bad, text.into(), 10);
    }

    pub(crate) fn warn_of(&mut self, notices: &[String]) {
        if !notices.is_empty() {
            self.announce(Tone::Warning, format!("Note: {}.", notices.join("; ")), 10);
        }
    }

    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        Task::spawn(self.host.waker.as_ref(), work)
    }

    /// The personal bests, or `None` while they are being worked out.
    pub(crate) fn bests(&mut self) -> Option<&Bests> {
        if self.bests.is_none() {
            let library = self.library.clone();
            let task = self
                .bests_task
                .take()
                .unwrap_or_else(|| self.spawn(move || library.bests().unwrap_or_default()));
            self.bests = task.take();
            self.bests_task = self.bests.is_none().then_some(task);
        }
        self.bests.as_ref()
    }

    pub(crate) fn count_towards_bests(&mut self, game: &Timeline) {
        match &mut self.bests {
            Some(bests) => bests.add(game),
            None => self.forget_bests(),
        }
    }

    pub(crate) fn forget_bests(&mut self) {
        (self.bests, self.bests_task) = (None, None);
    }
}
