//! Drills: their tries, goals, par and costs.

use std::ops::ControlFlow;

use cursive::event::Key;
use replay2048_analysis::tables::{Cache, Exact, Formation};
use replay2048_analysis::{Engine, Review};
use replay2048_core::{Board, Variant};
use replay2048_library::{Games, Goal, Outcome, Results, paths};
use replay2048_record::{Library, position};

use super::rig::*;
use crate::draw::colours::Depth;
use crate::{Play, Start};

fn board(rows: &str) -> Board {
    position::read(rows).unwrap().board
}

fn drill(rows: &str, goal: Goal) -> Start {
    Start::Drill(board(rows).into(), Some(goal))
}

fn results(rig: &Rig) -> Results {
    Results::read(&Library::at(rig.home.path()))
}

fn outcomes(rig: &Rig) -> Vec<Vec<Outcome>> {
    let results = results(rig);
    results
        .drills()
        .iter()
        .map(|drill| drill.tries.iter().map(|&(_, outcome)| outcome).collect())
        .collect()
}

#[test]
fn tries_are_counted_and_outlast_a_restart_without_filling_the_library() {
    let mut rig = Rig::new(drill("16 8 8/2 4 0", Goal::Tile(32)));
    rig.snapshot("drill").press("←←").shows("✓ Success, in 2 moves.").shows("You 1 of 1, 100%");
    rig.press("\nr").shows("try 2").press("→r").shows("You 1 of 2, 50%").press("→");
    let mut rig = rig.reopen(Start::Drills);
    assert_eq!(outcomes(&rig), [[Outcome::Success, Outcome::Abandoned, Outcome::Abandoned]]);
    rig.press("↓↓").snapshot("drills").press("\n").shows("try 4").press("←←\x1b").shows("2 of 4");
    assert_eq!(rig.games(), []);
    rig.press("?").snapshot("help_drills");
}

#[test]
fn a_drill_is_removed_from_the_list_after_asking() {
    let mut rig = Rig::new(drill("16 8 8/2 4 0", Goal::Tile(32)));
    rig.press("←").key(Key::Tab).press("→\n←\x1b");
    assert!(!rig.press("x").has("Remove"));
    rig.press("↓↓x").shows("Remove this drill").press("n").shows("make 64").press("xy");
    assert!(!rig.shows("▶ 2x3 make 32").has("make 64"));
    rig.press("xy").shows("▶ New drill").shows("The drills that you try are listed here");
    assert_eq!(results(&rig).drills(), []);
}

#[test]
fn a_hopeless_goal_is_eased_only_if_it_was_suggested() {
    const CRAMPED: &str = "128 16 64/32 0 2";
    Rig::new(Start::Drill(board(CRAMPED).into(), None))
        .shows("even the engine can hardly make 256 from here")
        .shows("Drill · survive 2 moves");
    Rig::new(drill(CRAMPED, Goal::Tile(256))).shows("Drill · make 256").shows("Engine 0%");
}

