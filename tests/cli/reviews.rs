//! `analyze` and `bot` with tables of perfect play.

use std::ops::ControlFlow;

use replay2048_analysis::tables::{Cache, Formation};
use replay2048_core::{Board, Direction, Size};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

#[test]
fn a_small_game_is_judged_by_perfect_play_and_its_score_is_split() {
    let sandbox = Sandbox::new();
    sandbox.write("game.txt", format!("size: 2x3\nseed: 3\n{}", circling("2x3", 3, 999)));
    insta::assert_snapshot!(sandbox.run("analyze game.txt").exits(0).out);
    assert_eq!(Cache::at(sandbox.path("home/tables")).entries().unwrap().len(), 1);

    sandbox.write("short.txt", format!("size: 2x3\nseed: 3\n{}", circling("2x3", 3, 9)));
    for (file, is_over) in [("game.txt", true), ("short.txt", false)] {
        let review = sandbox.run(&format!("analyze {file} --json")).exits(0).row();
        let [expected, lost, luck, to_come] = ["expected", "lost_to_moves", "luck", "to_come"]
            .map(|key| number(&review["split"][key]));
        let score = number(&sandbox.run(&format!("verify {file} --json")).row()["score"]);
        assert_eq!((expected - lost + luck, to_come == 0), (score + to_come, is_over));
        assert!(review["exact"] == true && review["moves"][0]["exact"] == true);
    }
}

#[test]
fn one_move_or_every_mark_is_explained_with_the_figures_that_its_board_has_anywhere() {
    let sandbox = Sandbox::new();
    let review = sandbox.run("analyze replays/daily.r2048 --json").exits(0).row();
    let marks = review["marks"].as_array().unwrap();
    let listed = sandbox.run("analyze replays/daily.r2048 --marks").exits(0).out;
    assert!(marks.len() >= 3 && listed.matches("The best line goes").count() == marks.len());
    for mark in marks {
        let alone =
            sandbox.run(&format!("analyze replays/daily.r2048 --move {} --json", mark["move"]));
        assert_eq!(&alone.exits(0).row(), mark);
        let board = mark["why"]["board"].to_string();
        let position =
            sandbox.run_with(&["analyze", "--board", &board, "--json"], "").exits(0).row();
        assert_eq!(
            (&position["directions"], &position["best"]),
            (&mark["directions"], &mark["best"])
        );
    }
    assert_eq!(review["ending"]["spawns"].as_array().unwrap().last().unwrap()["after_move"], 375);
    let last_mark = &marks[marks.len() - 1]["move"];
    insta::assert_snapshot!(
        sandbox.run(&format!("analyze replays/daily.r2048 --move {last_mark}")).out
    );

    sandbox.run("analyze replays/daily.r2048 --move 376").fails(2, "no move 376, only 375 moves");
    sandbox.run("analyze replays --marks").fails(2, "are for one game");
}

#[test]
fn a_game_is_reviewed_once_and_a_damaged_review_is_made_again() {
    let sandbox = Sandbox::new();
    sandbox.run("import replays/daily.r2048 --claim").exits(0);
    let first = sandbox.run("analyze replays/daily.r2048 --json").exits(0).row();
    let stats = sandbox.run("stats --json").exits(0).row();
    assert_eq!(stats["groups"][0]["reviewed"], 1);

    let mut files = std::fs::read_dir(sandbox.path("home/cache/reviews")).unwrap();
    let file = files.next().unwrap().unwrap().path();
    let (bytes, written) =
        (std::fs::read(&file).unwrap(), file.metadata().unwrap().modified().unwrap());
    assert_eq!(sandbox.run("analyze last --json").exits(0).row(), first);
    assert_eq!(file.metadata().unwrap().modified().unwrap(), written);

    let mut damaged = bytes.clone();
    damaged[bytes.len() / 2] ^= 1;
    std::fs::write(&file, damaged).unwrap();
    assert_eq!(sandbox.run("analyze last --json").exits(0).row(), first);
    assert_eq!(std::fs::read(&file).unwrap(), bytes);
}

