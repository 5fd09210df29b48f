//! The viewer as a single HTML file.

use base64::prelude::{BASE64_STANDARD, Engine};
use replay2048_media::{Clip, html};
use replay2048_record::Timeline;
use replay2048_record::seal::Ending;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{between, illegal, played, sealed, seeded, text_of};

fn page(timeline: &Timeline, clip: Clip) -> String {
    String::from_utf8(html(timeline, &clip).unwrap().bytes).unwrap()
}

fn game_in(page: &str) -> Value {
    serde_json::from_str(between(page, r#"type="application/json">"#, "</script>")).unwrap()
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
fn names_and_notes_stay_text_and_notes_keep_their_lines() {
    let marked = |text: &str| {
        let mut replay = seeded("LDRU");
        replay.set_player(text).unwrap();
        replay.set_note(&format!("{text}\r\ntwo\u{2028}\u{1b}")).unwrap();
        replay.set_bookmark(2, &format!("{text}\n\u{202e}")).unwrap();
        page(&Timeline::new(replay), Clip::default())
    };
    let markup = "</script><!--<script>\"{{ data }}";
    let (page, plain) = (marked(markup), marked("ada"));
    assert_eq!(page.matches('<').count(), plain.matches('<').count());
    assert_eq!(game_in(&page)["bookmarks"][0]["note"], format!("{markup}\n�"));
    assert_eq!(text_of(&plain, "note"), "ada\ntwo��");
}

#[test]
fn a_page_names_no_address_and_allows_only_its_own_code() {
    let page = page(&Timeline::new(seeded("")), Clip::default());
    let hash = |start, end| BASE64_STANDARD.encode(Sha256::digest(between(&page, start, end)));
    let (script, style) = (hash("<script>", "</script>"), hash("<style>", "</style>"));
    let expected = format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; \
        img-src data:; base-uri 'none'; form-action 'none'"
    );
    assert_eq!(between(&page, "Policy\" content=\"", "\""), expected);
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

#[test]
fn the_page_shows_the_replays_verdict() {
    let status = |replay| text_of(&page(&Timeline::new(replay), Clip::default()), "status");
    assert_eq!(status(seeded("LDRU")), "Score verified");
    assert_eq!(status(played("4x4", 4)), "Valid moves");
    let imported = page(&Timeline::new(played("4x4", 4)), Clip::default());
    assert!(imported.contains(r#"id="status" class="neutral""#));
    assert_eq!(status(sealed(Ending::Resigned)), "Refereed, if you trust the key");
    let mut wrong_score = seeded("LDRU");
    wrong_score.set_claim(Some(99));
    let wrong_score = page(&Timeline::new(wrong_score), Clip::default());
    assert!(wrong_score.contains("the file says 99 points, but its moves score 12"));
    let mut renamed = sealed(Ending::Resigned);
    renamed.set_player("eve").unwrap();
    assert_eq!(status(renamed), "Rejected");
    assert!(page(&illegal(), Clip::default()).contains("it changes nothing.</p>"));
}

#[test]
fn every_ending_has_its_own_label() {
    let ending = |timeline: Timeline| text_of(&page(&timeline, Clip::default()), "ending");
    assert_eq!(ending(Timeline::new(played("2x2", 1000))), "Game over");
    assert_eq!(ending(Timeline::new(seeded("LDRU"))), "Unfinished");
    assert_eq!(ending(illegal()), "Cut short");
    let stopped = Ending::ALL.iter().filter(|&&reason| reason != Ending::Over);
    let labels: Vec<_> = stopped.map(|&reason| ending(Timeline::new(sealed(reason)))).collect();
    assert_eq!(labels, ["Resigned", "Target reached", "Time is up", "Move limit", "Stopped"]);
}

#[test]
fn an_excerpt_cannot_be_mistaken_for_the_whole_game() {
    let timeline = Timeline::new(seeded("LDRU"));
    for (from, to) in [(0, 3), (1, 4), (2, 2)] {
        let page = page(&timeline, Clip::default().range(from, to));
        assert_eq!(text_of(&page, "ending"), "Excerpt");
        assert_eq!(text_of(&page, "status"), "Whole game: score verified");
        let outcome = format!("An excerpt, from move {from} to {to} of a game of 4 moves.");
        assert_eq!(text_of(&page, "outcome"), outcome);
        assert_eq!(text_of(&page, "score"), timeline.seek(to).score().to_string());
    }
    assert_eq!(text_of(&page(&timeline, Clip::default().range(0, 4)), "ending"), "Unfinished");
}

#[test]
fn the_graph_rises_with_the_score() {
    let graph = |moves| {
        let page = page(&Timeline::new(seeded(moves)), Clip::default());
        between(&page, "<polyline points=\"", "\"").to_owned()
    };
    assert_eq!(graph(""), "0,1000 1000,1000");
    let timeline = Timeline::new(seeded("LDRU"));
    let point =
        |at: usize| format!("{},{}", 250 * at, 1000 - 1000 * timeline.seek(at).score() / 12);
    assert_eq!(graph("LDRU"), [0, 1, 2, 3, 4].map(point).join(" "));
}
