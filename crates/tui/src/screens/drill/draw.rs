//! Drawing a drill: its board, the success rates, the cost of each move, and its messages.

use cursive::Vec2;
use replay2048_analysis::Percent;
use replay2048_library::words::percent;
use replay2048_library::{DrillResults, Goal, Outcome, Par};
use replay2048_record::text::{counted, grouped};

use super::DrillScreen;
use super::costs::JudgedMove;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::bars::{self, Message};
use crate::widgets::directions::{self, tone_of};
use crate::widgets::layout::Stage;
use crate::widgets::tries;

/// The rows of the header, the message and the legend.
pub(super) const ROWS_AROUND_STAGE: usize = 3;
const PANEL: Vec2 = Vec2 { x: 28, y: 14 };
/// A remark on a bad move stays for this many moves, so that a quick player still sees it.
const MOVES_TO_SHOW_REMARK: usize = 5;

/// A move's cost, in a few words. It is the lost chance of reaching the goal, if a table knows
/// that.
fn short_cost(JudgedMove { judgement, formation }: &JudgedMove, goal: Goal) -> String {
    if let Some(table) = formation.as_ref().filter(|row| Goal::Tile(row.target) == goal) {
        return match table.chance_lost(judgement.played()) {
            None => "breaks formation".into(),
            Some(0.0) => "best".into(),
            Some(lost) => format!("-{:.2}% chance", lost * 100.0),
        };
    }
    let cost = judgement.cost();
    match cost.points {
        _ if judgement.is_forced() => "forced".into(),
        _ if judgement.best() == judgement.played() => "best".into(),
        Some(_) if !judgement.assessment().is_exact() => format!("{} lost", Percent(cost.loss)),
        Some(points) => format!("-{}", judgement.assessment().shown(points).in_words()),
        None => format!("+{} risk", percent(cost.risk.into())),
    }
}

impl DrillScreen {
    pub(super) fn stage(&self) -> Stage {
        Stage { size: self.drill.board().size(), boards: 1, panel: PANEL }
    }

