//! The text that describes one board, and the value of each direction on it.

use replay2048_analysis::json::FormationRow;
use replay2048_analysis::{Assessment, Caveat, Outlook, Percent};
use replay2048_core::{Board, Direction};

/// The whole output of `analyze --board`.
pub(super) fn render(
    board: &Board,
    assessment: &Assessment,
    formations: &[FormationRow],
) -> String {
    let has_points = assessment.best_outlook().is_some_and(|outlook| outlook.points.is_some());
    let judge = match (assessment.is_exact(), has_points) {
        (true, _) => ", by perfect play.".into(),
        (false, true) => ".".into(),
        (false, false) => format!(". {}", Caveat::OnlyRisk),
    };
    let verdict = assessment
        .best()
        .map_or("No move is left.".into(), |best| format!("Best is {best}{judge}"));
    let mut paragraphs = vec![verdict, boards(&[("", board)])];
    paragraphs.extend(assessment.best().map(|_| figures(assessment, formations)));
    if !formations.is_empty() {
        let names: Vec<&str> = formations.iter().map(|formation| formation.name.as_str()).collect();
        let names = names.join(", then ");
        paragraphs.push(format!("The exact chances are for these formations: {names}."));
    }
    paragraphs.join("\n\n")
}

/// Draws boards side by side under their captions, in as many rows as fit the usual window.
pub(super) fn boards(captioned: &[(&str, &Board)]) -> String {
    const WINDOW: usize = 80;
    const GAP: usize = 4;
    let blocks = captioned.iter().map(|(caption, board)| {
        let caption = (!caption.is_empty()).then(|| caption.to_string());
        caption.into_iter().chain(board.to_string().lines().map(String::from)).collect()
    });
    let blocks: Vec<Vec<String>> = blocks.collect();
    let width = blocks.iter().flatten().map(String::len).max().unwrap_or(0) + GAP;
    let rows = blocks.chunks((WINDOW / width).max(1)).map(|blocks| {
        let line = |y: usize| blocks.iter().map(|block| format!("{:>width$}", block[y])).collect();
        (0..blocks[0].len()).map(line).collect::<Vec<String>>().join("\n")
    });
    rows.collect::<Vec<_>>().join("\n\n")
}

/// A line for each legal direction.
pub(super) fn figures(assessment: &Assessment, formations: &[FormationRow]) -> String {
    let lines = Direction::ALL.into_iter().filter_map(|direction| {
        let outlook = assessment.outlook(direction)?;
        let chance = outlook.chance.zip(assessment.next_tile());
        let mut parts = Vec::new();
        parts.extend(chance.map(|(chance, tile)| format!("{:>4} to make {tile}", Percent(chance))));
        parts.extend(
            outlook.points.map(|points| format!("{:>8} points to come", assessment.shown(points))),
        );
        parts.push(format!("{:>4} risk in {} moves", Percent(outlook.risk), Outlook::RISK_MOVES));
        let mut line = format!("    {direction:<6}{}", parts.join(", "));
        for formation in formations {
            line += &match formation.chance(direction) {
                Some(chance) => {
                    format!("\n{:>14.2}% to make {}, exactly", chance * 100.0, formation.target)
                }
                None => format!("\n{:10}shifts a large tile", ""),
            };
        }
        Some(line)
    });
    lines.collect::<Vec<_>>().join("\n")
}
