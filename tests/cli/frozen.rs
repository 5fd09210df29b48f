//! Files that a release wrote or read. Every later release must open them, and lose nothing.
//!
//! Never regenerate them, and never change what is expected of them. A new version adds a folder.

use std::path::{Path, PathBuf};

use replay2048_record::{Coding, Replay, Source};
use serde_json::json;

use crate::sandbox::Sandbox;

const SEEDED: &str = "1f11dfbde026cf324d413bf5f57bbef9";
const LISTED: &str = "3aa1ba398d2013eae4cbe05b87399af2";
const SHORT: &str = "8831c6458cb77e548d7f214bee11e9c0";

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v1").join(name)
}

fn open(name: &str) -> Replay {
    replay2048_record::open(frozen("forms").join(name)).unwrap().replay
}

fn with_frozen_library() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in Source::folder(frozen("library")) {
        let name = Path::new("home").join(file.name().strip_prefix(frozen("library")).unwrap());
        sandbox.write(name.to_str().unwrap(), std::fs::read(file.name()).unwrap());
    }
    sandbox
}

#[test]
fn the_files_are_untouched() {
    let files: Vec<_> =
        Source::folder(frozen("")).iter().map(|file| std::fs::read(file.name()).unwrap()).collect();
    assert_eq!((crc32fast::hash(&files.concat()), files.len()), (0x9d189086, 20));
}

#[test]
fn each_format_and_coding_gives_its_game() {
    let sandbox = Sandbox::new();
    for (names, status, id, score, moves) in [
        (
            "plain.r2048 tight.r2048 seeded.code unknown-section.r2048",
            "verified",
            SEEDED,
            3864,
            311,
        ),
        ("every-section.r2048 every-section.txt every-section.json", "verified", SEEDED, 3864, 311),
        (
            "listed-plain.r2048 listed-tight.r2048 listed.txt listed.vrs listed.legacy",
            "legal",
            LISTED,
            3864,
            311,
        ),
        ("short.open-fun whole-seconds.r2048", "legal", SHORT, 16, 6),
        ("tight-7x8-moves.r2048", "verified", "6d43e5e3dcbc5adbdf106f5f91120897", 3000, 3000),
        ("undo.journal", "verified", "24c38b640dc2097525cdcfd1b6973bbe", 12, 4),
    ] {
        for name in names.split(' ') {
            let row = sandbox
                .run_with(&["verify", "--json", frozen("forms").join(name).to_str().unwrap()], "")
                .row();
            let found = json!([row["status"], row["id"], row["score"], row["moves"]]);
            assert_eq!(found, json!([status, id, score, moves]), "{name}");
        }
    }
}

#[test]
fn every_optional_section_is_read_whole() {
    for replay in ["every-section.r2048", "every-section.txt", "every-section.json"].map(open) {
        assert_eq!(
            (replay.player(), replay.note(), replay.claim()),
            (Some("Zoë"), Some("two\nlines"), Some(3864))
        );
        assert_eq!(replay.started(), "2026-12-25T18:30:00Z".parse().ok());
        assert!(replay.is_bot() && replay.is_assisted());
        let bookmarks: Vec<_> =
            replay.bookmarks().iter().map(|mark| (mark.at, mark.note.as_str())).collect();
        assert_eq!(bookmarks, [(0, ""), (100, "here")]);
        assert_eq!(
            [0, 3, 6, 300].map(|index| replay.time(index)),
            [None, Some(0), Some(u32::MAX), None]
        );
        assert_eq!(replay.times().flatten().map(u64::from).sum::<u64>(), 4_296_191_988);
    }
    assert_eq!(
        open("whole-seconds.r2048").times().flatten().collect::<Vec<_>>(),
        [0, 1000, 1000, 1000, 1000, 1000]
    );
    assert!(
        open("unknown-section.r2048")
            .to_binary(Coding::Plain)
            .windows(8)
            .any(|bytes| bytes == b"z\x06future")
    );
}

