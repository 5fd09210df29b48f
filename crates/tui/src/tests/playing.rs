//! Playing a game: keys, the clock, restarts, undo, hints and ghosts.

use std::ops::ControlFlow;

use replay2048_analysis::Engine;
use replay2048_analysis::tables::Exact;
use replay2048_core::{Game, Variant};
use replay2048_record::{Overwrite, Timeline};
use vt100::Color;

use super::rig::*;
use crate::draw::colours::Depth;
use crate::{Play, Start};

fn seed_42() -> Play {
    Play::new(Variant::default(), Some(42))
}

#[test]
fn every_set_of_keys_moves_the_same_way() {
    for keys in ["←↓→↑", "asdw", "ASDW", "hjlk", "фывц", "ФЫВЦ"] {
        let mut rig = Rig::new(seed_42());
        rig.press(keys).shows("Score 12 ");
        assert_eq!(rig.games()[0].log().moves().to_string(), "LDRU");
    }
}

#[test]
fn a_game_from_its_start_to_its_replay() {
    let moves = arrows(&circling("4x4", 42, 9999));
    let mut rig = Rig::new(seed_42().player("ada"));
    rig.snapshot("play_start")
        .press(&moves)
        .snapshot("game_over")
        .press("←↓→↑v")
        .shows("✓ Score verified");
    assert_eq!(rig.games()[0].log(), circling("4x4", 42, 9999).log());

    // The same moves again, more slowly, are split against the first game.
    rig.press("\x1bn←→")
        .wait(4000)
        .press("ry")
        .press(&moves.chars().take(1).collect::<String>())
        .wait(3000);
    rig.press(&moves.chars().skip(1).take(70).collect::<String>()).snapshot("play_with_splits");
    assert_eq!(rig.games().len(), 3);
}

#[test]
fn a_pause_hides_the_board_and_stops_the_clock() {
    let mut rig = Rig::new(seed_42());
    rig.wait(9000).press("ap").wait(60_000).snapshot("paused").press("sp").press("s");
    assert_eq!(rig.games()[0].times().collect::<Vec<_>>(), [Some(0), Some(1000)]);
}

#[test]
fn a_restart_asks_first_and_an_accidental_one_loses_no_move() {
    let mut rig = Rig::new(seed_42());
    rig.press("asr")
        .snapshot("restart")
        .press("dw")
        .shows("Moves 4 ")
        .press("rn")
        .shows("Moves 4 ");
    rig.press("ry").shows("Moves 0 ").shows("Best 12 ");
    assert_eq!(rig.games()[0].claim(), Some(12));
}

#[test]
fn the_win_notice_swallows_no_key() {
    let long = Timeline::new(circling("8x8", 1, 3000));
    let win = long.milestones().iter().find(|milestone| milestone.tile == 2048).unwrap().at;
    let mut rig = Rig::new(Play::new(variant("8x8"), Some(1)));
    let expected = circling("8x8", 1, win + 2);
    rig.press(&arrows(&expected)).snapshot("won_8x8");
    assert_eq!(rig.games()[0].log(), expected.log());
    assert!(rig.has("You win") && !rig.wait(5000).has("You win"));
}

#[test]
fn undo_is_only_for_practice_and_rewinds_the_random_tiles() {
    let mut rig = Rig::new(seed_42());
    rig.press("asu").shows("Moves 2 ").shows("Undo is for practice");
    assert!(!rig.games()[0].is_assisted());
    let mut rig = Rig::new(seed_42().practice());
    rig.press("dwuuuasdw").shows("Score 12 ").shows("Best 0 ");
    assert!(rig.games()[0].is_assisted());
}

#[test]
fn a_ghost_keeps_to_its_own_clock() {
    let mut rig = Rig::new(Play::race(circling("4x4", 42, 100)));
    rig.press("asdw").wait(8000).snapshot("ghost");
    let score = Timeline::new(circling("4x4", 42, 25)).end().score();
    rig.shows(&format!("Ghost {score} "));
    assert!(rig.games()[0].is_assisted());
}

#[test]
fn tiles_slide_and_then_only_the_clock_needs_frames() {
    let mut rig = Rig::new(seed_42());
    rig.display.send('d'.into());
    let sliding = rig.wait(0).shows("Moves 1 ").screen();
    assert_ne!(rig.wait(200).screen(), sliding);
    assert_eq!(rig.display.app().next_frame().unwrap().as_millis(), 1000);
    assert_eq!(rig.press("p").display.app().next_frame(), None);
}

#[test]
fn no_move_is_made_on_a_board_that_is_not_drawn() {
    let mut rig = Rig::new(seed_42());
    rig.resize(40, 6)
        .shows("Too small: this needs 44x9")
        .press("a")
        .resize(80, 24)
        .shows("Moves 0 ");
}

#[test]
fn each_colour_depth_uses_only_its_own_colours() {
    for depth in [Depth::None, Depth::Indexed, Depth::True] {
        let cells = Rig::at(tempfile::tempdir().unwrap(), seed_42(), depth).cells();
        for cell in (0..24).flat_map(|row| (0..80).map(move |column| (row, column))) {
            let seen = match cells.cell(cell.0, cell.1).unwrap().bgcolor() {
                Color::Default => Depth::None,
                Color::Idx(_) => Depth::Indexed,
                Color::Rgb(..) => Depth::True,
            };
            assert_eq!(seen, depth);
        }
    }
}

