//! The replays that 2.0.0 was the first to write, in `tests/frozen/v3`.
//!
//! Never regenerate them, and never change what is expected of them.

use std::fs;
use std::path::{Path, PathBuf};

use replay2048_record::{Replay, Source};
use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v3").join(name)
}

fn open(name: &str) -> Replay {
    replay2048_record::open(frozen(name)).unwrap().replay
}

fn run(command: &str, name: &str) -> Run {
    Sandbox::new().run_with(&[command, "--json", frozen(name).to_str().unwrap()], "")
}

fn values(row: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| row[key].clone()).collect()
}

fn times(name: &str) -> Vec<u32> {
    open(name).times().flatten().collect()
}

#[test]
fn the_files_are_untouched() {
    let files: Vec<_> =
        Source::folder(frozen("")).iter().map(|file| fs::read(file.name()).unwrap()).collect();
    assert_eq!((crc32fast::hash(&files.concat()), files.len()), (0x817cdb35, 5));
}

#[test]
fn a_set_up_game_with_no_seed_is_read_whole_in_each_format() {
    for name in ["set-up-listed.r2048", "set-up-listed.txt", "set-up-listed.json"] {
        let row = run("verify", name).exits(3).row();
        assert_eq!(
            values(&row, &["status", "id", "set_up", "score", "moves"]),
            json!(["legal", "6e67a9d7c51d8b3876797ee78546c188", true, 28, 3]),
            "{name}"
        );
        assert_eq!(values(&row, &["player", "date"]), json!(["Zoë", "2026-12-31T16:40:00Z"]));
        assert_eq!(
            run("show", name).exits(0).row()["board"],
            json!([[0, 0, 0, 2], [1024, 0, 2, 0], [16, 512, 4, 0]]),
            "{name}"
        );
        let replay = open(name);
        assert_eq!((replay.log().spawn_seed(), replay.claim()), (None, Some(28)), "{name}");
        assert_eq!(times(name), [0, 281, 221], "{name}");
    }
}

/// It is the game of `v2/set-up.txt`, which has `spawns` and `needs`.
#[test]
fn a_set_up_games_text_gives_its_seed() {
    assert_eq!(
        values(&run("verify", "set-up.txt").exits(3).row(), &["id", "set_up", "score", "moves"]),
        json!(["c091a28fa21466145d89975384a743d8", true, 32, 6])
    );
    assert_eq!(open("set-up.txt").log().spawn_seed(), Some(7));
    assert_eq!(times("set-up.txt"), [0, 281, 221, 170, 235, 208]);
}

#[test]
fn a_game_that_the_organiser_stopped_verifies_with_its_seal() {
    let row = run("verify", "stopped.r2048").exits(0).row();
    assert_eq!(
        values(&row, &["status", "id", "score", "moves"]),
        json!(["verified", "8ff3f2cecb905455b2f3405d372d5ef0", 28, 9])
    );
    let seal = &row["referee"];
    assert_eq!(seal["key"], "a0c7ca6b86473d52e8fbb73c41aacfe1a65b4d4fa3714420fc4a375b98a72e98");
    assert_eq!(
        values(seal, &["contest", "player", "attempt", "ending", "started", "ended"]),
        json!(["cup", "Bo", 1, "stopped", "2026-12-31T16:36:53.277Z", "2026-12-31T16:36:53.291Z"])
    );
    assert_eq!(times("stopped.r2048"), [3, 5, 1, 2, 1, 0, 1, 0, 1]);
}
