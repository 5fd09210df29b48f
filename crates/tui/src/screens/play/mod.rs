//! Live play.

mod draw;
mod ghost;
mod saving;
mod stopwatch;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_analysis::Engine;
use replay2048_core::{Direction, Game, Log};
use replay2048_record::{Bests, Entry, LibraryError, Problem, Recording, Refused, Replay};

use self::ghost::Ghost;
use self::saving::Keeper;
use self::stopwatch::Stopwatch;
use super::help::{Help, Topic};
use super::share::ShowCode;
use super::viewer::Viewer;
use super::{Action, Screen};
use crate::Play;
use crate::canvas::Canvas;
use crate::context::Context;
use crate::task::Task;
use crate::widgets::board::LastMove;

const HINT: &str = "Hint: ";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Playing,
    Paused,
    AskingToRestart,
}

pub(super) struct PlayScreen {
    recording: Recording,
    keeper: Keeper,
    /// The seed that a restart uses again, if one was chosen.
    chosen_seed: Option<u64>,
    ghost: Option<Ghost>,
    mode: Mode,
    /// Time since the last move.
    stopwatch: Stopwatch,
    last_move: Option<LastMove>,
    /// The engine's move, while it is being worked out.
    hint: Option<Task<Option<Direction>>>,
    /// As they stood before this game.
    bests: Option<Bests>,
}

impl PlayScreen {
    fn new(recording: Recording) -> Self {
        Self {
            recording,
            keeper: Keeper::default(),
            chosen_seed: None,
            ghost: None,
            mode: Mode::Playing,
            stopwatch: Stopwatch::default(),
            last_move: None,
            hint: None,
            bests: None,
        }
    }

    pub(super) fn begin(play: Play, context: &mut Context) -> Self {
        context.player = play.player.or(context.player.take());
        let log = Log::seeded(play.variant, play.seed.unwrap_or_else(context.host.fresh_seed));
        let replay = Replay::new(log).expect("a game of no moves is within the limits");
        Self {
            keeper: Keeper::with_output(play.output),
            chosen_seed: play.seed,
            ..Self::new(record(replay, play.is_practice || play.ghost.is_some(), context))
        }
        .with_ghost(play.ghost.map(Ghost::new))
    }

    fn with_ghost(self, ghost: Option<Ghost>) -> Self {
        Self { ghost, ..self }
    }

    /// A new, assisted game that goes on from the position after `at` moves.
    pub(super) fn take_over(from: &Replay, at: usize, context: &mut Context) -> Self {
        let mut log = from.log().clone();
        log.truncate(at);
        let mut replay = Replay::new(log).expect("part of a replay is within the limits");
        replay.set_times(from.times().take(at).collect()).expect("there is one time for each move");
        Self::new(record(replay, true, context))
    }

    /// Goes on with a game in the library. Someone else's is taken over at its end.
    pub(super) fn resume(entry: &Entry, context: &mut Context) -> Option<Self> {
        let screen = if entry.is_own() {
            context.library.resume(entry, (context.host.fresh_seed)()).map(Self::new)
        } else {
            let opened =
                entry.source().open().map_err(|error| LibraryError::from(Problem::from(error)));
            opened.map(|opened| {
                Self::take_over(&opened.replay, opened.replay.log().moves().len(), context)
            })
        };
        let screen = screen
            .inspect_err(|error| context.complain(format!("Cannot continue: {error}.")))
            .ok()?;
        context.warn_of(screen.recording.notices());
        Some(screen)
    }

    fn game(&self) -> &Game {
        self.recording.timeline().end()
    }

    fn is_assisted(&self) -> bool {
        self.recording.timeline().replay().is_assisted()
    }

    fn elapsed(&self, now: Duration) -> Duration {
        self.recording.timeline().elapsed(self.game().moves()) + self.stopwatch.read(now)
    }

    /// The clock starts with the first move, and runs only while the board can be played.
    fn update_clock(&mut self, now: Duration) {
        let is_running =
            self.mode != Mode::Paused && self.game().moves() > 0 && !self.game().is_over();
        self.stopwatch.set_running(is_running, now);
    }

    fn play(&mut self, direction: Direction, context: &mut Context) {
        let (before, was_won) = (*self.game().board(), self.game().is_won());
        let millis = self.stopwatch.read(context.now).as_millis().try_into().unwrap_or(u32::MAX);
        match self.recording.play(direction, millis) {
            Ok(turn) => {
                self.stopwatch = Stopwatch::default();
                self.drop_hint(context);
                self.last_move = Some(LastMove {
                    before,
                    turn,
                    made: context.options.animation.then_some(context.now),
                });
                if self.game().is_won() && !was_won {
                    context.tell("2048! You win. Play on for more.");
                }
                // An assisted game stays open, since its last move may yet be taken back.
                if self.game().is_over() && !self.is_assisted() {
                    self.keeper.save(&mut self.recording, context);
                }
            }
            Err(Refused::Blocked(_)) => {}
            Err(refusal) => context.complain(format!("No more moves: {refusal}.")),
        }
    }

