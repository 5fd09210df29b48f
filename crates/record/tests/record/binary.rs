//! The `.r2048` format: round trips, sizes, damage and limits.

use proptest::prelude::*;
use replay2048_record::limits::LimitError;
use replay2048_record::{Coding, ErrorKind, Overwrite, Replay, decode, write_file};

use crate::games::*;

fn kind_of(bytes: &[u8]) -> ErrorKind {
    decode(bytes).unwrap_err().kind()
}

fn with_checksum(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// The tiny game, with raw bytes put in before the end mark.
fn tiny_with(section: &[u8]) -> Vec<u8> {
    let file = tiny().to_binary(Coding::Plain);
    with_checksum(&[&file[..file.len() - 5], section, &[0]].concat())
}

fn tiny_patched(offset: usize, value: u8) -> Vec<u8> {
    let mut file = tiny().to_binary(Coding::Plain);
    file[offset] = value;
    with_checksum(&file[..file.len() - 4])
}

proptest! {
    #![proptest_config(seeded_config())]

    #[test]
    fn any_replay_round_trips(replay in replays()) {
        prop_assert_eq!(decode(&replay.to_binary(Coding::Plain)).unwrap().replay, replay);
    }

    #[test]
    fn any_bytes_decode_as_times(times in prop::collection::vec(any::<u8>(), 0..40)) {
        let replay = decode(&tiny_with(&[&[b't', times.len() as u8], &times[..]].concat())).unwrap().replay;
        prop_assert_eq!(decode(&replay.to_binary(Coding::Plain)).unwrap().replay, replay);
    }
}

#[test]
fn a_bare_game_takes_two_bits_a_move_and_48_bytes() {
    for moves in [0, 1, 300, 100_000] {
        let mut replay = Replay::new(circling("8x8", u64::MAX, moves)).unwrap();
        replay.set_claim(Some(replay.log().play_out().game.score()));
        replay.set_started("2026-12-25T18:30:00Z".parse().ok());
        assert_eq!(replay.log().moves().len(), moves);
        assert!(replay.to_binary(Coding::Plain).len() <= moves / 4 + 48);
    }
}

#[test]
fn times_at_a_persons_pace_take_under_11_bits() {
    // Milliseconds at each percentile: a tenth under 120, a median of 480, a few of many seconds.
    let knots = [
        (0., 50.),
        (10., 120.),
        (30., 220.),
        (50., 480.),
        (90., 900.),
        (98., 3000.),
        (100., 30000.),
    ];
    let time = |index: usize| {
        let percentile = (index as f64 * 61.803_398_87) % 100.0;
        let pair = knots.windows(2).find(|pair| percentile < pair[1].0).unwrap();
        let share = (percentile - pair[0].0) / (pair[1].0 - pair[0].0);
        Some((pair[0].1 * f64::powf(pair[1].1 / pair[0].1, share)) as u32)
    };
    let mut replay = Replay::new(circling("8x8", 1, 1000)).unwrap();
    let untimed = replay.to_binary(Coding::Plain).len();
    replay.set_times((0..1000).map(time).collect()).unwrap();
    let bits = (replay.to_binary(Coding::Plain).len() - untimed) * 8;
    assert!(bits <= 11 * 1000, "{bits}");
}

#[test]
fn a_file_cut_at_any_byte_is_reported_as_truncated() {
    let file = full().to_binary(Coding::Plain);
    assert_eq!(kind_of(&[]), ErrorKind::Empty);
    for length in 1..file.len() {
        assert_eq!(kind_of(&file[..length]), ErrorKind::Truncated, "{length}");
    }
}

#[test]
fn any_flipped_bit_is_caught_and_never_taken_for_a_newer_release() {
    let file = full().to_binary(Coding::Plain);
    for bit in 0..file.len() * 8 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let kind = kind_of(&damaged);
        assert!(
            matches!(kind, ErrorKind::Damaged | ErrorKind::Truncated | ErrorKind::NotAReplay),
            "{bit}: {kind}"
        );
    }
}

