//! How `rank` decides which player an entry belongs to.

use std::collections::BTreeMap;

use crate::entries::zip;
use crate::sandbox::Sandbox;

/// Ranks these files, and returns the player of each, in order of file name, and the warnings.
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
fn a_subfolder_never_counts_for_another_player() {
    let files = ["sub/ada/g", "sub/eve/ada/g", "sub/eve/bo/g"];
    by_folder(&files, "sub", "ada eve eve", "");
    by_folder(&files, "sub/ada sub/eve", "ada eve eve", "sub/eve is taken for one player's folder");
    by_folder(&["sub/ada/x/g", "sub/eve/x/g"], "sub/ada sub/eve", "ada eve", "one player's folder");
    by_folder(&["sub/ada", "sub/bo"], "sub", "sub sub", "has no folders in it");
    by_folder(&["sub/eve/ada/g", "sub/eve/g"], "sub/eve", "ada eve", "outside any player's folder");
}

#[test]
fn a_folder_that_holds_all_the_entries_is_not_a_player() {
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

/// Ranks `entries`, a list of `FILE=NAME`. All the games have the same seed, and each scores less
/// than the one before. Returns the ranked entries in the same notation, the best first.
fn standings(entries: &str, arguments: &str) -> String {
    let sandbox = Sandbox::new();
    let games = ["LDRULDRULDRU", "LDRULDRU", "LDRU", "LD", ""];
    for (entry, moves) in entries.split(", ").zip(games) {
        let (file, name) = entry.split_once('=').unwrap();
        let game = format!("seed: 42\nplayer: {name}\n{moves}");
        match file.split_once(".zip/") {
            Some((archive, file)) => {
                sandbox.write(&format!("{archive}.zip"), zip(&[(file, game.as_bytes())]));
            }
            None => sandbox.write(file, game),
        }
    }
    let rows = sandbox.run(&format!("rank --json {arguments}")).exits(0).rows();
    let ranked = rows.iter().filter(|row| row["rank"].is_u64());
    let word = |row: &serde_json::Value, key| row[key].as_str().unwrap().to_owned();
    let shown = ranked.map(|row| format!("{}={}", word(row, "file"), word(row, "player")));
    shown.collect::<Vec<_>>().join(", ")
}

#[test]
fn by_default_one_players_folder_cannot_displace_anothers() {
    for (entries, arguments, expected) in [
        ("in/eve/g=ada, in/ada/g=ada", "in", "in/eve/g=ada (eve), in/ada/g=ada"),
        ("in/eve/ada/g=ada, in/ada/g=ada", "in", "in/eve/ada/g=ada (eve/ada), in/ada/g=ada"),
        // Everything in a player's folder is theirs, so they are ranked once.
        ("in/eve/a=ada, in/eve/b=, in/eve/c=Eve, in/ada/g=ada", "in", "in/eve/a=Eve, in/ada/g=ada"),
        // Files with no name, and names that only look the same.
        ("in/eve/ada=, in/ada/g=ada", "in", "in/eve/ada=ada (eve), in/ada/g=ada"),
        ("in/eve/g=ada, in/ada/g=", "in", "in/eve/g=ada (eve), in/ada/g=g"),
        ("in/eve/g=\u{430}da, in/ada/g=ada", "in", "in/eve/g=\u{430}da (eve), in/ada/g=ada"),
        // Folders that are not named for their players.
        ("in/2/g=ada, in/1/g=ada", "in", "in/2/g=ada (2), in/1/g=ada (1)"),
        (
            "in/2/a=ada (1), in/2/b=ada, in/1/g=ada",
            "in",
            "in/2/a=ada (1), in/2/b=ada (2), in/1/g=ada (1)",
        ),
        (
            "in/x/eve/g=ada, in/x/ada/g=ada, in/y/g=bo",
            "in",
            "in/x/eve/g=ada (x/eve), in/x/ada/g=ada (x/ada), in/y/g=bo",
        ),
        // Archives, files next to the folders, and arguments as a shell's wildcards would give
        // them.
        (
            "in/eve.zip/ada/g=ada, in/ada.zip/g=ada",
            "in",
            "in/eve.zip/ada/g=ada (eve.zip/ada), in/ada.zip/g=ada",
        ),
        ("in/eve/g=ada, in/g=ada", "in", "in/eve/g=ada (in/eve), in/g=ada (in)"),
        ("eve/g=ada, ada/g=ada", "ada/g eve/g", "eve/g=ada (eve), ada/g=ada"),
        (
            "eve/ada/g=ada, ada/ada/g=ada, eve/bo/g=bo",
            "ada eve",
            "eve/ada/g=ada (eve/ada), ada/ada/g=ada, eve/bo/g=bo",
        ),
        (
            "r2/eve/g=ada, r1/ada/g=ada, r1/bo/g=bo, r2/bo/g=bo",
            "r1 r2",
            "r2/eve/g=ada (eve), r1/ada/g=ada, r1/bo/g=bo",
        ),
        // No one takes over a shared folder by taking its name.
        ("r1/a=r1, r2/a=r2, r1/b=bo, r2/c=cy", "r1 r2", "r1/a=r1, r2/a=r2, r1/b=bo, r2/c=cy"),
        (
            "in/late/b=bo, in/late/c=cy, in/late/e=late, in/ada/g=ada",
            "in",
            "in/late/b=bo (late), in/late/c=cy (late), in/late/e=late, in/ada/g=ada",
        ),
        (
            "in/eve/a=ada, in/eve/b=zed, in/eve/c=Eve, in/ada/g=ada",
            "in",
            "in/eve/a=ada (eve), in/eve/b=zed (eve), in/eve/c=Eve, in/ada/g=ada",
        ),
        ("in/a=in, in/eve/g=eve, in/b=bo", "in", "in/a=in, in/eve/g=eve, in/b=bo"),
    ] {
        assert_eq!(standings(entries, arguments), expected, "{entries}");
    }
}

#[test]
fn by_default_a_players_own_games_count_as_one_players() {
    for (entries, arguments, expected) in [
        ("in/a=ada, in/b=ada, in/c=bo", "in", "in/a=ada, in/c=bo"),
        (
            "in/ada/x/g=Ada, in/ada/y/g=Ada, in/ada/h=, in/bo/g=bo",
            "in",
            "in/ada/x/g=Ada, in/bo/g=bo",
        ),
        (
            "in/ada/g=ada, in/late/a=bo, in/late/b=cy",
            "in",
            "in/ada/g=ada, in/late/a=bo, in/late/b=cy",
        ),
        ("r2/1/g=ada, r1/1/g=ada, r1/2/g=bo, r2/2/g=bo", "r1 r2", "r2/1/g=ada, r1/2/g=bo"),
        ("r2/g=ada, r1/g=ada", "r1 r2 --player-from replay", "r2/g=ada"),
    ] {
        assert_eq!(standings(entries, arguments), expected, "{entries}");
    }
}

#[test]
fn a_warning_about_folders_names_the_option_that_changes_the_rule() {
    let sandbox = Sandbox::new();
    for (file, name) in [("ada/a", "ada"), ("late/a", "ada"), ("late/b", "bo"), ("late/c", "late")]
    {
        sandbox.write(&format!("in/{file}"), format!("seed: 1\nplayer: {name}\n"));
    }
    let warnings = sandbox.run("rank in").exits(0).err;
    assert!(warnings.contains("if that is one player, add --player-from replay"), "{warnings}");
    assert!(warnings.contains("that player's, add --player-from folder"), "{warnings}");
}

#[test]
fn one_name_in_rounds_on_different_seeds_needs_no_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("one/g", "seed: 1\nplayer: ada\n");
    sandbox.write("two/g", "seed: 2\nplayer: ada\n");
    let run = sandbox.run("rank one two --json").exits(0);
    assert!(run.rows().iter().all(|row| row["player"] == "ada") && run.err.is_empty());
    let together = sandbox.run("rank one two --any-seed").exits(0);
    assert!(together.err.contains("kept apart as ada (one) and ada (two)"), "{}", together.err);
}

