//! Why a move was bad, or how a game was lost, with lines of play to step through.

mod lesson;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_analysis::Variation;
use replay2048_core::Board;
use replay2048_record::text::grouped;

use self::lesson::Lesson;
use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::screen::{Action, Route, Screen, Topic, WhySubject};
use crate::widgets::bars;
use crate::widgets::board::{Grid, LastMove};

const GAP: usize = 4;
/// The rows of the header, the captions and the legend, and the blank ones between.
const OTHER_ROWS: usize = 5;
const MAX_TEXT_WIDTH: usize = 100;

pub(super) struct Why {
    board: Board,
    /// What to explain, until the engine is ready for it.
    subject: Option<Box<WhySubject>>,
    task: Option<Task<Option<Lesson>>>,
    lesson: Option<Lesson>,
    frame: usize,
}

impl Why {
    pub(super) fn new(subject: Box<WhySubject>) -> Self {
        let (board, frame) = match &*subject {
            WhySubject::Move(_, board, _) => (*board, 1),
            WhySubject::Ending(log, _) => (*log.play_out().game.board(), 0),
        };
        Self { board, subject: Some(subject), task: None, lesson: None, frame }
    }

    fn draw_lesson(&self, canvas: &Canvas, lesson: &Lesson) {
        let text = wrapped(&lesson.text, canvas.width().saturating_sub(4).min(MAX_TEXT_WIDTH));
        let count = lesson.lines.len();
        let room = canvas.size().saturating_sub((GAP * (count - 1), OTHER_ROWS + text.len()));
        let grid = Grid::squeezed(
            self.board.size(),
            2 * self.board.max_tile(),
            Vec2::new(room.x / count, room.y),
        );
        let pitch = grid.extent().x + GAP;
        let body = canvas.part((0, 1), canvas.size() - (0, 2));
        let body = body.centre((body.width(), grid.extent().y + 2 + text.len()));
        let left = (body.width() + GAP).saturating_sub(count * pitch) / 2;
        for (index, (name, line)) in lesson.lines.iter().enumerate() {
            let area = body.part((left + index * pitch, 0), grid.extent() + (0, 1));
            let tone = if index == 0 { Tone::Warning } else { Tone::Good };
            let caption = body.part((left + index * pitch, 0), (pitch - 1, 1));
            caption.print(0, 0, tone, &format!("{name}: {}", self.caption(lesson, line)));
            let area = area.part((0, 1), grid.extent());
            self.draw_line(&area, grid, lesson, line);
            if (index, self.frame) == (0, 1) {
                for spawn in &lesson.punishing {
                    let is_both =
                        lesson.punishing.iter().filter(|other| other.cell() == spawn.cell());
                    let label =
                        if is_both.count() > 1 { "!".into() } else { format!("{}!", spawn.tile()) };
                    grid.label_empty_cell(&area, spawn.cell(), Tone::Bad, &label);
                }
            }
        }
        let width = text.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        for (y, line) in (grid.extent().y + 2..).zip(&text) {
            body.print(body.width().saturating_sub(width) / 2, y, Tone::Plain, line);
        }
    }

    /// The index of the move of a line that the frame shows, or `None` before the first.
    fn shown_move(&self, line: &Variation) -> Option<usize> {
        (self.frame > 0).then(|| self.frame.saturating_sub(2).min(line.len().saturating_sub(1)))
    }

    fn caption(&self, lesson: &Lesson, line: &Variation) -> String {
        let Some((index, step)) = self.shown_move(line).and_then(|at| Some((at, line.get(at)?)))
        else {
            return format!("before move {}", grouped(lesson.first_move as u64));
        };
        let (number, direction) = (grouped((lesson.first_move + index) as u64), step.direction);
        match self.frame {
            1 => direction.to_string(),
            _ if step.board.is_over() => format!("{direction}, game over"),
            _ => format!("{direction} at move {number}"),
        }
    }

    fn draw_line(&self, area: &Canvas, grid: Grid, lesson: &Lesson, line: &Variation) {
        let Some((index, step)) = self.shown_move(line).and_then(|at| Some((at, line.get(at)?)))
        else {
            return grid.draw(area, &lesson.start, None, Default::default());
        };
        let before = index.checked_sub(1).map_or(lesson.start, |before| line[before].board);
        let spawn = Some(step.spawn).filter(|_| self.frame > 1);
        let board = if spawn.is_some() { &step.board } else { &step.afterstate };
        let last = LastMove { before, direction: step.direction, spawn, made: None };
        grid.draw(area, board, Some(&last), Default::default());
    }
}

impl Screen for Why {
    fn min_size(&self) -> Vec2 {
        let board = Grid::narrowest(self.board.size(), 2 * self.board.max_tile()).extent();
        Vec2::new((2 * board.x + GAP).max(60), board.y + OTHER_ROWS + 8)
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        match &self.lesson {
            Some(lesson) => {
                bars::header(canvas, &lesson.title, Tone::Muted, "");
                self.draw_lesson(canvas, lesson);
            }
            None => {
                let is_working = self.subject.is_some() || self.task.is_some();
                let words = if is_working {
                    "Working out why…"
                } else {
                    "There is nothing to explain here."
                };
                canvas.print_centred(canvas.height() / 2, Tone::Muted, words);
            }
        }
        let has_labels = self.lesson.as_ref().is_some_and(|lesson| !lesson.punishing.is_empty());
        let labels = (has_labels && self.frame == 1).then_some(("!", "a new tile here hurts"));
        let keys = [("←→", "step"), ("o", "edit this board"), ("esc", "back"), ("?", "help")];
        bars::legend(canvas, &labels.into_iter().chain(keys).collect::<Vec<_>>());
    }

    fn on_event(&mut self, event: &Event, _: &mut Context) -> Action {
        let last = self.lesson.as_ref().map_or(self.frame, Lesson::last_frame);
        match event {
            Event::Key(Key::Right) | Event::Char(' ') => self.frame = last.min(self.frame + 1),
            Event::Key(Key::Left) => self.frame = self.frame.saturating_sub(1),
            Event::Key(Key::Home) => self.frame = 0,
            Event::Key(Key::End) => self.frame = last,
            Event::Char('o') => {
                return Action::Open(Route::Editor(
                    self.lesson.as_ref().map(|lesson| lesson.start),
                ));
            }
            Event::Char('?') => return Action::Open(Route::Help(Topic::Reviews)),
            Event::Key(Key::Esc) | Event::Char('v') => return Action::Back,
            _ => {}
        }
        Action::Stay
    }

    fn tick(&mut self, context: &mut Context) {
        if self.subject.is_some()
            && let Ok(mut engine) = context.engine(self.board.size())
            && let Some(subject) = self.subject.take()
        {
            self.task = Some(context.spawn(move || Lesson::about(&subject, &mut engine)));
        }
        if let Some(lesson) = self.task.as_ref().and_then(Task::take) {
            (self.lesson, self.task) = (lesson, None);
        }
    }
}
