//! Feeds what a referee and its clients read from each other, and holds it to the laws: no panic,
//! a refusal is safe to show, and whatever is read survives a round trip.

#![no_main]

use replay2048_referee::protocol::{Reply, Request};
use replay2048_referee::{Count, Link, Listing};

fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq>(value: T) {
    let written = serde_json::to_string(&value).expect("what we read, we write");
    assert!(serde_json::from_str::<T>(&written).is_ok_and(|read| read == value));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Request::parse(text) {
        Ok(request) => round_trip(request),
        Err(refusal) => assert!(!refusal.to_string().contains(char::is_control)),
    }
    serde_json::from_str::<Reply>(text).into_iter().for_each(round_trip);
    serde_json::from_str::<Listing>(text).into_iter().for_each(round_trip);
    if let Ok(link) = text.parse::<Link>() {
        assert_eq!(link.to_string().parse(), Ok(link));
    }
    if let Ok(count) = text.parse::<Count>() {
        assert_eq!(count.to_string().parse(), Ok(count));
    }
});
