//! `compare`.

use replay2048_core::{Direction, Log, Variant};
use replay2048_record::{Coding, Replay};
use serde_json::{Value, json};

use crate::entries::zip;
use crate::sandbox::{Sandbox, columns};

/// Writes a game for each seed, played by repeating these moves.
fn write(sandbox: &Sandbox, folder: &str, size: &str, seeds: &[u64], keys: &str) {
    let variant = Variant::new(size.parse().unwrap(), Default::default());
    for &seed in seeds {
        let mut log = Log::seeded(variant, seed);
        let mut game = log.start();
        for key in keys.repeat(400).chars() {
            if let Ok(turn) = game.play(Direction::from_name(&key.to_string()).unwrap()) {
                log.push(turn.direction, turn.spawn);
            }
        }
        let bytes = Replay::new(log).unwrap().to_binary(Coding::Plain);
        sandbox.write(&format!("{folder}/{seed}.r2048"), bytes);
    }
}

fn left_out(side: &Value) -> Value {
    columns(side["left_out"].as_array().unwrap(), &["file", "reason"])
}

#[test]
fn two_sides_are_compared_in_words_and_as_json() {
    let sandbox = Sandbox::new();
    let seeds: Vec<u64> = (1..=8).collect();
    write(&sandbox, "a", "3x3", &seeds, "LDRU");
    write(&sandbox, "b", "3x3", &seeds, "LDLDRDLDU");
    let run = sandbox.run("compare a b").exits(0);
    assert_eq!(run.err, "");
    insta::assert_snapshot!(run.out);
    insta::assert_snapshot!(sandbox.run("compare a b --json").exits(0).out);

    let total = |side: &str| -> f64 {
        let rows = sandbox.run(&format!("verify {side} --json")).rows();
        rows.iter().map(|row| row["score"].as_f64().unwrap()).sum()
    };
    let group = |line: &str| sandbox.run(line).exits(0).row()["groups"][0].clone();
    let difference = |line| group(line)["score"]["difference"]["value"].as_f64().unwrap();
    assert_eq!(difference("compare a b --json"), (total("b") - total("a")) / 8.0);
    assert_eq!(difference("compare b a --json"), (total("a") - total("b")) / 8.0);
    assert_eq!(group("compare a a --json")["verdict"], "same");
}

#[test]
fn unpaired_entries_are_listed_with_their_reasons() {
    let sandbox = Sandbox::new();
    let files: [(&str, &[u8]); 6] = [
        ("paired", b"seed: 42\nLDRU"),
        ("same-again", b"seed: 42\nLDRU"),
        ("twice-1", b"seed: 7\n"),
        ("twice-2", b"seed: 7\nL"),
        ("false-claim", b"seed: 8\nscore: 4000\n"),
        ("other-size", b"seed: 9\nsize: 3x3\n"),
    ];
    sandbox.write("a.zip", zip(&files));
    for seed in [42, 7, 8, 9] {
        sandbox.write(&format!("b/{seed}"), format!("seed: {seed}\n"));
    }
    sandbox.write("b/notes\u{1b}[2J", "hello");
    sandbox.run("convert replays/tiny.r2048 b/listed.vrs").exits(0);
    let run = sandbox.run("compare a.zip b --json").exits(0);
    let row = run.row();
    assert_eq!(
        left_out(&row["a"]),
        json!([
            ["a.zip/false-claim", "rejected"],
            ["a.zip/same-again", "copy"],
            ["a.zip/twice-1", "repeated_seed"],
            ["a.zip/twice-2", "repeated_seed"],
            ["a.zip/other-size", "unpaired"],
        ])
    );
    assert_eq!(
        left_out(&row["b"]),
        json!([
            ["b/notes\u{1b}[2J", "rejected"],
            ["b/listed.vrs", "no_seed"],
            ["b/7", "unpaired"],
            ["b/8", "unpaired"],
            ["b/9", "unpaired"],
        ])
    );
    assert_eq!(row["groups"][0]["score"]["difference"], json!({"value": -12.0, "interval": null}));
    assert!(run.err.contains("unfinished games, 1 of A's and 1 of B's"), "{run:#?}");
    insta::assert_snapshot!(sandbox.run("compare a.zip b").exits(0).out);
}

