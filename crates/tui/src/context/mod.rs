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

use self::exit_summary::Summary;
use crate::background::engines::{Engines, Solving};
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

/// A passing message. It never takes a key, and never outlasts its screen.
pub(crate) struct Notice {
    pub(crate) tone: Tone,
    pub(crate) text: String,
    pub(crate) until: Duration,
    lasts: Lasts,
    /// Whether a key has been pressed since it appeared.
    has_seen_a_key: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Lasts {
    /// For the answer to a key.
    UntilNextKey,
    /// For news, which may come in the middle of a burst of moves.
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
    pub(crate) summary: Summary,
    /// Text to copy with the next frame.
    pub(crate) clipboard: Option<String>,
    /// The name given on the command line.
    pub(crate) player: Option<String>,
    /// The contest last joined in this run, so that its link need not be pasted again.
    pub(crate) last_contest: Option<Contest>,
    /// The board that the editor was last left with.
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
            summary: Summary::default(),
            clipboard: None,
            player: None,
            last_contest: None,
            edited_board: None,
            bests: None,
            bests_task: None,
        };
        match Options::load(&context.library) {
            Ok(options) => context.options = options,
            Err(mistake) => {
                context.complain(format!("{mistake}. Using the default options."));
                let folder = context.library.root().display();
                context.summary.notes.push(format!("{mistake} (in {folder})"));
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

    fn announce(&mut self, tone: Tone, text: String, lasts: Lasts) {
        let until = self.now + Duration::from_secs(if tone == Tone::Good { 5 } else { 10 });
        self.notice = Some(Notice { tone, text, until, lasts, has_seen_a_key: false });
    }

    pub(crate) fn tell(&mut self, text: impl Into<String>) {
        self.announce(Tone::Good, text.into(), Lasts::UntilNextKey);
    }

    pub(crate) fn complain(&mut self, text: impl Into<String>) {
        self.announce(Tone::Bad, text.into(), Lasts::UntilNextKey);
    }

    pub(crate) fn congratulate(&mut self, text: impl Into<String>) {
        self.announce(Tone::Good, text.into(), Lasts::ThroughKeys);
    }

    pub(crate) fn warn_of(&mut self, notices: &[String]) {
        if !notices.is_empty() {
            let text = format!("Note: {}.", notices.join("; "));
            self.announce(Tone::Warning, text, Lasts::ThroughKeys);
        }
    }

    /// Like [`Context::warn_of`], but a warning that no key has followed stays too.
    pub(crate) fn warn_also_of(&mut self, notice: &str) {
        let earlier =
            self.notice.take().filter(|it| it.tone == Tone::Warning && !it.has_seen_a_key);
        let earlier = earlier.map_or(String::new(), |it| it.text + " ");
        self.announce(Tone::Warning, format!("{earlier}Note: {notice}."), Lasts::ThroughKeys);
    }

    /// Says that something could not be written, both now and on leaving.
    pub(crate) fn fail(&mut self, failure: String) {
        self.announce(Tone::Bad, failure.clone(), Lasts::ThroughKeys);
        if !self.summary.failures.contains(&failure) {
            self.summary.failures.push(failure);
        }
    }

    /// Called before each key or paste is handled.
    pub(crate) fn age_notice(&mut self) {
        self.notice.take_if(|notice| notice.lasts == Lasts::UntilNextKey);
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

    /// The engine for a size, or how far its table has got. The first call starts on that.
    pub(crate) fn engine(&mut self, size: Size) -> Result<Engine, Solving> {
        let (engine, notices) = self.engines.poll(size, self.host.waker.as_ref())?;
        self.warn_of(&notices);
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
            self.bests_task = self.bests.is_none().then_some(task);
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

/// A library that cannot be read has no bests. The screens that list it say why.
fn read_bests(library: &Library, without: Option<&Entry>) -> Bests {
    let catalogue = Catalogue::read(&Games::of(library), &Labels::default());
    catalogue.map(|catalogue| catalogue.bests(without)).unwrap_or_default()
}
