//! The output file that a game is also written to.

use std::fs;
use std::path::Path;

use replay2048_core::Variant;
use replay2048_record::{Format, Overwrite};

use super::rig::*;
use crate::{Play, Start};

fn four_moves_into(path: &Path) -> Rig {
    let play = Play::new(Variant::default(), Some(42));
    let mut rig = Rig::new(play.output(path, Overwrite::Refuse));
    rig.press("asdw");
    rig
}

fn format_and_moves(path: &Path) -> (Format, usize) {
    let opened = replay2048_record::open(path).unwrap();
    (opened.format, opened.replay.log().moves().len())
}

#[test]
fn the_extension_picks_the_format_and_the_file_follows_its_game() {
    let folder = tempfile::tempdir().unwrap();
    for (name, format) in [
        ("g.txt", Format::Text),
        ("g.JSON", Format::Json),
        ("g.vrs", Format::Vrs),
        ("g.r2048", Format::Binary),
        ("g.other", Format::Binary),
    ] {
        let path = folder.path().join(name);
        let mut rig = four_moves_into(&path);
        let notes = rig.quit().notes;
        assert_eq!(notes[0], format!("Saved {} (score 12, 4 moves)", path.display()));
        assert_eq!(
            notes.iter().any(|note| note.contains("cannot hold the seed")),
            format == Format::Vrs
        );
        assert_eq!(format_and_moves(&path), (format, 4));

        for (key, moves) in [("a", 5), ("s", 6)] {
            rig = rig.reopen(Start::Menu);
            rig.press("\n").shows("also saved in").press(key).quit();
            assert_eq!(format_and_moves(&path), (format, moves));
        }
    }
}

#[test]
fn a_file_that_was_changed_or_moved_is_left_alone_and_the_player_is_told() {
    for contents in [Some("precious"), None] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("g.txt");
        let mut rig = four_moves_into(&path).reopen(Start::Menu);
        contents.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let exit_summary = rig.press("\na").shows("changed or moved").quit();
        assert!(
            exit_summary.notes[0].contains("no longer be updated")
                && exit_summary.failures.is_empty()
        );
        assert_eq!(fs::read_to_string(&path).ok().as_deref(), contents);
    }
}

#[test]
fn a_file_that_changes_during_play_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.txt");
    let mut rig = four_moves_into(&path).reopen(Start::Menu);
    rig.press("\na");
    fs::write(&path, "precious").unwrap();
    assert!(rig.quit().failures[0].contains("something else has changed it"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
}

#[test]
fn a_restart_after_continuing_does_not_overwrite_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.r2048");
    four_moves_into(&path).reopen(Start::Menu).press("\narysd").quit();
    assert_eq!(format_and_moves(&path), (Format::Binary, 5));
}

#[test]
fn a_gif_or_html_extension_writes_that_format() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("g.gif", "GIF89a"), ("g.html", "<!doctype")] {
        let path = folder.path().join(name);
        assert!(four_moves_into(&path).quit().notes[1].contains("only for watching"));
        assert!(fs::read(path).unwrap().starts_with(start.as_bytes()));
    }
}