#[test]
fn each_try_takes_a_fresh_seed() {
    let mut rig = Rig::new(drill("8 8/32 64", Goal::Survive(5)));
    rig.press("←")
        .shows("✗ No move is left, after 1 move.")
        .display
        .app()
        .context
        .host
        .fresh_seed = || 8;
    rig.press("\n←");
    let lines = std::fs::read_to_string(paths::results(&Library::at(rig.home.path()))).unwrap();
    assert!(lines.contains(r#""seed":"7""#) && lines.contains(r#""seed":"8""#), "{lines}");
}

#[test]
fn costs_are_shown_at_the_end_at_once_or_never() {
    let mut rig = Rig::new(drill("32 16 8/0 0 2", Goal::Survive(50)));
    assert!(!rig.press("↓").has("exact points"));
    rig.press("t").shows("exact points").shows("Move 1, blunder: down cost");
    assert!(!rig.press("t").shows("not told").has("blunder"));
    rig.press("t").press_every(100, &"→↓←↑".repeat(20)).shows("No move is left").wait(500);
    rig.press(".").shows("Move 1, blunder").snapshot("drill_looking_back");
}

#[test]
fn changing_the_goal_starts_a_separate_drill() {
    let mut rig = Rig::new(drill("16 8 8/2 4 0", Goal::Tile(32)));
    rig.press("←").key(Key::Tab).press("→").shows("‹ make 64 ›").press("\x1b").shows("Moves 1 ");
    rig.key(Key::Tab).press("↓←\n").shows("Drill · survive 20 moves").shows("no tries yet");
    assert_eq!(results(&rig).drills()[0].drill.goal(), Goal::Tile(32));
}

#[test]
fn a_solved_formation_gives_the_goal_and_par() {
    let home = tempfile::tempdir().unwrap();
    let formation = Formation::new("xxxx/xxxx/xx../....".parse().unwrap(), 32).unwrap();
    Cache::at(home.path().join("tables")).solve(formation, |_| ControlFlow::Continue(())).unwrap();
    let start = board("64 128 64 128/128 64 128 64/64 128 2 0/16 4 2 0");
    let mut rig = Rig::at(home, Start::Drill(start.into(), None), Depth::None);
    rig.shows("Drill · make 32")
        .shows("Table ")
        .shows("exact, keeping")
        .press("t→")
        .shows("breaks formation");
}

#[test]
fn the_largest_board_fits_the_drill_and_the_list() {
    let rows = ["2 2 4 4 8 8 0 0"; 8].join("/");
    let mut rig = Rig::new(drill(&rows, Goal::Tile(16)));
    rig.press("←")
        .shows("Success")
        .draws_at_any_size()
        .press("\x1b↓↓")
        .shows("1 of 1")
        .draws_at_any_size();
}

#[test]
fn a_result_that_cannot_be_stored_is_reported() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("study"), "").unwrap();
    let mut rig = Rig::at(home, drill("8 8/32 64", Goal::Tile(16)), Depth::None);
    assert_eq!(rig.press("←").shows("The result is not saved").quit().failures.len(), 1);
}

#[test]
fn the_viewer_finds_the_worst_move_and_drills_copies_or_edits_its_board() {
    let replay = circling("2x3", 3, 999);
    let table = Exact::build(variant("2x3").size(), |_| ControlFlow::Continue(())).unwrap();
    let review = Review::of(replay.log(), &Engine::default().with_table(table), || ());
    let worst = review.marks().max_by(|a, b| a.1.cost().loss.total_cmp(&b.1.cost().loss));
    let at = worst.unwrap().0 - 1;
    let before = replay.log().steps().nth(at).unwrap().before;

    let mut rig = Rig::new(watch(&replay));
    rig.press("m").shows(&format!("Move {at} /")).press("y").shows(&position::to_rows(&before));
    rig.press("i").shows("Drill ·").press("\x1bo").shows("Board editor").press("\x1b");
    rig.key(Key::End).press("i").shows("Step back to drill");

    let mut rig = rig.reopen(watch(&replay).drill(Some(Goal::Survive(99))));
    rig.wait(0).shows("Drill · survive 99 moves").press("←↑→\x1b").shows(&format!("Move {at} /"));
    assert_eq!(results(&rig).drills()[0].drill.board(), &before);
}

#[test]
fn drilling_or_editing_an_own_unfinished_game_asks_before_marking_it_assisted() {
    let mut rig =
        Rig::new(Play::new(Variant::new("2x3".parse().unwrap(), Default::default()), Some(42)));
    rig.press("asdw").quit();
    let (game, library) = (rig.games().remove(0), Library::at(rig.home.path()));
    let own = || watch(&game).file(Games::of(&library).entries().unwrap()[0].path());
    let mut rig = rig.reopen(own().drill(None));
    rig.shows("marks it as played with help").press("n");
    for key in ["i", "o", "m"] {
        rig.press(key).shows("marks it as played with help").press("n");
    }
    assert!(!rig.games()[0].is_assisted());
    let mut rig = rig.reopen(own().at(2).drill(None));
    assert!(rig.press("y").shows("Drill ·").games()[0].is_assisted());
}
