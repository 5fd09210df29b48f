//! The text format, JSON, share codes and tight coding.

use proptest::prelude::*;
use replay2048_record::{Coding, ErrorKind, Format, Replay, decode, has_share_code, limits};

use crate::games::*;

fn read(text: impl AsRef<[u8]>) -> Replay {
    decode(text.as_ref()).unwrap().replay
}

#[track_caller]
fn assert_refused(text: &str, kind: ErrorKind, words: &str) {
    let error = decode(text.as_bytes()).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{text}: {error:?}");
}

proptest! {
    #![proptest_config(seeded_config())]

    #[test]
    fn text_json_and_tight_keep_everything(replay in replays()) {
        prop_assert_eq!(&read(replay.to_text().unwrap()), &replay);
        prop_assert_eq!(&read(replay.to_json().unwrap()), &replay);
        prop_assert_eq!(&read(replay.to_binary(Coding::Tight)), &replay);
        prop_assert!(replay.to_binary(Coding::Tight).len() <= replay.to_binary(Coding::Plain).len());
    }

    #[test]
    fn a_share_code_drops_only_times_notes_and_bookmarks(mut replay in replays()) {
        let code = replay.to_share_code();
        prop_assert!(code.starts_with("r2048") && code.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        replay.clear_times();
        replay.set_note("").unwrap();
        replay.bookmarks().to_vec().iter().for_each(|mark| replay.remove_bookmark(mark.at));
        prop_assert!(replay.losses(Format::ShareCode).is_empty());
        prop_assert_eq!(read(code), replay);
    }
}

#[test]
fn tight_coding_learns_any_corner_on_any_size() {
    use replay2048_core::{Direction, Game, Log};
    for (size, corner) in [("4x4", 0), ("5x5", 1), ("8x6", 2), ("8x8", 3)] {
        let (mut game, mut log) = (Game::new(variant(size), 1), Log::seeded(variant(size), 1));
        let order = [0, 1, 3, 2].map(|turn| Direction::ALL[(corner + turn) % 4]);
        while let Some(turn) = order.iter().find_map(|&direction| game.play(direction).ok()) {
            log.push(turn.direction, turn.spawn);
        }
        let replay = Replay::new(log).unwrap();
        let saved = replay.to_binary(Coding::Plain).len() - replay.to_binary(Coding::Tight).len();
        assert!(
            saved * 8 > game.moves() * 3 / 2,
            "{size}: {saved} bytes in {} moves",
            game.moves()
        );
    }
}

#[test]
fn the_text_format_accepts_what_a_person_would_type() {
    assert_eq!(
        full().to_text().unwrap(),
        "player: ada\ndate: 2026-12-25T18:30:00Z\nsize: 4x4\nrules: classic\nseed: 42\nscore: 12\nbot: yes\n\
         assisted: yes\nnote: first try\nbookmark 2: here\n\nL D+120 R+480 U+9001\n"
    );
    let mut expected = tiny();
    expected.set_claim(Some(12));
    for text in [
        "seed: 42\nscore: 12\n\nLDRU",
        "\u{feff}\r\n\r\nSEED : 42 \r\n\r\nScore:12\r\nl d\r\nr,u\r\n\r\n",
        "# my game\rscore: 12\rseed: 42\rmoves: ← ↓ ➡\u{fe0f} ↑ # so far: good",
    ] {
        assert_eq!(read(text), expected);
        assert_eq!(
            read(
                format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))
                    .encode_utf16()
                    .flat_map(u16::to_be_bytes)
                    .collect::<Vec<_>>()
            ),
            expected
        );
    }
    assert_eq!(read("seed: 1\nscore: 20,316\nplayer: Zoë").player(), Some("Zoë"));
    assert_eq!(
        read("start: 2B4 2a2\nL=4d4 D=4b3 R=2a4 U=2c3").log(),
        &with_listed_spawns(tiny().log())
    );
}

#[test]
fn mistakes_in_text_give_their_line_and_column() {
    for (text, words) in [
        ("seed: 42\n\nLD\n↑X", "line 4, column 2: 'X' is not a move"),
        ("seed: 42\nscroe: 12", "line 2, column 1: unknown key \"scroe\""),
        ("seed: 42\r\nSeed: 42", "line 2, column 1: seed is given twice"),
        ("seed:  4.2", "line 1, column 8: \"4.2\" is not a whole number"),
        ("seed: 1\nscore: 1,5", "line 2, column 8"),
        ("seed: 1\ndate: 01/02/2026", "line 2, column 7: a date is written"),
        ("seed: 1\nL\nscore: 4", "line 3, column 1: all `key: value` lines must come before"),
        ("seed: 1\nbookmark 2: x\nL", "line 2, column 1: a bookmark or a time lies past"),
        ("seed: 1\nstart: 2a1", "not both"),
        ("start: 2a1\nR", "line 2, column 2: with no seed"),
        ("score: 12\nLDRU", "`seed: 42`"),
        ("LDRU", "`seed: 42`"),
        ("seed 42\nLDRU", "`seed: 42`"),
    ] {
        assert_refused(text, ErrorKind::Malformed, words);
    }
    assert_refused(&format!("seed: 1\nplayer: {}", "x".repeat(65)), ErrorKind::Limit, "line 2");
    assert_refused("Dear organiser: my game is attached.", ErrorKind::NotAReplay, "not a replay");
}