/// The letters of a game that tries each direction in turn.
fn circling(size: &str, seed: u64, max_moves: usize) -> String {
    let variant = replay2048_core::Variant::new(size.parse().unwrap(), Default::default());
    let mut game = replay2048_core::Game::new(variant, seed);
    let tries = Direction::ALL.into_iter().cycle().take(4000);
    tries
        .filter(|&direction| game.play(direction).is_ok())
        .take(max_moves)
        .map(Direction::letter)
        .collect()
}

#[test]
fn the_bot_plays_a_small_size_perfectly_at_any_depth_and_under_either_rules() {
    let sandbox = Sandbox::new();
    for (rules, has_split) in [("classic", true), ("moves", false)] {
        sandbox
            .run(&format!("bot --size 3x2 --rules {rules} --depth 1 --seed 1 -o {rules}"))
            .exits(0);
        let review = sandbox.run(&format!("analyze {rules}/1.r2048 --json")).exits(0).row();
        let moves = review["moves"].as_array().unwrap();
        assert!(moves.len() > 20 && moves.iter().all(|row| row["played"] == row["best"]));
        assert_eq!((&review["exact"], review["split"].is_object()), (&json!(true), has_split));
    }
    assert!(sandbox.run("analyze moves/1.r2048").out.contains("for classic points"));
}

#[test]
fn a_table_that_is_damaged_or_cannot_be_stored_changes_no_review() {
    let sandbox = Sandbox::new();
    sandbox.write("game.txt", format!("size: 2x2\nseed: 1\n{}", circling("2x2", 1, 999)));
    let analyze = || sandbox.run("analyze game.txt --json").exits(0);
    let first = analyze();
    let file = Cache::at(sandbox.path("home/tables")).entries().unwrap().remove(0).file;
    std::fs::write(file, "cut").unwrap();
    let second = analyze();
    std::fs::remove_dir_all(sandbox.path("home/tables")).unwrap();
    sandbox.write("home/tables", "not a folder");
    let third = analyze();
    assert_eq!([&second.out, &third.out], [&first.out; 2]);
    assert!(second.err.contains("built again") && third.err.contains("could not be stored"));
}

#[test]
fn a_solved_formation_gives_each_directions_chance() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --seed 1 --depth 2 --max-moves 400 -o .").exits(0);
    let analyze = |more: &str| sandbox.run(&format!("analyze 1.r2048 --depth 1 {more}")).exits(0);
    assert_eq!(analyze("--json").row()["moves"][300]["formations"], json!([]));

    // The formation that the game is in at that move.
    let log = replay2048_record::open(sandbox.path("1.r2048")).unwrap().replay.log().clone();
    let (at, board, formation) = (log.steps().enumerate().skip(300))
        .find_map(|(at, step)| Some((at, step.before, formation_of(&step.before)?)))
        .unwrap();
    let cache = Cache::at(sandbox.path("home/tables"));
    let table = cache.solve(formation, |_| ControlFlow::Continue(())).unwrap();

    let row = analyze("--json").row()["moves"][at]["formations"][0].clone();
    assert_eq!((&row["name"], &row["target"]), (&json!(formation.to_string()), &json!(8)));
    for (direction, chance) in Direction::ALL.into_iter().zip(table.chances(&board).unwrap()) {
        let shown = row["chances"][direction.letter().to_string()].as_f64();
        assert_eq!(shown.is_some(), chance.is_some());
        assert!((shown.unwrap_or(0.0) - f64::from(chance.unwrap_or(0.0))).abs() < 1e-5);
    }
    assert!(analyze("").out.contains(&format!("Formation {formation} covers")));
}

/// The formation whose target is 8 and whose large tiles are those of this board.
fn formation_of(board: &Board) -> Option<Formation> {
    let cells: Vec<char> = board.tiles().map(|tile| if tile >= 8 { 'x' } else { '.' }).collect();
    let rows: Vec<String> =
        cells.chunks(Size::default().columns()).map(String::from_iter).collect();
    Formation::new(rows.join("/").parse().ok()?, 8).ok().filter(|formation| formation.covers(board))
}
