//! The checks on a clip's range and speed, and the notice for a rejected replay.

use replay2048_media::{Clip, gif, html};
use replay2048_record::Timeline;

use crate::{illegal, seeded};

fn error_message(clip: Clip) -> String {
    let timeline = Timeline::new(seeded("LDRU"));
    let message = gif(&timeline, &clip).unwrap_err().to_string();
    assert_eq!(html(&timeline, &clip).unwrap_err().to_string(), message);
    message
}

#[test]
fn a_range_must_lie_in_the_game() {
    assert_eq!(
        error_message(Clip::default().range(3, 1)),
        "the range 3..1 is backwards: the earlier move comes first"
    );
    assert_eq!(
        error_message(Clip::default().range(0, 5)),
        "move 5 is past the end: the game has 4 legal moves"
    );
    assert!(error_message(Clip::default().range(usize::MAX, usize::MAX)).contains("past the end"));
}

#[test]
fn a_speed_must_be_within_bounds() {
    for speed in [0.0, -1.0, 0.009, 10_000.5, f64::NAN, f64::INFINITY] {
        let expected = format!("a speed is a number from 0.01 to 10000, not {speed}");
        assert_eq!(error_message(Clip::default().speed(speed)), expected);
    }
}

#[test]
fn a_rejected_replay_renders_with_a_notice() {
    let mut wrong_score = seeded("LDRU");
    wrong_score.set_claim(Some(99));
    let (wrong_score, illegal) = (Timeline::new(wrong_score), illegal());
    let fault = format!("move {} (left) is illegal: it changes nothing", illegal.moves() + 1);
    for render in [gif, html] {
        assert_eq!(
            render(&illegal, &Clip::default()).unwrap().notices,
            [format!("it stops early, because {fault}")]
        );
        assert_eq!(
            render(&wrong_score, &Clip::default()).unwrap().notices,
            ["the replay is rejected: it claims a score of 99, but its moves score 12"]
        );
    }
}
