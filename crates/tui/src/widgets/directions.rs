//! What each of the four directions is worth on one board.

use replay2048_analysis::json::FormationRow;
use replay2048_analysis::{Assessment, Grade, Judgement, Outlook};
use replay2048_core::Direction;
use replay2048_record::text::grouped;

use crate::draw::canvas::{Canvas, Tone};

/// The formation's name, and the four directions.
pub(crate) const ROWS: usize = 5;
/// Beside points, a risk that would read as 0% is clutter.
const LEAST_RISK_SHOWN: f32 = 0.005;

pub(crate) fn tone_of(grade: Grade) -> Tone {
    match grade {
        Grade::Inaccuracy => Tone::Muted,
        Grade::Mistake => Tone::Warning,
        _ => Tone::Bad,
    }
}

/// With the best move and the played one labelled.
pub(crate) fn draw_judged(area: &Canvas, judgement: &Judgement, formation: Option<&FormationRow>) {
    draw(area, formation, LEAST_RISK_SHOWN, |way| {
        let (tone, label) = match (way == judgement.best(), way == judgement.played()) {
            (true, true) => (Tone::Good, "played ✓"),
            (true, false) => (Tone::Good, "best"),
            (false, true) => (judgement.grade().map_or(Tone::Plain, tone_of), "played"),
            (false, false) => (Tone::Plain, ""),
        };
        Some((judgement.assessment().outlook(way)?, tone, label))
    });
}

/// For a board on which no move has been made.
pub(crate) fn draw_assessed(
    area: &Canvas,
    assessment: &Assessment,
    formation: Option<&FormationRow>,
) {
    draw(area, formation, 0.0, |way| {
        let is_best = assessment.best() == Some(way);
        let (tone, label) = if is_best { (Tone::Good, "best") } else { (Tone::Plain, "") };
        Some((assessment.outlook(way)?, tone, label))
    });
}

/// `row` gives a direction's outlook, tone and label, or `None` if it is no move.
pub(crate) fn draw_with_every_risk<'a>(
    area: &Canvas,
    row: impl Fn(Direction) -> Option<(Outlook, Tone, &'a str)>,
) {
    draw(area, None, 0.0, row);
}

/// A formation's chances take the place of the risks.
fn draw<'a>(
    area: &Canvas,
    formation: Option<&FormationRow>,
    least_risk: f32,
    row: impl Fn(Direction) -> Option<(Outlook, Tone, &'a str)>,
) {
    if let Some(formation) = formation {
        area.print_figure(0, "Chances in", Tone::Accent, &formation.name);
    }
    for (y, way) in (1..).zip(Direction::ALL) {
        let Some((outlook, tone, label)) = row(way) else {
            area.print(0, y, Tone::Muted, &format!("{} {:>8}", way.arrow(), "–"));
            continue;
        };
        let risk = format!("{:.0}% risk", outlook.risk * 100.0);
        let beside_points = match formation.map(|it| it.chance(way)) {
            Some(Some(chance)) => format!("{:.2}%", chance * 100.0),
            Some(None) => "n/a".into(),
            None if outlook.risk < least_risk => String::new(),
            None => risk.clone(),
        };
        let worth = match outlook.points {
            Some(points) => format!("{:>8} {beside_points:>8}", grouped(points.round() as u64)),
            None => format!("{risk:>9}"),
        };
        area.print(0, y, tone, &format!("{} {worth}", way.arrow()));
        area.print_right(y, tone, label);
    }
}
