//! Which games count towards personal bests, and their splits.

use std::time::Duration;

use replay2048_core::{Log, Rules, Variant};
use replay2048_library::Bests;
use replay2048_record::{Replay, Timeline};

use crate::samples::*;

/// A speedrun to 128. `paces` has the milliseconds for each move on the way to 32, to 64 and to
/// 128.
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

#[test]
fn runs_that_tie_give_the_same_bests_in_either_order() {
    let runs = [[(4, 1), (8, 5)], [(4, 2), (8, 5)]]
        .map(|run| run.map(|(tile, seconds)| (tile, Duration::from_secs(seconds))));
    for order in [[0, 1], [1, 0]] {
        let mut bests = Bests::default();
        order.iter().for_each(|&run| bests.add_result(Variant::default(), 16, &runs[run]));
        assert_eq!(bests.split_of_best_run(Variant::default(), 8, 4), Some(Duration::from_secs(1)));
    }
}

#[test]
fn a_game_from_a_set_up_board_does_not_count() {
    let log = Log::set_up(*tiny().log().start().board(), Rules::Classic, 42).unwrap();
    let replay = Replay::new(log.with_moves("L".parse().unwrap()).unwrap()).unwrap();
    let mut bests = Bests::default();
    bests.add(&Timeline::new(replay));
    assert_eq!(bests, Bests::default());
}
