//! What all screens share: the library, the options, the notice in view and the exit summary.

pub(crate) mod exit_summary;
pub(crate) mod stored_results;

use std::path::PathBuf;
use std::time::Duration;

use cursive::Vec2;
use cursive::event::Event;
use replay2048_analysis::Engine;
use replay2048_core::{Board, Direction, Size};
use replay2048_library::{Bests, Catalogue, Entry, Games, Labels, Options};
use replay2048_record::{Library, Timeline, Timestamp};

use self::exit_summary::SummaryBuilder;
use crate::background::engines::{Engines, TableProgress};
use crate::background::task::{Task, Waker};
use crate::draw::canvas::Tone;
use crate::draw::colours::Depth;
use crate::input::keys;
use crate::start::Contest;

/// Everything that differs between a real terminal and a test.
pub(crate) struct Host {
    pub(crate) depth: Depth,
    pub(crate) date: fn() -> Timestamp,
    pub(crate) local_date: fn(Timestamp) -> String,
    pub(crate) fresh_seed: fn() -> u64,
    /// What `~` stands for.
    pub(crate) home: Option<PathBuf>,
    pub(crate) is_in_tmux: bool,
    pub(crate) waker: Option<Waker>,
}

/// A temporary message. It needs no key to dismiss it, and ends when the screen changes.
pub(crate) struct Notice {
    pub(crate) tone: Tone,
    pub(crate) text: String,
    pub(crate) until: Duration,
    lifetime: NoticeLifetime,
    /// Whether a key has been pressed since it appeared.
    has_seen_a_key: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum NoticeLifetime {
    /// The notice answers a key, so the next key ends it.
    UntilNextKey,
    /// The notice may appear in the middle of a burst of moves, so keys do not end it.
    ThroughKeys,
}

pub(crate) struct Context {
    pub(crate) library: Library,
    pub(crate) host: Host,
    pub(crate) options: Options,
    /// Time since the start, as of the event being handled.
    pub(crate) now: Duration,
    pub(crate) size: Vec2,
    pub(crate) notice: Option<Notice>,
    pub(crate) summary: SummaryBuilder,
    /// Text to copy with the next frame.
    pub(crate) clipboard: Option<String>,
    /// The name given on the command line.
    pub(crate) player: Option<String>,
    /// The contest last joined in this run, so that its link need not be pasted again.
    pub(crate) last_contest: Option<Contest>,
    /// The board that was in the editor when it last closed.
    pub(crate) edited_board: Option<Board>,
    pub(crate) engines: Engines,
    bests: Option<Bests>,
    bests_task: Option<Task<Bests>>,
}

impl Context {
    pub(crate) fn new(library: Library, host: Host) -> Self {
        let mut context = Self {
            engines: Engines::new(&library),
            library,
            host,
            options: Options::default(),
            now: Duration::ZERO,
            size: Vec2::zero(),
            notice: None,
            summary: SummaryBuilder::default(),
            clipboard: None,
            player: None,
            last_contest: None,
            edited_board: None,
            bests: None,
            bests_task: None,
        };
        match Options::load(&context.library) {
            Ok(options) => context.options = options,
            Err(error) => {
                context.show_error(format!("{error}. Using the default options."));
                let folder = context.library.root().display();
                context.summary.notes.push(format!("{error} (in {folder})"));
            }
        }
        context
    }

    pub(crate) fn games(&self) -> Games {
        Games::of(&self.library)
    }

    /// The move that a key stands for, under the player's options.
    pub(crate) fn direction(&self, command: &Event) -> Option<Direction> {
        keys::direction(&self.options.keys, command)
    }

    pub(crate) fn player(&self) -> &str {
        self.player.as_deref().unwrap_or(&self.options.player)
    }

    fn set_notice(&mut self, tone: Tone, text: String, lifetime: NoticeLifetime) {
        let until = self.now + Duration::from_secs(if tone == Tone::Good { 5 } else { 10 });
        self.notice = Some(Notice { tone, text, until, lifetime, has_seen_a_key: false });
    }

