//! Scrubbing through a replay.

mod aids;
mod analysis;
mod draw;
mod home;
mod playback;
mod track;
mod verdicts;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key, MouseEvent};
use replay2048_core::{Direction, Game};
use replay2048_record::text::grouped;
use replay2048_record::{Entry, Rejection, Replay, Timeline, Verified};

use self::analysis::Analysis;
use self::home::Home;
use self::playback::{Heading, Playback};
use self::track::Track;
use crate::canvas::Canvas;
use crate::context::Context;
use crate::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::start::Watch;
use crate::widgets::bars::Message;
use crate::widgets::board::{LastMove, notable_milestones};
use crate::widgets::text_field::TextField;

/// Help that one's own unfinished game gets only with the `assisted` mark.
#[derive(Clone, Copy)]
enum Aid {
    Analysis,
    TakeOver,
}

/// What waits for a yes or a no.
#[derive(Clone, Copy)]
enum Question {
    MarkAssisted(Aid),
    RewriteFile,
}

/// What is being typed.
#[derive(Clone, Copy)]
enum Prompt {
    MoveNumber,
    BookmarkNote,
}

pub(super) struct Viewer {
    timeline: Timeline,
    /// Worked out once, since checking a seal deals every tile again.
    verdict: Result<Verified, Rejection>,
    home: Home,
    game: Game,
    last_move: Option<LastMove>,
    playback: Playback,
    prompt: Option<(Prompt, TextField)>,
    is_dragging: bool,
    analysis: Option<Analysis>,
    question: Option<Question>,
}

impl Viewer {
    fn new(mut replay: Replay, home: Home, context: &Context) -> Self {
        home.recall_bookmarks(&mut replay, &context.library);
        let playback = Playback::new(replay.is_timed());
        let timeline = Timeline::new(replay);
        let analysis = home.spoiled_by_analysis(&timeline).is_none().then(Analysis::default);
        Self {
            game: timeline.seek(0),
            verdict: timeline.verdict(),
            timeline,
            home,
            last_move: None,
            playback,
            prompt: None,
            is_dragging: false,
            analysis,
            question: None,
        }
    }

    pub(super) fn watch(watch: Watch, context: &mut Context) -> Self {
        context.warn_of(&watch.opened.notices);
        let home = Home::of_file(watch.file, watch.opened.form, &context.library);
        let mut viewer = Self::new(watch.opened.replay, home, context);
        viewer.seek(watch.at, context);
        viewer
    }

    pub(super) fn review(replay: Replay, entry: Option<Entry>, context: &Context) -> Self {
        Self::new(replay, Home::of_entry(entry), context)
    }

    fn at(&self) -> usize {
        self.game.moves()
    }

    fn seek(&mut self, at: usize, context: &Context) {
        let at = at.min(self.timeline.moves());
        if at == self.at() {
            return;
        }
        let is_animated =
            context.options.animation && at == self.at() + 1 && !self.playback.is_hurrying();
        let step = at.checked_sub(1).and_then(|before| self.timeline.steps(before).next());
        self.last_move = step
            .as_ref()
            .map(|step| LastMove::new(step.before, step.turn, is_animated.then_some(context.now)));
        self.game = step.map_or_else(|| self.timeline.seek(0), |step| step.after);
    }

    /// A seek by the user, which stops playback.
    fn jump(&mut self, at: usize, context: &Context) {
        self.playback.stop();
        self.seek(at, context);
    }

    fn jump_by(&mut self, moves: isize, context: &Context) {
        self.jump(self.at().saturating_add_signed(moves), context);
    }

    /// Jumps to the nearest of `stops` that lies in a direction, if any does.
    fn jump_among(&mut self, stops: Vec<usize>, heading: Heading, context: &Context) {
        let (at, stops) = (self.at(), stops.into_iter());
        let stop = match heading {
            Heading::Forwards => stops.filter(|&stop| stop > at).min(),
            Heading::Backwards => stops.filter(|&stop| stop < at).max(),
        };
        self.jump(stop.unwrap_or(at), context);
    }

    fn markers(&self) -> Vec<usize> {
        let milestones = notable_milestones(&self.timeline).iter().map(|milestone| milestone.at);
        let bookmarks = self.timeline.replay().bookmarks().iter().map(|bookmark| bookmark.at);
        milestones.chain(bookmarks).chain([0, self.timeline.moves()]).collect()
    }

    fn play(&mut self, heading: Heading, context: &Context) {
        let (start, end) = match heading {
            Heading::Forwards => (0, self.timeline.moves()),
            Heading::Backwards => (self.timeline.moves(), 0),
        };
        if self.at() == end {
            self.seek(start, context);
        }
        self.playback.start(heading, context.now);
    }

    fn ask(&mut self, prompt: Prompt, text: String) {
        self.playback.stop();
        self.prompt = Some((prompt, TextField::new(text)));
    }

    /// False if the answer is refused, and stays in the field to be edited.
    fn answer(&mut self, prompt: Prompt, answer: &str, context: &mut Context) -> bool {
        match prompt {
            Prompt::MoveNumber => match answer.replace([',', ' '], "").parse() {
                Ok(at) if at <= self.timeline.moves() => self.jump(at, context),
                _ => {
                    context.complain(format!(
                        "The moves run from 0 to {}.",
                        grouped(self.timeline.moves() as u64)
                    ));
                }
            },
            Prompt::BookmarkNote => {
                return self.home.set_bookmark(
                    &mut self.timeline,
                    self.game.moves(),
                    Some(answer),
                    context,
                );
            }
        }
        true
    }

