//! Speedruns, their splits, and races against a ghost.

use replay2048_core::{Log, Rules, Variant};
use replay2048_record::{Replay, Timeline, decode, position};

use super::rig::*;
use crate::{Play, Start};

fn to_128() -> Play {
    Play::new(Variant::default(), Some(42)).target(128).unwrap()
}

/// The keys that make 32, then 64, then 128, on seed 42.
fn segments() -> [String; 3] {
    let game = circling("4x4", 42, 999);
    let (keys, timeline) = (arrows(&game), Timeline::new(game));
    let mut made = 0;
    [32, 64, 128].map(|tile| {
        let at = timeline.milestones().iter().find(|milestone| milestone.tile == tile).unwrap().at;
        keys.chars().take(at).skip(std::mem::replace(&mut made, at)).collect()
    })
}

#[test]
fn a_run_ends_at_its_target_and_is_not_offered_again() {
    let mut rig = Rig::new(to_128());
    rig.shows("seed 42 · to 128").shows("Sum of best –");
    let keys = segments().concat();
    rig.press_every(200, &keys).shows("your first best").shows("✓ recorded");
    rig.press_every(10, "←↑→↓").shows(&format!("Moves {} ", keys.chars().count()));
    assert_eq!(rig.games()[0].target(), Some(128));
    rig.wait(1000).press("n").shows("to 128").shows("Moves 0 ");
    assert!(!rig.reopen(Start::Menu).has("Continue"));
}

#[test]
fn splits_are_compared_with_the_best_run() {
    let [first, second, third] = segments();
    let mut rig = Rig::new(to_128());
    rig.press_every(200, &segments().concat()).wait(1000).press("n");
    rig.press_every(100, &first).press_every(500, &second).wait(9000).snapshot("speedrun");
    let mut rig = rig.reopen(Start::Menu);
    rig.press("\n").shows("to 128").press_every(100, &third).snapshot("speedrun_finished");
    rig.reopen(to_128()).press_every(100, &segments().concat()).shows("0:07.5, a new best by 7.5.");
}

#[test]
fn the_clock_of_a_run_is_drawn_every_tenth() {
    let mut rig = Rig::new(to_128());
    rig.press_every(1230, "←").shows("Time 0:01.2 ");
    assert_eq!(rig.display.app().next_frame().unwrap().as_millis(), 1300);
}

#[test]
fn new_game_refuses_a_target_that_the_board_cannot_make() {
    let mut rig = Rig::new(Start::Menu);
    rig.press("\n←←↓←←↑↑→→\n").shows("no tile above 32 can be made");
    rig.press("←\n").shows("2x2 classic · seed 7 · to 32");
}

#[test]
fn any_game_can_be_raced() {
    let listed = decode(&circling("4x4", 42, 30).to_vrs().unwrap()).unwrap().replay;
    let mut rig = Rig::new(Play::race(listed));
    rig.shows("seed 7 played with help").shows("the ghost has no seed").press("←").wait(60_000);
    rig.shows("Behind by");

    let board = position::read("8 8/0 0").unwrap().board;
    let log = Log::set_up(board, Rules::Classic, 3).unwrap().with_moves("L".parse().unwrap());
    let mut ghost = Replay::new(log.unwrap()).unwrap();
    ghost.set_target(Some(16)).unwrap();
    let mut rig = Rig::new(Play::race(ghost.clone()));
    rig.press("←").shows("16 in 0:00.0.").shows("Ahead by 0");
    assert!(!rig.press("n").shows("seed 7").has("Ghost"));
    assert_eq!(rig.games()[0].log(), ghost.log());
}

#[test]
fn a_ghost_whose_board_does_not_fit_still_has_its_score() {
    let play = Play::race(circling("8x8", 1, 50)).target(65536).unwrap();
    Rig::new(play)
        .press("←")
        .wait(60_000)
        .shows("Behind by")
        .draws_at_any_size()
        .shows("Sum of best");
}
