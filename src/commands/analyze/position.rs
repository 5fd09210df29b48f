//! One board in words, with what each direction is worth there.

use replay2048_analysis::Assessment;
use replay2048_analysis::json::FormationRow;
use replay2048_core::{Board, Direction};
use replay2048_record::text::grouped;

/// The answer to `--board`.
pub(super) fn whole(board: &Board, assessment: &Assessment, formations: &[FormationRow]) -> String {
    let best = assessment.best();
    let has_points = best.and_then(|way| assessment.outlook(way)?.points).is_some();
    let judge = match (assessment.is_exact(), has_points) {
        (true, _) => ", by perfect play.",
        (false, true) => ".",
        (false, false) => ". On this size, the engine gives only the risk of dying soon.",
    };
    let verdict = best.map_or("No move is left.".into(), |best| format!("Best is {best}{judge}"));
    let mut paragraphs = vec![verdict, figures(board, assessment, formations)];
    if !formations.is_empty() {
        let names: Vec<&str> = formations.iter().map(|it| it.name.as_str()).collect();
        paragraphs.push(format!("The chances are those within {}.", names.join(", then ")));
    }
    paragraphs.join("\n\n")
}

/// The board, and a line for each legal direction.
pub(super) fn figures(
    board: &Board,
    assessment: &Assessment,
    formations: &[FormationRow],
) -> String {
    let mut lines: Vec<_> = board.to_string().lines().map(|row| format!("    {row}")).collect();
    lines.push(String::new());
    lines.extend(Direction::ALL.into_iter().filter_map(|way| {
        let outlook = assessment.outlook(way)?;
        let points = outlook.points.map_or(String::new(), |points| {
            format!("{:>8} points to come,", grouped(points.round() as u64))
        });
        let chances = formations.iter().map(|it| match it.chance(way) {
            Some(chance) => format!(",{:>7.2}% to make {}", chance * 100.0, it.target),
            None => ", shifts a large tile".into(),
        });
        let chances: String = chances.collect();
        Some(format!("    {way:<6}{points}{:>4.0}% risk{chances}", outlook.risk * 100.0))
    }));
    lines.join("\n")
}
