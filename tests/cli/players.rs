//! Whose entry is whose.

use std::collections::BTreeMap;

use crate::entries::zip;
use crate::sandbox::Sandbox;

/// The player of each file in order of name, and the warnings.
fn players(files: &[&str], arguments: &str) -> (String, String) {
    let sandbox = Sandbox::new();
    for (seed, file) in files.iter().enumerate() {
        sandbox.write(file, format!("seed: {seed}\n"));
    }
    let run = sandbox.run(&format!("rank --any-seed --json {arguments}")).exits(0);
    let word = |row: &serde_json::Value, key| row[key].as_str().unwrap().to_owned();
    let by_file: BTreeMap<_, _> =
        run.rows().iter().map(|row| (word(row, "file"), word(row, "player"))).collect();
    (by_file.into_values().collect::<Vec<_>>().join(" "), run.err)
}

#[track_caller]
fn by_folder(files: &[&str], roots: &str, expected: &str, warning: &str) {
    let (names, warnings) = players(files, &format!("--player-from folder {roots}"));
    assert_eq!(names, expected);
    assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
}

#[test]
fn a_subfolder_never_plays_as_someone_else() {
    let files = ["sub/ada/g", "sub/eve/ada/g", "sub/eve/bo/g"];
    by_folder(&files, "sub", "ada eve eve", "");
    by_folder(&files, "sub/ada sub/eve", "ada eve eve", "sub/eve is taken for one player's folder");
    by_folder(&["sub/ada/x/g", "sub/eve/x/g"], "sub/ada sub/eve", "ada eve", "one player's folder");
    by_folder(&["sub/ada", "sub/bo"], "sub", "sub sub", "has no folders in it");
    by_folder(&["sub/eve/ada/g", "sub/eve/g"], "sub/eve", "ada eve", "outside any player's folder");
}

#[test]
fn a_wrapper_is_not_a_player() {
    let files = ["in/download/all/ada/g", "in/download/all/eve/ada/g"];
    by_folder(&files, "in", "ada eve", "every entry is in the one folder in/download/all");
    by_folder(&["in/ada/monday/g"], "in", "ada", "");
}

#[test]
fn folders_of_rounds_hold_the_same_players() {
    let files = ["one/ada/g", "one/bo/g", "two/ada/g", "two/cy/g"];
    by_folder(&files, "one two", "ada bo ada cy", "one/ada and two/ada have the same name");
}

#[test]
fn a_players_archive_is_their_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("in/ada.zip", zip(&[("g", b"seed: 42\nLDRU")]));
    sandbox.write("in/eve.ZIP", zip(&[("ada/g", b"seed: 42\nL")]));
    for roots in ["in", "in/ada.zip in/eve.ZIP"] {
        let rows = sandbox.run(&format!("rank {roots} --player-from folder --json")).rows();
        assert_eq!([&rows[0]["player"], &rows[1]["player"]], ["ada", "eve"]);
    }
}

#[test]
fn nameless_files_of_one_name_stay_apart() {
    let files = ["in/ada/game.txt", "in/bo/game.json", "in/bo/game.txt", "in/cy.txt"];
    let (names, warnings) = players(&files, "in");
    assert_eq!(names, "ada/game bo/game bo/game cy");
    assert!(warnings.contains("called game in several folders"), "{warnings}");
    let (names, warnings) = players(&files, "in --player-from file");
    assert_eq!(names, "game game game cy");
    assert!(warnings.contains("in/ada/game and in/bo/game have the same name"), "{warnings}");
}

#[test]
fn look_alike_names_are_pointed_out() {
    let warnings = |one: &str, other: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("in/one", format!("player: {one}\nseed: 1\n"));
        sandbox.write("in/other", format!("player: {other}\nseed: 2\n"));
        sandbox.run("rank in").exits(0).err
    };
    assert!(warnings("ada", "\u{430}da").contains(r#""ada" and "\u{430}da" look alike"#));
    for other in ["Ian", "lan", "i an", "ian\u{200b}", "ｉａｎ", "ia\u{301}n", "ian\u{3164}"] {
        assert!(warnings("ian", other).contains("look alike"), "{other}");
    }
    for (one, other) in [("ian", "ian"), ("ian", "jan"), ("🙂", "🎲"), ("李", "王")] {
        assert_eq!(warnings(one, other), "");
    }
}

#[test]
fn names_stay_names_in_a_spreadsheet() {
    let sandbox = Sandbox::new();
    for (file, name) in ["007", "1e5", "Zoë"].iter().enumerate() {
        sandbox.write(&format!("in/{file}"), format!("player: {name}\nseed: {}\n", u64::MAX));
    }
    let names =
        |csv: &str| csv.lines().map(|line| line.split(',').nth(1).unwrap()).collect::<String>();
    let plain = sandbox.run("rank in --csv").exits(0);
    assert_eq!(names(&plain.out), r#""player""007""1e5""Zoë""#);
    assert!(plain.out.starts_with("\"rank\"") && plain.err.contains("--excel"));
    let excel = sandbox.run("rank in --csv --excel").exits(0);
    assert_eq!(names(&excel.out), r#""player""'007""'1e5""Zoë""#);
    assert!(excel.out.starts_with('\u{feff}') && excel.out.contains("\"'18446744073709551615\""));
}
