//! Reviews of many games: a line for each, and their means.
//!
//! Each size and rule set has its own line of means, with set-up games apart. Every game weighs the
//! same in it, and a game with an illegal move is left out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use replay2048_analysis::json::ReviewRow;
use replay2048_analysis::tables::FormationTable;
use replay2048_analysis::{Engine, Grade, Review, luck};
use replay2048_core::{Game, Variant};
use replay2048_record::text::{counted, grouped, printable};
use serde::Serialize;

use super::with_formations;
use crate::engines::Engines;
use crate::failure::Outcome;
use crate::input::batch::{Batch, Item};
use crate::output;
use crate::process::parallel::map_in_order;

/// A review is parallel in itself, so a few at once keep every thread busy.
const GAMES_PER_THREAD: usize = 2;
const HEADINGS: [&str; 7] = ["Score", "Moves", "Accuracy", "?!", "?", "??", "Luck"];
const GRADES: [Grade; 3] = [Grade::Inaccuracy, Grade::Mistake, Grade::Blunder];

pub(super) fn review(batch: &Batch, engines: Engines, is_json: bool) -> Outcome {
    let games = batch.legal_items().take_while(|_| !output::is_closed()).filter_map(|item| {
        let engine = batch.keep(batch.aside(|| engines.for_game(&item.name, &item.replay)))?;
        Some((item, engine))
    });
    let print = |line: &str| batch.aside(|| output::line(line));
    if is_json {
        with_formations(|tables| {
            map_in_order(games, GAMES_PER_THREAD, |(item, engine)| json(&item, &engine, tables))
                .inspect(|_| batch.advance())
                .try_for_each(|line| print(&line))
        })?;
    } else {
        let mut sums = BTreeMap::<Kind, Sums>::new();
        for game in
            map_in_order(games, GAMES_PER_THREAD, |(item, engine)| Figures::of(item, &engine))
        {
            if sums.is_empty() {
                print(&line(HEADINGS.map(String::from), "Game"))?;
            }
            batch.advance();
            print(&game.line())?;
            sums.entry(game.kind).or_default().add(&game);
        }
        let means: String =
            sums.iter().map(|(kind, sums)| format!("\n{}", sums.line(*kind))).collect();
        if !means.is_empty() {
            print(&means)?;
        }
    }
    Ok(batch.finish())
}

fn json(item: &Item, engine: &Engine, tables: &[FormationTable]) -> String {
    #[derive(Serialize)]
    struct FileReview<'a> {
        file: Cow<'a, str>,
        #[serde(flatten)]
        review: ReviewRow,
    }
    let log = item.replay.log();
    let review = ReviewRow::new(&Review::of(log, engine, || ()), luck(log));
    let review = review.with_formations(log, tables);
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

fn percent(accuracy: Option<f64>) -> String {
    accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.1}%"))
}

/// Games whose figures can be compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    variant: Variant,
    is_set_up: bool,
}

/// What is kept of one review.
struct Figures {
    name: PathBuf,
    kind: Kind,
    end: Game,
    accuracy: Option<f64>,
    marks: [usize; GRADES.len()],
    luck: f64,
}

impl Figures {
    fn of(Item { name, replay, .. }: Item, engine: &Engine) -> Self {
        let log = replay.log();
        let review = Review::of(log, engine, || ());
        let ReviewRow { accuracy, luck, .. } = ReviewRow::new(&review, luck(log));
        let count = |grade| review.marks().filter(|(_, it)| it.grade() == Some(grade)).count();
        let kind = Kind { variant: log.variant(), is_set_up: !replay.origin().is_whole_game() };
        Self { name, kind, end: log.play_out().game, accuracy, marks: GRADES.map(count), luck }
    }

    fn line(&self) -> String {
        let (score, moves) = (grouped(self.end.score()), grouped(self.end.moves() as u64));
        let [inaccuracies, mistakes, blunders] = self.marks.map(|count| count.to_string());
        let (accuracy, luck) = (percent(self.accuracy), format!("{:+.2}", self.luck));
        let cells = [score, moves, accuracy, inaccuracies, mistakes, blunders, luck];
        line(cells, &self.name.to_string_lossy())
    }
}

#[derive(Default)]
struct Sums {
    games: usize,
    score: f64,
    moves: f64,
    /// The games that have an accuracy.
    graded: usize,
    accuracy: f64,
    marks: [usize; GRADES.len()],
    luck: f64,
}

impl Sums {
    fn add(&mut self, game: &Figures) {
        self.games += 1;
        self.score += game.end.score() as f64;
        self.moves += game.end.moves() as f64;
        self.graded += usize::from(game.accuracy.is_some());
        self.accuracy += game.accuracy.unwrap_or(0.0);
        self.marks.iter_mut().zip(game.marks).for_each(|(sum, count)| *sum += count);
        self.luck += game.luck;
    }

    fn line(&self, kind: Kind) -> String {
        let games = self.games as f64;
        let [score, moves] =
            [self.score, self.moves].map(|sum| grouped((sum / games).round() as u64));
        let accuracy = percent((self.graded > 0).then(|| self.accuracy / self.graded as f64));
        let [inaccuracies, mistakes, blunders] =
            self.marks.map(|sum| format!("{:.1}", sum as f64 / games));
        let luck = format!("{:+.2}", self.luck / games);
        let start = if kind.is_set_up { ", from set-up boards" } else { "" };
        let name = format!("mean of {}, {}{start}", counted(self.games, "game"), kind.variant);
        line([score, moves, accuracy, inaccuracies, mistakes, blunders, luck], &name)
    }
}
