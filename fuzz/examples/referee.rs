//! Fuzzes the input of a referee, its clients and the export checker. Nothing may panic, errors
//! must be safe to print, whatever is read must survive a round trip, and no altered manifest may
//! pass.

#![no_main]

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::LazyLock;

use replay2048_analysis::Engine;
use replay2048_contest::export::season::SeasonManifest;
use replay2048_contest::export::{self, Checked};
use replay2048_contest::protocol::{Reply, Request};
use replay2048_contest::{BaseUrl, Count, Link, Listing, StandingRow, Watching};
use replay2048_fuzz::{assert_printable, assert_text_round_trips, case, put, scratch};
use replay2048_record::seal::{ContestName, RefereeKey, Signer};
use replay2048_record::{Moment, Timestamp};
use replay2048_referee::client::GameLink;
use replay2048_referee::roster::{self, Choice, Teams};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

fn round_trip<T: Serialize + DeserializeOwned + PartialEq>(value: T) {
    let written = serde_json::to_string(&value).expect("what we read, we write");
    assert!(serde_json::from_str::<T>(&written).is_ok_and(|read| read == value));
}

fn check_message(text: &str) {
    Request::parse(text).map_or_else(assert_printable, round_trip);
    serde_json::from_str::<Reply>(text).into_iter().for_each(round_trip);
    serde_json::from_str::<Listing>(text).into_iter().for_each(round_trip);
    // A mean is a float, which need not come back to the last bit.
    if let Ok(row) = serde_json::from_str::<StandingRow>(text) {
        let written = serde_json::to_string(&row).expect("what we read, we write");
        assert_eq!(serde_json::from_str::<StandingRow>(&written).unwrap().player, row.player);
    }
}

fn check_link(text: &str) {
    assert_text_round_trips::<BaseUrl>(text);
    match text.parse::<Link>() {
        Ok(link) => assert_eq!(link.to_string().parse(), Ok(link)),
        Err(error) => assert_printable(error),
    }
    match text.parse::<GameLink>() {
        Ok(link) => {
            let plain: GameLink = link.to_string().parse().expect("what we wrote, we read");
            assert_eq!((plain.to_string(), plain.site()), (link.to_string(), link.site()));
        }
        Err(error) => assert_printable(error),
    }
}

fn check_name(text: &str) {
    assert_text_round_trips::<Count>(text);
    assert_text_round_trips::<Watching>(text);
    assert_text_round_trips::<ContestName>(text);
    assert_text_round_trips::<RefereeKey>(text);
    assert_text_round_trips::<Timestamp>(text);
    assert_text_round_trips::<Moment>(text);
}

/// Depth 1 keeps each run quick.
fn engine() -> Engine {
    Engine::with_depth(1).unwrap()
}

/// However it is laid out, only the manifest that the referee signed may pass.
fn check_manifest(bytes: &[u8]) {
    static GENUINE: LazyLock<Checked> = LazyLock::new(|| {
        let frozen = Path::new("../tests/frozen/referee-v1/export");
        for game in fs::read_dir(frozen.join(export::GAMES)).unwrap().flatten() {
            let copy = scratch().join(export::GAMES).join(game.file_name());
            put(&copy, &fs::read(game.path()).unwrap());
        }
        export::check(frozen, None, &mut engine()).unwrap()
    });
    let genuine = &*GENUINE;
    put(&scratch().join(export::MANIFEST), bytes);
    if let Ok(checked) = export::check(&scratch(), None, &mut engine()) {
        assert_eq!(format!("{checked:?}"), format!("{genuine:?}"));
    }
}

/// Anyone can make a key, so a season's manifest may say anything and still be signed.
fn check_season(text: &str) {
    let Ok(manifest) = serde_json::from_str::<SeasonManifest>(text) else { return };
    let signer = Signer::new(&[7; 32]);
    let signed = SeasonManifest { key: signer.key(), ..manifest }.signed_by(&signer);
    put(&scratch().join(export::SEASON_MANIFEST), signed.as_bytes());
    if let Ok(checked) = export::check_season(&scratch(), None) {
        assert_eq!(checked.games, 0);
    }
}

fn check_roster(bytes: &[u8]) {
    let choice = Choice { teams: Teams::ByHeading, ..Choice::default() };
    if let Ok(roster) = roster::read(bytes, &choice) {
        assert!(!roster.names.is_empty());
        roster.names.iter().chain(roster.teams.values()).for_each(assert_printable);
    }
}

/// Packs each line as a file of a workbook, so that changed bytes reach the XML.
fn workbook(lines: &[u8]) -> Vec<u8> {
    const FILES: [&str; 6] = [
        "_rels/.rels",
        "xl/_rels/workbook.xml.rels",
        "xl/workbook.xml",
        "xl/styles.xml",
        "xl/sharedStrings.xml",
        "xl/1.xml",
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, xml) in FILES.into_iter().zip(lines.split(|&byte| byte == b'\n')) {
        zip.start_file(name, stored).unwrap();
        zip.write_all(xml).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match case() {
        "messages" => check_message(&text),
        "links" => check_link(&text),
        "names" => check_name(&text),
        "manifest" => check_manifest(bytes),
        "season" => check_season(&text),
        "roster" => check_roster(bytes),
        "workbook" => check_roster(&workbook(bytes)),
        other => panic!("no case is named {other}"),
    }
});