#[test]
fn bytes_after_the_end_are_counted() {
    let file = [full().to_binary(Coding::Plain), b"\r\n".to_vec()].concat();
    assert_eq!(decode(&file).unwrap_err().to_string(), "2 bytes after the end of the replay");
}

#[test]
fn what_a_newer_release_requires_is_refused_as_newer() {
    let (version, rules, coding) = (4, 9, 20);
    for file in [
        tiny_patched(version, 2),
        tiny_patched(rules, 2),
        tiny_patched(coding, 9),
        tiny_with(b"S\x01x"),
    ] {
        let error = decode(&file).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Newer);
        assert!(error.to_string().starts_with("made by a newer replay2048"));
    }
}

#[test]
fn an_unknown_optional_section_is_skipped_and_kept() {
    let file = tiny_with(b"s\x03sig");
    let replay = decode(&file).unwrap().replay;
    assert_eq!(replay.log(), tiny().log());
    assert_eq!(replay.to_binary(Coding::Plain), file);
}

#[test]
fn bad_sections_with_a_valid_checksum_are_malformed() {
    let move_count = 19;
    for file in [
        tiny_with(b"n\xff\xff\xff\x7f"),
        tiny_with(b"n\xff\xff\xff\xff\xff\x01"),
        tiny_with(b"n\x09\xfd\0\0\0\0\0\0\0\x10"),
        tiny_with(b"c\x01\x0cc\x01\x0c"),
        tiny_with(b"c\x02\x0c\x0c"),
        tiny_with(b"m\x02\x05\x00"),
        tiny_with(b"m\x04\x01\x00\x01\x00"),
        tiny_patched(move_count, 200),
        tiny_patched(move_count, 2),
    ] {
        assert_eq!(kind_of(&file), ErrorKind::Malformed, "{file:x?}");
    }
}

#[test]
fn readers_and_writers_enforce_the_same_limits() {
    let mut replay = tiny();
    assert_eq!(replay.set_player(&"é".repeat(65)), Err(LimitError::Player));
    assert_eq!(replay.set_note(&"x".repeat(4097)), Err(LimitError::Note));
    replay.set_player(&"é".repeat(64)).unwrap();
    replay.set_note(&"x".repeat(4096)).unwrap();
    assert_eq!(decode(&replay.to_binary(Coding::Plain)).unwrap().replay, replay);

    assert_eq!(kind_of(&tiny_with(&[&b"p\x42\x41"[..], &[b'x'; 65]].concat())), ErrorKind::Limit);
    let game = [
        &b"\x89R2K\x01G\x12\x04\x04\x00\x01seedseed\xfc"[..],
        &10_000_001u32.to_le_bytes(),
        b"\0\0",
    ];
    assert_eq!(kind_of(&with_checksum(&game.concat())), ErrorKind::Limit);
}

#[test]
fn the_id_depends_only_on_the_game() {
    assert_eq!(full().id(), tiny().id());
    assert_ne!(Replay::new(with_listed_spawns(tiny().log())).unwrap().id(), tiny().id());
    // Up is coded as 0, so only the count tells these two apart.
    let mut shorter = tiny();
    shorter.truncate(3);
    assert_ne!(shorter.id(), tiny().id());
}

#[test]
fn a_refused_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game");
    write_file(&path, b"old", Overwrite::Refuse).unwrap();
    assert_eq!(
        write_file(&path, b"new", Overwrite::Refuse).unwrap_err().kind(),
        std::io::ErrorKind::AlreadyExists
    );
    assert_eq!(
        (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
    write_file(&path, b"new", Overwrite::Replace).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), b"new");
}

#[test]
fn a_section_bound_to_the_moves_is_dropped_when_they_change() {
    let mut replay = decode(&tiny_with(b"s\x01x\xf3\x01y")).unwrap().replay;
    replay.truncate(3);
    let file = replay.to_binary(Coding::Plain);
    assert!(file[..file.len() - 4].ends_with(b"s\x01x\0"));
}