    fn undo(&mut self, context: &mut Context) {
        if self.is_assisted() {
            self.keeper.reopen(&mut self.recording, context);
            self.recording.undo();
            self.drop_hint(context);
            (self.last_move, self.stopwatch) = (None, Stopwatch::default());
        } else {
            context.complain("Undo is for practice games. This one counts.");
        }
    }

    fn ask_for_hint(&mut self, context: &mut Context) {
        let board = *self.game().board();
        if self.is_assisted() {
            self.hint = Some(context.spawn(move || Engine::default().assess(&board).best()));
        } else {
            context.complain("Hints are for practice games. This one counts.");
        }
    }

    /// A hint is about one board, and must not outlast it.
    fn drop_hint(&mut self, context: &mut Context) {
        self.hint = None;
        context.notice.take_if(|notice| notice.text.starts_with(HINT));
    }

    fn restart(&mut self, context: &mut Context) -> Action {
        self.keeper.save(&mut self.recording, context);
        let play = Play {
            is_practice: self.is_assisted(),
            ..Play::new(self.game().variant(), self.chosen_seed)
        };
        let next = Self {
            keeper: self.keeper.for_next_game(self.game().is_over()),
            ..Self::begin(play, context)
        };
        *self = next.with_ghost(self.ghost.take());
        Action::Stay
    }

    fn review(&mut self, context: &mut Context) -> Action {
        let file = self.keeper.save(&mut self.recording, context);
        Action::open(Viewer::new(
            self.recording.to_replay(),
            file.and_then(|file| context.library.find(&file)).into(),
            context,
        ))
    }

    fn command(&mut self, event: &Event, context: &mut Context) -> Action {
        let is_over = self.game().is_over();
        match (self.mode, event, context.options.keys.direction(event)) {
            (Mode::AskingToRestart, Event::Char('y') | Event::Key(Key::Enter), _) => {
                return self.restart(context);
            }
            (Mode::AskingToRestart, Event::Char('n'), _) => self.mode = Mode::Playing,
            // A slip onto the restart key in the middle of a burst costs no move.
            (Mode::Playing | Mode::AskingToRestart, _, Some(direction)) => {
                self.mode = Mode::Playing;
                self.play(direction, context);
            }
            (Mode::AskingToRestart, ..) => self.mode = Mode::Playing,
            (_, Event::Key(Key::Esc), _) => return Action::Back,
            (_, Event::Char('?'), _) => return Action::open(Help::new(Topic::Playing)),
            (Mode::Paused, Event::Char('p' | ' ') | Event::Key(Key::Enter), _) => {
                self.mode = Mode::Playing
            }
            (Mode::Paused, ..) => {}
            (_, Event::Char('u') | Event::Key(Key::Backspace), _) => self.undo(context),
            (_, Event::Char('n' | 'r') | Event::Key(Key::Enter), _) if is_over => {
                return self.restart(context);
            }
            (_, Event::Char('v'), _) if is_over => return self.review(context),
            (_, Event::Char('c'), _) if is_over => {
                return Action::open(ShowCode::new(self.recording.to_replay(), context));
            }
            (_, Event::Char('p' | ' '), _) if !is_over => self.mode = Mode::Paused,
            (_, Event::Char('t'), _) if !is_over => self.ask_for_hint(context),
            (_, Event::Char('r'), _) => self.mode = Mode::AskingToRestart,
            _ => {}
        }
        Action::Stay
    }
}

/// Starts recording `replay` as the player's own, from now.
fn record(mut replay: Replay, is_assisted: bool, context: &mut Context) -> Recording {
    if let Err(limit) = replay.set_player(context.player()) {
        context.complain(format!("Playing with no name: {limit}."));
    }
    replay.set_started(Some((context.host.date)()));
    replay.set_assisted(is_assisted);
    context.library.start(replay, (context.host.fresh_seed)())
}

impl Screen for PlayScreen {
    fn least_size(&self) -> Vec2 {
        self.stage().least_size() + (0, draw::ROWS_AROUND_STAGE)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let action = self.command(event, context);
        self.update_clock(context.now);
        action
    }

    fn tick(&mut self, context: &mut Context) {
        if let Some(best) = self.hint.as_ref().and_then(Task::take).flatten() {
            context.tell(format!("{HINT}{} {best}", best.arrow()));
        }
        if self.bests.is_none() {
            self.bests = context.bests().cloned();
        }
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        let (now, elapsed) = (context.now, self.elapsed(context.now));
        let next_second = Duration::from_secs(elapsed.as_secs() + 1);
        let next_change = self
            .ghost
            .as_ref()
            .and_then(|ghost| ghost.next_move_after(elapsed))
            .unwrap_or(next_second);
        let clock =
            self.stopwatch.is_running().then(|| now + (next_change.min(next_second) - elapsed));
        self.last_move.and_then(|last| last.next_frame(now)).or(clock)
    }

    fn show(&mut self, context: &mut Context) {
        self.update_clock(context.now);
    }

    fn hide(&mut self, context: &mut Context) {
        self.stopwatch.set_running(false, context.now);
    }

    fn close(&mut self, context: &mut Context) {
        self.keeper.save(&mut self.recording, context);
    }
}