#[cfg(target_os = "linux")]
#[test]
fn folders_named_in_another_encoding_stay_apart() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    for name in [b"\xc8\xe2\xe0\xed", b"\xce\xeb\xe5\xe3"] {
        let folder = sandbox.path("in").join(OsStr::from_bytes(name));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("g"), "seed: 1\n").unwrap();
    }
    let rows = sandbox.run("rank in --player-from folder --json").exits(0).rows();
    assert_eq!([&rows[0]["player"], &rows[1]["player"]], ["%C8%E2%E0%ED", "%CE%EB%E5%E3"]);
}

#[test]
fn look_alike_names_get_a_warning() {
    let warnings = |one: &str, other: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("in/one", format!("player: {one}\nseed: 1\n"));
        sandbox.write("in/other", format!("player: {other}\nseed: 2\n"));
        sandbox.run("rank in").exits(0).err
    };
    assert!(warnings("ada", "\u{430}da").contains(r#""ada" and "\u{430}da" look alike"#));
    for other in ["Ian", "i an", "ian\u{200b}", "ｉａｎ", "ia\u{301}n", "ian\u{3164}"] {
        assert!(warnings("ian", other).contains("look alike"), "{other}");
    }
    for (one, other) in [("Ian", "lan"), ("Bob", "B0B"), ("Том", "том")] {
        assert_eq!(warnings(one, other).matches("look alike").count(), 1, "{other}");
    }
    for (one, other) in
        [("ian", "ian"), ("Ella", "Elia"), ("ian", "jan"), ("🙂", "🎲"), ("李", "王")]
    {
        assert_eq!(warnings(one, other), "");
    }
}

#[test]
fn two_spellings_of_one_name_are_one_player() {
    let sandbox = Sandbox::new();
    sandbox.write("in/one", "player: Zoë Li\nseed: 1\n");
    sandbox.write("in/other", "player: Zoe\u{308}  Li\nseed: 1\nmoves: LD\n");
    let rows = sandbox.run("rank in --json").exits(0).rows();
    assert!(rows.iter().all(|row| row["player"] == "Zoë Li"), "{rows:?}");
    assert_eq!(rows[1]["reason"], "not_best");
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
