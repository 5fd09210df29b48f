//! Drawing a puzzle, the explanation of its answer, and the page that is shown when there is none.

use cursive::Vec2;
use replay2048_core::Direction;
use replay2048_library::{PuzzleSource, Solution};
use replay2048_record::text::{counted, grouped};

use super::supply::SearchProgress;
use super::{Answer, Puzzles, Question};
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::widgets::bars::{self, Message};
use crate::widgets::layout::Stage;
use crate::widgets::{directions, tries};

/// The rows of the header, the message and the legend.
const ROWS_AROUND_STAGE: usize = 3;
const PANEL: Vec2 = Vec2 { x: 28, y: 11 };
pub(super) const EMPTY_PAGE_MIN_SIZE: Vec2 = Vec2 { x: 62, y: 12 };

const HOW_TO_GET_MORE: [&str; 2] = [
    "Puzzles come from the marked moves of your finished games. Play a game to its end, and come back.",
    "Games that you played elsewhere count once you import them, and mark them as yours in the Library.",
];

impl Question {
    fn stage(&self) -> Stage {
        Stage { size: self.queued.puzzle.board().size(), boards: 1, panel: PANEL }
    }

    pub(super) fn min_size(&self) -> Vec2 {
        self.stage().min_size() + (0, ROWS_AROUND_STAGE)
    }

    pub(super) fn message(&self) -> Message<'_> {
        let (tone, text) = match (self.waiting, self.answer, &self.solution) {
            (Some(solving), ..) => (Tone::Accent, solving.to_string()),
            (_, Some(answer), Some(solution)) => self.verdict(answer, solution),
            (_, Some(_), None) => (Tone::Muted, "Judging…".into()),
            (_, None, _) => (Tone::Accent, self.task()),
        };
        Message::Line(tone, text)
    }

    /// The question to ask. With only two legal moves, naming the one that was played would give
    /// the answer away.
    fn task(&self) -> String {
        let puzzle = self.queued.puzzle;
        match puzzle.board().legal_moves().count() {
            ..=2 => "You went wrong here. Find the better move.".into(),
            _ => format!("You played {} here. Find a better move.", puzzle.played().arrow()),
        }
    }

    fn verdict(&self, answer: Answer, solution: &Solution) -> (Tone, String) {
        let best = solution.mistake().best();
        match answer.direction() {
            Some(direction) if direction == best => (Tone::Good, format!("✓ Yes, {best} is best.")),
            Some(direction) if solution.accepts(direction) => {
                (Tone::Good, format!("✓ Yes, {direction} is about as good as {best}."))
            }
            Some(direction) => (
                Tone::Bad,
                format!("✗ No, {best} is better than {direction}. This one will come back."),
            ),
            None => (Tone::Warning, format!("The best move is {best}. This one will come back.")),
        }
    }

    fn draw_explanation(&self, area: &Canvas, answer: Option<Direction>, solution: &Solution) {
        let mistake = solution.mistake();
        directions::draw(area, mistake.assessment(), None, |direction| {
            let tone = if solution.accepts(direction) { Tone::Good } else { Tone::Warning };
            let label = match (Some(direction) == answer, solution.accepts(direction)) {
                (true, true) => "you ✓",
                (true, false) => "you ✗",
                _ if direction == mistake.best() => "best",
                _ if direction == mistake.played() => "played",
                _ => "",
            };
            (tone, label)
        });
        let played = mistake.played();
        let lesson = match mistake.grade() {
            Some(grade) => {
                format!("Your game's {grade}, {played}, cost {}.", mistake.cost_in_words())
            }
            None => format!("This engine finds no fault with {played}."),
        };
        for (y, line) in (directions::ROWS + 1..).zip(wrapped(&lesson, area.width())) {
            area.print(0, y, Tone::Plain, &line);
        }
    }
}

impl Puzzles {
    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        let source = self.question.as_ref().map(|question| question.queued.source);
        let about = source.map(|source| describe(source, context)).unwrap_or_default();
        bars::header(canvas, "Learn from my mistakes", Tone::Muted, &about);
        let Some(question) = &self.question else {
            self.draw_empty_page(canvas);
            return bars::legend(canvas, &[("esc", "back"), ("?", "help")]);
        };
        let placed =
            question.stage().place(&canvas.part((0, 1), canvas.size() - (0, ROWS_AROUND_STAGE)));
        placed.grid.draw(&placed.boards[0], question.queued.puzzle.board(), None, context.now);
        let so_far = if self.answers.is_empty() { "–".into() } else { self.so_far() };
        placed.panel.print_figure(0, "Solved", Tone::Accent, &so_far);
        let move_keys = format!("←↑↓→ {}", context.options.keys.summary());
        let mut keys = vec![(move_keys.trim_end(), "answer"), ("t", "show me")];
        if let (Some(answer), Some(solution)) = (question.answer, &question.solution) {
            let area = placed.panel.part((0, 2), placed.panel.size());
            question.draw_explanation(&area, answer.direction(), solution);
            keys = vec![("enter", "next"), ("i", "drill this board")];
        }
        keys.extend([("esc", "back"), ("?", "help")]);
        bars::legend(canvas, &keys);
    }

    fn so_far(&self) -> String {
        tries::describe(self.answers.iter().copied().collect())
    }

    /// Draws the text that is shown while a puzzle is looked for, or when there is none.
    fn draw_empty_page(&self, canvas: &Canvas) {
        let (heading, advice) = match self.supply.as_ref().map(|supply| supply.progress()) {
            None | Some(SearchProgress::Looking) => ("Looking through your games…".into(), &[][..]),
            Some(SearchProgress::Reviewing { percent }) => {
                (format!("Reviewing one of your games: {percent}%"), &[][..])
            }
            Some(SearchProgress::Done { games }) => {
                (self.closing_words(games), &HOW_TO_GET_MORE[..])
            }
        };
        let width = EMPTY_PAGE_MIN_SIZE.x - 2;
        let mut lines: Vec<_> =
            wrapped(&heading, width).into_iter().map(|line| (Tone::Strong, line)).collect();
        for paragraph in advice {
            lines.push((Tone::Plain, String::new()));
            lines.extend(wrapped(paragraph, width).into_iter().map(|line| (Tone::Plain, line)));
        }
        let area = canvas.centre((width, lines.len()));
        lines.iter().enumerate().for_each(|(y, (tone, line))| area.print_centred(y, *tone, line));
    }

    fn closing_words(&self, games: usize) -> String {
        let puzzles = self.results.get().map_or(&[][..], |results| results.puzzles());
        let later = match puzzles.iter().filter(|puzzle| puzzle.due().is_some()).count() {
            0 => String::new(),
            later => format!(" {} will come back on a later day.", counted(later, "puzzle")),
        };
        let now = match games {
            _ if !self.answers.is_empty() => {
                format!("That is all for now. Solved: {}.", self.so_far())
            }
            0 => "You have no finished games yet.".into(),
            _ => format!("No marked move is left to ask in {}.", counted(games, "finished game")),
        };
        now + &later
    }
}

fn describe(source: PuzzleSource, context: &Context) -> String {
    let PuzzleSource::Game { number, started } = source else {
        return "you missed this one before".into();
    };
    let number = grouped(number as u64);
    match started.map(context.host.local_date) {
        Some(day) => format!("move {number} of your game of {day}"),
        None => format!("move {number} of your game"),
    }
}
