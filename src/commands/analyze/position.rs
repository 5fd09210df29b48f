//! The text that describes one board, and the value of each direction on it.

use replay2048_analysis::Assessment;
use replay2048_analysis::json::FormationRow;
use replay2048_core::{Board, Direction};
use replay2048_record::text::grouped;

/// The whole output of `analyze --board`.
pub(super) fn render(
    board: &Board,
    assessment: &Assessment,
    formations: &[FormationRow],
) -> String {
    let best = assessment.best();
    let has_points = best.and_then(|direction| assessment.outlook(direction)?.points).is_some();
    let judge = match (assessment.is_exact(), has_points) {
        (true, _) => ", by perfect play.",
        (false, true) => ".",
        (false, false) => ". On this size, the engine gives only the risk of dying soon.",
    };
    let verdict = best.map_or("No move is left.".into(), |best| format!("Best is {best}{judge}"));
    let mut paragraphs = vec![verdict, figures(board, assessment, formations)];
    if !formations.is_empty() {
        let names: Vec<&str> = formations.iter().map(|formation| formation.name.as_str()).collect();
        paragraphs
            .push(format!("The chances are for these formations: {}.", names.join(", then ")));
    }
    paragraphs.join("\n\n")
}

/// Draws the board, followed by a line for each legal direction.
pub(super) fn figures(
    board: &Board,
    assessment: &Assessment,
    formations: &[FormationRow],
) -> String {
    let mut lines: Vec<_> = board.to_string().lines().map(|row| format!("    {row}")).collect();
    lines.push(String::new());
    lines.extend(Direction::ALL.into_iter().filter_map(|direction| {
        let outlook = assessment.outlook(direction)?;
        let points = outlook.points.map_or(String::new(), |points| {
            format!("{:>8} points to come,", grouped(points.round() as u64))
        });
        let chances = formations.iter().map(|formation| match formation.chance(direction) {
            Some(chance) => format!(",{:>7.2}% to make {}", chance * 100.0, formation.target),
            None => ", shifts a large tile".into(),
        });
        let chances: String = chances.collect();
        Some(format!("    {direction:<6}{points}{:>4.0}% risk{chances}", outlook.risk * 100.0))
    }));
    lines.join("\n")
}