#[test]
fn the_library_lists_its_games() {
    let mut rows = with_frozen_library().run("list --json").exits(0).rows();
    rows.sort_by_key(|row| row["score"].as_u64());
    let found = rows.iter().map(|row| {
        json!([
            row["status"],
            row["score"],
            row["player"],
            row["finished"],
            row["assisted"],
            row["imported"]
        ])
    });
    let expected = [
        json!(["verified", 12, "ada", false, true, false]),
        json!(["verified", 60, "ada", true, false, false]),
        json!(["verified", 1136, null, true, false, true]),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[cfg(unix)]
#[test]
fn the_librarys_unfinished_game_continues_with_its_options() {
    let sandbox = with_frozen_library();
    let mut pty =
        crate::pty::Pty::run(&sandbox.path(""), crate::sandbox::BINARY, "exec \"$0\"", (80, 24));
    pty.wait_for("Continue");
    pty.press("\ru");
    pty.wait_for("Moves 3 ");
    pty.press("iq");
    assert!(pty.wait_for_exit().success());
    assert_eq!(sandbox.run("verify last --seed 42 --score 12 --json").exits(0).row()["moves"], 4);
}

mod v2 {
    use replay2048_record::Format;

    use super::*;

    const SET_UP: &str = "c091a28fa21466145d89975384a743d8";
    const SPEEDRUN: &str = "1f3fb90e457330f4e094b11e1917e862";
    const TWO_MOVES: &str = "6690c698bac744b7c3db3f19bf6c699a";

    fn frozen(name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v2").join(name)
    }

    fn open(name: &str) -> Replay {
        Source::named(frozen(name)).open().unwrap().replay
    }

    fn times(name: &str) -> Vec<u32> {
        open(name).times().flatten().collect()
    }

    #[test]
    fn the_files_are_untouched() {
        let read = |file: &Source| std::fs::read(file.name()).unwrap();
        let files: Vec<_> = Source::folder(frozen("")).iter().map(read).collect();
        assert_eq!((crc32fast::hash(&files.concat()), files.len()), (0x175642d9, 15));
    }

    #[test]
    fn each_file_gives_its_game() {
        let sandbox = Sandbox::new();
        for (names, expected) in [
            (
                "set-up.r2048 set-up.txt set-up.json set-up.code set-up.journal set-up.rpl1",
                json!(["legal", SET_UP, 32, 6, null]),
            ),
            (
                "speedrun.r2048 speedrun.txt speedrun.json speedrun.code",
                json!(["verified", SPEEDRUN, 44, 10, 16]),
            ),
            (
                "speedrun.journal",
                json!(["verified", "e40f8d3833cb7bdd78939213824d7f84", 12, 5, 16]),
            ),
            ("seeded.rpl1", json!(["verified", SPEEDRUN, 44, 10, null])),
            ("listed.rplb log.episode:2", json!(["legal", LISTED, 3864, 311, null])),
            ("undo.rplb log.episode:1", json!(["legal", TWO_MOVES, 12, 2, null])),
        ] {
            for name in names.split(' ') {
                let path = frozen(name);
                let row = sandbox.run_with(&["verify", "--json", path.to_str().unwrap()], "").row();
                let found = ["status", "id", "score", "moves", "target"].map(|key| &row[key]);
                assert_eq!(json!(found), expected, "{name}");
            }
        }
    }

    #[test]
    fn times_dates_and_marks_are_read_whole() {
        for name in ["set-up.r2048", "set-up.txt", "set-up.json", "set-up.journal", "set-up.rpl1"] {
            assert_eq!(times(name), [0, 281, 221, 170, 235, 208], "{name}");
            assert_eq!(open(name).log().spawn_seed(), Some(7), "{name}");
        }
        for name in ["speedrun.r2048", "speedrun.txt", "speedrun.json", "seeded.rpl1"] {
            assert_eq!(times(name), [0, 244, 216, 239, 172, 1203, 181, 181, 187, 199], "{name}");
        }
        assert_eq!((times("undo.rplb"), times("log.episode:1")), (vec![237, 5], vec![70, 0]));
        let (undone, episode) = (open("undo.rplb"), open("log.episode:1"));
        let date = "2026-12-25T18:30:00Z".parse().ok();
        assert_eq!((undone.is_assisted(), undone.started()), (true, date));
        assert_eq!(
            (episode.is_bot(), episode.player(), episode.started()),
            (true, Some("ada"), date)
        );
        assert!(!open("log.episode:2").is_bot() && !open("listed.rplb").is_timed());
    }

    #[test]
    fn other_programs_formats_are_written_byte_for_byte() {
        for (name, format) in [("seeded.rpl1", Format::Rpl1), ("listed.rplb", Format::Rpl1Binary)] {
            assert_eq!(open(name).to_format(format).unwrap(), std::fs::read(frozen(name)).unwrap());
        }
        let lines = ["log.episode:1", "log.episode:2"]
            .map(|name| open(name).to_format(Format::Episode).unwrap());
        assert_eq!(lines.concat(), std::fs::read(frozen("log.episode")).unwrap());
    }
}
