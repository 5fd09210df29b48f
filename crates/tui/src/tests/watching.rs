//! The viewer: seeking, playback, bookmarks and analysis.

use std::ops::ControlFlow;

use cursive::event::{Event, Key, MouseButton, MouseEvent};
use replay2048_analysis::tables::{Cache, Formation, Pattern};
use replay2048_analysis::{Engine, Review};
use replay2048_core::{Board, Log, Variant};
use replay2048_record::{Coding, Replay};

use super::rig::*;
use crate::draw::colours::Depth;

fn mouse(event: fn(MouseButton) -> MouseEvent, x: usize, y: usize) -> Event {
    Event::Mouse { offset: (0, 0).into(), position: (x, y).into(), event: event(MouseButton::Left) }
}

#[test]
fn the_viewer_with_a_bookmark() {
    let mut replay = circling("4x4", 42, 120);
    replay.set_bookmark(90, "a \x1b[31mred\u{202e} herring").unwrap();
    Rig::new(watch(&replay).at(90)).snapshot("viewer").press("?").snapshot("help_watching");
}

#[test]
fn every_way_of_seeking_reaches_the_right_move() {
    let mut rig = Rig::new(watch(&circling("8x8", 1, 900)));
    rig.press("←→→→←").shows("Move 2 /").press("↓↓↑").shows("Move 12 /");
    rig.key(Key::PageDown)
        .shows("Move 112 /")
        .key(Key::End)
        .shows("Move 900 /")
        .key(Key::PageUp)
        .shows("Move 800 /");
    rig.press("3")
        .shows("Move 270 /")
        .press("g77\n")
        .shows("Move 77 /")
        .press("g901\n")
        .shows("from 0 to 900");
    rig.press("bq\n")
        .key(Key::Home)
        .press("]]]]]]]]]")
        .shows("Move 900 /")
        .press("g78\n[")
        .shows("Move 77 /")
        .shows("◆ q");
    rig.key(mouse(MouseEvent::Press, 35, 21))
        .shows("Move 450 /")
        .key(mouse(MouseEvent::Hold, 79, 3))
        .shows("Move 900 /");
    rig.key(mouse(MouseEvent::Press, 10, 3))
        .key(mouse(MouseEvent::Hold, 11, 21))
        .shows("Move 900 /");
}

#[test]
fn playback_keeps_its_pace_both_ways() {
    let mut replay = circling("8x8", 1, 9000);
    let mut times: Vec<_> = replay.times().collect();
    times[5] = Some(3_600_000);
    replay.set_times(times).unwrap();
    let mut rig = Rig::new(watch(&replay));
    rig.press(" ").wait(1500).shows("Move 5 /").wait(2000).shows("Move 6 /");
    rig.press(" p-- ").wait(3500).shows("▶ 1/s").shows("Move 10 /");
    rig.press(" ++++++++++++ ").wait(500).shows("▶ 4096/s").shows("Move 4,105 /");
    rig.press("r").shows("Move 2,058 /").wait(9000).shows("Move 0 /");
    assert_eq!(rig.display.app().next_frame(), None);
}

#[test]
fn an_illegal_replay_can_be_watched_up_to_its_fault() {
    let moves = "RLDLRLDLLULLDLLLDDDLRDLDLLDLDRDLDDLDRU".parse().unwrap();
    let replay = Replay::new(Log::from_moves(Variant::default(), 15, moves)).unwrap();
    Rig::new(watch(&replay)).key(Key::End).snapshot("viewer_rejected");
}

#[test]
fn taking_over_makes_a_new_assisted_game() {
    let mut rig = Rig::new(watch(&circling("4x4", 42, 50)).at(20));
    rig.press("t").shows("Moves 20 ").press("←\x1b").shows("Move 20 /");
    let [game] = &rig.games()[..] else { panic!() };
    assert_eq!((game.is_assisted(), game.player(), game.log().moves().len()), (true, None, 21));
}

#[test]
fn a_bookmark_goes_to_the_library_and_into_the_file_only_on_request() {
    let (folder, mut replay) = (tempfile::tempdir().unwrap(), circling("4x4", 42, 50));
    replay.set_bookmark(3, "theirs").unwrap();
    let (path, bytes) = (folder.path().join("game"), replay.to_binary(Coding::Plain));
    std::fs::write(&path, &bytes).unwrap();
    let mut rig = Rig::new(watch(&replay).file(&path).at(4));
    rig.press("btwo\n").shows("saved in the library").press("f").shows("Rewrite game").press("n");
    assert_eq!(std::fs::read(&path).unwrap(), bytes);

    let mut rig = rig.reopen(watch(&replay).file(&path).at(4));
    rig.shows("◆ two").press("←xfy");
    let saved = replay2048_record::open(&path).unwrap().replay;
    assert_eq!(
        saved.bookmarks().iter().map(|mark| (mark.at, &*mark.note)).collect::<Vec<_>>(),
        [(4, "two")]
    );
    assert_eq!(rig.games(), [saved]);
}

