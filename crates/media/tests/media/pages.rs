use replay2048_media::{Clip, html};
use replay2048_record::Timeline;
use serde_json::{Value, json};

use crate::{illegal, played, seeded};

fn page(timeline: &Timeline, clip: Clip) -> String {
    String::from_utf8(html(timeline, &clip).unwrap().bytes).unwrap()
}

fn game_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_long_timed_game_with_listed_spawns_is_under_200_kb() {
    let mut replay = played("8x8", 22_283);
    replay.set_times((0..22_283).map(|index| Some(index * 7919 % 5000)).collect()).unwrap();
    let page = page(&Timeline::new(replay), Clip::default());
    assert_eq!(game_in(&page)["to"], 22_283);
    assert!(page.len() < 200_000, "{} bytes", page.len());
}

#[test]
fn names_and_notes_stay_inside_the_data() {
    let hostile = "</script><!--<script>\"{{script}}{{style}}{{game}}";
    let mut replay = seeded("LDRU");
    replay.set_player(hostile).unwrap();
    replay.set_note(&format!("{hostile}\u{2028}\u{1b}")).unwrap();
    replay.set_bookmark(2, &format!("{hostile}\u{202e}")).unwrap();
    let marked = page(&Timeline::new(replay), Clip::default());
    let plain = page(&Timeline::new(seeded("LDRU")), Clip::default());
    assert_eq!(marked.matches("<script").count(), plain.matches("<script").count());
    let game = game_in(&marked);
    assert_eq!(game["bookmarks"][0]["note"], format!("{hostile}�"));
}

#[test]
fn a_page_names_no_address_and_forbids_the_network() {
    let page = page(&Timeline::new(seeded("")), Clip::default());
    assert!(page.contains("default-src 'none'"));
    assert!(!page.contains("://"));
}

#[test]
fn a_range_holds_only_its_own_moves_and_marks() {
    let mut replay = played("4x4", 60);
    for at in [19, 20, 30, 31] {
        replay.set_bookmark(at, "").unwrap();
    }
    let timeline = Timeline::new(replay);
    let game = game_in(&page(&timeline, Clip::default().range(20, 30).speed(3.0)));
    let first = timeline.seek(20);
    let expected = json!([{ "cells": first.board().exponents(), "score": first.score() }]);
    assert_eq!(game["checkpoints"], expected);
    assert_eq!(game["turns"].as_str().unwrap().len(), 2 * 10);
    assert_eq!(game["bookmarks"], json!([{ "at": 20, "note": "" }, { "at": 30, "note": "" }]));
    assert_eq!(game["speed"], 3.0);
}