    /// Shows a confirmation until the next key.
    pub(crate) fn show_message(&mut self, text: impl Into<String>) {
        self.set_notice(Tone::Good, text.into(), NoticeLifetime::UntilNextKey);
    }

    /// Shows an error or a refusal until the next key.
    pub(crate) fn show_error(&mut self, text: impl Into<String>) {
        self.set_notice(Tone::Bad, text.into(), NoticeLifetime::UntilNextKey);
    }

    /// Shows good news, which stays while the player goes on moving.
    pub(crate) fn congratulate(&mut self, text: impl Into<String>) {
        self.set_notice(Tone::Good, text.into(), NoticeLifetime::ThroughKeys);
    }

    /// Shows these notices, if there are any, as one warning that keys do not end.
    pub(crate) fn warn(&mut self, notices: &[String]) {
        if !notices.is_empty() {
            let text = format!("Note: {}.", notices.join("; "));
            self.set_notice(Tone::Warning, text, NoticeLifetime::ThroughKeys);
        }
    }

    /// Like [`Context::warn`], but adds to the current warning if no key has been pressed since
    /// it appeared.
    pub(crate) fn add_warning(&mut self, notice: &str) {
        let earlier = self
            .notice
            .take()
            .filter(|notice| notice.tone == Tone::Warning && !notice.has_seen_a_key);
        let earlier = earlier.map_or(String::new(), |notice| notice.text + " ");
        self.set_notice(
            Tone::Warning,
            format!("{earlier}Note: {notice}."),
            NoticeLifetime::ThroughKeys,
        );
    }

    /// Reports that something could not be written, both on screen and in the exit summary.
    pub(crate) fn fail(&mut self, failure: String) {
        self.set_notice(Tone::Bad, failure.clone(), NoticeLifetime::ThroughKeys);
        if !self.summary.failures.contains(&failure) {
            self.summary.failures.push(failure);
        }
    }

    /// Ends a notice that lasts until the next key. It is called before each key or paste is
    /// handled.
    pub(crate) fn age_notice(&mut self) {
        self.notice.take_if(|notice| notice.lifetime == NoticeLifetime::UntilNextKey);
        if let Some(notice) = &mut self.notice {
            notice.has_seen_a_key = true;
        }
    }

    /// Ends the notice, unless it was caused by the key being handled.
    pub(crate) fn end_earlier_notice(&mut self) {
        self.notice.take_if(|notice| notice.has_seen_a_key);
    }

    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        Task::spawn(self.host.waker.as_ref(), work)
    }

    /// The engine for a size, or the progress of its table. The first call starts loading the
    /// table.
    pub(crate) fn engine(&mut self, size: Size) -> Result<Engine, TableProgress> {
        let (engine, notices) = self.engines.poll(size, self.host.waker.as_ref())?;
        self.warn(&notices);
        Ok(engine)
    }

    /// The personal bests, or `None` while they are being worked out.
    pub(crate) fn bests(&mut self) -> Option<&Bests> {
        if self.bests.is_none() {
            let library = self.library.clone();
            let task = self
                .bests_task
                .take()
                .unwrap_or_else(|| self.spawn(move || read_bests(&library, None)));
            self.bests = task.take();
            if self.bests.is_none() {
                self.bests_task = Some(task);
            }
        }
        self.bests.as_ref()
    }

    /// Works out the bests as if one game were not in the library.
    pub(crate) fn bests_without(&self, game: &Entry) -> Task<Bests> {
        let (library, game) = (self.library.clone(), game.clone());
        self.spawn(move || read_bests(&library, Some(&game)))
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

/// Reads the personal bests. A library that cannot be read has none, and the screens that list its
/// games show the error.
fn read_bests(library: &Library, without: Option<&Entry>) -> Bests {
    let catalogue = Catalogue::read(&Games::of(library), &Labels::read(library));
    catalogue.map(|catalogue| catalogue.bests(without)).unwrap_or_default()
}
