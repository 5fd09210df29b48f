use std::fmt::Write;
use std::path::{Path, PathBuf};

use replay2048_analysis::{Grade, Review, luck, suspicious_luck};
use replay2048_core::Direction;
use replay2048_record::text::{counted, grouped};
use replay2048_record::{Library, Rejection, Timeline};
use replay2048_report::ReviewRow;

use crate::failure::{Exit, Failure, Outcome};
use crate::game_args::{Depth, Jobs};
use crate::{input, output};

const WORST_SHOWN: usize = 3;

/// Review a game: accuracy, luck, the turning point and the worst moves
///
/// Analysing an unfinished game of your own in the library marks it assisted.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyse",
    after_help = "Example:
  replay2048 analyze last"
)]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,

    #[command(flatten)]
    depth: Depth,

    #[command(flatten)]
    jobs: Jobs,

    /// Print one JSON object, with every move in it
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let engine = self.depth.engine()?;
        self.jobs.apply()?;
        let (name, opened) = input::open(&self.replay)?;
        let timeline = Timeline::new(opened.replay);
        match timeline.verdict() {
            Err(illegal @ Rejection::IllegalMove(_)) => {
                return Err(Failure::bad_replay(&name, illegal));
            }
            Err(other) => output::note(&name, other),
            Ok(_) => {}
        }
        mark_if_in_progress(&name, &timeline)?;
        let (log, progress) =
            (timeline.replay().log(), output::progress(timeline.moves(), "moves"));
        let review = Review::of(log, &engine, || progress.inc(1));
        progress.finish_and_clear();
        let row = ReviewRow::new(&review, luck(log));
        if self.json {
            output::line(output::json(&row))?;
        } else {
            output::line(summary(&timeline, &review, &row) + &worst_moves(&timeline, &review))?;
        }
        Ok(Exit::Done)
    }
}

fn mark_if_in_progress(file: &Path, timeline: &Timeline) -> Outcome<()> {
    let Ok(library) = Library::locate() else { return Ok(()) };
    if let Some(entry) = library.find(file).filter(|entry| entry.is_spoiled_by_analysis(timeline)) {
        library.mark_assisted(&entry).map_err(|error| Failure::trouble_with(file, error))?;
        output::note(file, "the game is not over, so it is now marked assisted");
    }
    Ok(())
}

fn summary(timeline: &Timeline, review: &Review, row: &ReviewRow) -> String {
    let end = timeline.end();
    let count = |grade: Grade| {
        review.marks().filter(|(_, judgement)| judgement.grade() == Some(grade)).count()
    };
    let verdict = match row.luck {
        luck if suspicious_luck(end.variant().size()).is_some_and(|bar| luck >= bar) => {
            "far kinder than chance"
        }
        2.0.. => "kind spawns",
        ..=-2.0 => "harsh spawns",
        _ => "ordinary spawns",
    };
    let lines = [
        (
            "Game",
            format!(
                "{}, score {}, {}",
                end.variant(),
                grouped(end.score()),
                counted(end.moves(), "move")
            ),
        ),
        (
            "Accuracy",
            row.accuracy.map_or("no move to grade".into(), |accuracy| format!("{accuracy:.1}%")),
        ),
        ("Inaccuracies", count(Grade::Inaccuracy).to_string()),
        ("Mistakes", count(Grade::Mistake).to_string()),
        ("Blunders", count(Grade::Blunder).to_string()),
        ("Luck", format!("{:+.2} standard deviations: {verdict}", row.luck)),
        (
            "Turning point",
            row.turning_point
                .map_or("none".into(), |number| format!("move {}", grouped(number as u64))),
        ),
    ];
    let mut text = lines.map(|(label, value)| format!("{label:<15}{value}")).join("\n");
    if let Some(number) = row.beyond_strength_from {
        let _ = write!(
            text,
            "\n\nFrom move {} on, this game is beyond the engine's strength, and is not graded.",
            grouped(number as u64)
        );
    } else if review
        .judgements()
        .first()
        .is_some_and(|judgement| judgement.outlook().points.is_none())
    {
        text += "\n\nOn this size, the engine grades only the risk of dying within a few moves.";
    }
    text
}

/// The turning point, and the marks that lost the largest share of the game's future.
fn worst_moves(timeline: &Timeline, review: &Review) -> String {
    let (mut marks, turning): (Vec<_>, _) = (review.marks().collect(), review.turning_point());
    marks.sort_by(|one, other| other.1.cost().loss.total_cmp(&one.1.cost().loss));
    marks.sort_by_key(|&(number, _)| Some(number) != turning);
    marks.truncate(WORST_SHOWN);
    marks.sort_by_key(|&(number, _)| number);
    let mut text = String::new();
    for (number, judgement) in marks {
        let grade = judgement.grade().map(|grade| grade.to_string()).unwrap_or_default();
        let (played, best, cost) = (judgement.played(), judgement.best(), judgement.cost());
        let _ = write!(
            text,
            "\n\nMove {}, {grade}: {played} cost {cost}; best was {best}\n",
            grouped(number as u64)
        );
        for row in timeline.seek(number - 1).board().to_string().lines() {
            let _ = write!(text, "\n    {row}");
        }
        text.push('\n');
        for (way, outlook) in Direction::ALL
            .into_iter()
            .filter_map(|way| Some((way, judgement.assessment().outlook(way)?)))
        {
            let points = outlook.points.map_or(String::new(), |points| {
                format!("{:>8} points to come,", grouped(points as u64))
            });
            let _ = write!(text, "\n    {way:<6}{points}{:>4.0}% risk", outlook.risk * 100.0);
        }
    }
    text
}
