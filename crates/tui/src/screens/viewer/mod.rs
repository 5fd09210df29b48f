//! The viewer, which steps through a replay or plays it.

mod aids;
mod analysis;
mod bookmarks;
mod draw;
mod graph;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Game;
use replay2048_library::{BookmarkStore, Entry};
use replay2048_record::text::grouped;
use replay2048_record::{Rejection, Replay, Timeline, Verified, position};

use self::aids::{Aid, WorstMoveAction};
use self::analysis::Analysis;
use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::screen::{Action, Route, Screen, Topic};
use crate::start::Watch;
use crate::widgets::bars::Message;
use crate::widgets::board::{LastMove, notable_milestones};
use crate::widgets::playback::{PlayDirection, Playback};
use crate::widgets::text_field::TextField;
use crate::widgets::track::Seeker;

/// A question that waits for a yes or a no.
#[derive(Clone, Copy)]
enum Question {
    MarkAssisted(Aid),
    RewriteFile,
}

/// What the text field is asking for.
#[derive(Clone, Copy)]
enum Prompt {
    MoveNumber,
    BookmarkNote,
}

pub(super) struct Viewer {
    timeline: Timeline,
    /// The verdict is worked out once, since checking a seal deals every tile again.
    verdict: Result<Verified, Rejection>,
    store: BookmarkStore,
    game: Game,
    last_move: Option<LastMove>,
    playback: Playback,
    prompt: Option<(Prompt, TextField)>,
    seeker: Seeker,
    analysis: Option<Analysis>,
    question: Option<Question>,
    worst_move_action: Option<WorstMoveAction>,
    /// A screen to open at the next frame, such as the drill of the worst move.
    destination: Option<Route>,
}

impl Viewer {
    fn new(mut replay: Replay, store: BookmarkStore) -> Self {
        store.recall(&mut replay);
        let playback = Playback::new(replay.is_timed());
        let timeline = Timeline::new(replay);
        let needs_consent =
            store.entry().is_some_and(|entry| entry.is_spoiled_by_analysis(&timeline));
        let analysis = (!needs_consent).then(Analysis::default);
        Self {
            game: timeline.seek(0),
            verdict: timeline.verdict(),
            timeline,
            store,
            last_move: None,
            playback,
            prompt: None,
            seeker: Seeker::default(),
            analysis,
            question: None,
            worst_move_action: None,
            destination: None,
        }
    }

    pub(super) fn watch(watch: Watch, context: &mut Context) -> Self {
        context.warn(&watch.opened.notices);
        let store = BookmarkStore::of_file(context.games(), watch.file, watch.opened.format);
        let mut viewer = Self::new(watch.opened.replay, store);
        viewer.seek(watch.at.unwrap_or(0), context);
        if let Some(goal) = watch.drill {
            let aid =
                watch.at.map_or(Aid::WorstMove(WorstMoveAction::Drill(goal)), |_| Aid::Drill(goal));
            viewer.destination = viewer.use_aid(aid, context);
        }
        viewer
    }

