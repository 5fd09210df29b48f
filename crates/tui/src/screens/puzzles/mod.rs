//! Puzzles made from the player's own mistakes, asked one after another.

mod draw;
mod supply;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_library::{PuzzleQueue, PuzzleSearch, QueuedPuzzle, Results, Solution};

use self::supply::Supply;
use crate::background::engines::TableProgress;
use crate::background::task::Task;
use crate::context::Context;
use crate::context::stored_results::StoredResults;
use crate::draw::canvas::Canvas;
use crate::screen::{Action, Route, Screen, Topic};
use crate::widgets::bars::Message;

#[derive(Clone, Copy)]
enum Answer {
    Move(Direction),
    ShowMe,
}

impl Answer {
    fn direction(self) -> Option<Direction> {
        match self {
            Self::Move(direction) => Some(direction),
            Self::ShowMe => None,
        }
    }
}

/// The puzzle on screen. It may be answered before the engine has solved it.
struct Question {
    queued: QueuedPuzzle,
    /// The progress of the engine's table, while the solution waits for it.
    waiting: Option<TableProgress>,
    solving: Option<Task<Solution>>,
    solution: Option<Solution>,
    answer: Option<Answer>,
    /// Whether the answer is right. It is known once there is both an answer and a solution.
    is_right: Option<bool>,
}

impl Question {
    fn new(queued: QueuedPuzzle) -> Self {
        Self { queued, waiting: None, solving: None, solution: None, answer: None, is_right: None }
    }

    fn solve(&mut self, context: &mut Context) {
        let puzzle = self.queued.puzzle;
        if self.solving.is_none() {
            let engine = context.engine(puzzle.board().size());
            self.waiting = engine.as_ref().err().copied();
            self.solving =
                engine.ok().map(|mut engine| context.spawn(move || puzzle.solve(&mut engine)));
        }
        if let Some(solution) = self.solving.as_ref().and_then(Task::take) {
            self.solution = Some(solution);
        }
    }
}

pub(super) struct Puzzles {
    results: StoredResults,
    /// `None` until the results say which puzzles have been asked before.
    supply: Option<Supply>,
    waiting: PuzzleQueue,
    question: Option<Question>,
    /// Whether each answer since the screen opened was right.
    answers: Vec<bool>,
}

impl Puzzles {
    pub(super) fn new(context: &Context) -> Self {
        let mut results = StoredResults::default();
        results.read_again(context);
        Self {
            results,
            supply: None,
            waiting: PuzzleQueue::default(),
            question: None,
            answers: Vec::new(),
        }
    }

    fn find_puzzles(&mut self, context: &mut Context) {
        let Some(results) = self.results.get() else { return };
        let supply = self.supply.get_or_insert_with(|| {
            self.waiting = PuzzleQueue::due(results, (context.host.date)());
            Supply::new(PuzzleSearch::new(&context.library, results))
        });
        while self.waiting.wants_more()
            && let Some(puzzles) = supply.more(context)
        {
            self.waiting.add(puzzles);
        }
    }

    fn mark_answer(&mut self, context: &mut Context) {
        let Some(question) = self.question.as_mut().filter(|question| question.is_right.is_none())
        else {
            return;
        };
        let (Some(answer), Some(solution)) = (question.answer, &question.solution) else { return };
        let (puzzle, answer) = (question.queued.puzzle, answer.direction());
        let is_right = answer.is_some_and(|answer| solution.accepts(answer));
        question.is_right = Some(is_right);
        self.answers.push(is_right);
        if !is_right {
            self.waiting.ask_again(puzzle);
        }
        let date = (context.host.date)();
        let stored = Results::store_answer(&context.library, &puzzle, answer, is_right, date);
        self.results.note_stored(stored, context);
    }
}

impl Screen for Puzzles {
    fn min_size(&self) -> Vec2 {
        self.question.as_ref().map_or(draw::EMPTY_PAGE_MIN_SIZE, Question::min_size)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.question.iter().map(Question::message).collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match (event, &mut self.question) {
            (Event::Key(Key::Esc), _) => return Action::Back,
            (Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Mistakes)),
            (Event::Char('t'), Some(Question { answer: answer @ None, .. })) => {
                *answer = Some(Answer::ShowMe)
            }
            (_, Some(Question { answer: answer @ None, queued, .. })) => {
                match context.direction(event) {
                    Some(direction) if queued.puzzle.board().slide(direction).is_none() => {
                        context.show_error(format!("{} moves no tile.", direction.arrow()))
                    }
                    direction => *answer = direction.map(Answer::Move),
                }
            }
            (
                Event::Key(Key::Enter) | Event::Char(' '),
                Some(Question { is_right: Some(_), .. }),
            ) => self.question = self.waiting.pop().map(Question::new),
            (Event::Char('i'), Some(Question { is_right: Some(_), queued, .. })) => {
                return Action::Open(Route::Drill(*queued.puzzle.board(), None));
            }
            _ => {}
        }
        self.mark_answer(context);
        Action::Stay
    }

    /// An answer that is still waiting for its solution must not be lost.
    fn close(&mut self, context: &mut Context) {
        if let Some(question) = self.question.as_mut().filter(|it| it.answer.is_some()) {
            question.solve(context);
            question.solving.iter_mut().for_each(Task::wait);
            question.solve(context);
        }
        self.mark_answer(context);
    }

    fn tick(&mut self, context: &mut Context) {
        self.results.tick(context);
        self.find_puzzles(context);
        self.question = self.question.take().or_else(|| self.waiting.pop().map(Question::new));
        if let Some(question) = &mut self.question {
            question.solve(context);
        }
        self.mark_answer(context);
    }
}
