//! Fuzzes the parser named by `$CASE`. Nothing may panic, and whatever decodes must survive a round
//! trip. libFuzzer bounds time and memory.

#![no_main]

use std::sync::LazyLock;

use replay2048_fuzz::{assert_printable, case};
use replay2048_record::{
    Coding, Demands, Format, Replay, Source, Timeline, decode, position, read_moves, verify_all,
    verify_entries,
};

/// Replaces the last four bytes of a `.r2048` or RPL1 file with the right checksum.
fn with_checksum(file: &[u8]) -> Vec<u8> {
    let body = &file[..file.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// Repairs every checksum in a journal. Returns `None` if it is too short for the base replay that
/// it states.
fn with_journal_checksums(journal: &[u8]) -> Option<Vec<u8>> {
    let (header, rest) = journal.split_first_chunk::<8>()?;
    let (base, records) =
        rest.split_at_checked(u32::from_le_bytes(*header.last_chunk()?) as usize)?;
    let mut repaired = [&header[..], &with_checksum(base)].concat();
    let (records, torn) = records.as_chunks::<10>();
    for record in records {
        let mut hasher =
            crc32fast::Hasher::new_with_initial(u32::from_le_bytes(*repaired.last_chunk()?));
        hasher.update(&record[..6]);
        repaired.extend(record[..6].iter().chain(&hasher.finalize().to_le_bytes()));
    }
    repaired.extend(torn);
    Some(repaired)
}

fn share_code(file: &[u8]) -> Vec<u8> {
    const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let digits = |number: u64, count: u32| {
        (0..count).rev().map(move |place| DIGITS[(number / 62u64.pow(place) % 62) as usize])
    };
    let blocks = file.chunks(8).flat_map(|block| {
        digits(block.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)), 11)
    });
    b"r20480".iter().copied().chain(digits(file.len() as u64, 4)).chain(blocks).collect()
}

fn read(bytes: impl AsRef<[u8]>) -> Replay {
    decode(bytes.as_ref()).expect("what we wrote, we read").replay
}

fn check(bytes: &[u8]) {
    let replay = match decode(bytes) {
        Ok(opened) => opened.replay,
        Err(error) => return assert_printable(error),
    };
    assert_eq!(Timeline::new(replay.clone()).verdict(), replay.verify(&Demands::default()));
    assert_eq!(read(replay.to_binary(Coding::Plain)), replay);
    assert_eq!(read(replay.to_binary(Coding::Tight)), replay);
    assert_eq!(read(replay.to_share_code()).log(), replay.log());
    let (from_text, from_json) = (read(replay.to_text().unwrap()), read(replay.to_json().unwrap()));
    assert_eq!(from_text, from_json);
    assert!(from_text == replay || !replay.losses(Format::Text).is_empty());
    if let Ok(vrs) = replay.to_vrs() {
        assert_eq!(read(&vrs).to_vrs(), Ok(vrs));
    }
    for format in [Format::Rpl1, Format::Rpl1Binary, Format::Episode] {
        let Ok(written) = replay.to_format(format) else { continue };
        let (back, end) = (read(&written), replay.log().play_out().game);
        assert_eq!(back.verify(&Demands::default()).unwrap().game().board(), end.board());
        if replay.losses(format).is_empty() {
            assert_eq!((back.log(), back.player()), (replay.log(), replay.player()));
        }
    }
}

/// Only the genuine game that the corpus starts with may have a valid seal.
fn check_seal(bytes: &[u8]) {
    static GENUINE: LazyLock<Replay> =
        LazyLock::new(|| read(include_bytes!("../../tests/frozen/referee-v1/sealed.r2048")));
    check(bytes);
    let Ok(opened) = decode(bytes) else { return };
    if let seal @ Ok(Some(_)) = opened.replay.check_seal() {
        assert_eq!((seal, opened.replay.log()), (GENUINE.check_seal(), GENUINE.log()));
        assert_eq!(opened.replay.player(), GENUINE.player());
    }
}

fn check_position(bytes: &[u8]) {
    match replay2048_record::read_position(bytes) {
        Ok(read) => {
            assert_eq!(position::read(&position::to_rows(&read.board)).unwrap().board, read.board)
        }
        Err(error) => assert_printable(error),
    }
}

/// No entry's name leads out of its bundle, and verifying the bundle equals verifying each entry.
fn check_bundle(bytes: &[u8]) {
    let (bundle, demands) = ([Source::reader("bundle", bytes)], Demands::default());
    let entries = bundle[0].entries();
    assert!(!entries.is_empty());
    for name in entries.iter().map(|entry| entry.name().to_string_lossy()) {
        assert!(name.starts_with("bundle") && name.split('/').all(|part| part != ".."));
    }
    let ids = |replay: &Replay, _: &_| replay.id();
    let together = verify_entries(&bundle, &demands, ids);
    let apart = verify_all(&entries, &demands, ids);
    assert!(
        together
            .map(|(report, id)| (report.status(), id))
            .eq(apart.map(|(report, id)| (report.status(), id)))
    );
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    match case() {
        "binary" => check(&with_checksum(bytes)),
        "seal" => [bytes, &with_checksum(bytes)].into_iter().for_each(check_seal),
        "journal" => check(&with_journal_checksums(bytes).unwrap_or_default()),
        "share" => check(&share_code(&with_checksum(bytes))),
        "text" => drop(read_moves(bytes)),
        "position" => check_position(bytes),
        "rpl1" => check(&with_checksum(bytes)),
        "zip" | "chat" | "episode" => check_bundle(bytes),
        _ => {}
    }
});