    fn earlier_tries(&self) -> Option<&DrillResults> {
        self.results.get()?.of_drill(&self.drill)
    }

    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        let tries = self.earlier_tries().map_or(0, |earlier| earlier.tries.len());
        let number = (tries + usize::from(!self.has_ended())).max(1);
        let title = format!("Drill · {}", self.drill.goal());
        bars::header(canvas, &title, Tone::Muted, &format!("try {}", grouped(number as u64)));
        let placed =
            self.stage().place(&canvas.part((0, 1), canvas.size() - (0, ROWS_AROUND_STAGE)));
        let board =
            self.moves.get(self.at).map_or(self.attempt.game().board(), |next| &next.before);
        placed.grid.draw(&placed.boards[0], board, self.moves[..self.at].last(), context.now);
        self.draw_rates(&placed.panel);
        self.draw_costs(&placed.panel.part((0, 7), placed.panel.size()));
        self.draw_legend(canvas, context);
    }

    fn draw_rates(&self, panel: &Canvas) {
        let moves = match (grouped(self.at as u64), self.drill.goal()) {
            (at, Goal::Survive(moves)) => format!("{at} / {}", grouped(moves as u64)),
            (at, _) => at,
        };
        panel.print_figure(0, "Moves", Tone::Plain, &moves);
        let yours = self
            .earlier_tries()
            .map_or("no tries yet".into(), |earlier| tries::describe(earlier.tally()));
        panel.print_figure(2, "You", Tone::Accent, &yours);
        if let Some(earlier) = self.earlier_tries() {
            tries::draw_latest(panel, 3, earlier);
        }
        let (who, rate, how) = match self.par.so_far() {
            Some(Par::Table(formation, chance)) => {
                ("Table", format!("{:.2}%", chance * 100.0), format!("exact, keeping {formation}"))
            }
            Some(par @ Par::Engine(tally)) => {
                let [low, high] = tally.interval().unwrap_or([0.0, 1.0]).map(percent);
                let how = format!("{low}–{high}, by {}", counted(tally.tries, "play-out"));
                ("Engine", percent(par.rate()), how)
            }
            _ => ("Engine", "playing…".into(), String::new()),
        };
        panel.print_figure(4, who, Tone::Strong, &rate);
        panel.print_right(5, Tone::Muted, &how);
    }

    /// The move whose four directions are shown: the next one, or else the last that is judged.
    fn move_in_focus(&self) -> Option<usize> {
        let judged = self.costs.judged_moves.len();
        if self.at < self.moves.len() { Some(self.at) } else { judged.checked_sub(1) }
    }

    fn draw_costs(&self, area: &Canvas) {
        area.print_figure(0, "Costs", Tone::Plain, self.cost_timing.words());
        let Some(focus) = self.move_in_focus().filter(|_| self.shows_costs()) else { return };
        if let Some(judged_move) = self.costs.judged_moves.get(focus) {
            let choices = area.part((0, 1), area.size());
            directions::draw_judged(
                &choices,
                &judged_move.judgement,
                judged_move.formation.as_ref(),
            );
        }
        let list = area.part((0, 2 + directions::ROWS), area.size());
        let first = (focus.saturating_sub(list.height() / 2))
            .min(self.moves.len().saturating_sub(list.height()));
        let digits = self.moves.len().to_string().len();
        for (y, at) in (first..self.moves.len()).take(list.height()).enumerate() {
            let judged_move = self.costs.judged_moves.get(at);
            let grade = judged_move.and_then(|judged_move| judged_move.judgement.grade());
            let (tone, pointer) =
                (grade.map_or(Tone::Plain, tone_of), if at == focus { '▶' } else { ' ' });
            let (arrow, mark) =
                (self.moves[at].direction.arrow(), grade.map_or("", |grade| grade.symbol()));
            list.print(0, y, tone, &format!("{pointer} {:>digits$} {arrow} {mark}", at + 1));
            list.print_right(
                y,
                tone,
                &judged_move
                    .map_or("…".into(), |judged_move| short_cost(judged_move, self.drill.goal())),
            );
        }
    }

    pub(super) fn message(&self) -> Option<Message<'_>> {
        if let Some(choice) = &self.choosing {
            return Some(Message::Question(format!("Goal: ‹ {} ›", choice.goal())));
        }
        let (tone, text) = match self.attempt.outcome() {
            Some(_) if self.at < self.moves.len() => self.remark_on(self.at)?,
            Some(outcome) => self.result(outcome),
            None => match self.par.solving {
                Some(solving) => (Tone::Accent, solving.to_string()),
                None if self.moves.is_empty() => {
                    (Tone::Accent, format!("From this board, {}.", self.drill.goal()))
                }
                None => {
                    let latest = self.costs.marks().next_back();
                    self.remark_on(latest.filter(|at| at + MOVES_TO_SHOW_REMARK >= self.at)?)?
                }
            },
        };
        Some(Message::Line(tone, text))
    }

    fn remark_on(&self, at: usize) -> Option<(Tone, String)> {
        let judgement = self.costs.judged_moves.get(at).filter(|_| self.shows_costs())?.judgement;
        let (grade, played, best) = (judgement.grade()?, judgement.played(), judgement.best());
        let (number, cost) = (at + 1, judgement.cost_in_words());
        Some((
            tone_of(grade),
            format!("Move {number}, {grade}: {played} cost {cost}; {best} was best."),
        ))
    }

    fn result(&self, outcome: Outcome) -> (Tone, String) {
        let moves = counted(self.moves.len(), "move");
        let (tone, result) = match outcome {
            Outcome::Success => (Tone::Good, format!("✓ Success, in {moves}.")),
            _ => (Tone::Bad, format!("✗ No move is left, after {moves}.")),
        };
        let marks = match self.costs.marks().count() {
            _ if !self.shows_costs() => String::new(),
            _ if self.costs.judged_moves.len() < self.moves.len() => " Judging them…".into(),
            0 => " No move is marked.".into(),
            1 => " One is marked: press . to see it.".into(),
            marks => format!(" {marks} are marked: press . to see them."),
        };
        (tone, result + &marks)
    }

    fn draw_legend(&self, canvas: &Canvas, context: &Context) {
        if self.choosing.is_some() {
            let keys = [
                ("←→", "less, more"),
                ("↑↓", "tile or moves"),
                ("enter", "set"),
                ("esc", "cancel"),
            ];
            return bars::legend(canvas, &keys);
        }
        let move_keys = format!("←↑↓→ {}", context.options.keys.summary());
        let mut keys = if self.has_ended() {
            vec![("enter", "next try"), ("←→", "look back"), (",.", "marks")]
        } else {
            vec![(move_keys.trim_end(), "move"), ("r", "give up")]
        };
        keys.extend([("tab", "goal"), ("t", "costs"), ("esc", "back"), ("?", "help")]);
        bars::legend(canvas, &keys);
    }
}
