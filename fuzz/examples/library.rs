//! Fuzzes a library's labels, results and caches, and its search filters.

#![no_main]

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;

use replay2048_analysis::Engine;
use replay2048_core::{Direction, Game, Log, Rules, Variant};
use replay2048_fuzz::{add_seed, assert_printable, case, put, scratch};
use replay2048_library::{
    Catalogue, Filter, Games, Labels, Order, Results, ReviewSummary, Reviews, cached_review, paths,
};
use replay2048_record::{Coding, Library, Replay, Timeline};
use serde_json::Value;

/// A finished 2x2 game.
static GAME: LazyLock<Timeline> = LazyLock::new(|| {
    let variant = Variant::new("2x2".parse().unwrap(), Rules::Classic);
    let (mut game, mut log) = (Game::new(variant, 42), Log::seeded(variant, 42));
    while let Some(turn) =
        Direction::ALL.into_iter().find_map(|direction| game.play(direction).ok())
    {
        log.push(turn.direction, turn.spawn);
    }
    Timeline::new(Replay::new(log).unwrap())
});

/// A library that holds [`GAME`], as `imported/game`.
static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    put(&scratch().join("imported/game.r2048"), &GAME.replay().to_binary(Coding::Plain));
    Library::at(scratch())
});

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::read(&Games::of(&LIBRARY), &Labels::default()).unwrap());

/// The path of the one file that the case has made directly in the cache, and its original contents.
static CACHE: LazyLock<(PathBuf, String)> = LazyLock::new(|| {
    let path = only_file_in("cache");
    (path.clone(), fs::read_to_string(path).unwrap())
});

static REVIEW_FILE: LazyLock<PathBuf> = LazyLock::new(|| {
    LazyLock::force(&SUMMARY);
    only_file_in("cache/reviews")
});

static SUMMARY: LazyLock<ReviewSummary> = LazyLock::new(|| {
    Reviews::read(&LIBRARY).review(&GAME, |_| ControlFlow::Continue(())).unwrap().clone()
});

fn only_file_in(folder: &str) -> PathBuf {
    let mut paths =
        fs::read_dir(scratch().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.is_file()).unwrap()
}

/// A valid line takes effect, whatever bytes come before it.
fn check_labels(bytes: &[u8]) {
    let line = br#"{"version":1,"game":"imported/game","change":{"tag":"last"}}"#;
    let entry = CATALOGUE.games()[0].entry();
    put(&paths::labels(&LIBRARY), &[bytes, b"\n", line].concat());
    let labels = Labels::read(&LIBRARY);
    assert!(labels.of(entry).tags.contains("last"));
    assert_printable(labels.of(entry).caption());
}

/// A valid line counts exactly once, whatever bytes come before it.
fn check_results(bytes: &[u8]) {
    let answers = |file: &[u8]| {
        put(&paths::results(&LIBRARY), file);
        let results = Results::read(&LIBRARY);
        assert!(results.drills().iter().all(|drill| drill.last_tried().is_some()));
        for puzzle in results.puzzles() {
            assert!(puzzle.due().is_none() || puzzle.answers.iter().any(|answer| !answer.1));
        }
        results.puzzles().iter().map(|puzzle| puzzle.answers.len()).sum::<usize>()
    };
    let line = include_str!("../seeds/results.jsonl").lines().last().unwrap().as_bytes();
    assert_eq!(answers(&[bytes, b"\n", line].concat()), answers(bytes) + 1);
}

/// A filter matches if and only if each of its terms does.
fn check_filter(text: &str) {
    let game = &CATALOGUE.games()[0];
    let matches = |text: &str| text.parse::<Filter>().map(|filter| filter.matches(game));
    match matches(text) {
        Ok(all) => assert_eq!(all, text.split_whitespace().all(|term| matches(term).unwrap())),
        Err(error) => assert_printable(error),
    }
}

/// The catalogue's first line without its checksum, and its game's stamp and facts.
fn catalogue_parts() -> (&'static str, Value, Value) {
    LazyLock::force(&CATALOGUE);
    let (header, rows) = CACHE.1.split_once('\n').unwrap();
    let [(stamp, facts)] = serde_json::from_str::<[(Value, Value); 1]>(rows).unwrap();
    (header.rsplit_once(' ').unwrap().0, stamp, facts)
}

/// The game is listed whatever facts are cached for it, even with a valid checksum.
fn check_catalogue(facts: &[u8]) {
    let (header, stamp, _) = catalogue_parts();
    let rows = [format!("[[{stamp},").as_bytes(), facts, b"]]"].concat();
    let header = format!("{header} {:08x}\n", crc32fast::hash(&rows));
    put(&CACHE.0, &[header.as_bytes(), &rows].concat());
    let catalogue = Catalogue::read(&Games::of(&LIBRARY), &Labels::default()).unwrap();
    let [game] = catalogue.games() else { panic!("the library has one game") };
    assert_eq!(game.entry(), CATALOGUE.games()[0].entry());
    Order::ALL.iter().for_each(|order| drop(order.key(game)));
    assert!(catalogue.bests(None).scores().count() <= 1);
}

/// A cached summary that has been altered is never used.
fn check_reviews(bytes: &[u8]) {
    put(&CACHE.0, bytes);
    assert!(Reviews::read(&LIBRARY).get(&GAME).is_none_or(|summary| *summary == *SUMMARY));
}

/// Every move is judged whatever review is cached, even with a valid checksum.
fn check_assessments(body: &[u8]) {
    put(&REVIEW_FILE, &[&crc32fast::hash(body).to_le_bytes(), body].concat());
    let engine = Engine::default();
    let review = cached_review(&LIBRARY, GAME.replay(), &engine, |_| ControlFlow::Continue(()));
    assert_eq!(review.judgements().len(), GAME.moves());
    let marks = ReviewSummary::from(&review).marks;
    assert!(review.turning_point().is_none_or(|number| marks.contains(&number)));
}

fn add_seeds() {
    match case() {
        "catalogue" => add_seed(catalogue_parts().2.to_string().as_bytes()),
        "reviews" => {
            LazyLock::force(&SUMMARY);
            add_seed(CACHE.1.as_bytes());
        }
        "assessments" => add_seed(&fs::read(&*REVIEW_FILE).unwrap()[4..]),
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(init: add_seeds(), |bytes: &[u8]| {
    match case() {
        "labels" => check_labels(bytes),
        "results" => check_results(bytes),
        "filter" => check_filter(&String::from_utf8_lossy(bytes)),
        "catalogue" => check_catalogue(bytes),
        "reviews" => check_reviews(bytes),
        "assessments" => check_assessments(bytes),
        other => panic!("no case is named {other}"),
    }
});
