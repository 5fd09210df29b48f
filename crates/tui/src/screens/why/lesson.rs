//! What the screen shows: some words, and the lines of play that they are about.

use replay2048_analysis::{Engine, Judgement, Review, Variation, VariationMove};
use replay2048_core::{Board, Log, Spawn};
use replay2048_record::text::grouped;

use crate::screen::WhySubject;

pub(super) struct Lesson {
    pub(super) title: String,
    pub(super) text: String,
    /// The board that every line starts from.
    pub(super) start: Board,
    /// The number that each line's first move has in the game.
    pub(super) first_move: usize,
    /// Each line with its name.
    pub(super) lines: Vec<(&'static str, Variation)>,
    /// The spawns that punish the first move of the first line.
    pub(super) punishing: Vec<Spawn>,
}

impl Lesson {
    /// Works the lesson out, which takes some searches. `None` if there is nothing to explain.
    pub(super) fn about(subject: &WhySubject, engine: &mut Engine) -> Option<Self> {
        match subject {
            WhySubject::Move(number, board, judgement) => {
                Self::of_move(*number, board, judgement, engine)
            }
            WhySubject::Ending(log, review) => Self::of_ending(log, review, engine),
        }
    }

    fn of_move(
        number: usize,
        board: &Board,
        judgement: &Judgement,
        engine: &mut Engine,
    ) -> Option<Self> {
        let explanation = engine.explain(board, judgement)?;
        let grade = judgement.grade().map_or("not marked".into(), |grade| grade.to_string());
        let (played, cost) = (judgement.played(), judgement.cost_in_words());
        let is_any_tile = explanation.sparing.is_empty();
        let punishing = explanation.punishing.iter().filter(|_| !is_any_tile);
        Some(Self {
            title: format!("Move {}, {grade}: {played} cost {cost}", grouped(number as u64)),
            text: explanation.sentences().join(" "),
            start: *board,
            first_move: number,
            punishing: punishing.map(|outcome| outcome.spawn).collect(),
            lines: vec![("Played", explanation.played_line), ("Best", explanation.best_line)],
        })
    }

    fn of_ending(log: &Log, review: &Review, engine: &mut Engine) -> Option<Self> {
        let ending = engine.explain_ending(log, review)?;
        let (mut start, first_move) = (log.start(), ending.from.0);
        log.advance(&mut start, first_move - 1).ok()?;
        let moves = log.steps_from(start.clone()).filter_map(|step| {
            let (direction, spawn) = (step.turn.direction, step.turn.spawn);
            let afterstate = step.before.slide(direction)?.board;
            Some(VariationMove { direction, afterstate, spawn, board: *step.after.board() })
        });
        Some(Self {
            title: "How the game was lost".into(),
            text: ending.sentences().join(" "),
            start: *start.board(),
            first_move,
            lines: vec![("Played", moves.collect())],
            punishing: Vec::new(),
        })
    }

    /// The last frame. Frame 0 is the starting board, frame 1 its first slide with no spawn yet, and
    /// each later frame the board after one more move.
    pub(super) fn last_frame(&self) -> usize {
        1 + self.lines.iter().map(|(_, line)| line.len()).max().unwrap_or(0)
    }
}