    fn on_mouse(&mut self, event: MouseEvent, position: Vec2, context: &Context) {
        let track = Track::on_screen(context.size, self.timeline.moves());
        match event {
            MouseEvent::WheelUp => return self.jump_by(-1, context),
            MouseEvent::WheelDown => return self.jump_by(1, context),
            MouseEvent::Press(_) => self.is_dragging = track.is_near(position),
            _ => {}
        }
        if self.is_dragging {
            self.jump(track.move_at(position.x), context);
        }
    }

    fn command(&mut self, event: &Event, context: &mut Context) -> Action {
        match (event, keys::navigation(event)) {
            (_, Some(Direction::Left)) => self.jump_by(-1, context),
            (_, Some(Direction::Right)) => self.jump_by(1, context),
            (_, Some(Direction::Up)) => self.jump_by(-10, context),
            (_, Some(Direction::Down)) => self.jump_by(10, context),
            (Event::Key(Key::PageUp), _) => self.jump_by(-100, context),
            (Event::Key(Key::PageDown), _) => self.jump_by(100, context),
            (Event::Key(Key::Home), _) => self.jump(0, context),
            (Event::Key(Key::End), _) => self.jump(usize::MAX, context),
            (Event::Char(digit @ '0'..='9'), _) => {
                self.jump(self.timeline.moves() * (*digit as usize - '0' as usize) / 10, context)
            }
            (Event::Char('['), _) => self.jump_among(self.markers(), Heading::Backwards, context),
            (Event::Char(']'), _) => self.jump_among(self.markers(), Heading::Forwards, context),
            (Event::Char(',' | '<'), _) => {
                self.jump_among(self.mistakes(), Heading::Backwards, context)
            }
            (Event::Char('.' | '>'), _) => {
                self.jump_among(self.mistakes(), Heading::Forwards, context)
            }
            (Event::Char('e'), _) if self.analysis.is_some() => self.analysis = None,
            (Event::Char('e'), _) => return self.use_aid(Aid::Analysis),
            (Event::Key(Key::Enter), _) => return self.try_again(context),
            (Event::Char('g'), _) => self.ask(Prompt::MoveNumber, String::new()),
            (Event::Char(' '), _) if self.playback.heading().is_some() => self.playback.stop(),
            (Event::Char(' '), _) => self.play(Heading::Forwards, context),
            (Event::Char('r'), _) if self.playback.heading() == Some(Heading::Backwards) => {
                self.play(Heading::Forwards, context)
            }
            (Event::Char('r'), _) => self.play(Heading::Backwards, context),
            (Event::Char('+' | '='), _) => self.playback.change_speed(1, context.now),
            (Event::Char('-' | '_'), _) => self.playback.change_speed(-1, context.now),
            (Event::Char('p'), _) if self.timeline.replay().is_timed() => {
                self.playback.switch_pace(context.now)
            }
            (Event::Char('p'), _) => {
                context.complain("This replay has no times, so its pace is fixed.")
            }
            (Event::Char('b'), _) => {
                let note = self
                    .timeline
                    .replay()
                    .bookmark(self.at())
                    .map(|bookmark| bookmark.note.clone());
                self.ask(Prompt::BookmarkNote, note.unwrap_or_default());
            }
            (Event::Char('x'), _) if self.timeline.replay().bookmark(self.at()).is_some() => {
                self.home.set_bookmark(&mut self.timeline, self.game.moves(), None, context);
            }
            (Event::Char('f'), _) if self.home.file().is_some() => {
                self.question = Some(Question::RewriteFile)
            }
            (Event::Char('f'), _) => context.complain("This replay's bookmarks go to the library."),
            (Event::Char('t'), _) if self.game.is_over() => {
                context.complain("No move is left here. Step back to take over.")
            }
            (Event::Char('t'), _) => return self.use_aid(Aid::TakeOver),
            (Event::Char('c'), _) => {
                return Action::Open(Route::ShowCode(self.timeline.replay().clone().into()));
            }
            (Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Watching)),
            (Event::Key(Key::Esc), _) => return Action::Back,
            (&Event::Mouse { event, position, .. }, _) => self.on_mouse(event, position, context),
            _ => {}
        }
        Action::Stay
    }
}

impl Screen for Viewer {
    fn least_size(&self) -> Vec2 {
        self.stage().least_size() + (0, draw::ROWS_AROUND_STAGE)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.question_or_prompt().into_iter().collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        if let Some(question) = self.question.take() {
            match question {
                _ if *event != Event::Char('y') => {}
                Question::MarkAssisted(aid) => return self.consent_to(aid, context),
                Question::RewriteFile => self.home.write_bookmarks(self.timeline.replay(), context),
            }
            return Action::Stay;
        }
        let Some((prompt, mut field)) = self.prompt.take() else {
            return self.command(event, context);
        };
        field.on_event(event);
        let is_done = match event {
            Event::Key(Key::Enter) => self.answer(prompt, field.text().trim(), context),
            other => *other == Event::Key(Key::Esc),
        };
        self.prompt = (!is_done).then_some((prompt, field));
        Action::Stay
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Action {
        if let Some((_, field)) = &mut self.prompt {
            field.paste(text);
        }
        Action::Stay
    }

    fn is_typing(&self) -> bool {
        self.prompt.is_some()
    }

    fn wants_mouse(&self) -> bool {
        true
    }

    fn tick(&mut self, context: &mut Context) {
        let at = self.playback.advance(&self.timeline, self.game.moves(), context.now);
        self.seek(at, context);
        if let Some(analysis) = &mut self.analysis {
            analysis.tick(&self.timeline, at, context);
        }
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        let playback = || self.playback.next_frame(&self.timeline, self.at(), context.now);
        self.last_move.and_then(|last| last.next_frame(context.now)).or_else(playback)
    }

    fn hide(&mut self, _: &mut Context) {
        self.playback.stop();
    }
}
