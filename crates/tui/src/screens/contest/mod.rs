//! The contest screen: the terms, a refereed attempt, and its sealed result.

mod attempt;
mod draw;
mod events;
mod moves;
mod terms;
mod worker;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_library::OutputFile;
use replay2048_record::Overwrite;
use replay2048_record::text::counted;
use replay2048_referee::client::{Error, Receipt};

use self::attempt::Attempt;
use self::terms::Terms;
use self::worker::{Command, Worker};
use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::input::keys::BURST_GAP;
use crate::screen::{Action, Route, Screen, Topic};
use crate::start::joining::Joined;
use crate::widgets::bars::Message;
use crate::widgets::scene::{self, Scene};

enum ContestPage {
    Terms,
    Playing(Attempt, Resigning),
    Sealed(Attempt, Box<Receipt>),
}

#[derive(Clone, Copy, PartialEq)]
enum Resigning {
    No,
    Asking,
    Yes,
}

/// Whether Enter would start an attempt.
#[derive(Clone, Copy, PartialEq)]
enum Offer {
    /// The referee has not offered an attempt.
    Awaited,
    /// The referee offers the attempt with this number.
    Open(u32),
    /// The player has accepted, and the game has not arrived yet.
    Taken,
}

pub(super) struct ContestScreen {
    worker: Worker,
    terms: Terms,
    page: ContestPage,
    offer: Offer,
    /// Why moves are not going through just now.
    interruption: Option<Error>,
    /// The error that ended the session, after which there is no more play.
    end: Option<Error>,
    output: Option<OutputFile>,
    has_written_output: bool,
    has_receipt: bool,
    /// Whether a move has been waiting too long for its answer, as of the last frame.
    is_stalled: bool,
    last_move_key: Option<Duration>,
}

impl ContestScreen {
    pub(super) fn new(Joined { contest, session }: Joined, context: &mut Context) -> Self {
        context.last_contest = Some(contest.clone());
        Self {
            terms: Terms::new(&session, context),
            worker: Worker::start(session, context.host.waker.clone()),
            page: ContestPage::Terms,
            offer: Offer::Awaited,
            interruption: None,
            end: None,
            output: contest.output.map(|(path, overwrite)| OutputFile::new(path, overwrite)),
            has_written_output: false,
            has_receipt: false,
            is_stalled: false,
            last_move_key: None,
        }
    }

    /// When to fetch the standings again. They are not fetched during play, since they are not
    /// shown then.
    fn standings_expire(&self) -> Option<Duration> {
        self.terms.standings_expire().filter(|_| !matches!(self.page, ContestPage::Playing(..)))
    }

    fn listing_expires(&self) -> Option<Duration> {
        self.terms.listing_expires().filter(|_| self.end.is_none())
    }

    fn send_moves(&mut self, context: &Context) {
        let ContestPage::Playing(attempt, _) = &mut self.page else { return };
        while let Some(direction) = attempt.next_to_send(context) {
            self.worker.send(Command::Play(direction));
        }
    }

    fn drop_held_moves(&mut self, context: &mut Context) {
        if let ContestPage::Playing(attempt, _) = &mut self.page {
            warn_about_dropped(attempt.moves.drop_held(), context);
        }
    }

    fn has_no_more_play(&self) -> bool {
        self.end.as_ref().is_some_and(Error::is_end_of_play)
    }

    fn attempt(&self) -> Option<&Attempt> {
        match &self.page {
            ContestPage::Terms => None,
            ContestPage::Playing(attempt, _) | ContestPage::Sealed(attempt, _) => Some(attempt),
        }
    }
}

fn warn_about_dropped(moves: usize, context: &mut Context) {
    if moves > 0 {
        let moves = counted(moves, "move");
        context.add_warning(&format!("dropped {moves} typed while waiting for the referee"));
    }
}