    pub(super) fn review(replay: Replay, entry: Option<Entry>, context: &Context) -> Self {
        Self::new(replay, BookmarkStore::of_entry(context.games(), entry))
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

    /// Seeks at the user's request, which stops playback.
    fn jump(&mut self, at: usize, context: &Context) {
        self.playback.stop();
        self.seek(at, context);
    }

    /// Jumps to the nearest of `stops` that lies in a direction, if any does.
    fn jump_among(&mut self, stops: Vec<usize>, direction: PlayDirection, context: &Context) {
        self.jump(direction.nearest(self.at(), stops).unwrap_or(self.at()), context);
    }

    fn markers(&self) -> Vec<usize> {
        let milestones = notable_milestones(&self.timeline).iter().map(|milestone| milestone.at);
        let bookmarks = self.timeline.replay().bookmarks().iter().map(|bookmark| bookmark.at);
        milestones.chain(bookmarks).chain([0, self.timeline.moves()]).collect()
    }

    fn ask(&mut self, prompt: Prompt, text: String) {
        self.playback.stop();
        self.prompt = Some((prompt, TextField::new(text)));
    }

    /// Acts on a typed answer. It returns `false` if the answer is refused, and should stay in the
    /// field.
    fn answer(&mut self, prompt: Prompt, answer: &str, context: &mut Context) -> bool {
        match prompt {
            Prompt::MoveNumber => match answer.replace([',', ' '], "").parse() {
                Ok(at) if at <= self.timeline.moves() => self.jump(at, context),
                _ => {
                    context.show_error(format!(
                        "The moves run from 0 to {}.",
                        grouped(self.timeline.moves() as u64)
                    ));
                }
            },
            Prompt::BookmarkNote => {
                return self.set_bookmark(Some(answer), context);
            }
        }
        true
    }

    fn command(&mut self, event: &Event, context: &mut Context) -> Action {
        let (at, last) = (self.at(), self.timeline.moves());
        if let Some(target) = self.seeker.target(event, at, last, context.size) {
            self.jump(target, context);
            return Action::Stay;
        }
        let at = self.playback.on_event(event, at, last, context.now);
        self.seek(at, context);
        let mut aid = None;
        match event {
            Event::Char('[') => self.jump_among(self.markers(), PlayDirection::Backwards, context),
            Event::Char(']') => self.jump_among(self.markers(), PlayDirection::Forwards, context),
            Event::Char(',' | '<') => {
                self.jump_among(self.marks(), PlayDirection::Backwards, context)
            }
            Event::Char('.' | '>') => {
                self.jump_among(self.marks(), PlayDirection::Forwards, context)
            }
            Event::Char('e') if self.analysis.is_some() => self.analysis = None,
            Event::Char('e') => aid = Some(Aid::Analysis),
            Event::Char('m') => aid = Some(Aid::WorstMove(WorstMoveAction::Show)),
            Event::Char('v') => aid = Some(Aid::Why),
            Event::Char('i') => aid = Some(Aid::Drill(None)),
            Event::Char('o') => aid = Some(Aid::Editor),
            Event::Char('y') => self.copy_board(context),
            Event::Key(Key::Enter) => {
                aid = self.go_back_to_mistake(context).then_some(Aid::TakeOver)
            }
            Event::Char('g') => self.ask(Prompt::MoveNumber, String::new()),
            Event::Char('p') if self.timeline.replay().is_timed() => {
                self.playback.switch_pace(context.now)
            }
            Event::Char('p') => {
                context.show_error("This replay has no times, so its pace is fixed.")
            }
            Event::Char('b') => {
                let note = self
                    .timeline
                    .replay()
                    .bookmark(self.at())
                    .map(|bookmark| bookmark.note.clone());
                self.ask(Prompt::BookmarkNote, note.unwrap_or_default());
            }
            Event::Char('x') if self.timeline.replay().bookmark(self.at()).is_some() => {
                self.set_bookmark(None, context);
            }
            Event::Char('f') if self.store.file().is_some() => {
                self.question = Some(Question::RewriteFile)
            }
            Event::Char('f') => context.show_error("This replay's bookmarks go to the library."),
            Event::Char('t') => aid = Some(Aid::TakeOver),
            Event::Char('c') => {
                return Action::Open(Route::ShowCode(self.timeline.replay().clone().into()));
            }
            Event::Char('?') => return Action::Open(Route::Help(Topic::Watching)),
            Event::Key(Key::Esc) => return Action::Back,
            _ => {}
        }
        aid.and_then(|aid| self.use_aid(aid, context)).map_or(Action::Stay, Action::Open)
    }

    fn copy_board(&self, context: &mut Context) {
        let rows = position::to_rows(self.game.board());
        context.show_message(format!("Your terminal was asked to copy: {rows}"));
        context.clipboard = Some(rows);
    }
}

impl Screen for Viewer {
    fn min_size(&self) -> Vec2 {
        self.stage().min_size() + (0, draw::ROWS_AROUND_STAGE)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.question_or_prompt().into_iter().collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        self.worst_move_action = None;
        if let Some(question) = self.question.take() {
            match question {
                _ if *event != Event::Char('y') => {}
                Question::MarkAssisted(aid) => {
                    return self.consent_to(aid, context).map_or(Action::Stay, Action::Open);
                }
                Question::RewriteFile => self.write_bookmarks(context),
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
        if !is_done {
            self.prompt = Some((prompt, field));
        }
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

    fn poll_action(&mut self) -> Action {
        self.destination.take().map_or(Action::Stay, Action::Open)
    }

    fn tick(&mut self, context: &mut Context) {
        let pause = |at| self.timeline.replay().time(at);
        let at =
            self.playback.advance(self.game.moves(), self.timeline.moves(), pause, context.now);
        self.seek(at, context);
        if let Some(analysis) = &mut self.analysis {
            analysis.tick(&self.timeline, at, context);
        }
        self.act_on_worst_move(context);
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        if self.destination.is_some() {
            return Some(context.now);
        }
        let pause = |at| self.timeline.replay().time(at);
        let playback =
            || self.playback.next_frame(self.at(), self.timeline.moves(), pause, context.now);
        self.last_move.and_then(|last| last.next_frame(context.now)).or_else(playback)
    }

    fn hide(&mut self, _: &mut Context) {
        self.playback.stop();
    }
}
