//! What each of the four directions is worth on one board.

use replay2048_analysis::json::FormationRow;
use replay2048_analysis::{Assessment, Grade, Judgement, Outlook};
use replay2048_core::Direction;
use replay2048_record::text::grouped;

use crate::draw::canvas::{Canvas, Tone};

/// One row for the formation's name, and one for each direction.
pub(crate) const ROWS: usize = 5;
/// Beside expected points, a smaller risk is left out, since it would read as 0%.
const MIN_RISK_SHOWN: f32 = 0.005;

pub(crate) fn tone_of(grade: Grade) -> Tone {
    match grade {
        Grade::Inaccuracy => Tone::Muted,
        Grade::Mistake => Tone::Warning,
        _ => Tone::Bad,
    }
}

/// Draws the directions, and labels the best move and the one that was played.
pub(crate) fn draw_judged(area: &Canvas, judgement: &Judgement, formation: Option<&FormationRow>) {
    draw(area, formation, MIN_RISK_SHOWN, |direction| {
        let (tone, label) = match (direction == judgement.best(), direction == judgement.played()) {
            (true, true) => (Tone::Good, "played ✓"),
            (true, false) => (Tone::Good, "best"),
            (false, true) => (judgement.grade().map_or(Tone::Plain, tone_of), "played"),
            (false, false) => (Tone::Plain, ""),
        };
        Some((judgement.assessment().outlook(direction)?, tone, label))
    });
}

/// Draws the directions for a board on which no move has been made yet.
pub(crate) fn draw_assessed(
    area: &Canvas,
    assessment: &Assessment,
    formation: Option<&FormationRow>,
) {
    draw(area, formation, 0.0, |direction| {
        let is_best = assessment.best() == Some(direction);
        let (tone, label) = if is_best { (Tone::Good, "best") } else { (Tone::Plain, "") };
        Some((assessment.outlook(direction)?, tone, label))
    });
}

/// Draws the directions, with even the smallest risks. `row` gives a direction's outlook, tone and
/// label, or `None` if nothing moves that way.
pub(crate) fn draw_with_every_risk<'a>(
    area: &Canvas,
    row: impl Fn(Direction) -> Option<(Outlook, Tone, &'a str)>,
) {
    draw(area, None, 0.0, row);
}

/// Draws a row for each direction. Given a formation, its chances are shown instead of the risks.
fn draw<'a>(
    area: &Canvas,
    formation: Option<&FormationRow>,
    min_risk: f32,
    row: impl Fn(Direction) -> Option<(Outlook, Tone, &'a str)>,
) {
    if let Some(formation) = formation {
        area.print_figure(0, "Chances in", Tone::Accent, &formation.name);
    }
    for (y, direction) in (1..).zip(Direction::ALL) {
        let Some((outlook, tone, label)) = row(direction) else {
            area.print(0, y, Tone::Muted, &format!("{} {:>8}", direction.arrow(), "–"));
            continue;
        };
        let risk = format!("{:.0}% risk", outlook.risk * 100.0);
        let beside_points = match formation.map(|formation| formation.chance(direction)) {
            Some(Some(chance)) => format!("{:.2}%", chance * 100.0),
            Some(None) => "n/a".into(),
            None if outlook.risk < min_risk => String::new(),
            None => risk.clone(),
        };
        let worth = match outlook.points {
            Some(points) => format!("{:>8} {beside_points:>8}", grouped(points.round() as u64)),
            None => format!("{risk:>9}"),
        };
        area.print(0, y, tone, &format!("{} {worth}", direction.arrow()));
        area.print_right(y, tone, label);
    }
}
