//! Fuzzes the input of a referee, its clients and the export checker. Nothing may panic, errors
//! must be safe to print, whatever is read must survive a round trip, and no altered manifest may
//! pass.

#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use replay2048_analysis::Engine;
use replay2048_contest::export::{self, Checked};
use replay2048_contest::protocol::{Reply, Request};
use replay2048_contest::{BaseUrl, Count, Link, Listing, StandingRow, Watching};
use replay2048_fuzz::{assert_printable, assert_text_round_trips, case, put, scratch};
use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, Timestamp};
use replay2048_referee::client::GameLink;
use serde::Serialize;
use serde::de::DeserializeOwned;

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

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match case() {
        "messages" => check_message(&text),
        "links" => check_link(&text),
        "names" => check_name(&text),
        "manifest" => check_manifest(bytes),
        other => panic!("no case is named {other}"),
    }
});
