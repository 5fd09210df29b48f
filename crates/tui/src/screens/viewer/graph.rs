//! The graph of a review's findings along the timeline, and the remark on the coming move.

use replay2048_analysis::{Grade, Judgement};
use replay2048_library::EIGHTHS;

use super::analysis::Findings;
use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::directions::tone_of;
use crate::widgets::track::Track;

/// Draws the outlook over the whole game, in the two rows above the track's markers.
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
    let mistakes = findings.spans.iter().filter(|span| span.worst >= Some(Grade::Mistake)).count();
    let min_grade = if mistakes > columns.len() / 2 { Grade::Blunder } else { Grade::Mistake };
    for (x, (height, worst)) in
        columns.into_iter().enumerate().filter_map(|(x, column)| Some((x, column?)))
    {
        let eighths = ((height / highest * 16.0).round() as usize).clamp(1, 16);
        let mark = worst.filter(|&grade| grade >= min_grade);
        let tone = mark.map_or(Tone::Muted, tone_of);
        canvas.print(x, track.y - 3, tone, &EIGHTHS[eighths.saturating_sub(8)].to_string());
        canvas.print(x, track.y - 2, tone, &EIGHTHS[eighths.min(8)].to_string());
        if let Some(grade) = mark {
            canvas.print(x, track.y - 1, tone, if grade == Grade::Mistake { "?" } else { "⁇" });
        }
    }
}

/// A sentence on the coming move, if there is anything to say.
pub(super) fn remark(judgement: &Judgement) -> Option<(Tone, String)> {
    let (grade, played, best) = (judgement.grade()?, judgement.played(), judgement.best());
    Some((
        tone_of(grade),
        format!("Next, {grade}: {played} costs {}; {best} is best.", judgement.cost_in_words()),
    ))
}