#[test]
fn sizes_rules_and_set_up_boards_are_kept_apart() {
    let sandbox = Sandbox::new();
    for (side, board) in [("a", "2,4/0,0"), ("b", "2,8/0,0")] {
        for (folder, options) in [
            ("plain", "--size 2x2 --games 2"),
            ("moves", "--size 2x2 --rules moves"),
            ("shared", "--board 4,4/0,0"),
            ("own", &format!("--board {board}")),
        ] {
            sandbox.run(&format!("bot --seed 1 {options} -o {side}/{folder}")).exits(0);
        }
    }
    let row = sandbox.run("compare a b --json").exits(0).row();
    assert_eq!(
        columns(row["groups"].as_array().unwrap(), &["size", "rules", "set_up", "pairs"]),
        json!([
            ["2x2", "classic", false, 2],
            ["2x2", "classic", true, 1],
            ["2x2", "moves", false, 1]
        ])
    );
    assert_eq!(left_out(&row["a"]), json!([["a/own/1.r2048", "unpaired"]]));
}

#[test]
fn unfinished_games_are_warned_of_or_left_out() {
    let sandbox = Sandbox::new();
    write(&sandbox, "a", "2x2", &[1, 2], "LDRU");
    write(&sandbox, "b", "2x2", &[1], "LDRU");
    write(&sandbox, "b", "2x2", &[2], "");
    let all = sandbox.run("compare a b --json").exits(0);
    let keys = ["pairs", "a_unfinished", "b_unfinished"];
    assert_eq!(columns(all.row()["groups"].as_array().unwrap(), &keys), json!([[2, 0, 1]]));
    assert!(all.err.contains("--finished leaves them out"), "{all:#?}");
    let finished = sandbox.run("compare a b --json --finished").exits(0);
    assert_eq!(left_out(&finished.row()["b"]), json!([["b/2.r2048", "unfinished"]]));
    assert_eq!((&finished.row()["groups"][0]["pairs"], &*finished.err), (&json!(1), ""));
}

#[test]
fn games_with_no_common_seeds_are_compared_unpaired() {
    let sandbox = Sandbox::new();
    write(&sandbox, "a", "3x3", &Vec::from_iter(1..=8), "LDRU");
    write(&sandbox, "b", "3x3", &Vec::from_iter(9..=20), "LDLDRDLDU");
    insta::assert_snapshot!(sandbox.run("compare a b").exits(0).out);
    write(&sandbox, "b", "3x3", &[8], "LDLDRDLDU");
    assert!(sandbox.run("compare a b").exits(0).out.contains("8 and 13 games, unpaired"));
    assert_eq!(sandbox.run("compare a a --unpaired --json").row()["paired"], false);
    write(&sandbox, "b/again", "3x3", &[9], "DR");
    sandbox.run("convert a/1.r2048 b/listed.vrs").exits(0);
    assert!(sandbox.run("compare a b").err.contains("B has 1 game with listed tiles"));
    let row = sandbox.run("compare a b --json").exits(0).row();
    let counts = columns(row["groups"].as_array().unwrap(), &["pairs", "a_games", "b_games"]);
    assert_eq!((&row["paired"], counts), (&json!(false), json!([[0, 8, 13]])));
}

#[test]
fn more_sides_are_ranked_with_wider_intervals() {
    let sandbox = Sandbox::new();
    write(&sandbox, "a", "2x3", &Vec::from_iter(1..=20), "LDRU");
    sandbox.run("bot --size 2x3 --seed 1 --games 20 -o b").exits(0);
    write(&sandbox, "c", "2x3", &Vec::from_iter(21..=40), "LDLDRDLDU");
    insta::assert_snapshot!(sandbox.run("compare a b c").exits(0).out);
    write(&sandbox, "d", "2x2", &[1], "LDRU");
    assert!(sandbox.run("compare a b d").out.contains("C against A: left out, 1 with no partner"));
    let all = sandbox.run("compare a b c --json").exits(0).row();
    let matches = columns(all["comparisons"].as_array().unwrap(), &["a", "b", "paired"]);
    assert_eq!(matches, json!([[0, 1, true], [0, 2, false], [1, 2, false]]));
    let low =
        |row: &Value| row["groups"][0]["score"]["difference"]["interval"][0].as_f64().unwrap();
    assert!(low(&all["comparisons"][0]) < low(&sandbox.run("compare a b --json").row()));
}

#[test]
fn with_nothing_in_common_the_error_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("a/1", "seed: 1\n");
    sandbox.write("b/2", "seed: 2\nsize: 3x3\n");
    let run = sandbox.run("compare a b --json").exits(2);
    assert!(run.out.is_empty() && run.err.contains("b/2"), "{run:#?}");
    assert!(run.err.lines().last().unwrap().contains("same size and rules"), "{run:#?}");
    sandbox.run("compare a missing").fails(2, "missing: ");
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.run("compare empty a").fails(2, "empty: no replays in this folder");
}
