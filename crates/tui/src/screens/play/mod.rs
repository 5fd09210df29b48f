//! The screen on which a game is played outside a contest.

mod draw;
mod ghost;
mod hint;
mod saving;
mod speedrun;
mod stopwatch;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::{Direction, Game};
use replay2048_library::{Bests, Entry, LibraryError, OutputFile, Recording};
use replay2048_record::{Problem, Refused, Replay};

use self::ghost::Ghost;
use self::hint::Hint;
use self::saving::Saver;
use self::speedrun::Speedrun;
use self::stopwatch::Stopwatch;
use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::input::keys::BURST_GAP;
use crate::screen::{Action, Route, Screen, Topic};
use crate::start::Play;
use crate::start::opening::Opening;
use crate::widgets::bars::Message;
use crate::widgets::board::LastMove;
use crate::widgets::scene::{self, Scene};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Playing,
    Paused,
    AskingToRestart,
}

pub(super) struct PlayScreen {
    recording: Recording,
    saver: Saver,
    opening: Opening,
    /// Whether the game was assisted from its start. If so, the game after a restart is too.
    is_practice: bool,
    ghost: Option<Ghost>,
    mode: Mode,
    /// Whether a move has been made on this screen.
    has_moved: bool,
    /// Time since the last move.
    stopwatch: Stopwatch,
    last_move: Option<LastMove>,
    last_move_key: Option<Duration>,
    hint: Option<Hint>,
    /// The bests of all other games.
    bests: Option<Bests>,
    /// Works out `bests` for a continued game, which the library's own bests already include.
    bests_task: Option<Task<Bests>>,
}

impl PlayScreen {
    fn new(recording: Recording, opening: Opening) -> Self {
        Self {
            is_practice: recording.timeline().replay().is_assisted(),
            recording,
            saver: Saver::default(),
            opening,
            ghost: None,
            mode: Mode::Playing,
            has_moved: false,
            stopwatch: Stopwatch::default(),
            last_move: None,
            last_move_key: None,
            hint: None,
            bests: None,
            bests_task: None,
        }
    }

    /// Starts recording a game of the player's own, from now.
    fn open(opening: Opening, is_assisted: bool, context: &mut Context) -> Self {
        let mut replay = opening.next_game(context.host.fresh_seed);
        if let Err(limit) = replay.set_player(context.player()) {
            context.show_error(format!("Playing with no name: {limit}."));
        }
        replay.set_started(Some((context.host.date)()));
        replay.set_assisted(is_assisted);
        Self::new(context.games().start(replay, (context.host.fresh_seed)()), opening)
    }

    /// Starts a game, or continues a daily that was begun. It returns `None` if that daily cannot
    /// be continued.
    pub(super) fn begin(play: Play, context: &mut Context) -> Option<Self> {
        context.player = play.player.clone().or(context.player.take());
        match play.begun_game(context.player(), &context.library) {
            Some(entry) => Self::resume_daily(&entry, play, context),
            None => Some(Self::begin_anew(play, context)),
        }
    }

    fn resume_daily(entry: &Entry, play: Play, context: &mut Context) -> Option<Self> {
        const NOTICE: &str = "You have already begun this daily.";
        context.show_message(NOTICE);
        let mut screen = Self::resume(entry, context)?;
        if let Some((path, overwrite)) = play.output {
            // This replaces any notice about the game's earlier output file.
            context.show_message(NOTICE);
            screen.saver = Saver::with_output(Some(OutputFile::new(path, overwrite)));
        }
        // Whoever had help has seen these tiles, so a restart is marked too.
        let is_practice = play.is_practice || screen.is_practice;
        Some(Self { opening: play.opening, is_practice, ..screen })
    }

    fn begin_anew(play: Play, context: &mut Context) -> Self {
        let is_assisted = play.is_practice || play.ghost.is_some();
        if play.ghost.as_ref().is_some_and(|ghost| ghost.origin().lists_spawns()) {
            context.warn(&["the ghost has no seed, so you get other tiles than it did".into()]);
        }
        let output = play.output.map(|(path, overwrite)| OutputFile::new(path, overwrite));
        Self {
            saver: Saver::with_output(output),
            ghost: play.ghost.map(Ghost::new),
            ..Self::open(play.opening, is_assisted, context)
        }
    }

    /// A new, assisted game that goes on from the position after `at` moves.
    pub(super) fn take_over(from: &Replay, at: usize, context: &mut Context) -> Self {
        if from.is_sealed() {
            context.warn(&["this is a new game with no seal, and counts in no contest".into()]);
        }
        Self::open(Opening::take_over(from, at), true, context)
    }

