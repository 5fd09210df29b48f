//! The catalogue and its cache, labels, searching and the bin.

use std::fs;
use std::path::PathBuf;

use replay2048_core::{Direction, Game, Log, Rules, Variant};
use replay2048_library::{
    Bests, Catalogue, Change, Entry, Filter, Games, Kind, Labels, LibraryError, Listing, Order,
    paths,
};
use replay2048_record::{Library, Replay, Timeline};
use tempfile::TempDir;

/// A game that plays the directions in turn, at 400 ms a move.
fn game(size: &str, seed: u64, moves: usize, player: &str, date: &str) -> Replay {
    let variant = Variant::new(size.parse().unwrap(), Rules::Classic);
    let mut game = Game::new(variant, seed);
    let mut replay = Replay::new(Log::seeded(variant, seed)).unwrap();
    for direction in Direction::ALL.into_iter().cycle().take(moves) {
        if let Ok(turn) = game.play(direction) {
            replay.push(direction, turn.spawn, Some(400)).unwrap();
        }
    }
    replay.set_player(player).unwrap();
    replay.set_started(date.parse().ok());
    replay
}

/// A library with Ada's finished game, Bo's unfinished one, Cy's imported one and a bot's game with
/// no date.
fn library() -> (TempDir, Library) {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    let mut first = game("4x4", 42, 9999, "Ada", "2026-03-15T12:00:01Z");
    first.set_note("A lucky Escape at 12:30").unwrap();
    Games::of(&library).keep(&first).unwrap();
    Games::of(&library).keep(&game("4x4", 1, 20, "bo", "2026-04-01")).unwrap();
    Games::of(&library).import(&game("3x3", 1, 9999, "Cy", "2025-12-31")).unwrap();
    let mut bot = game("2x2", 1, 9999, "dot", "");
    bot.set_bot(true);
    Games::of(&library).keep(&bot).unwrap();
    (home, library)
}

fn read(library: &Library) -> Catalogue {
    Catalogue::read(&Games::of(library), &Labels::read(library)).unwrap()
}

fn player(game: &Listing) -> &str {
    game.facts().map_or("?", |facts| facts.player.as_deref().unwrap())
}

fn listing(library: &Library, name: &str) -> Listing {
    read(library).games().iter().find(|game| player(game) == name).unwrap().clone()
}

fn entry(library: &Library, name: &str) -> Entry {
    listing(library, name).entry().clone()
}

/// The players of the games that a search finds, in order.
fn found(library: &Library, search: &str, order: Order) -> String {
    let (catalogue, filter) = (read(library), search.parse::<Filter>().unwrap());
    let mut games: Vec<_> = catalogue.games().iter().filter(|game| filter.matches(game)).collect();
    games.sort_by_cached_key(|game| order.key(game));
    games.into_iter().map(player).collect::<Vec<_>>().join(" ")
}

fn bests_by_playing(library: &Library) -> Bests {
    let mut bests = Bests::default();
    for entry in Games::of(library).entries().unwrap().iter().filter(|entry| entry.is_own()) {
        bests.add(&Timeline::new(entry.source().open().unwrap().replay));
    }
    bests
}

fn cache(library: &Library) -> PathBuf {
    library.root().join("cache/catalogue")
}

#[test]
fn every_term_finds_its_games() {
    let (_home, library) = library();
    let cy = entry(&library, "Cy");
    let title = Change::Title("First Win".into());
    for change in [title, Change::Tag("#Verse".parse().unwrap()), Change::Claimed(true)] {
        Labels::store(&library, &cy, &change).unwrap();
    }
    let score = listing(&library, "Ada").facts().unwrap().score;
    for (search, players) in [
        ("", "Ada bo Cy dot"),
        ("ESCAPE 12:30", "Ada"),
        ("\"first win\"", "Cy"),
        ("#verse", "Cy"),
        ("tag:vers", ""),
        ("size:4×4", "Ada bo"),
        ("player:O", "bo dot"),
        ("player:dôt", "dot"),
        (&format!("score:{score}"), "Ada"),
        (&format!("score:{}", score + 1), ""),
        (&format!("score:..{}", score - 1), "bo Cy dot"),
        ("tile:64..1,024", "Ada"),
        ("date:2026", "Ada bo"),
        ("date:2026-03", "Ada"),
        ("since:2026-04-01", "bo"),
        ("until:2026-03", "Ada Cy"),
        ("until:2025-12-31", "Cy"),
        ("until:2025-12-30", ""),
        ("kind:unfinished", "bo"),
        ("kind:own kind:finished", "Ada dot"),
        ("kind:claimed", "Cy"),
        ("kind:bot", "dot"),
    ] {
        assert_eq!(found(&library, search, Order::Player), players, "{search}");
    }
}

