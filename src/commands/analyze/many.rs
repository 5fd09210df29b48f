//! Reviews many games, and prints a line for each and then their means.
//!
//! Each size and rule set has its own line of means, and set-up games are averaged separately.
//! Every game has the same weight in a mean. A game with an illegal move is left out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use replay2048_analysis::json::ReviewRow;
use replay2048_analysis::tables::FormationTable;
use replay2048_analysis::{Engine, Grade, Review};
use replay2048_core::{Game, Variant};
use replay2048_record::Timeline;
use replay2048_record::text::{counted, grouped, printable};
use serde::Serialize;

use super::with_formations;
use crate::engines::{Engines, Reviewer};
use crate::failure::Outcome;
use crate::input::batch::{Batch, BatchItem};
use crate::output;
use crate::process::parallel::map_in_order;

/// Each review already runs in parallel, so a few games at a time keep every thread busy.
const GAMES_PER_THREAD: usize = 2;
const HEADINGS: [&str; 7] = ["Score", "Moves", "Accuracy", "?!", "?", "??", "Luck"];
const GRADES: [Grade; 3] = [Grade::Inaccuracy, Grade::Mistake, Grade::Blunder];

pub(super) fn review(batch: &Batch, engines: Engines, is_json: bool) -> Outcome {
    let reviewer = engines.reviewer();
    let games = batch.legal_items().take_while(|_| !output::is_closed()).filter_map(|item| {
        let engine = batch
            .ok_or_report(batch.suspend_progress(|| engines.for_game(&item.name, &item.replay)))?;
        Some((item, engine))
    });
    let print = |line: &str| batch.suspend_progress(|| output::line(line));
    if is_json {
        with_formations(|tables| {
            map_in_order(games, GAMES_PER_THREAD, |(item, engine)| {
                json(item, &reviewer, &engine, tables)
            })
            .inspect(|_| batch.advance())
            .try_for_each(|line| print(&line))
        })?;
    } else {
        let (mut sums, mut has_weak) = (BTreeMap::<Category, Sums>::new(), false);
        for game in map_in_order(games, GAMES_PER_THREAD, |(item, engine)| {
            GameFigures::of(item, &reviewer, &engine)
        }) {
            if sums.is_empty() {
                print(&line(HEADINGS.map(String::from), "Game"))?;
            }
            has_weak |= game
                .accuracy
                .is_some_and(|accuracy| Review::means_little(accuracy, game.decisions));
            batch.advance();
            print(&game.line())?;
            sums.entry(game.category).or_default().add(&game);
        }
        let means: String =
            sums.iter().map(|(category, sums)| format!("\n{}", sums.line(*category))).collect();
        if !means.is_empty() {
            print(&means)?;
        }
        if has_weak {
            print("\nAn accuracy in brackets means little: the choice mattered on few moves.")?;
        }
    }
    Ok(batch.finish())
}

fn json(
    item: BatchItem,
    reviewer: &Reviewer,
    engine: &Engine,
    tables: &[FormationTable],
) -> String {
    #[derive(Serialize)]
    struct FileReview<'a> {
        file: Cow<'a, str>,
        #[serde(flatten)]
        review: ReviewRow,
    }
    let game = Timeline::new(item.replay);
    let (log, review) = (game.replay().log(), reviewer.review(&game, engine, || ()));
    let review =
        ReviewRow::new(log, &review).with_formations(log, tables).explained(log, &review, engine);
    output::json(&FileReview { file: item.name.to_string_lossy(), review })
}

fn line(
    [score, moves, accuracy, inaccuracies, mistakes, blunders, luck]: [String; 7],
    name: &str,
) -> String {
    format!(
        "{score:>9} {moves:>7} {accuracy:>9} {inaccuracies:>5} {mistakes:>5} {blunders:>5} {luck:>6}  {}",
        printable(name)
    )
}

fn percent(accuracy: Option<f64>, decisions: usize) -> String {
    match accuracy {
        None => "-".into(),
        Some(accuracy) if Review::means_little(accuracy, decisions) => format!("({accuracy:.1}%)"),
        Some(accuracy) => format!("{accuracy:.1}%"),
    }
}

/// Games are averaged together only if they are in the same category.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Category {
    variant: Variant,
    is_set_up: bool,
}

/// The figures of one review that the table shows.
struct GameFigures {
    name: PathBuf,
    category: Category,
    end: Game,
    accuracy: Option<f64>,
    decisions: usize,
    marks: [usize; GRADES.len()],
    luck: f64,
}

impl GameFigures {
    fn of(BatchItem { name, replay, .. }: BatchItem, reviewer: &Reviewer, engine: &Engine) -> Self {
        let game = Timeline::new(replay);
        let (replay, review) = (game.replay(), reviewer.review(&game, engine, || ()));
        let log = replay.log();
        let ReviewRow { accuracy, luck, .. } = ReviewRow::without_moves(log, &review);
        let count = |grade| {
            review.marks().filter(|(_, judgement)| judgement.grade() == Some(grade)).count()
        };
        let category =
            Category { variant: log.variant(), is_set_up: !replay.origin().is_whole_game() };
        Self {
            name,
            category,
            end: log.play_out().game,
            accuracy,
            decisions: review.decisions(),
            marks: GRADES.map(count),
            luck,
        }
    }

    fn line(&self) -> String {
        let (score, moves) = (grouped(self.end.score()), grouped(self.end.moves() as u64));
        let [inaccuracies, mistakes, blunders] = self.marks.map(|count| count.to_string());
        let (accuracy, luck) =
            (percent(self.accuracy, self.decisions), format!("{:+.2}", self.luck));
        let cells = [score, moves, accuracy, inaccuracies, mistakes, blunders, luck];
        line(cells, &self.name.to_string_lossy())
    }
}

#[derive(Default)]
struct Sums {
    games: usize,
    score: f64,
    moves: f64,
    /// How many of the games have an accuracy.
    graded: usize,
    decisions: usize,
    accuracy: f64,
    marks: [usize; GRADES.len()],
    luck: f64,
}

impl Sums {
    fn add(&mut self, game: &GameFigures) {
        self.games += 1;
        self.score += game.end.score() as f64;
        self.moves += game.end.moves() as f64;
        self.graded += usize::from(game.accuracy.is_some());
        self.decisions += game.decisions;
        self.accuracy += game.accuracy.unwrap_or(0.0);
        self.marks.iter_mut().zip(game.marks).for_each(|(sum, count)| *sum += count);
        self.luck += game.luck;
    }

    fn line(&self, category: Category) -> String {
        let games = self.games as f64;
        let [score, moves] =
            [self.score, self.moves].map(|sum| grouped((sum / games).round() as u64));
        let mean = (self.graded > 0).then(|| self.accuracy / self.graded as f64);
        let accuracy = percent(mean, self.decisions);
        let [inaccuracies, mistakes, blunders] =
            self.marks.map(|sum| format!("{:.1}", sum as f64 / games));
        let luck = format!("{:+.2}", self.luck / games);
        let start = if category.is_set_up { ", from set-up boards" } else { "" };
        let name = format!("mean of {}, {}{start}", counted(self.games, "game"), category.variant);
        line([score, moves, accuracy, inaccuracies, mistakes, blunders, luck], &name)
    }
}
