//! Puzzles from the player's own mistakes.

use replay2048_library::{Games, Results};
use replay2048_record::Library;

use super::rig::*;
use crate::Start;
use crate::draw::colours::Depth;

fn with_a_game_of_ones_own() -> Rig {
    let home = tempfile::tempdir().unwrap();
    Games::of(&Library::at(home.path())).keep(&circling("2x3", 3, 999)).unwrap();
    Rig::at(home, Start::Mistakes, Depth::None)
}

fn results(rig: &Rig) -> Results {
    Results::read(&Library::at(rig.home.path()))
}

/// The arrow of the direction whose name follows these words on screen.
fn arrow_after(rig: &Rig, words: &str) -> &'static str {
    let directions = [("up", "↑"), ("right", "→"), ("down", "↓"), ("left", "←")];
    let found = directions.into_iter().find(|(name, _)| rig.has(&format!("{words} {name}")));
    found.unwrap_or_else(|| panic!("no {words:?} in\n{}", rig.screen())).1
}

#[test]
fn with_no_games_of_ones_own_it_says_how_to_get_some() {
    let home = tempfile::tempdir().unwrap();
    Games::of(&Library::at(home.path())).import(&circling("2x3", 3, 999)).unwrap();
    Rig::at(home, Start::Mistakes, Depth::None)
        .snapshot("puzzles_none")
        .press("?")
        .snapshot("help_mistakes");
}

#[test]
fn a_missed_puzzle_is_explained_and_comes_back_in_the_same_sitting() {
    let mut rig = with_a_game_of_ones_own();
    let played = arrow_after(with_a_game_of_ones_own().press("t"), "Your game's blunder,");
    rig.snapshot("puzzle");
    let best = arrow_after(rig.press(played).snapshot("puzzle_missed"), "No,");
    rig.press("i").shows("Drill ·").press("\x1b\n");
    for _ in 0..3 {
        assert!(!rig.has("missed this one"));
        rig.press("t").shows("The best move is").press("\n");
    }
    rig.shows("you missed this one before").press(best).shows("✓ Yes").shows("Solved 1 of 5");
    let answers = results(&rig).puzzles()[0].answers.clone();
    assert_eq!(answers.iter().map(|&(_, is_right)| is_right).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_missed_puzzle_comes_back_another_day_even_without_its_game() {
    let mut rig = with_a_game_of_ones_own();
    let best = arrow_after(rig.press("t"), "The best move is");
    let library = Library::at(rig.home.path());
    Games::of(&library).delete(&Games::of(&library).entries().unwrap()[0]).unwrap();

    let mut rig = rig.reopen(Start::Mistakes);
    rig.press(best).press("\n").shows("That is all for now").shows("1 puzzle will come back");
    rig.press("\x1b").shows("0 due");
    rig.display.app().context.host.date = || "2026-12-26T15:00:00Z".parse().unwrap();
    rig.press("\n").shows("you missed this one before");
}