#[test]
fn json_needs_only_a_seed_and_moves() {
    for json in [
        r#"{"seed": "42", "moves": "LDRU"}"#,
        "```json\n{\"seed\": 42, \"moves\": \"LDRU\"}\n```\n",
        r#"{"Moves": ["left", "d", "→", {"DIRECTION": "Up", "score": 12}], "Seed": 42, "note": null}"#,
    ] {
        assert_eq!(read(json), tiny());
    }
}

#[test]
fn inconsistent_or_invalid_json_is_refused() {
    let json = tiny().to_json().unwrap();
    assert_refused(
        &json.replace("\"score\":12", "\"score\":16"),
        ErrorKind::FalseClaim,
        "move 3: it claims a score of 16",
    );
    assert_refused(
        &json.replacen("\"tile\":4", "\"tile\":2", 1),
        ErrorKind::Malformed,
        "move 1: its spawn",
    );
    assert_refused(&json.replace("\"42\"", "\"43\""), ErrorKind::Malformed, "\"start\"");
    assert_refused(
        &json.replace("\"bot\"", "\"seed\""),
        ErrorKind::Malformed,
        "duplicate field `seed`",
    );
    assert_refused(
        &json.replace("\"bot\"", "\"robot\""),
        ErrorKind::Malformed,
        "line 10, column 9: unknown field",
    );
    assert_refused(
        &json.replace("\"bot\"", "\"robot\"").replace(": 1,", ": 4,"),
        ErrorKind::Newer,
        "JSON version 4",
    );
    assert_refused(&json[..json.len() - 9], ErrorKind::Truncated, "cut short");
    assert_refused(
        r#"{"seed": 18446744073709551000, "moves": ""}"#,
        ErrorKind::Malformed,
        "in quotes",
    );
    assert_refused(r#"{"name": "a package"}"#, ErrorKind::NotAReplay, "not a replay");
}

#[test]
fn a_share_code_survives_wrapping_quoting_and_fencing() {
    let replay = Replay::new(circling("4x4", 1, 150)).unwrap();
    let code = replay.to_share_code();
    let (head, tail) = code.split_at(30);
    for text in [
        format!("{code}\r\n"),
        format!("> {head}\n> {tail}"),
        format!("```text\n{head}\n  {tail}\n```"),
        format!("“`{code}`”"),
        format!("note: see game.r2048 or this, my best replay2048 game: {code}. Beat it!"),
        format!("{code} and again {code}"),
    ] {
        assert_eq!(read(text), replay);
    }
    assert_refused(
        &format!("{code} {}", tiny().to_share_code()),
        ErrorKind::Malformed,
        "two different",
    );
    assert!(!has_share_code("old.r2048/01") && !has_share_code("r2048.txt"));
}

#[test]
fn a_cut_or_altered_share_code_says_so() {
    let code = full().to_share_code();
    for length in 5..code.len() {
        assert_refused(&code[..length], ErrorKind::Truncated, "cut off");
    }
    for place in 6..code.len() {
        let other = if &code[place..=place] == "7" { "8" } else { "7" };
        let error =
            decode([&code[..place], other, &code[place + 1..]].concat().as_bytes()).unwrap_err();
        assert!(error.to_string().contains("cut off"), "{error}");
    }
}

#[test]
fn text_past_a_limit_is_refused_by_that_limit_in_every_format() {
    let moves = limits::MOVES + 1;
    for (start, unit, count, words) in [
        (&b"seed: 1\n"[..], &b"L"[..], moves, "10,000,000 moves"),
        (b"4x4-1_\xbe\xfa0\xbe\xfcw", b"Y2n", moves, "10,000,000 moves"),
        (b"seed: 1\nnote: ", b"x", 1 << 20, "4 KiB"),
        // Latin-1 can triple in size when decoded.
        (b"4x4-1_", b"\xfa", limits::RECODED_BYTES, "64 MiB"),
        (br#"{"finalBoard": {"x": ""#, b"x", 8 << 20, "8 MiB"),
    ] {
        let error = decode(&[start, &unit.repeat(count)].concat()).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_json_writer_stops_at_the_size_that_readers_refuse() {
    let moves = std::iter::repeat_n(replay2048_core::Direction::Left, limits::MOVES).collect();
    let replay = Replay::new(replay2048_core::Log::from_moves(variant("2x2"), 1, moves)).unwrap();
    assert_eq!(replay.to_json().map(|json| json.len()), Err(limits::LimitError::Input));
}