#[test]
fn every_order_puts_an_unreadable_file_last() {
    let (home, library) = library();
    fs::write(home.path().join("games/old.r2048"), "ruined").unwrap();
    for (order, players) in [
        ("date", "bo Ada Cy dot ?"),
        ("size", "dot Cy Ada bo ?"),
        ("Player", "Ada bo Cy dot ?"),
        ("kind", "Ada dot bo Cy ?"),
    ] {
        assert_eq!(found(&library, "", order.parse().unwrap()), players, "{order}");
    }
    for order in [Order::Score, Order::Tile] {
        let players = found(&library, "", order);
        assert!(players.starts_with("Ada") && players.ends_with('?'), "{players}");
    }
    assert_eq!(found(&library, "kind:rejected", Order::Date), "?");
}

#[test]
fn a_bad_term_says_what_was_expected() {
    for (term, expected) in [
        ("size:9x9", "2x2 to 8x8"),
        ("score:lots", "a number"),
        ("tile:2048..512", "a range"),
        ("date:2026-02-30", "a date"),
        ("since:01/02/2026", "a date"),
        ("kind:good", "own, claimed"),
        ("colour:red", "size, player"),
        ("player: ada", "with no space"),
    ] {
        let error = term.parse::<Filter>().unwrap_err().to_string();
        assert!(error.contains(expected), "{term}: {error}");
    }
    assert!("luck".parse::<Order>().unwrap_err().to_string().contains("date, score"));
}

#[test]
fn a_cache_in_any_state_gives_the_same_games() {
    let (_home, library) = library();
    let of_game = |game: &Listing| (game.status(), game.facts().cloned());
    let facts = || read(&library).games().iter().map(of_game).collect::<Vec<_>>();
    let (cold, whole) = (facts(), fs::read_to_string(cache(&library)).unwrap());
    let written = || cache(&library).metadata().unwrap().modified().unwrap();
    let first_written = written();
    assert_eq!((facts(), written()), (cold.clone(), first_written));
    for damaged in [
        "",
        &whole[..whole.len() / 2],
        &whole.replace("\"score\":", "\"score\":1"),
        &format!("0{whole}"),
    ] {
        fs::write(cache(&library), damaged).unwrap();
        assert_eq!(facts(), cold);
        assert_eq!(fs::read_to_string(cache(&library)).unwrap(), whole);
    }
    fs::remove_dir_all(library.root().join("cache")).unwrap();
    fs::write(library.root().join("cache"), "a file where the folder should be").unwrap();
    assert_eq!(facts(), cold);
}

#[test]
fn an_edit_that_keeps_the_files_date_is_noticed() {
    let (_home, library) = library();
    assert!(!listing(&library, "bo").is(Kind::Assisted));
    Games::of(&library).mark_assisted(&entry(&library, "bo")).unwrap();
    assert!(listing(&library, "bo").is(Kind::Assisted));
}

#[test]
fn the_catalogues_bests_match_those_from_replaying_every_game() {
    let (_home, library) = library();
    let played_through = bests_by_playing(&library);
    assert!(played_through.split(Variant::default(), 64).is_some());
    assert_eq!(read(&library).bests(None), played_through, "cold");
    assert_eq!(read(&library).bests(None), played_through, "warm");
    let ada = entry(&library, "Ada");
    let without = read(&library).bests(Some(&ada));
    Games::of(&library).delete(&ada).unwrap();
    assert_eq!(without, bests_by_playing(&library));
}

#[test]
fn a_speedrun_that_made_its_target_is_finished() {
    let (_home, library) = library();
    let mut run = game("4x4", 3, 0, "run", "");
    run.set_target(Some(8)).unwrap();
    let mut recording = Games::of(&library).start(run, 0);
    for direction in Direction::ALL.into_iter().cycle() {
        if recording.timeline().is_finished() {
            break;
        }
        let _ = recording.play(direction, 100);
    }
    recording.save().unwrap();
    assert_eq!(found(&library, "kind:speedrun kind:finished", Order::Date), "run");
}

