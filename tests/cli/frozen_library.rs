//! A library as the second release wrote it, with labels, results, a bin and a table.
//!
//! Never regenerate it, and never change what is expected of it.

use std::fs;
use std::path::{Path, PathBuf};

use replay2048_library::{Catalogue, Games, Labels};
use replay2048_record::{Library, Source};
use serde_json::json;

use crate::sandbox::{Sandbox, columns};

fn frozen() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/library-v2")
}

fn with_library() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in Source::folder(frozen()) {
        let name = Path::new("home").join(file.name().strip_prefix(frozen()).unwrap());
        sandbox.write(name.to_str().unwrap(), fs::read(file.name()).unwrap());
    }
    sandbox
}

#[test]
fn the_files_are_untouched() {
    let files: Vec<_> =
        Source::folder(frozen()).iter().map(|file| fs::read(file.name()).unwrap()).collect();
    assert_eq!((crc32fast::hash(&files.concat()), files.len()), (0x2ca75733, 10));
}

#[test]
fn each_game_has_its_label() {
    let list = with_library().run("list --json --sort score").exits(0);
    let expected = json!([
        [248, "verified", true, null, [], false],
        [59, "verified", true, null, ["fun"], true],
        [20, "verified", false, "Zoë's first", [], false],
        [8, "verified", false, null, [], false],
    ]);
    let keys = ["score", "status", "imported", "title", "tags", "claimed"];
    assert_eq!((columns(&list.rows(), &keys), list.err.as_str()), (expected, ""));
}

#[test]
fn the_catalogues_cache_gives_back_every_fact() {
    let sandbox = with_library();
    let library = Library::at(sandbox.path("home"));
    let [cold, warm] = [(); 2].map(|()| {
        let catalogue = Catalogue::read(&Games::of(&library), &Labels::default()).unwrap();
        catalogue
            .games()
            .iter()
            .map(|game| (game.status(), game.facts().cloned()))
            .collect::<Vec<_>>()
    });
    assert_eq!(cold, warm);
    let list = sandbox.run("list kind:sealed").exits(0);
    assert!(list.out.contains("sealed by 6454ff3dba11af75… in spring"), "{list:#?}");
}

#[test]
fn the_bins_games_are_restored_with_their_labels() {
    let sandbox = with_library();
    let library = Library::at(sandbox.path("home"));
    for entry in Games::of(&library).bin().entries().unwrap() {
        Games::of(&library).bin().move_to(&entry, &Games::of(&library)).unwrap();
    }
    let rows = sandbox.run("list --json --sort score size:3x3").rows();
    let expected =
        json!([[1136, null, ["kept"], false], [248, "Zoë", [], false], [12, "bo", [], false]]);
    assert_eq!(columns(&rows, &["score", "player", "tags", "claimed"]), expected);
}

#[test]
fn every_try_and_answer_counts_except_those_of_the_deleted_drill() {
    let run = with_library().run("stats --json").exits(0);
    assert_eq!(run.err, "");
    let of = |key: &str, keys: &[&str]| columns(run.row()[key].as_array().unwrap(), keys);
    let drills = json!([
        [[[8, 8], [32, 64]], {"tile": 16}, ["success"], 1.0, "2026-12-25T21:13:19Z"],
        [[[8, 8], [32, 64]], {"survive": 5}, ["failure"], 0.0, "2026-12-25T21:13:22Z"],
        [[[2, 0], [0, 2]], {"tile": 16}, ["abandoned"], 0.97, "2026-12-25T21:13:29Z"],
    ]);
    assert_eq!(of("drills", &["board", "goal", "outcomes", "par", "last_date"]), drills);
    let puzzles = json!([
        [[[0, 2, 8, 4], [64, 32, 16, 4]], "D", 1, 0, "2026-12-25T21:13:52Z"],
        [[[4, 2, 0, 2], [64, 32, 16, 0]], "D", 1, 1, null],
        [[[4, 2], [2, 2]], "D", 1, 0, "2026-12-25T21:13:56Z"],
        [[[2, 8], [2, 4]], "U", 1, 1, null],
    ]);
    assert_eq!(of("puzzles", &["board", "played", "tries", "successes", "due"]), puzzles);
}

/// A release may change the tables' format, but only with a new version in their header.
#[test]
fn the_table_is_either_right_or_known_to_be_outdated() {
    let sandbox = with_library();
    let status = sandbox.run("tables --check --json").row()["status"].clone();
    assert!(status == "whole" || status == "outdated", "{status}");
    let game = frozen().join("games/2026-12-25T211252Z_hWjroN.r2048");
    let review = |sandbox: &Sandbox| {
        sandbox.run_with(&["analyze", "--json", game.to_str().unwrap()], "").exits(0).out
    };
    assert_eq!(review(&sandbox), review(&Sandbox::new()));
}

#[cfg(unix)]
#[test]
fn the_unfinished_game_knows_its_output_file() {
    let sandbox = with_library();
    let mut pty =
        crate::pty::Pty::run(&sandbox.path(""), crate::sandbox::BINARY, "exec \"$0\"", (80, 24));
    pty.wait_for("Continue");
    pty.press("\r");
    pty.wait_for("/tmp/today.r2048");
    pty.press("q");
    assert!(pty.wait_for_exit().success());
}
