//! Games that end at a target.

use replay2048_core::{Log, Rules};
use replay2048_record::{
    Demands, Format, InvalidTarget, Rejection, Replay, Timeline, decode, position,
};

use crate::games::*;

/// A run to 128.
fn run() -> Timeline {
    let mut replay = Replay::new(circling("4x4", 42, 999)).unwrap();
    let whole = Timeline::new(replay.clone());
    replay.truncate(whole.milestones().iter().find(|milestone| milestone.tile == 128).unwrap().at);
    replay.set_target(Some(128)).unwrap();
    Timeline::new(replay)
}

#[test]
fn a_run_is_finished_at_its_target() {
    let run = run();
    let mut replay = run.replay().clone();
    assert!(run.is_finished() && !run.end().is_over());
    assert!(replay.verify(&Demands::default().seed(42)).is_ok());
    // Anyone can add a target to a file, so it must not get a game past an organiser's demand.
    assert_eq!(replay.verify(&Demands::default().finished()), Err(Rejection::Unfinished));
    for format in [Format::Binary, Format::Text, Format::Json, Format::ShareCode] {
        assert_eq!(decode(&replay.to_format(format).unwrap()).unwrap().replay.target(), Some(128));
    }
    assert!(replay.losses(Format::Vrs).contains(&"the target"));
    replay.truncate(run.moves() - 1);
    assert_eq!(Timeline::new(replay).reached_target(), None);
}

#[test]
fn a_target_is_a_tile_that_is_still_to_be_made() {
    let mut small = Replay::new(Log::seeded(variant("2x2"), 1)).unwrap();
    assert_eq!(small.set_target(Some(32)), Ok(()));
    assert_eq!(small.set_target(Some(64)), Err(InvalidTarget::OutOfReach(32)));
    for tile in [0, 4, 24] {
        assert_eq!(small.set_target(Some(tile)), Err(InvalidTarget::NotATile(tile)));
    }
    let board = position::read("512 512/0 0").unwrap().board;
    let mut set_up = Replay::new(Log::set_up(board, Rules::Classic, 1).unwrap()).unwrap();
    assert_eq!(set_up.set_target(Some(512)), Err(InvalidTarget::AlreadyMade(512)));
    assert_eq!(set_up.set_target(Some(1024)), Ok(()));
    assert_eq!(set_up.set_target(Some(2048)), Err(InvalidTarget::OutOfReach(1024)));
}

#[test]
fn a_comment_that_names_no_target_stays_a_comment() {
    for comment in ["# target: beat ada", "# target: 100"] {
        let text = format!("seed: 42\n{comment}\nLDRU");
        assert_eq!(decode(text.as_bytes()).unwrap().replay, tiny());
    }
}
