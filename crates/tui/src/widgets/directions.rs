//! What each of the four directions is worth on one board.

use replay2048_analysis::json::FormationRow;
use replay2048_analysis::{Assessment, Grade, Judgement, Outlook, Percent};
use replay2048_core::Direction;

use crate::draw::canvas::{Canvas, Tone};

/// One row for the headings, and one for each direction.
pub(crate) const ROWS: usize = 5;

pub(crate) fn tone_of(grade: Grade) -> Tone {
    match grade {
        Grade::Inaccuracy => Tone::Muted,
        Grade::Mistake => Tone::Warning,
        _ => Tone::Bad,
    }
}

/// Draws the directions, and labels the best move and the one that was played.
pub(crate) fn draw_judged(area: &Canvas, judgement: &Judgement, formation: Option<&FormationRow>) {
    draw(area, judgement.assessment(), formation, |direction| {
        match (direction == judgement.best(), direction == judgement.played()) {
            (true, true) => (Tone::Good, "played ✓"),
            (true, false) => (Tone::Good, "best"),
            (false, true) => (judgement.grade().map_or(Tone::Plain, tone_of), "played"),
            (false, false) => (Tone::Plain, ""),
        }
    });
}

/// Draws the directions for a board on which no move has been made yet.
pub(crate) fn draw_assessed(
    area: &Canvas,
    assessment: &Assessment,
    formation: Option<&FormationRow>,
) {
    draw(area, assessment, formation, |direction| {
        if assessment.best() == Some(direction) { (Tone::Good, "best") } else { (Tone::Plain, "") }
    });
}

/// Draws a row for each direction, with the tone and the label that `label` gives it. A formation's
/// exact chances take the place of the engine's chances and risks.
pub(crate) fn draw(
    area: &Canvas,
    assessment: &Assessment,
    formation: Option<&FormationRow>,
    label: impl Fn(Direction) -> (Tone, &'static str),
) {
    draw_headings(area, assessment, formation);
    for (y, direction) in (1..).zip(Direction::ALL) {
        let Some(outlook) = assessment.outlook(direction) else {
            area.print(0, y, Tone::Muted, &format!("{} {:>4}", direction.arrow(), "–"));
            continue;
        };
        let (points, risk) =
            (outlook.points.map(|points| assessment.shown(points)), Percent(outlook.risk));
        let figures = match (formation.map(|row| row.chance(direction)), outlook.chance, points) {
            (Some(Some(exact)), _, Some(points)) => format!("{:>6.2}%{points:>10}", exact * 100.0),
            (Some(None), _, Some(points)) => format!("{:>7}{points:>10}", "n/a"),
            (_, Some(chance), Some(points)) => {
                format!("{:>4} {points:>7} {risk:>4}", Percent(chance))
            }
            (_, None, Some(points)) => format!("{points:>12} {risk:>4}"),
            (_, _, None) => format!("{risk:>4}"),
        };
        let (tone, label) = label(direction);
        area.print(0, y, tone, &format!("{} {figures}", direction.arrow()));
        area.print_right(y, tone, label);
    }
}

fn draw_headings(area: &Canvas, assessment: &Assessment, formation: Option<&FormationRow>) {
    let moves = Outlook::RISK_MOVES;
    let headings = match (formation, assessment.next_tile()) {
        (Some(formation), _) => {
            return area.print_figure(0, "Chances in", Tone::Accent, &formation.name);
        }
        (None, Some(tile)) => format!("{:<15} {moves}-move risk", format!("to {tile:<4} points")),
        (None, None) if assessment.is_exact() => format!("  exact points  {moves}-move risk"),
        (None, None) => format!("Risk of losing in {moves} moves"),
    };
    area.print(0, 0, Tone::Muted, &headings);
}
