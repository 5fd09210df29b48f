//! The text of one game's review.

use rayon::prelude::*;
use replay2048_analysis::json::{FormationRow, ReviewRow, SplitRow};
use replay2048_analysis::{Engine, Grade, Review, suspicious_luck};
use replay2048_core::Board;
use replay2048_record::Timeline;
use replay2048_record::text::{counted, grouped};

use super::one_move::MoveText;
use super::position;

const WORST_SHOWN: usize = 3;
/// A smaller loss of a formation's chance would be printed as 0.00%, so it is not counted.
const MIN_CHANCE_LOST: f32 = 0.000_05;

pub(super) struct ReviewText<'a> {
    pub(super) timeline: &'a Timeline,
    pub(super) review: &'a Review,
    pub(super) row: &'a ReviewRow,
    pub(super) engine: &'a Engine,
}

impl ReviewText<'_> {
    /// `has_every_mark` explains every marked move, and not only the worst.
    pub(super) fn render(&self, has_every_mark: bool) -> String {
        let mut paragraphs = vec![self.summary()];
        paragraphs.extend(self.row.split.map(split));
        paragraphs.extend(self.caveats());
        paragraphs.extend(self.marks(if has_every_mark { usize::MAX } else { WORST_SHOWN }));
        paragraphs.extend(self.ending());
        paragraphs.extend(self.formation_names().into_iter().flat_map(|name| self.formation(name)));
        paragraphs.join("\n\n")
    }

    fn summary(&self) -> String {
        let (end, row) = (self.timeline.end(), self.row);
        let count = |grade: Grade| {
            self.review
                .marks()
                .filter(|(_, judgement)| judgement.grade() == Some(grade))
                .count()
                .to_string()
        };
        let verdict = match row.luck {
            luck if suspicious_luck(end.variant().size())
                .is_some_and(|threshold| luck >= threshold) =>
            {
                "far kinder than chance"
            }
            2.0.. => "kind spawns",
            ..=-2.0 => "harsh spawns",
            _ => "ordinary spawns",
        };
        let (score, moves) = (grouped(end.score()), counted(end.moves(), "move"));
        let accuracy = row.accuracy.map(|accuracy| format!("{accuracy:.1}%"));
        let turning_point = row.turning_point.map(|at| format!("move {}", grouped(at as u64)));
        let is_whole_game = self.timeline.replay().origin().is_whole_game();
        let start = if is_whole_game { "" } else { ", from a set-up board" };
        let lines = [
            ("Game", format!("{}, score {score}, {moves}{start}", end.variant())),
            ("Accuracy", accuracy.unwrap_or("no move to grade".into())),
            ("Inaccuracies", count(Grade::Inaccuracy)),
            ("Mistakes", count(Grade::Mistake)),
            ("Blunders", count(Grade::Blunder)),
            ("Luck", format!("{:+.2} standard deviations: {verdict}", row.luck)),
            ("Turning point", turning_point.unwrap_or("none".into())),
        ];
        lines.map(|(label, value)| format!("{label:<15}{value}")).join("\n")
    }

    fn caveats(&self) -> Option<String> {
        let shows_points = self.review.marks().any(|(_, mark)| mark.outlook().points.is_some());
        let basis = match self.row.exact {
            true => Some("Every move is judged against perfect play."),
            false => shows_points.then_some("Points are what the engine would go on to score."),
        };
        let lines: Vec<String> =
            basis.map(String::from).into_iter().chain(self.row.caveats.iter().cloned()).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// Explains the turning point, and the marked moves that lost the largest share of the points
    /// still to come, up to `count` in all.
    fn marks(&self, count: usize) -> Vec<String> {
        let mut marks: Vec<_> = self.review.marks().collect();
        let left_out = marks.len().saturating_sub(count);
        marks.sort_by(|one, other| other.1.cost().loss.total_cmp(&one.1.cost().loss));
        marks.sort_by_key(|&(number, _)| Some(number) != self.row.turning_point);
        marks.truncate(count);
        marks.sort_by_key(|&(number, _)| number);
        let explain = |engine: &mut Engine, (number, judgement): (usize, _)| {
            let (board, formations) =
                (self.board_before(number), &self.row.moves[number - 1].formations);
            let formations = &formations[..formations.len().min(1)];
            MoveText { number, board, judgement, formations }.render(engine, false)
        };
        let mut paragraphs: Vec<String> =
            marks.into_par_iter().map_init(|| self.engine.clone(), explain).collect();
        if left_out > 0 {
            paragraphs
                .push(format!("Add --marks to see {}.", counted(left_out, "more marked move")));
        }
        paragraphs
    }

    fn ending(&self) -> Option<String> {
        let ending =
            self.engine.clone().explain_ending(self.timeline.replay().log(), self.review)?;
        let lines: Vec<_> = ending.sentences().iter().map(|line| format!("    {line}")).collect();
        Some(format!("How the game was lost\n\n{}", lines.join("\n")))
    }

    fn board_before(&self, number: usize) -> Board {
        *self.timeline.seek(number - 1).board()
    }

    fn formation_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for formation in self.row.moves.iter().flat_map(|row| &row.formations) {
            if !names.contains(&formation.name.as_str()) {
                names.push(&formation.name);
            }
        }
        names
    }

    /// A summary of the moves made within one formation, and a paragraph for each of those that
    /// lost the most of its chance.
    fn formation(&self, name: &str) -> Vec<String> {
        let moves = self.row.moves.iter().zip(self.review.judgements());
        let covered = moves.filter_map(|(row, judgement)| {
            let formation = row.formations.iter().find(|formation| formation.name == name)?;
            Some((row.number, judgement.played(), formation))
        });
        let count = covered.clone().count();
        let mut losses: Vec<_> = covered
            .filter_map(|(number, played, formation)| {
                Some((number, played, formation, formation.chance_lost(played)?))
            })
            .collect();
        let shifted = count - losses.len();
        losses.retain(|&(.., lost)| lost >= MIN_CHANCE_LOST);
        let heading = format!(
            "Formation {name} covers {}: {} kept the best chance, and {} shifted a large tile.",
            counted(count, "move"),
            grouped((count - shifted - losses.len()) as u64),
            grouped(shifted as u64)
        );
        losses.sort_by(|one, other| other.3.total_cmp(&one.3));
        losses.truncate(WORST_SHOWN);
        losses.sort_by_key(|&(number, ..)| number);
        let worst = losses.into_iter().map(|(number, played, formation, lost)| {
            let verdict = format!("in {name}: {played} cut the chance by {:.2}%", lost * 100.0);
            self.position(number, &verdict, formation)
        });
        [heading].into_iter().chain(worst).collect()
    }

    /// A paragraph with the board before a move, and the value of each direction on it.
    fn position(&self, number: usize, verdict: &str, formation: &FormationRow) -> String {
        let board = position::boards(&[("", &self.board_before(number))]);
        let assessment = self.review.judgements()[number - 1].assessment();
        let figures = position::figures(assessment, std::slice::from_ref(formation));
        format!("Move {}, {verdict}\n\n{board}\n\n{figures}", grouped(number as u64))
    }
}

/// Shows the parts of the score as a sum, with the score itself on the last line.
fn split(split: SplitRow) -> String {
    let lines = split.terms().into_iter().chain([("Score", "", split.score)]);
    let lines: Vec<_> = lines
        .map(|(label, sign, points)| {
            format!("{label:<15}{:>7}", sign.to_owned() + &grouped(points))
        })
        .collect();
    lines.join("\n")
}