    /// Continues a game in the library. Someone else's game is taken over at its end.
    pub(super) fn resume(entry: &Entry, context: &mut Context) -> Option<Self> {
        let screen = if entry.is_own() {
            Self::resume_own(entry, context)
        } else {
            let opened = entry.source().open().map_err(|error| Problem::from(error).into());
            opened.map(|opened| {
                Self::take_over(&opened.replay, opened.replay.log().moves().len(), context)
            })
        };
        screen.inspect_err(|error| context.show_error(format!("Cannot continue: {error}."))).ok()
    }

    fn resume_own(entry: &Entry, context: &mut Context) -> Result<Self, LibraryError> {
        let recording = context.games().resume(entry, (context.host.fresh_seed)())?;
        let opening = Opening::again(recording.timeline().replay(), None);
        let saver = Saver::resume(entry, context);
        context.warn(recording.notices());
        let bests_task = Some(context.bests_without(entry));
        Ok(Self { saver, bests_task, ..Self::new(recording, opening) })
    }

    fn game(&self) -> &Game {
        self.recording.timeline().end()
    }

    fn is_assisted(&self) -> bool {
        self.recording.timeline().replay().is_assisted()
    }

    /// Whether undo and hints are allowed. A set-up game sets no best, so asking for help there
    /// just marks it assisted.
    fn allows_help(&self) -> bool {
        self.is_assisted() || self.is_set_up()
    }

    fn counts_towards_bests(&self) -> bool {
        !self.is_assisted() && !self.is_set_up()
    }

    fn is_set_up(&self) -> bool {
        !self.recording.timeline().replay().origin().is_whole_game()
    }

    fn is_finished(&self) -> bool {
        self.recording.timeline().is_finished()
    }

