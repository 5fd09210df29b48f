//! The text that explains one move.

use replay2048_analysis::json::FormationRow;
use replay2048_analysis::{Engine, Explanation, Judgement, Variation};
use replay2048_core::Board;
use replay2048_record::text::grouped;

use super::position;

/// A move of a game, with the board that it was played on.
pub(super) struct MoveText<'a> {
    pub(super) number: usize,
    pub(super) board: Board,
    pub(super) judgement: &'a Judgement,
    pub(super) formations: &'a [FormationRow],
}

impl MoveText<'_> {
    /// The verdict, the boards, the figures and the reason. `has_lines` adds the board after each move
    /// of the two lines of play.
    pub(super) fn render(&self, engine: &mut Engine, has_lines: bool) -> String {
        let explanation = engine.explain(&self.board, self.judgement);
        let mut paragraphs = vec![self.heading(), self.boards()];
        paragraphs.push(position::figures(self.judgement.assessment(), self.formations));
        if let Some(explanation) = &explanation {
            paragraphs.push(reason(explanation));
            if has_lines {
                paragraphs.push(line_of_play("The move that was played", &explanation.played_line));
                paragraphs.push(line_of_play("The best line", &explanation.best_line));
            }
        }
        paragraphs.join("\n\n")
    }

    fn heading(&self) -> String {
        let (number, judgement) = (grouped(self.number as u64), self.judgement);
        let (played, best, cost) =
            (judgement.played(), judgement.best(), judgement.cost_in_words());
        match judgement.grade() {
            Some(grade) => format!("Move {number}, {grade}: {played} cost {cost}; best was {best}"),
            None if judgement.is_forced() => format!("Move {number}: {played} was the only move"),
            None if played == best => format!("Move {number}: {played} was best"),
            None if judgement.cost().loss == 0.0 => {
                format!("Move {number}: {played} was as good as {best}")
            }
            None => format!("Move {number}, not marked: {played} cost {cost}; best was {best}"),
        }
    }

    fn boards(&self) -> String {
        let mut directions = vec![self.judgement.played(), self.judgement.best()];
        directions.dedup();
        let slid = directions.into_iter().filter_map(|direction| {
            Some((format!("after {direction}"), self.board.slide(direction)?.board))
        });
        side_by_side([("before".into(), self.board)].into_iter().chain(slid))
    }
}

fn side_by_side(boards: impl Iterator<Item = (String, Board)>) -> String {
    let boards: Vec<_> = boards.collect();
    let captioned: Vec<_> =
        boards.iter().map(|(caption, board)| (caption.as_str(), board)).collect();
    position::boards(&captioned)
}

fn reason(explanation: &Explanation) -> String {
    let moves: Vec<_> =
        explanation.best_line.iter().map(|step| step.direction.to_string()).collect();
    let is_lost = explanation.best_line.last().is_some_and(|last| last.board.is_over());
    let end = if is_lost { ", and with middling luck it loses too" } else { "" };
    let best_line = format!("The best line goes {}{end}.", moves.join(", "));
    let lines = explanation.sentences().into_iter().chain([best_line]);
    lines.map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

fn line_of_play(title: &str, line: &Variation) -> String {
    let steps =
        (1..).zip(line).map(|(nth, step)| (format!("{nth}. {}", step.direction), step.board));
    format!("{title}, with a new tile after each move:\n\n{}", side_by_side(steps))
}