#[test]
fn a_label_follows_its_game_through_a_journal_and_the_bin() {
    let (_home, library) = library();
    Labels::store(&library, &entry(&library, "bo"), &Change::Tag("keep".parse().unwrap())).unwrap();
    let listed = entry(&library, "bo");
    let mut recording = Games::of(&library).resume(&listed, 0).unwrap();
    assert!(Direction::ALL.into_iter().any(|direction| recording.play(direction, 100).is_ok()));
    let moves = recording.timeline().moves();
    assert!(matches!(
        Games::of(&library).move_to(&listed, &Games::of(&library).bin()),
        Err(LibraryError::InUse)
    ));
    drop(recording);
    assert!(entry(&library, "bo").is_journal());
    assert_eq!(found(&library, "#keep", Order::Date), "bo");

    let binned = Games::of(&library).move_to(&listed, &Games::of(&library).bin()).unwrap();
    assert_eq!(found(&library, "#keep", Order::Date), "");
    assert!(Labels::read(&library).of(&binned).tags.contains("keep"));
    let again = Games::of(&library).move_to(&listed, &Games::of(&library).bin()).unwrap_err();
    assert_eq!(again.to_string(), "that game is no longer there");

    let restored = Games::of(&library).bin().move_to(&binned, &Games::of(&library)).unwrap();
    Games::of(&library).resume(&restored, 0).unwrap().save().unwrap();
    let saved = listing(&library, "bo");
    assert_eq!((saved.facts().unwrap().moves, saved.label().caption()), (moves, "#keep".into()));
    assert!(Games::of(&library).bin().entries().unwrap().is_empty());
}

#[test]
fn the_bin_accepts_damaged_files_and_copies_but_never_replaces_a_different_game() {
    let (home, library) = library();
    let (bin, journal) = (Games::of(&library).bin(), home.path().join("games/old.journal"));
    fs::write(&journal, "ruined").unwrap();
    let binned =
        Games::of(&library).move_to(&Games::of(&library).find(&journal).unwrap(), &bin).unwrap();
    fs::write(&journal, "ruined otherwise").unwrap();
    let refusal = Games::of(&library)
        .move_to(&Games::of(&library).find(&journal).unwrap(), &bin)
        .unwrap_err();
    assert!(refusal.to_string().starts_with("a different game is at"), "{refusal}");
    assert_eq!(fs::read(binned.path()).unwrap(), b"ruined");

    for _ in 0..2 {
        let imported = Games::of(&library).import(&game("3x3", 9, 50, "eve", "")).unwrap();
        Games::of(&library).move_to(&imported, &bin).unwrap();
    }
    assert_eq!(bin.entries().unwrap().len(), 2);
}

#[test]
fn damaged_labels_are_reported_and_kept_and_the_rest_still_apply() {
    let (_home, library) = library();
    let (ada, path) = (entry(&library, "Ada"), paths::labels(&library));
    Labels::store(&library, &ada, &Change::Tag("one".parse().unwrap())).unwrap();
    let mut bytes = fs::read_to_string(&path).unwrap().replace("\"one", "\" One").into_bytes();
    bytes.extend(
        b"\xff\xfe\n{\"version\":2,\"game\":\"x\",\"change\":\"clear\"}\n{\"version\":1,\"ga",
    );
    fs::write(&path, &bytes).unwrap();
    Labels::store(&library, &ada, &Change::Tag("two".parse().unwrap())).unwrap();
    let labels = Labels::read(&library);
    assert_eq!(labels.of(&ada).caption(), "#one #two");
    assert!(labels.notice().unwrap().contains("3 lines"));
    assert!(fs::read(&path).unwrap().starts_with(&bytes));
}

#[test]
fn a_label_saved_in_another_encoding_is_reported_and_not_garbled() {
    let (_home, library) = library();
    let (ada, path) = (entry(&library, "Ada"), paths::labels(&library));
    Labels::store(&library, &ada, &Change::Tag("one".parse().unwrap())).unwrap();
    let line = fs::read_to_string(&path).unwrap();
    let (before, after) = line.rsplit_once("one").unwrap();
    let gbk = [before.as_bytes(), b"\xd5\xc5", after.as_bytes()].concat();
    fs::write(&path, ["\u{feff}".as_bytes(), line.as_bytes(), &gbk].concat()).unwrap();
    let labels = Labels::read(&library);
    assert_eq!(labels.of(&ada).caption(), "#one");
    assert!(labels.notice().unwrap().ends_with("save it with the encoding UTF-8"));
}
