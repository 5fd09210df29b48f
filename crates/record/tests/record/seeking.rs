//! Seeking in a timeline.

use proptest::prelude::*;
use replay2048_record::{Demands, Replay, Timeline};

use crate::games::*;

proptest! {
    #![proptest_config(seeded_config())]

    #[test]
    fn a_seek_equals_playing_from_the_start(replay in replays()) {
        let timeline = Timeline::new(replay.clone());
        prop_assert_eq!(timeline.seek(0), replay.log().start());
        let (mut millis, mut milestones) = (0, Vec::new());
        for step in replay.log().steps() {
            let at = step.after.moves();
            millis += u128::from(replay.time(at - 1).unwrap_or(0));
            prop_assert_eq!(timeline.elapsed(at).as_millis(), millis);
            if step.after.board().max_tile() > step.before.max_tile() {
                milestones.push((step.after.board().max_tile(), at));
            }
            prop_assert_eq!(timeline.seek(at), step.after);
        }
        prop_assert_eq!(timeline.milestones().iter().map(|milestone| (milestone.tile, milestone.at)).collect::<Vec<_>>(), milestones);
        prop_assert_eq!(timeline.seek(usize::MAX), replay.log().play_out().game);
        prop_assert_eq!(timeline.verdict(), replay.verify(&Demands::default()));
    }
}

#[test]
fn seeking_reaches_the_end_of_a_game_that_ends_on_a_checkpoint() {
    let timeline = Timeline::new(Replay::new(circling("8x8", 1, 512)).unwrap());
    assert_eq!(timeline.seek(512), timeline.replay().log().steps().last().unwrap().after);
}