#[test]
fn a_mistake_can_be_found_and_tried_again() {
    let replay = circling("4x4", 42, 9999);
    let review = Review::of(replay.log(), &Engine::default(), || ());
    let mistakes: Vec<usize> = review.marks().map(|(number, _)| number - 1).collect();
    let mut rig = Rig::new(watch(&replay));
    rig.press("\n")
        .shows("No move is marked")
        .press("..")
        .shows(&format!("Move {} /", mistakes[1]))
        .snapshot("viewer_mistake");
    rig.press(",\n").shows(&format!("Moves {} ", mistakes[0])).shows("played with help");
    let last = mistakes.last().unwrap();
    rig.press("\x1b").key(Key::End).press("\n").shows(&format!("Moves {last} "));
    assert!(!rig.press("\x1be").has("Accuracy"));
}

#[test]
fn analysing_an_own_unfinished_game_asks_before_marking_it_assisted() {
    let mut rig = Rig::new(crate::Play::new(Variant::default(), Some(42)));
    rig.press("asdw\x1b↓↓↓\n\n")
        .shows("e review")
        .press("e")
        .shows("marks it as played with help")
        .press("nt")
        .shows("marks it as played with help")
        .press("n");
    assert!(!rig.has("Accuracy") && !rig.games()[0].is_assisted());
    assert!(rig.press("ey").has("Accuracy") && rig.games()[0].is_assisted());
}

#[test]
fn a_bookmark_on_someone_elses_replay_never_lands_in_ones_own_game() {
    let mut rig = Rig::new(crate::Play::new(Variant::default(), Some(42)));
    let theirs = circling("4x4", 42, 4);
    rig.press(&arrows(&theirs));
    let games = rig.reopen(watch(&theirs)).press("bhere\n").games();
    let mut found: Vec<_> =
        games.iter().map(|game| (game.player(), game.bookmarks().len())).collect();
    found.sort_unstable();
    assert_eq!(found, [(None, 0), (Some("ada"), 1)]);
}

#[test]
fn a_small_game_is_judged_by_perfect_play() {
    let mut rig = Rig::new(watch(&circling("2x3", 3, 999)));
    rig.press(".").snapshot("viewer_exact");
    assert_eq!(Cache::at(rig.home.path().join("tables")).entries().unwrap().len(), 1);
}

#[test]
fn a_mark_is_explained_with_two_lines_to_step_through() {
    let mut rig = Rig::new(watch(&circling("4x4", 42, 9999)));
    rig.press("mv").snapshot("why_move");
    rig.press("←")
        .shows("Played: before move")
        .press("→→")
        .shows("Best: ")
        .key(Key::End)
        .snapshot("why_lines");
    rig.press("?").snapshot("help_reviews").press("\x1b\x1b").shows("Accuracy");
}

#[test]
fn the_end_of_a_lost_game_is_explained_and_an_unfinished_one_is_not() {
    let mut rig = Rig::new(watch(&circling("4x4", 42, 9999)));
    rig.key(Key::End).shows("v why").press("v").snapshot("why_ending");
    rig.key(Key::End).shows(", game over");
    let mut rig = Rig::new(watch(&circling("6x6", 42, 50)));
    rig.shows("Accuracy means little").key(Key::End).press("v").shows("it is not lost");
}

#[test]
fn a_solved_formation_shows_its_chances() {
    let (home, replay) = (tempfile::tempdir().unwrap(), circling("4x4", 42, 999));
    // The formation is to make a 16 while the larger tiles stay where they are.
    let formation_of = |board: Board| {
        let cells: String = board.tiles().map(|tile| if tile >= 16 { 'x' } else { '.' }).collect();
        let pattern = cells.parse().ok().filter(|pattern: &Pattern| pattern.free_cells() <= 11)?;
        Formation::new(pattern, 16).ok().filter(|formation| formation.covers(&board))
    };
    let mut steps = replay.log().steps().enumerate();
    let (at, formation) =
        steps.find_map(|(at, step)| Some((at, formation_of(step.before)?))).unwrap();
    let cache = Cache::at(home.path().join("tables"));
    cache.solve(formation, |_| ControlFlow::Continue(())).unwrap();
    let mut rig = Rig::at(home, watch(&replay).at(at), Depth::None);
    rig.snapshot("viewer_formation");
    assert!(!rig.key(Key::Home).has("Chances in"));
}
