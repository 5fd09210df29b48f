//! Games that end at a target, and the bests that they are set against.

use std::time::Duration;

use replay2048_core::{Log, Rules, Variant};
use replay2048_record::{
    Bests, Demands, Format, InvalidTarget, Rejection, Replay, Timeline, decode, position,
};

use crate::games::*;

/// A run to 128, whose moves take these milliseconds on the way to 32, to 64 and to 128.
fn run(paces: [u32; 3]) -> Timeline {
    let mut replay = Replay::new(circling("4x4", 42, 999)).unwrap();
    let whole = Timeline::new(replay.clone());
    let ends = [32, 64, 128]
        .map(|tile| whole.milestones().iter().find(|milestone| milestone.tile == tile).unwrap().at);
    replay.truncate(ends[2]);
    let pace = |index| Some(paces[ends.partition_point(|&end| end <= index)]);
    replay.set_times((0..ends[2]).map(pace).collect()).unwrap();
    replay.set_target(Some(128)).unwrap();
    Timeline::new(replay)
}

fn time_to(run: &Timeline, tile: u64) -> Duration {
    run.elapsed(run.milestones().iter().find(|milestone| milestone.tile == tile).unwrap().at)
}

#[test]
fn a_run_is_finished_at_its_target() {
    let run = run([100; 3]);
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

#[test]
fn the_best_run_keeps_its_own_splits_and_segments_come_from_any_game() {
    let (quick_start, best) = (run([100, 900, 900]), run([300, 200, 200]));
    let (mut bests, variant) = (Bests::default(), Variant::default());
    bests.add(&quick_start);
    bests.add(&best);
    assert_eq!(bests.split(variant, 32), Some(time_to(&quick_start, 32)));
    assert_eq!(bests.split_of_best_run(variant, 128, 32), Some(time_to(&best, 32)));
    assert_eq!(bests.segment(variant, 64), Some(time_to(&best, 64) - time_to(&best, 32)));
    assert_eq!(bests.sum_of_best(variant, 128), Some(time_to(&run([100, 200, 200]), 128)));
    assert_eq!(bests.sum_of_best(variant, 16), bests.split(variant, 16));
    assert_eq!(bests.sum_of_best(variant, 256), None);
}