impl Screen for ContestScreen {
    fn min_size(&self) -> Vec2 {
        let board =
            |attempt: &Attempt| Scene::min_size(attempt.game.variant().size(), scene::PANEL);
        self.attempt().map_or(terms::MIN_SIZE, board)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.status_messages()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let direction = context.direction(event);
        let previous = direction.and_then(|_| self.last_move_key.replace(context.now));
        let is_in_burst = previous.is_some_and(|previous| context.now < previous + BURST_GAP);
        let has_no_more_play = self.has_no_more_play();
        match (&mut self.page, event, direction) {
            // Only a Y by itself resigns. Enter, or a Y in a burst of moves, is too easily pressed
            // by mistake.
            (ContestPage::Playing(_, resigning @ Resigning::Asking), Event::Char('y'), _)
                if !is_in_burst =>
            {
                *resigning = Resigning::Yes;
                self.drop_held_moves(context);
                self.worker.send(Command::Resign);
            }
            (ContestPage::Playing(_, resigning @ Resigning::Asking), Event::Char('n'), _)
            | (ContestPage::Playing(_, resigning @ Resigning::Asking), _, None) => {
                *resigning = Resigning::No
            }
            (_, Event::Key(Key::Esc), _) => return Action::Back,
            (_, Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Contest)),
            (ContestPage::Playing(_, Resigning::Yes), ..) => {}
            (ContestPage::Playing(..), ..) if self.end.is_some() => {}
            (ContestPage::Playing(attempt, resigning), _, Some(direction)) => {
                *resigning = Resigning::No;
                if self.interruption.is_none() {
                    attempt.moves.push(direction, context.now);
                    self.send_moves(context);
                }
            }
            (ContestPage::Playing(_, resigning), Event::Char('r'), _) => {
                *resigning = Resigning::Asking
            }
            (ContestPage::Playing(..), Event::Char('p' | ' '), _) => {
                context.show_error("There is no pause: the clock is the referee's.");
            }
            (
                ContestPage::Playing(..),
                Event::Char('u' | 't' | 'v' | 'c') | Event::Key(Key::Backspace),
                _,
            ) => {
                context.show_error("No undo, hint or review until the game has ended.");
            }
            // The organiser may have reopened the contest since, or given an attempt back.
            (ContestPage::Terms, Event::Key(Key::Enter), _) if has_no_more_play => {
                let mut contest = context.last_contest.clone();
                let output = contest.as_mut().and_then(|contest| contest.output.as_mut());
                if let Some((_, overwrite)) = output.filter(|_| self.has_written_output) {
                    *overwrite = Overwrite::Replace;
                }
                return Action::Replace(Route::JoinContest(contest.map(Box::new)));
            }
            (ContestPage::Terms, Event::Key(Key::Enter) | Event::Char(' '), _) => {
                if matches!(self.offer, Offer::Open(_)) {
                    self.offer = Offer::Taken;
                    self.worker.send(Command::Start);
                }
            }
            (ContestPage::Sealed(..), ..) if is_in_burst => {}
            (ContestPage::Sealed(..), Event::Char('n') | Event::Key(Key::Enter), _) => {
                self.page = ContestPage::Terms;
                self.terms.refresh_standings(context);
            }
            (ContestPage::Sealed(_, receipt), Event::Char('v'), _) => {
                let entry = context.games().find(&receipt.file);
                return Action::Open(Route::Review(receipt.replay.clone().into(), entry));
            }
            (ContestPage::Sealed(_, receipt), Event::Char('c'), _) => {
                return Action::Open(Route::ShowCode(receipt.replay.clone().into()));
            }
            _ => {}
        }
        Action::Stay
    }

    fn tick(&mut self, context: &mut Context) {
        for event in self.worker.events() {
            self.on_worker_event(event, context);
        }
        self.send_moves(context);
        self.is_stalled = self.attempt().is_some_and(|attempt| attempt.is_stalled(context.now));
        self.terms.take_standings();
        self.terms.take_listing(context);
        if self.listing_expires().is_some_and(|expiry| expiry <= context.now) {
            self.terms.refresh_listing(context);
        }
        if self.standings_expire().is_some_and(|expiry| expiry <= context.now) {
            self.terms.refresh_standings(context);
        }
        if let ContestPage::Playing(attempt @ Attempt { bests: None, .. }, _)
        | ContestPage::Sealed(attempt @ Attempt { bests: None, .. }, _) = &mut self.page
        {
            attempt.bests = context.bests().cloned();
        }
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        let board = self.attempt().and_then(|attempt| attempt.next_frame(context.now));
        board
            .into_iter()
            .chain(self.terms.next_frame(context.now))
            .chain(self.standings_expire())
            .chain(self.listing_expires())
            .min()
    }

    fn close(&mut self, context: &mut Context) {
        self.leave(context);
    }
}
