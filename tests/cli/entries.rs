//! Entries as organisers receive them: in archives, in chat logs, and from untrusted people.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::sandbox::{Run, Sandbox, columns};

pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn code(sandbox: &Sandbox, text: &str) -> String {
    sandbox.feed("share -", text).exits(0).out.trim().to_owned()
}

fn verdicts(run: Run) -> Value {
    columns(&run.rows(), &["file", "status"])
}

/// A `.r2048` file of these sections.
pub(crate) fn binary(sections: &[(u8, &[u8])]) -> Vec<u8> {
    let mut file = b"\x89R2K\x01".to_vec();
    for (tag, contents) in sections {
        file.extend([*tag, contents.len() as u8]);
        file.extend(*contents);
    }
    file.push(0);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

#[test]
fn an_archive_is_read_like_a_folder() {
    let sandbox = Sandbox::new();
    let tiny = sandbox.read("replays/tiny.r2048");
    let chat = [code(&sandbox, "seed: 1\n"), code(&sandbox, "seed: 2\n")].join("\n");
    let archive = zip(&[
        ("bo\\game.txt", b"seed: 42\nLD"),
        ("ada/game.r2048", &tiny),
        ("__MACOSX/ada/game.r2048", b"resource fork"),
        ("ada/.DS_Store", b"skipped"),
        ("cy.zip", &zip(&[("../ada/chat.txt", chat.as_bytes())])),
        ("di/notes.docx", &zip(&[("word/document.xml", b"<w/>")])),
    ]);
    sandbox.write("in.zip", &archive);
    assert_eq!(
        verdicts(sandbox.run("verify in.zip --json").exits(1)),
        json!([
            ["in.zip/ada/game.r2048", "verified"],
            ["in.zip/bo/game.txt", "verified"],
            ["in.zip/cy.zip/ada/chat.txt:1", "verified"],
            ["in.zip/cy.zip/ada/chat.txt:2", "verified"],
            ["in.zip/di/notes.docx", "rejected"],
        ])
    );
    let ranked = sandbox.run("rank in.zip --any-seed --player-from folder --json").exits(0).rows();
    assert_eq!(columns(&ranked[..3], &["player"]), json!([["ada"], ["bo"], ["cy"]]));
    assert_eq!(sandbox.feed("verify - --json", &archive).rows().len(), 5);
    assert_eq!(sandbox.run("import in.zip").exits(1).out.matches(": imported").count(), 4);

    sandbox
        .run("show in.zip")
        .fails(1, "Which of its 5 entries? Name one, such as in.zip/ada/game.r2048");
    assert_eq!(sandbox.run("show in.zip/ada/game.r2048 --json").exits(0).row()["score"], 12);
    sandbox.run("show in.zip/cy.zip/ada/chat.txt:2").exits(0);
    sandbox.run("show in.zip/nobody.r2048").fails(2, "cannot be read");
    sandbox.write("one.zip", zip(&[("game.r2048", &tiny)]));
    assert_eq!(sandbox.run("show one.zip --json").exits(0).row()["score"], 12);
}

#[test]
fn a_broken_or_oversized_archive_is_refused_with_the_right_error() {
    let sandbox = Sandbox::new();
    let archive = zip(&[("a", b"seed: 1\n"), ("b", b"seed: 2\n"), ("c", b"seed: 3\n")]);
    let claiming = |size: u32| {
        let mut archive = archive.clone();
        for at in 0..archive.len() {
            if archive[at..].starts_with(b"PK\x01\x02") {
                archive[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
            }
        }
        archive
    };
    for (bytes, kinds) in [
        (archive[..60].to_vec(), json!([["damaged"]])),
        (zip(&[]), json!([["empty"]])),
        (claiming(200 << 20), json!([["limit"]])),
        (claiming(300 << 20), json!([["limit"], ["limit"], ["limit"]])),
        (claiming(3), json!([["damaged"], ["damaged"], ["damaged"]])),
    ] {
        sandbox.write("in.zip", bytes);
        let rows = sandbox.run("verify in.zip --json").exits(1).rows();
        let errors: Vec<Value> = rows.iter().map(|row| row["error"].clone()).collect();
        assert_eq!(columns(&errors, &["kind"]), kinds);
    }
}

/// Replaces bytes in the names of an archive. The zip crate itself writes only UTF-8 names.
fn renamed(mut archive: Vec<u8>, from: &str, to: &[u8]) -> Vec<u8> {
    while let Some(at) = archive.windows(from.len()).position(|bytes| bytes == from.as_bytes()) {
        archive[at..at + from.len()].copy_from_slice(to);
    }
    archive
}

#[test]
fn a_backslash_byte_inside_a_multibyte_character_does_not_split_a_name() {
    let sandbox = Sandbox::new();
    // 能登 and 能美 in Shift-JIS; 許功 and 許明 in Big5; and Big5 that is also valid UTF-8.
    for (one, other, separators) in [
        (b"\x94\\\x93o", b"\x94\\\x94\xfc", &["/", "\\"][..]),
        (b"\xb3\\\xa5\\", b"\xb3\\\xa9\xfa", &["/", "\\"]),
        (b"\xe4\xb8\xb3\\", b"\xe4\xb8\xa5\\", &["/"]),
    ] {
        for separator in separators {
            let [first, second] = ["1111", "2222"].map(|name| format!("{name}{separator}game"));
            let archive = zip(&[(&first, b"seed: 42\nLDRU"), (&second, b"seed: 42\nL")]);
            sandbox.write("in.zip", renamed(renamed(archive, "1111", one), "2222", other));
            let run = sandbox.run("rank in.zip --player-from folder --json").exits(0);
            assert_eq!(columns(&run.rows(), &["rank"]), json!([[1], [2]]));
            assert!(run.rows().iter().all(|row| row["player"].as_str().unwrap().contains("%5C")));
            assert_eq!(run.err.contains("is not UTF-8"), str::from_utf8(one).is_err());
        }
    }
}

#[test]
fn an_entry_that_cannot_be_unpacked_says_why_and_the_others_are_read() {
    let sandbox = Sandbox::new();
    let archive = zip(&[("ada", b"seed: 1\n"), ("bo", b"seed: 2\n")]);
    let first = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for (flags, method, cause) in [
        (0, 12, "(bzip2)"),
        (0, 14, "(lzma)"),
        (0, 93, "(zstd)"),
        (0, 77, "another method than deflate"),
        (1, 8, "encrypted"),
    ] {
        let mut archive = archive.clone();
        // The local header, and then the central one.
        for at in [6, first + 8] {
            (archive[at], archive[at + 2]) = (flags, method);
        }
        sandbox.write("in.zip", archive);
        let rows = sandbox.run("verify in.zip --json").exits(1).rows();
        let message = rows[0]["error"]["message"].as_str().unwrap().to_lowercase();
        assert!(rows[0]["error"]["kind"] == "unsupported" && message.contains(cause), "{message}");
        assert_eq!(rows[1]["status"], "verified");
    }
    let tar = [&b"game"[..], &[0; 253], b"ustar\0\nseed: 1\n"].concat();
    for start in
        [&b"Rar!\x1a\x07\0"[..], b"7z\xbc\xaf\x27\x1c", b"\xfd7zXZ\0", b"\x1f\x8b\x08\0", &tar]
    {
        assert!(sandbox.feed("verify -", start).exits(1).out.contains("not a zip; unpack it"));
    }
}

#[test]
fn a_file_hidden_by_another_of_its_name_is_reported() {
    let sandbox = Sandbox::new();
    let archive = zip(&[("game", b"seed: 1\n"), ("twin", b"seed: 2\n")]);
    sandbox.write("in.zip", renamed(archive, "twin", b"game"));
    let run = sandbox.run("verify in.zip --json").exits(1);
    assert!(run.out.contains("several files or folders of one name"));
    assert_eq!(verdicts(run), json!([["in.zip", "rejected"], ["in.zip/game", "verified"]]));
}

#[test]
fn a_damaged_header_fails_only_its_own_file() {
    let sandbox = Sandbox::new();
    let mut archive = zip(&[("ada", b"seed: 1\n"), ("bo", b"seed: 2\n"), ("cy", b"seed: 3\n")]);
    let headers = (0..archive.len()).filter(|&at| archive[at..].starts_with(b"PK\x03\x04"));
    let second = headers.collect::<Vec<_>>()[1];
    archive[second] = b'X';
    sandbox.write("in.zip", archive);
    assert_eq!(
        verdicts(sandbox.run("verify in.zip --json").exits(1)),
        json!([["in.zip/ada", "verified"], ["in.zip/bo", "rejected"], ["in.zip/cy", "verified"]])
    );
}

#[test]
fn uncompressed_entries_are_checked_against_their_checksums() {
    let sandbox = Sandbox::new();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in ["a", "b"] {
        archive.start_file(name, stored).unwrap();
        archive.write_all(b"seed: 1\n").unwrap();
    }
    let mut archive = archive.finish().unwrap().into_inner();
    let seed = archive.windows(7).rposition(|bytes| bytes == b"seed: 1").unwrap();
    archive[seed + 6] = b'2';
    sandbox.write("in.zip", archive);
    sandbox.write("renamed.zip", "seed: 1\n");
    let rows = sandbox.run("verify in.zip renamed.zip --json").exits(1).rows();
    assert_eq!(columns(&rows, &["status"]), json!([["verified"], ["rejected"], ["verified"]]));
    assert_eq!(rows[1]["error"]["kind"], "damaged");
}

#[test]
fn a_chat_log_has_an_entry_for_each_code() {
    let sandbox = Sandbox::new();
    let [ada, bo, nameless, cut] =
        ["player: ada\nseed: 42\nLDRU", "player: bo\nseed: 42\nLD", "seed: 42\nL", "seed: 7\n"]
            .map(|game| code(&sandbox, game));
    let log = format!(
        "codes start with r20480, like this\r\nada: {ada}\r\n> {}...\r\nbo: {bo} {nameless}\r\n> {ada}\r\ndi: {}\r\n",
        &ada[..30],
        &cut[..30]
    );
    sandbox.write("chat.txt", &log);
    sandbox.write(
        "utf-16/chat.txt",
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(
        verdicts(sandbox.run("verify chat.txt --json").exits(1)),
        json!([
            ["chat.txt:2", "verified"],
            ["chat.txt:4", "verified"],
            ["chat.txt:4#2", "verified"],
            ["chat.txt:6", "rejected"]
        ])
    );
    let ranked = sandbox.run("rank utf-16 --json").exits(0).rows();
    assert_eq!(columns(&ranked[..3], &["player"]), json!([["ada"], ["bo"], ["chat.txt:4#2"]]));
    assert!(sandbox.run("rank chat.txt --player-from file").err.contains("name several players"));
    assert_eq!(sandbox.run("import chat.txt").exits(1).out.lines().count(), 3);

    sandbox.run("show chat.txt").fails(1, "Name one, such as chat.txt:2 or chat.txt:4");
    assert_eq!(sandbox.run("show chat.txt:2 --json").exits(0).row()["score"], 12);
    sandbox.feed("show -", &log).fails(1, "give one at a time");
    sandbox.write("one.txt", format!("mine is\n{ada}\n"));
    assert_eq!(sandbox.run("verify one.txt --json").exits(0).row()["file"], "one.txt");
}

#[test]
fn a_share_code_is_found_in_the_text_around_it() {
    let sandbox = Sandbox::new();
    let code = code(&sandbox, "seed: 42\nLDRU");
    let (start, end) = code.split_at(25);
    for paste in [
        code.replacen('r', "R", 1),
        format!("here it is.{code}"),
        format!("...{code}"),
        format!("seed: 42\n{code}"),
        format!("Seed: 42, code: {code}"),
        format!("see game.r2048 0 times, or {}\n{}", &code[..3], &code[3..]),
        format!(
            "{{\\rtf1\\ansi{{\\fonttbl\\f0 Arial;}}\\f0 try\\par\n{{\\b r}}{}\\line {{\\i {end}}}\\par}}",
            &start[1..]
        ),
        json!({"messages": [{"seed": 42, "moves": 4, "text": format!("try\n{start}\n{end}")}]})
            .to_string(),
        json!([{"text": code}]).to_string(),
        format!("<!DOCTYPE html><p>{start}<wbr>{}&shy;{}</p>", &end[..9], &end[9..]),
        format!("C:\\{code}"),
    ] {
        assert_eq!(sandbox.feed("verify - --json", &paste).row()["score"], 12, "{paste}");
    }
    for quoting in [
        format!("seed: 42\nnote: beats {code}\nLD"),
        format!("seed: 42\nLD # beats {code}"),
        json!({"note": code, "seed": 42, "moves": "LD"}).to_string(),
    ] {
        assert_eq!(sandbox.feed("verify - --json", &quoting).exits(0).row()["moves"], 2);
    }
}

/// The file claims ten million moves but does not hold them, so any attempt to decode them gives
/// `malformed`.
#[test]
fn demands_are_checked_before_a_long_game_is_decoded() {
    let sandbox = Sandbox::new();
    for (side, demand, kind, words) in [
        (8, "--seed 42", "wrong_size", "8x8"),
        (8, "--seed 43 --size 8x8", "wrong_seed", "43"),
        (8, "--rules moves", "wrong_rules", "classic"),
        (8, "--max-moves 100000", "too_long", "10,000,000 moves, more than the 100,000"),
        (8, "", "malformed", "do not hold"),
        (4, "--seed 42", "malformed", "more than a 4x4 board can hold"),
    ] {
        let game = [
            &[side, side, 0, 1],
            &42u64.to_le_bytes()[..],
            &[252],
            &10_000_000u32.to_le_bytes(),
            &[1, 7],
        ];
        let file = binary(&[(b'G', &game.concat())]);
        let journal = [b"\x89R2J", &(file.len() as u32).to_le_bytes(), &file[..]].concat();
        sandbox.write("in/long.r2048", file);
        sandbox.write("in/long.journal", journal);
        for command in ["verify", "rank"] {
            let rows = sandbox.run(&format!("{command} in --json {demand}")).rows();
            assert_eq!(rows.len(), 2);
            for row in rows {
                assert_eq!(row["error"]["kind"], kind, "{command} {demand}");
                assert!(row["error"]["message"].as_str().unwrap().contains(words), "{row}");
            }
        }
    }
}

#[test]
fn max_moves_rejects_a_longer_game_and_its_luck_is_not_computed() {
    let sandbox = Sandbox::new();
    let code = code(&sandbox, "seed: 42\nLDRU");
    for entry in ["seed: 42\nLDRU", &code] {
        sandbox.feed("verify - --max-moves 4", entry).exits(0);
        let row = sandbox.feed("rank - --max-moves 3 --json", entry).row();
        assert_eq!([&row["reason"], &row["luck"]], [&json!("too_long"), &Value::Null]);
    }
}
