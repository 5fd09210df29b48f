//! A drill: playing from one board to a goal, again and again.

mod costs;
mod draw;
mod goals;
mod par;
mod reach;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_analysis::tables::FormationTable;
use replay2048_core::{Board, Direction};
use replay2048_library::{Drill, Goal, Results, Try};

use self::costs::{CostTiming, Costs};
use self::goals::GoalChoice;
use self::par::ParSearch;
use self::reach::ReachCheck;
use crate::context::Context;
use crate::context::stored_results::StoredResults;
use crate::draw::canvas::Canvas;
use crate::input::keys::{self, BURST_GAP};
use crate::screen::{Action, Route, Screen, Topic};
use crate::widgets::bars::Message;
use crate::widgets::board::LastMove;
use crate::widgets::playback::PlayDirection;

pub(super) struct DrillScreen {
    drill: Drill,
    formations: Vec<FormationTable>,
    par: ParSearch,
    /// The check that the goal is within reach. It runs only for a suggested goal, until it has an
    /// answer.
    reach_check: Option<ReachCheck>,
    results: StoredResults,
    cost_timing: CostTiming,
    choosing: Option<GoalChoice>,
    attempt: Try,
    moves: Vec<LastMove>,
    costs: Costs,
    /// How many moves led to the board on screen. That is all of them, unless the player is looking
    /// back.
    at: usize,
    last_move_key: Option<Duration>,
}

impl DrillScreen {
    /// Starts a drill. With no goal, one is chosen to suit the board.
    pub(super) fn new(board: Board, goal: Option<Goal>, context: &mut Context) -> Option<Self> {
        let mut formations = context.engines.formations();
        let drill = match goal {
            Some(goal) => Drill::new(board, goal),
            None => Drill::suggested(board, &formations),
        };
        let drill =
            drill.inspect_err(|why| context.show_error(format!("No drill: {why}."))).ok()?;
        put_goals_table_first(&mut formations, &drill);
        Some(Self {
            drill,
            formations,
            par: ParSearch::default(),
            reach_check: goal.is_none().then(ReachCheck::default),
            results: StoredResults::default(),
            cost_timing: CostTiming::AtTheEnd,
            choosing: None,
            attempt: drill.start((context.host.fresh_seed)()),
            moves: Vec::new(),
            costs: Costs::default(),
            at: 0,
            last_move_key: None,
        })
    }

    fn has_ended(&self) -> bool {
        self.attempt.outcome().is_some()
    }

    fn store(&mut self, context: &mut Context) {
        let (par, date) = (self.par.so_far(), (context.host.date)());
        let stored = Results::store_try(&context.library, &self.attempt, par, date);
        self.results.note_stored(stored, context);
    }

    /// Stores an unfinished try as abandoned. A try that has no moves yet is not counted.
    fn abandon(&mut self, context: &mut Context) {
        if !self.has_ended() && !self.moves.is_empty() {
            self.store(context);
        }
    }

    fn try_again(&mut self, context: &mut Context) {
        self.abandon(context);
        self.attempt = self.drill.start((context.host.fresh_seed)());
        (self.moves, self.costs, self.at) = (Vec::new(), Costs::default(), 0);
    }

    fn change_goal(&mut self, goal: Goal, context: &mut Context) {
        self.reach_check = None;
        if let Some(drill) =
            Drill::new(*self.drill.board(), goal).ok().filter(|drill| *drill != self.drill)
        {
            self.drill = drill;
            self.try_again(context);
            self.par = ParSearch::default();
            put_goals_table_first(&mut self.formations, &drill);
        }
    }

    /// Replaces a hopeless goal with an easier one, unless the player has already begun the try.
    fn check_reach(&mut self, context: &mut Context) {
        let Some(check) = &mut self.reach_check else { return };
        let Some(easier) = check.tick(self.drill, &self.formations, context) else { return };
        self.reach_check = None;
        if easier == self.drill {
            return;
        }
        let hopeless = format!("even the engine can hardly {} from here", self.drill.goal());
        if self.moves.is_empty() && self.choosing.is_none() {
            self.change_goal(easier.goal(), context);
            context.warn(&[format!("{hopeless}, so the goal is easier")]);
        } else {
            context.warn(&[format!("{hopeless}; Tab changes the goal")]);
        }
    }

