//! Drawing what the analysis has found.

use replay2048_analysis::{Grade, Judgement};
use replay2048_core::Direction;
use replay2048_record::text::grouped;
use replay2048_report::FormationRow;

use super::analysis::Findings;
use super::track::Track;
use crate::canvas::{Canvas, Tone};

/// The four directions, and a blank row.
pub(super) const DIRECTION_ROWS: usize = 5;
const BARS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

pub(super) fn tone_of(grade: Grade) -> Tone {
    match grade {
        Grade::Inaccuracy => Tone::Muted,
        Grade::Mistake => Tone::Warning,
        _ => Tone::Bad,
    }
}

/// The outlook over the whole game, in the two rows above the track's marks.
pub(super) fn draw_graph(canvas: &Canvas, track: Track, findings: &Findings) {
    let highest = findings.spans.iter().map(|span| span.height).fold(f32::MIN_POSITIVE, f32::max);
    let mut columns: Vec<Option<(f32, Option<Grade>)>> = vec![None; track.right()];
    let ends = findings.spans.iter().skip(1).map(|span| span.at).chain([findings.judged()]);
    for (span, end) in findings.spans.iter().zip(ends) {
        let first = track.column_of(span.at);
        for (x, column) in
            columns.iter_mut().enumerate().take(track.column_of(end).max(first + 1)).skip(first)
        {
            let (height, worst) = column.unwrap_or((span.height, None));
            *column = Some((height.min(span.height), worst.max(span.worst.filter(|_| x == first))));
        }
    }
    // Where there are too many marks to tell apart, only the worst are drawn.
    let least =
        if findings.mistakes.len() > columns.len() / 2 { Grade::Blunder } else { Grade::Mistake };
    for (x, (height, worst)) in
        columns.into_iter().enumerate().filter_map(|(x, column)| Some((x, column?)))
    {
        let eighths = ((height / highest * 16.0).round() as usize).clamp(1, 16);
        let mark = worst.filter(|&grade| grade >= least);
        let tone = mark.map_or(Tone::Muted, tone_of);
        canvas.print(x, track.y - 3, tone, BARS[eighths.saturating_sub(8)]);
        canvas.print(x, track.y - 2, tone, BARS[eighths.min(8)]);
        if let Some(grade) = mark {
            canvas.print(x, track.y - 1, tone, if grade == Grade::Mistake { "?" } else { "⁇" });
        }
    }
}

/// The worth of each direction on the board that is shown, under the name of its formation if any.
pub(super) fn draw_directions(
    area: &Canvas,
    judgement: &Judgement,
    formation: Option<&FormationRow>,
) {
    if let Some(formation) = formation {
        area.print_figure(0, "Chances in", Tone::Accent, &formation.name);
    }
    for (y, way) in (1..).zip(Direction::ALL) {
        let Some(outlook) = judgement.assessment().outlook(way) else {
            area.print(0, y, Tone::Muted, &format!("{} {:>8}", way.arrow(), "–"));
            continue;
        };
        let (tone, label) = match (way == judgement.best(), way == judgement.played()) {
            (true, true) => (Tone::Good, "played ✓"),
            (true, false) => (Tone::Good, "best"),
            (false, true) => (judgement.grade().map_or(Tone::Plain, tone_of), "played"),
            (false, false) => (Tone::Plain, ""),
        };
        let risk = format!("{:.0}% risk", outlook.risk * 100.0);
        let beside_points = match formation.map(|it| it.chance(way)) {
            Some(Some(chance)) => format!("{:.2}%", chance * 100.0),
            Some(None) => "n/a".into(),
            None if outlook.risk < 0.005 => String::new(),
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

/// A sentence on the coming move, if there is anything to say.
pub(super) fn remark(judgement: &Judgement) -> Option<(Tone, String)> {
    let (grade, played, best) = (judgement.grade()?, judgement.played(), judgement.best());
    Some((
        tone_of(grade),
        format!("Next, {grade}: {played} costs {}; {best} is best.", judgement.cost()),
    ))
}
