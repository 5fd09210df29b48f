//! The text of one game's review.

use replay2048_analysis::json::{FormationRow, ReviewRow, SplitRow};
use replay2048_analysis::tables::Exact;
use replay2048_analysis::{Grade, Review, suspicious_luck};
use replay2048_core::Rules;
use replay2048_record::Timeline;
use replay2048_record::text::{counted, grouped};

use super::position;

const WORST_SHOWN: usize = 3;
/// A smaller loss of a formation's chance would be printed as 0.00%, so it is not counted.
const MIN_CHANCE_LOST: f32 = 0.000_05;

pub(super) struct ReviewText<'a> {
    pub(super) timeline: &'a Timeline,
    pub(super) review: &'a Review,
    pub(super) row: &'a ReviewRow,
}

impl ReviewText<'_> {
    pub(super) fn render(&self) -> String {
        let mut paragraphs = vec![self.summary()];
        paragraphs.extend(self.row.split.map(split));
        paragraphs.extend(self.caveat());
        paragraphs.extend(self.worst_moves());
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

    /// Says what the moves were judged against, when that is not the usual search for points.
    fn caveat(&self) -> Option<String> {
        let (variant, first) = (self.timeline.end().variant(), self.review.judgements().first()?);
        let searched = self.row.moves.iter().filter(|row| !row.exact).count();
        Some(if self.row.exact && variant.rules() == Rules::Classic {
            "Every move is judged against perfect play.".into()
        } else if self.row.exact {
            "Every move is judged against perfect play for classic points, not for this score."
                .into()
        } else if Exact::covers(variant.size()) {
            format!(
                "Judged by search, on boards that no table holds: {}.",
                counted(searched, "move")
            )
        } else if first.outlook().points.is_none() {
            "On this size, the engine grades only the risk of dying within a few moves.".into()
        } else {
            return None;
        })
    }

    /// A paragraph for the turning point, and for the marked moves that lost the largest share of
    /// the points still to come.
    fn worst_moves(&self) -> Vec<String> {
        let mut marks: Vec<_> = self.review.marks().collect();
        marks.sort_by(|one, other| other.1.cost().loss.total_cmp(&one.1.cost().loss));
        marks.sort_by_key(|&(number, _)| Some(number) != self.row.turning_point);
        marks.truncate(WORST_SHOWN);
        marks.sort_by_key(|&(number, _)| number);
        let paragraphs = marks.into_iter().filter_map(|(number, judgement)| {
            let (played, best, cost) = (judgement.played(), judgement.best(), judgement.cost());
            let verdict = format!("{}: {played} cost {cost}; best was {best}", judgement.grade()?);
            let formation = self.row.moves[number - 1].formations.first();
            Some(self.position(number, &verdict, formation))
        });
        paragraphs.collect()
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
            self.position(number, &verdict, Some(formation))
        });
        [heading].into_iter().chain(worst).collect()
    }

    /// A paragraph with the board before a move, and the value of each direction on it.
    fn position(&self, number: usize, verdict: &str, formation: Option<&FormationRow>) -> String {
        let board = *self.timeline.seek(number - 1).board();
        let assessment = self.review.judgements()[number - 1].assessment();
        let formations = formation.map(std::slice::from_ref).unwrap_or_default();
        let figures = position::figures(&board, assessment, formations);
        format!("Move {}, {verdict}\n\n{figures}", grouped(number as u64))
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