    fn play(&mut self, direction: Direction, context: &mut Context) {
        let before = *self.attempt.game().board();
        let Ok(turn) = self.attempt.play(direction) else { return };
        let made = context.options.animation.then_some(context.now);
        self.moves.push(LastMove::new(before, turn, made));
        self.at = self.moves.len();
        if self.has_ended() {
            self.store(context);
        }
    }

    /// The move that a key stands for. After the try has ended, a move key looks back instead,
    /// unless it is the tail of a burst of moves.
    fn direction(&mut self, event: &Event, context: &Context) -> Option<Direction> {
        let direction = context.direction(event)?;
        let is_in_burst = self.last_move_key.is_some_and(|last| context.now < last + BURST_GAP);
        if self.has_ended() && !is_in_burst {
            return None;
        }
        self.last_move_key = Some(context.now);
        Some(direction)
    }

    fn look_back(&mut self, event: &Event) {
        let marks = || self.costs.marks().filter(|_| self.shows_costs());
        let at = match (event, keys::navigation(event)) {
            (_, Some(Direction::Left | Direction::Up)) => self.at.checked_sub(1),
            (_, Some(Direction::Right | Direction::Down)) => {
                Some(self.moves.len().min(self.at + 1))
            }
            (Event::Key(Key::Home), _) => Some(0),
            (Event::Key(Key::End), _) => Some(self.moves.len()),
            (Event::Char(',' | '<'), _) => PlayDirection::Backwards.nearest(self.at, marks()),
            (Event::Char('.' | '>'), _) => {
                PlayDirection::Forwards.nearest(self.at, marks()).or_else(|| marks().next())
            }
            _ => None,
        };
        self.at = at.unwrap_or(self.at);
    }

    fn shows_costs(&self) -> bool {
        match self.cost_timing {
            CostTiming::AtOnce => true,
            CostTiming::AtTheEnd => self.has_ended(),
            CostTiming::Never => false,
        }
    }

    fn choose(&mut self, mut choice: GoalChoice, event: &Event, context: &mut Context) {
        match event {
            Event::Key(Key::Enter | Key::Tab) => self.change_goal(choice.goal(), context),
            Event::Key(Key::Esc) => {}
            _ => {
                if let Some(arrow) = keys::navigation(event) {
                    choice.step(arrow);
                }
                self.choosing = Some(choice);
            }
        }
    }
}

/// Sorts the goal's table first, so that where several formations cover a board, the chances shown
/// are those of the goal.
fn put_goals_table_first(formations: &mut [FormationTable], drill: &Drill) {
    formations.sort_by_key(|table| Goal::Tile(table.formation().target()) != drill.goal());
}

impl Screen for DrillScreen {
    fn min_size(&self) -> Vec2 {
        self.stage().min_size() + (0, draw::ROWS_AROUND_STAGE)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.message().into_iter().collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        if let Some(choice) = self.choosing.take() {
            self.choose(choice, event, context);
            return Action::Stay;
        }
        match (event, self.direction(event, context)) {
            (_, Some(direction)) => self.play(direction, context),
            (Event::Key(Key::Esc), _) => return Action::Back,
            (Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Drills)),
            (Event::Key(Key::Tab), _) => self.choosing = Some(GoalChoice::new(&self.drill)),
            (Event::Char('t'), _) => self.cost_timing = self.cost_timing.next(),
            (Event::Char('r'), _) => self.try_again(context),
            (Event::Key(Key::Enter) | Event::Char(' '), _) if self.has_ended() => {
                self.try_again(context)
            }
            _ if self.has_ended() => self.look_back(event),
            _ => {}
        }
        Action::Stay
    }

    fn tick(&mut self, context: &mut Context) {
        self.results.tick(context);
        self.check_reach(context);
        self.par.tick(self.drill, &self.formations, context);
        if self.cost_timing != CostTiming::Never {
            self.costs.tick(&self.moves, &self.formations, context);
        }
    }

    fn next_frame(&self, context: &Context) -> Option<Duration> {
        self.moves.last()?.next_frame(context.now)
    }

    fn show(&mut self, context: &mut Context) {
        self.results.read_again(context);
    }

    fn close(&mut self, context: &mut Context) {
        self.abandon(context);
    }
}