    fn speedrun(&self) -> Option<Speedrun<'_>> {
        let timeline = self.recording.timeline();
        let bests = self.bests.as_ref().filter(|_| !self.is_set_up());
        Some(Speedrun { timeline, target: timeline.replay().target()?, bests })
    }

    fn elapsed(&self, now: Duration) -> Duration {
        self.recording.timeline().elapsed(self.game().moves()) + self.stopwatch.read(now)
    }

    /// The clock waits for a move, even in a continued game, and runs only while the board can be played.
    fn update_clock(&mut self, now: Duration) {
        let has_started = self.has_moved && self.game().moves() > 0;
        let is_running = has_started && self.mode != Mode::Paused && !self.is_finished();
        self.stopwatch.set_running(is_running, now);
    }

    fn play(&mut self, direction: Direction, context: &mut Context) {
        if self.is_finished() {
            return;
        }
        let (before, was_won) = (*self.game().board(), self.game().is_won());
        let millis = self.stopwatch.read(context.now).as_millis().try_into().unwrap_or(u32::MAX);
        match self.recording.play(direction, millis) {
            Ok(turn) => {
                if !std::mem::replace(&mut self.has_moved, true) {
                    self.saver.link_output(&self.recording, context);
                }
                self.stopwatch = Stopwatch::default();
                self.hint = None;
                self.last_move = Some(LastMove::new(
                    before,
                    turn,
                    context.options.animation.then_some(context.now),
                ));
                if self.game().is_won() && !was_won && !self.is_finished() {
                    context.congratulate("2048! You win. Play on for more.");
                }
                // An assisted game stays open, since its last move may yet be taken back.
                if self.is_finished() && !self.is_assisted() {
                    self.saver.save(&mut self.recording, context);
                }
            }
            Err(Refused::Blocked(_)) => {}
            Err(refusal) => context.show_error(format!("No more moves: {refusal}.")),
        }
    }

    fn undo(&mut self, context: &mut Context) {
        if self.allows_help() {
            self.saver.reopen(&mut self.recording, context);
            self.recording.undo();
            context.end_earlier_notice();
            self.hint = None;
            (self.last_move, self.stopwatch) = (None, Stopwatch::default());
        } else {
            context.show_error("Undo is for practice games. This one counts.");
        }
    }

    fn ask_for_hint(&mut self, context: &mut Context) {
        if self.allows_help() {
            self.recording.mark_assisted();
            self.hint.get_or_insert(Hint::Asked);
        } else {
            context.show_error("Hints are for practice games. This one counts.");
        }
    }

    fn restart(&mut self, opening: Opening, context: &mut Context) {
        context.end_earlier_notice();
        self.saver.save(&mut self.recording, context);
        *self = Self {
            saver: self.saver.for_next_game(self.is_finished()),
            ghost: self.ghost.take(),
            ..Self::open(opening, self.is_practice, context)
        };
    }

    fn review(&mut self, context: &mut Context) -> Action {
        let file = self.saver.save(&mut self.recording, context);
        let entry = file.and_then(|file| context.games().find(&file));
        Action::Open(Route::Review(self.recording.to_replay().into(), entry))
    }

    /// The move that a key stands for. After the game's end, a move key is free to be a command.
    fn direction(&mut self, event: &Event, context: &Context) -> Option<Direction> {
        let direction = context.direction(event)?;
        let previous = self.last_move_key.replace(context.now);
        let is_in_burst = previous.is_some_and(|previous| context.now < previous + BURST_GAP);
        (!self.is_finished() || is_in_burst).then_some(direction)
    }

    fn command(&mut self, event: &Event, context: &mut Context) -> Action {
        let (is_finished, direction) = (self.is_finished(), self.direction(event, context));
        match (self.mode, event, direction) {
            (Mode::AskingToRestart, Event::Char('y') | Event::Key(Key::Enter), _) => {
                self.restart(self.opening.clone(), context)
            }
            (Mode::AskingToRestart, Event::Char('n'), _) => self.mode = Mode::Playing,
            // If the restart key was hit by accident in a burst, the next move cancels the question
            // and is still played.
            (Mode::Playing | Mode::AskingToRestart, _, Some(direction)) => {
                self.mode = Mode::Playing;
                self.play(direction, context);
            }
            (Mode::AskingToRestart, ..) => self.mode = Mode::Playing,
            (_, Event::Key(Key::Esc), _) => return Action::Back,
            (_, Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Playing)),
            (Mode::Paused, Event::Char('p' | ' ') | Event::Key(Key::Enter), _) => {
                self.mode = Mode::Playing
            }
            (Mode::Paused, ..) => {}
            (_, Event::Char('u') | Event::Key(Key::Backspace), _) => self.undo(context),
            (_, Event::Char('r') | Event::Key(Key::Enter), _)
                if is_finished && !self.opening.is_daily() =>
            {
                self.restart(self.opening.clone(), context)
            }
            (_, Event::Char('n'), _) if is_finished => {
                // A ghost that began at a position cannot be raced in a whole game.
                if self.opening.has_position() {
                    self.ghost = None;
                }
                self.restart(self.opening.without_position(), context)
            }
            (_, Event::Char('v'), _) if is_finished => return self.review(context),
            (_, Event::Char('c'), _) if is_finished => {
                return Action::Open(Route::ShowCode(self.recording.to_replay().into()));
            }
            (_, Event::Char('p' | ' '), _) if !is_finished => self.mode = Mode::Paused,
            (_, Event::Char('t'), _) if !is_finished => self.ask_for_hint(context),
            (_, Event::Char('r'), _) => self.mode = Mode::AskingToRestart,
            _ => {}
        }
        Action::Stay
    }
}

impl Screen for PlayScreen {
    fn min_size(&self) -> Vec2 {
        let panel = self.speedrun().map_or(scene::PANEL, |_| speedrun::PANEL);
        Scene::min_size(self.game().variant().size(), panel)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.status_messages()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let action = self.command(event, context);
        self.update_clock(context.now);
        action
    }

    fn tick(&mut self, context: &mut Context) {
        let board = *self.game().board();
        if let Some(hint) = &mut self.hint {
            hint.tick(board, context);
        }
        if self.bests.is_none() {
            self.bests = match &self.bests_task {
                Some(task) => task.take(),
                // Once this game is saved, the library's bests include it.
                None if self.saver.has_saved() => None,
                None => context.bests().cloned(),
            };
        }
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        let (now, elapsed) = (context.now, self.elapsed(context.now));
        let step = self.speedrun().map_or(Duration::from_secs(1), |_| speedrun::TENTH).as_millis();
        let next_step = Duration::from_millis(((elapsed.as_millis() / step + 1) * step) as u64);
        let next_change = self
            .ghost
            .as_ref()
            .and_then(|ghost| ghost.next_move_after(elapsed))
            .unwrap_or(next_step);
        let clock =
            self.stopwatch.is_running().then(|| now + (next_change.min(next_step) - elapsed));
        self.last_move.and_then(|last| last.next_frame(now)).or(clock)
    }

    fn show(&mut self, context: &mut Context) {
        self.update_clock(context.now);
    }

    fn hide(&mut self, context: &mut Context) {
        self.stopwatch.set_running(false, context.now);
    }

    fn close(&mut self, context: &mut Context) {
        self.saver.save(&mut self.recording, context);
    }
}
