//! The Progress screen, and the cache of reviews that it shares with other screens.

use std::fs;
use std::ops::ControlFlow;

use replay2048_analysis::tables::Exact;
use replay2048_library::{Games, Goal, Reviews, paths};
use replay2048_record::{Library, Timeline, Timestamp};

use super::rig::*;
use crate::Start;
use crate::background::gauge::Gauge;
use crate::draw::colours::Depth;

/// A library with this many lost games on 2x3, one a day.
fn with_games(count: u64, start: Start) -> Rig {
    let home = tempfile::tempdir().unwrap();
    for seed in 1..=count {
        let mut game = circling("2x3", seed, 999);
        game.set_started(Timestamp::from_unix(1_790_000_000 + seed * 86_400));
        Games::of(&Library::at(home.path())).keep(&game).unwrap();
    }
    Rig::at(home, start, Depth::None)
}

fn library(rig: &Rig) -> Library {
    Library::at(rig.home.path())
}

fn open_progress(rig: &mut Rig) -> &mut Rig {
    for _ in 0..12 {
        if rig.has("▶ Progress") {
            break;
        }
        rig.press("↓");
    }
    rig.press("\n")
}

fn reviews_made(rig: &Rig) -> usize {
    let reviews = Reviews::read(&library(rig));
    rig.games().into_iter().filter_map(|game| reviews.get(&Timeline::new(game))).count()
}

#[test]
fn labels_that_cannot_be_read_are_named_and_stop_nothing() {
    const NOTICE: &str = "labels.jsonl: it cannot be read";
    let mut rig = with_games(1, Start::Menu);
    fs::create_dir(paths::labels(&library(&rig))).unwrap();
    open_progress(&mut rig).shows(NOTICE).shows("Games 1 ");
    rig.press("\n").shows(NOTICE).shows("Library · 1 game");
    rig.reopen(Start::Mistakes).shows(NOTICE).shows("of your game");
}

#[test]
fn with_nothing_to_show_each_page_says_how_to_get_something() {
    let mut rig = Rig::new(Start::Menu);
    Games::of(&library(&rig)).import(&circling("2x3", 3, 999)).unwrap();
    open_progress(&mut rig).snapshot("progress_none").press("↓or→").shows("not tried a drill");
    rig.press("↓o→").shows("not answered a puzzle").press("?").snapshot("help_progress");
}

#[test]
fn a_game_that_is_claimed_in_the_library_counts_on_coming_back() {
    let mut rig = Rig::new(Start::Menu);
    Games::of(&library(&rig)).import(&circling("2x3", 3, 999)).unwrap();
    open_progress(&mut rig).press("\n").awaits("2x3").press("i\x1b");
    rig.awaits("2x3 classic, marked as mine").shows("Games 1 ").awaits("% in 1 game");
}

#[test]
fn twenty_games_are_reviewed_on_a_visit_and_the_rest_on_request() {
    let mut rig = with_games(24, Start::Menu);
    Games::of(&library(&rig)).keep(&circling("2x3", 99, 3)).unwrap();
    open_progress(&mut rig).shows("reviewing: 20 games to go").awaits("% in 20 games");
    rig.snapshot("progress").press("r").awaits("% in 24 games");
    assert!(!rig.has("review"), "{}", rig.screen());
    assert_eq!(reviews_made(&rig), 24);
}

#[test]
fn reviewing_stops_on_request_and_when_the_screen_closes() {
    let mut rig = with_games(9, Start::Menu);
    open_progress(&mut rig).press("r").wait(0).wait(0).shows("r review all");
    assert_eq!(reviews_made(&rig), 1);
    rig.press("r").press("\x1b").wait(0).wait(0);
    assert_eq!(reviews_made(&rig), 2);

    let gauge = Gauge::default();
    let reporter = gauge.reporter(None);
    assert_eq!((reporter.report(0.5).is_continue(), gauge.percent()), (true, Some(50)));
    drop(gauge);
    assert!(reporter.report(0.6).is_break());
}

#[test]
fn ten_tries_at_a_drill_are_there_after_a_restart() {
    let board = replay2048_record::position::read("16 8 8/2 4 0").unwrap().board;
    let mut rig = Rig::new(Start::Drill(board.into(), Some(Goal::Tile(32))));
    for keys in ["→r"; 3].into_iter().chain(["←←\n"; 7]) {
        rig.press(keys);
    }
    let mut rig = rig.reopen(Start::Menu);
    open_progress(&mut rig).shows("make 32 7 of 10 70%").snapshot("progress_drills");
    rig.press("\n").shows("try 11").press("←←\x1b").shows("8 of 11 tries succeeded");
    rig.press("o").shows("editor");
}

#[test]
fn each_puzzle_is_listed_with_its_answers() {
    let mut rig = with_games(3, Start::Mistakes);
    rig.press("t").press("\n").press("t");
    let mut rig = rig.reopen(Start::Menu);
    open_progress(&mut rig).awaits("% in 3 games").press("←↓↓").snapshot("progress_puzzles");
}

#[test]
fn the_viewer_caches_the_review_of_a_finished_game_only() {
    for (moves, is_cached) in [(999, true), (4, false)] {
        let game = circling("2x3", 3, moves);
        let mut rig = Rig::new(watch(&game));
        rig.awaits("Accuracy");
        assert_eq!(Reviews::read(&library(&rig)).get(&Timeline::new(game)).is_some(), is_cached);
    }
}

#[test]
fn puzzles_cache_their_reviews_and_then_need_none() {
    let mut rig = with_games(0, Start::Menu);
    let game = Timeline::new(circling("2x3", 3, 999));
    Games::of(&library(&rig)).keep(game.replay()).unwrap();
    rig = rig.reopen(Start::Mistakes);
    let worst = Reviews::read(&library(&rig)).get(&game).unwrap().marks[0];
    rig.shows(&format!("move {worst} of your game"));

    // A fresh review would find marks, so finding none shows that this cached review is used.
    fs::remove_dir_all(rig.home.path().join("cache")).unwrap();
    let table = Exact::build(variant("2x3").size(), |_| ControlFlow::Continue(())).unwrap();
    let mut engine = replay2048_analysis::Engine::default().with_table(table);
    let mut flawless = replay2048_analysis::Review::default();
    let board = *game.seek(0).board();
    let best = engine.best_move(&board).unwrap();
    (0..game.moves()).for_each(|_| flawless.push(engine.judge(&board, best).unwrap()));
    Reviews::read(&library(&rig)).keep(&game, &flawless);
    rig.reopen(Start::Mistakes).shows("No marked move is left to ask in 1 finished game");
}
