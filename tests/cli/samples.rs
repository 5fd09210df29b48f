//! The sample replays in `replays`.

use crate::sandbox::{Sandbox, samples};

#[test]
fn every_sample_is_verified() {
    let run = Sandbox::new().run("verify replays").exits(0);
    assert_eq!(run.out.lines().count(), samples().read_dir().unwrap().count());
    insta::assert_snapshot!(run.out);
}

#[test]
fn each_board_of_the_small_samples_matches_its_snapshot() {
    let sandbox = Sandbox::new();
    for name in ["tiny", "small-3x3", "moves-2x4"] {
        let show =
            |option: String| sandbox.run(&format!("show replays/{name}.r2048 {option}")).exits(0);
        let moves = show("--json".into()).row()["move"].as_u64().unwrap();
        let boards: Vec<String> = (0..=moves).map(|at| show(format!("--at {at}")).out).collect();
        insta::assert_snapshot!(name, boards.join("\n"));
    }
}
