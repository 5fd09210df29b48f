//! Two games side by side.

mod draw;
mod pair;
mod shared;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_record::Replay;

use self::pair::{Pair, StepMode};
use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::screen::{Action, Route, Screen, Topic};
use crate::widgets::bars;
use crate::widgets::playback::{PlayDirection, Playback};
use crate::widgets::track::Seeker;

pub(super) struct Compare {
    lining_up: Task<Pair>,
    /// The move of the first game to open at.
    opens_at: usize,
    comparison: Option<Comparison>,
}

struct Comparison {
    pair: Pair,
    by: StepMode,
    step: usize,
    playback: Playback,
    seeker: Seeker,
}

impl Compare {
    pub(super) fn new(replays: [Replay; 2], opens_at: usize, context: &Context) -> Self {
        Self { lining_up: context.spawn(|| Pair::new(replays)), opens_at, comparison: None }
    }
}

impl Comparison {
    fn new(pair: Pair, at: usize) -> Self {
        let (by, step) = (StepMode::Move, pair.step_of(StepMode::Move, 0, at));
        Self { pair, by, step, playback: Playback::new(false), seeker: Seeker::default() }
    }

    fn at(&self) -> [usize; 2] {
        self.pair.moves_at(self.by, self.step)
    }

    fn last_step(&self) -> usize {
        self.pair.last_step(self.by)
    }

    /// Switches to stepping by move or by time. The first game stays where it is, unless it has
    /// ended.
    fn keep_in_step(&mut self, by: StepMode) {
        if by != self.by {
            let at = self.at();
            let side = usize::from(at[0] == self.pair.ends()[0] && at[1] > at[0]);
            (self.by, self.step) = (by, self.pair.step_of(by, side, at[side]));
            self.playback = Playback::new(by == StepMode::Time);
        }
    }

    fn jump_to_fork(&mut self, direction: PlayDirection, context: &mut Context) {
        self.keep_in_step(StepMode::Move);
        self.playback.stop();
        match direction.nearest(self.step, self.pair.forks()) {
            Some(step) => self.step = step,
            None if direction == PlayDirection::Forwards => {
                context.show_error("They neither part nor meet after this.")
            }
            None => context.show_error("They neither part nor meet before this."),
        }
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) {
        let last = self.last_step();
        if let Some(step) = self.seeker.target(event, self.step, last, context.size) {
            self.playback.stop();
            self.step = step;
        }
        self.step = self.playback.on_event(event, self.step, last, context.now);
        match event {
            Event::Char(',' | '<') => self.jump_to_fork(PlayDirection::Backwards, context),
            Event::Char('.' | '>') => self.jump_to_fork(PlayDirection::Forwards, context),
            Event::Char('t') if self.by == StepMode::Time => self.keep_in_step(StepMode::Move),
            Event::Char('t') if self.pair.is_timed() => self.keep_in_step(StepMode::Time),
            Event::Char('t') => {
                context.show_error("Keeping in step by time needs two timed games.")
            }
            _ => {}
        }
    }
}

/// The milliseconds from each step to the next, when stepping by time.
fn pauses(pair: &Pair) -> impl Fn(usize) -> Option<u32> {
    |step| (pair.clock(step + 1) - pair.clock(step)).as_millis().try_into().ok()
}

impl Screen for Compare {
    fn min_size(&self) -> Vec2 {
        self.comparison.as_ref().map_or(Vec2::new(20, 3), Comparison::min_size)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        let Some(comparison) = &self.comparison else {
            canvas.print_centred(canvas.height() / 2, Tone::Muted, "Comparing…");
            return bars::legend(canvas, &[("esc", "back")]);
        };
        comparison.draw(canvas, context);
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match (event, &mut self.comparison) {
            (Event::Key(Key::Esc), _) => return Action::Back,
            (Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Comparing)),
            (_, Some(comparison)) => comparison.on_event(event, context),
            (_, None) => {}
        }
        Action::Stay
    }

    fn wants_mouse(&self) -> bool {
        true
    }

    fn tick(&mut self, context: &mut Context) {
        if let Some(pair) = self.lining_up.take() {
            self.comparison = Some(Comparison::new(pair, self.opens_at));
        }
        if let Some(Comparison { pair, by, step, playback, .. }) = &mut self.comparison {
            *step = playback.advance(*step, pair.last_step(*by), pauses(pair), context.now);
        }
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        let Comparison { pair, by, step, playback, .. } = self.comparison.as_ref()?;
        playback.next_frame(*step, pair.last_step(*by), pauses(pair), context.now)
    }

    fn hide(&mut self, _: &mut Context) {
        if let Some(comparison) = &mut self.comparison {
            comparison.playback.stop();
        }
    }
}
