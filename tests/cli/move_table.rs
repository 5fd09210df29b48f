//! `convert` to a table with a row for each move.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, columns};

const WORTH_COLUMNS: [&str; 4] = ["worth_up", "worth_right", "worth_down", "worth_left"];

/// A row's board, in the shape that `show --json` prints.
fn board(row: &Value) -> Value {
    let tiles = |row: &str| row.split(' ').map(|tile| tile.parse::<u64>().unwrap()).collect();
    row["board"].as_str().unwrap().split('/').map::<Value, _>(tiles).collect()
}

#[test]
fn the_csv_and_jsonl_tables_match_their_snapshot() {
    let sandbox = Sandbox::new();
    sandbox.write("=1+1", "seed: 42\nL+1023 D");
    sandbox.write("a,\"b\".txt", "size: 2x2\nseed: 1\nL");
    let convert = |format| {
        let arguments = ["convert", "=1+1", "--to", format, "a,\"b\".txt", "-"];
        sandbox.run_with(&arguments, "").exits(0).out
    };
    insta::assert_snapshot!(["csv", "jsonl"].map(convert).join("\n"));
}

#[test]
fn each_row_has_the_board_before_its_move_and_the_score_after_it() {
    let sandbox = Sandbox::new();
    let verdict = sandbox.run("verify replays/engine.r2048 --json").row();
    let rows = sandbox.run("convert replays/engine.r2048 - --to jsonl --jobs 3").exits(0).rows();
    assert_eq!(rows.len(), verdict["moves"]);
    assert!(rows.len() > 2049, "the game must be several chunks long");
    assert!(rows.iter().zip(1..).all(|(row, number)| row["move"] == number));
    let points: u64 = rows.iter().map(|row| row["points"].as_u64().unwrap()).sum();
    assert_eq!(points, verdict["score"]);
    let over: Vec<_> = rows.iter().filter(|row| row["over"] == true).collect();
    assert_eq!(over, Vec::from_iter(rows.last().filter(|_| verdict["finished"] == true)));
    for at in [1, 1024, 2049] {
        let shown = sandbox.run(&format!("show replays/engine.r2048 --at {at} --json")).row();
        let (made, next) = (&rows[at - 1], &rows[at]);
        assert_eq!((&made["score"], &board(next)), (&shown["score"], &shown["board"]));
        let cell = made["spawn_cell"].as_u64().unwrap() as usize;
        assert_eq!(made["spawn_tile"], shown["board"][cell / 4][cell % 4]);
    }
    let part = sandbox.run("convert replays/engine.r2048 - --to jsonl --range 1000..2030");
    assert_eq!(part.rows(), rows[1000..2030]);
}

#[test]
fn the_worth_columns_agree_with_analyze() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --size 2x2 --seed 1 -o in").exits(0);
    sandbox.run("bot --size 4x4 --seed 2 --depth 1 --max-moves 70 -o in").exits(0);
    sandbox.run("bot --size 5x5 --seed 3 --depth 1 --max-moves 3 -o in").exits(0);
    let rows = sandbox.run("convert in - --to jsonl --worth --depth 2").exits(0).rows();
    let last_of = |game: u64| rows.iter().rfind(|row| row["game"] == game).unwrap().clone();
    let samples = [1, 2, 3].map(last_of);
    assert_eq!(
        columns(&samples, &["worth_in", "exact"]),
        json!([["points", true], ["points", false], ["survival", false]])
    );
    assert!(WORTH_COLUMNS.iter().any(|column| samples[0][column].is_null()));
    for row in samples {
        let board = row["board"].as_str().unwrap();
        let view = sandbox.run_with(&["analyze", "--board", board, "--depth", "2", "--json"], "");
        let view = view.exits(0).row();
        assert_eq!(row["best"], view["best"]);
        for (column, seen) in WORTH_COLUMNS.iter().zip(view["directions"].as_array().unwrap()) {
            let expected = seen["points"].as_f64().or(seen["risk"].as_f64().map(|risk| 1.0 - risk));
            assert_eq!(row[column].is_null(), expected.is_none());
            // `analyze` rounds an estimate to two digits, and the table does not.
            let is_rounded = view["exact"] == false && !seen["points"].is_null();
            let (worth, expected) = (row[column].as_f64().unwrap_or(0.0), expected.unwrap_or(0.0));
            let tolerance = if is_rounded { 0.05 * expected + 1.0 } else { 0.011 };
            assert!((worth - expected).abs() < tolerance, "{row} {view}");
        }
    }
    let csv = sandbox.run("convert in - --to csv --worth --depth 1").exits(0).out;
    assert!(csv.lines().all(|line| line.split(',').count() == rows[0].as_object().unwrap().len()));
}

#[test]
fn a_game_with_an_illegal_move_is_named_and_has_no_rows() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.txt", "size: 2x2\nseed: 1\nLLLL");
    let run = sandbox.run("convert bad.txt replays/tiny.r2048 - --to jsonl").exits(1);
    assert!(run.err.contains("bad.txt: move"), "{run:#?}");
    assert_eq!(columns(&run.rows(), &["game", "move"]), json!([[1, 1], [1, 2], [1, 3], [1, 4]]));

    sandbox.write("old.csv", "precious");
    sandbox.run("convert replays/tiny.r2048 old.csv").fails(2, "already exists");
    sandbox.run("convert bad.txt old.csv --force").fails(1, "is illegal");
    assert_eq!(sandbox.read("old.csv"), b"precious");
    sandbox
        .run("convert replays/tiny.r2048 old.csv --force")
        .fails(0, "old.csv: 4 moves of 1 game");
}

#[test]
fn options_that_do_not_apply_are_refused() {
    let sandbox = Sandbox::new();
    let convert = |rest: &str| sandbox.run(&format!("convert replays/tiny.r2048 {rest}"));
    convert("a.txt --worth").fails(2, "--worth is only for a table: .csv or .jsonl");
    convert("a.csv --worth --depth 9").fails(2, "--depth is from 1");
    convert("a.csv --speed 2").fails(2, "--speed is only");
    assert!(convert("a.csv --depth 2").exits(2).err.contains("--worth"));
    assert!(!sandbox.path("a.csv").exists());
}

#[cfg(unix)]
#[test]
fn a_table_that_is_stopped_leaves_nothing_behind() {
    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("out")).unwrap();
    let count = || sandbox.path("out").read_dir().unwrap().count();
    let arguments = ["convert", "replays/engine.r2048", "out/a.csv", "--worth", "--depth", "6"];
    let mut child = sandbox.command(&arguments).spawn().unwrap();
    while count() == 0 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!((child.wait().unwrap().code(), count()), (Some(2), 0));
}
