//! `--board` and `--target`.

use serde_json::json;

use crate::sandbox::{Sandbox, columns};

/// The cells are separated by commas, so that the board is one argument.
const ROWS: &str = "2,4,0,0/0,0,0,0/0,0,0,0/8,8,0,0";
const STATE: &str = r#"{"grid":{"size":2,"cells":[[{"position":{"x":0,"y":0},"value":8},null],
    [{"position":{"x":1,"y":0},"value":8},{"position":{"x":1,"y":1},"value":2}]]},"score":32}"#;

#[test]
fn a_set_up_game_converts_but_never_counts_as_a_whole_game() {
    let sandbox = Sandbox::new();
    sandbox.feed(&format!("record --board {ROWS} --seed 42 -o a.r2048"), "LU").exits(0);
    let row = sandbox.run("verify a.r2048 --json").exits(3).row();
    let facts = columns(std::slice::from_ref(&row), &["status", "seed", "set_up", "score"]);
    assert_eq!(facts, json!([["legal", null, true, 16]]));
    for name in ["b.txt", "b.json"] {
        sandbox.run(&format!("convert a.r2048 {name}")).exits(0);
        assert_eq!(sandbox.run(&format!("verify {name} --json")).row()["id"], row["id"]);
    }
    let code = sandbox.run("share a.r2048").exits(0).out;
    assert_eq!(
        sandbox.run(&format!("show {code} --at 0 --json")).row()["board"][3],
        json!([8, 8, 0, 0])
    );
    sandbox.run("convert a.r2048 b.vrs").fails(2, "cannot hold a game that starts from a set-up");

    for demand in ["--seed 42", "--daily"] {
        let row = sandbox.run(&format!("verify a.r2048 {demand} --json")).exits(1).row();
        assert_eq!(row["error"]["kind"], "set_up");
    }
    let ranked = sandbox.run("rank a.r2048 --any-seed --admit listed --json").exits(0).rows();
    assert_eq!(columns(&ranked, &["rank", "reason"]), json!([[null, "set_up"]]));
    assert!(sandbox.run("analyze a.r2048 --depth 1").out.contains("from a set-up board"));

    sandbox.run("convert a.r2048 b.gif").exits(0);
    sandbox.run("convert a.r2048 b.html").exits(0);
    let page = String::from_utf8(sandbox.read("b.html")).unwrap();
    assert!(page.contains("16 points from a set-up board") && page.contains("not a whole game"));
}

#[test]
fn the_output_of_show_can_be_given_as_a_board() {
    let sandbox = Sandbox::new();
    for replay in ["replays/tiny.r2048", "replays/engine.r2048 --at 1200"] {
        let shown = sandbox.run(&format!("show {replay} --json")).exits(0);
        for text in [&shown.out, &sandbox.run(&format!("show {replay}")).exits(0).out] {
            let run = sandbox.feed("analyze --board - --depth 1 --json", text).exits(0);
            assert_eq!(run.row()["board"], shown.row()["board"]);
            assert!(run.err.contains("is not carried over"), "{}", run.err);
        }
    }
}

#[test]
fn analyze_values_each_direction_of_a_board_in_any_format() {
    let sandbox = Sandbox::new();
    sandbox.write("state.json", STATE);
    let typed = sandbox.run("analyze --board 8,8/0,2 --json").exits(0).row();
    assert_eq!((&typed["board"], &typed["exact"]), (&json!([[8, 8], [0, 2]]), &json!(true)));
    let directions = typed["directions"].as_array().unwrap();
    let legal = json!([["U", false], ["R", true], ["D", true], ["L", true]]);
    assert_eq!(columns(directions, &["direction", "legal"]), legal);
    let points = |row: &&serde_json::Value| (row["points"].as_f64().unwrap_or(0.0) * 100.0) as u64;
    let best = directions.iter().find(|row| row["direction"] == typed["best"]).unwrap();
    assert!(points(&best) >= 1600 && directions.iter().all(|row| points(&row) <= points(&best)));

    let saved = sandbox.run("analyze --board state.json --json").exits(0);
    assert!(saved.row() == typed && saved.err.contains("score of 32 is not carried over"));
    assert_eq!(sandbox.feed("analyze --board - --json", STATE).row(), typed);
    let text = sandbox.run("analyze --board 8,8/0,2").exits(0).out;
    assert!(text.contains("by perfect play") && text.matches("points to come").count() == 3);
    let linked = sandbox.run("analyze --board 2048verse.com/p/1200000000003300 --depth 1 --json");
    assert_eq!(linked.row()["board"][0], json!([2, 4, 0, 0]));
}

#[test]
fn a_bot_plays_one_board_on_many_seeds() {
    let sandbox = Sandbox::new();
    let rows =
        sandbox.run("bot --board 64,64,0/2,0,0 --seed 5 --games 2 -o out --json").exits(0).rows();
    assert_eq!(columns(&rows, &["seed", "ending"]), json!([["5", "over"], ["6", "over"]]));
    let verdicts = sandbox.run("verify out --finished --size 2x3 --json").exits(3).rows();
    assert_eq!(columns(&verdicts, &["score"]), columns(&rows, &["score"]));
    assert!(verdicts.iter().all(|row| row["set_up"] == true && row["bot"] == true));
}

#[test]
fn every_command_explains_why_a_board_is_invalid() {
    let sandbox = Sandbox::new();
    for command in ["play", "analyze", "bot -o out", "record -o out"] {
        for (board, words) in [
            ("2,3/0,0", "row 1, column 2: 3 is not a tile"),
            ("2,4/4,2", "no move left"),
            ("0,0/0,0", "no tiles"),
            ("2,4,0/0,0", "row 2 has 2 cells"),
            ("2,0/0,0 --size 4x4", "the board is 2x2, not the 4x4 asked for"),
            ("missing.json", "no file has that name"),
            ("replays/tiny.r2048", "a board is rows of tiles"),
            ("replays", "replays: cannot be read"),
        ] {
            sandbox.run(&format!("{command} --board {board}")).fails(2, words);
        }
    }
    sandbox.run("record --board - -o out").fails(2, "standard input has the moves");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_target_must_be_within_reach_and_finishes_its_game() {
    let sandbox = Sandbox::new();
    sandbox.run("play --target 100").fails(2, "100 is not");
    sandbox.run("play --target 64 --size 2x2").fails(2, "no tile above 32");
    sandbox.run(&format!("play --target 8 --board {ROWS}")).fails(2, "larger than the 8");
    sandbox.write("run.txt", "seed: 42\n# target: 8\nLDRU");
    let row = sandbox.run("verify run.txt --seed 42 --json").exits(0).row();
    assert_eq!(columns(&[row], &["finished", "target"]), json!([[false, 8]]));
    sandbox.run("verify run.txt --finished").exits(1);
    assert!(sandbox.run("show run.txt").out.contains("target reached"));
}