#[test]
fn the_output_file_follows_restarts_until_a_game_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let (path, finished) = (folder.path().join("out"), circling("2x2", 1, 99));
    let mut rig = Rig::new(Play::new(variant("2x2"), Some(1)).output(&path, Overwrite::Refuse));
    rig.press("←→ry").press(&arrows(&finished)).press("n←→");
    rig.reopen(Start::Menu).shows("Continue");
    assert_eq!(replay2048_record::open(path).unwrap().replay.log(), finished.log());
}

#[test]
fn a_hint_is_for_practice_and_lasts_one_move() {
    Rig::new(seed_42()).press("t").shows("Hints are for practice");
    let game = Game::new(Variant::default(), 42);
    let best = Engine::default().best_move(game.board()).unwrap();
    let mut rig = Rig::new(seed_42().practice());
    assert!(!rig.press("t").shows(&format!("Hint: {}", best.arrow())).press("a").has("Hint"));
}

#[test]
fn a_hint_on_a_small_board_is_perfect() {
    let variant = Variant::new("2x3".parse().unwrap(), Default::default());
    let table = Exact::build(variant.size(), |_| ControlFlow::Continue(())).unwrap();
    let (mut engine, mut game) = (Engine::default().with_table(table), Game::new(variant, 1));
    let mut rig = Rig::new(Play::new(variant, Some(1)).practice());
    while let Some(best) = engine.best_move(game.board()) {
        rig.press("t").shows(&format!("Hint: {}", best.arrow())).press(&best.arrow().to_string());
        game.play(best).unwrap();
    }
}

#[test]
fn a_game_with_no_moves_never_replaces_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "precious").unwrap();
    Rig::new(seed_42().output(file.path(), Overwrite::Replace)).press("q");
    assert_eq!(std::fs::read(file).unwrap(), b"precious");
}

#[test]
fn undo_after_a_review_goes_on_in_the_same_entry() {
    let game = circling("2x2", 1, 99);
    let mut rig = Rig::new(Play::new(variant("2x2"), Some(1)).practice());
    let games = rig.press(&arrows(&game)).press("vbhere\n\x1bu").games();
    let found: Vec<_> =
        games.iter().map(|game| (game.log().moves().len(), game.bookmarks().len())).collect();
    assert_eq!(found, [(game.log().moves().len() - 1, 1)]);
}

#[test]
fn v_n_and_c_are_commands_after_game_over_even_if_they_are_move_keys() {
    let home = tempfile::tempdir().unwrap();
    let options = "[keys]\nup = \"v\"\nright = \"n\"\ndown = \"c\"\n";
    std::fs::write(home.path().join("options.toml"), options).unwrap();
    let letters = arrows(&circling("2x2", 1, 99)).replace('↑', "v").replace('→', "n");
    let mut rig = Rig::at(home, Play::new(variant("2x2"), Some(1)), Depth::None);
    // The keys that overrun the last move must not leave the screen.
    rig.press_every(100, &(letters.replace('↓', "c") + "nvcnvc")).shows("Game over").wait(500);
    rig.press("v").shows("✓ Score verified").press("\x1bc").shows("Share code");
    rig.press("\x1bn").shows("Moves 0 ");
}

#[test]
fn a_continued_game_waits_for_a_move_and_races_only_other_games() {
    let moves = arrows(&circling("4x4", 42, 30));
    let mut rig = Rig::new(seed_42());
    rig.press(&moves).shows("32 0:07 ");
    let mut rig = rig.reopen(Start::Menu);
    rig.press("\n").wait(60_000).shows("Time 0:14 ");
    assert!(!rig.has("0.0"), "{}", rig.screen());
    rig.press("←").wait(2000).shows("Moves 31 ").shows("Time 0:17 ");

    let mut rig = rig.reopen(seed_42());
    rig.press_every(600, &moves).press("\x1b\n").shows("Moves 30 ").shows("32 0:08 +1.4");
}

#[test]
fn a_restart_goes_back_to_the_position_that_was_taken_over() {
    let game = circling("4x4", 42, 9999);
    let rest: String = arrows(&game).chars().skip(200).collect();
    let mut rig = Rig::new(watch(&game).at(200));
    rig.press("t←↓r").shows("Start again from move 200?").press("y").shows("Moves 200 ");
    rig.press(&rest).shows("Game over").shows("r try again").press("r").shows("Moves 200 ");
    rig.press(&rest).press("n").shows("Moves 0 ");
}

#[test]
fn a_large_board_shows_a_banner_for_restart_and_game_over() {
    let mut rig = Rig::new(seed_42());
    rig.resize(200, 50).press("r").shows("Restart? y / n").press("n");
    let screen = rig.press(&arrows(&circling("4x4", 42, 9999))).screen();
    assert_eq!(screen.matches("Game over").count(), 2);
}
