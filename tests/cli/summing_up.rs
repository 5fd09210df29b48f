//! `summary`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn with_games(count: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("bot --seed 1 --games {count} --size 2x3 -o games")).exits(0);
    sandbox
}

fn group(sandbox: &Sandbox, line: &str, exit: i32) -> Value {
    sandbox.run(&format!("summary {line} --json")).exits(exit).row()["groups"][0].take()
}

#[test]
fn a_whole_run_has_its_mean_rates_and_endings() {
    let sandbox = with_games(12);
    insta::assert_snapshot!(sandbox.run("summary games").exits(0).out);
    sandbox.write("games/README.md", "# Our result\n\nIt took two hours.\n");
    assert_eq!(sandbox.run("summary games --json").exits(0).row()["complete"], true);
    sandbox.write("games/13.r2048", [0; 40]);
    assert_eq!(sandbox.run("summary games --json").exits(1).row()["complete"], false);
    for other in ["games/README.md", "games/13.r2048"] {
        std::fs::remove_file(sandbox.path(other)).unwrap();
    }
    let rows = sandbox.run("verify games --json").rows();
    let total: f64 = rows.iter().map(|row| row["score"].as_f64().unwrap()).sum();
    let figures = group(&sandbox, "games --seeds 1-12", 0);
    assert_eq!(figures["score"]["value"], total / 12.0);
    assert_eq!(figures["endings"], json!({"over": 12}));
}

#[test]
fn deleting_the_worst_games_is_noticed() {
    let sandbox = with_games(60);
    let mut rows = sandbox.run("verify games --json").rows();
    rows.sort_by_key(|row| row["score"].as_u64());
    for row in &rows[..30] {
        std::fs::remove_file(sandbox.path(row["file"].as_str().unwrap())).unwrap();
    }
    sandbox.run("verify games").exits(0);
    assert!(group(&sandbox, "games", 3)["seeds"]["missing"].as_u64().unwrap() > 20);
    assert_eq!(group(&sandbox, "games --seeds 1-60", 1)["seeds"]["missing"], 30);
    insta::assert_snapshot!(sandbox.run("summary games --seeds 1-60").exits(1).out);
    assert!(sandbox.run("compare games games").exits(0).err.contains("warning: B lacks 2"));
}

#[test]
fn a_copy_counts_once_a_second_try_is_shown_and_a_false_game_is_missing() {
    let sandbox = with_games(3);
    std::fs::copy(sandbox.path("games/1.r2048"), sandbox.path("games/copy")).unwrap();
    assert_eq!(group(&sandbox, "games", 0)["games"], 3);
    sandbox.write("games/again", "seed: 2\nsize: 2x3\n");
    let figures = group(&sandbox, "games", 3);
    assert_eq!(figures["seeds"]["repeated_seeds"], "2");
    assert_eq!(figures["endings"], json!({"over": 3, "unfinished": 1}));
    sandbox.write("games/false\u{1b}", "seed: 4\nsize: 2x3\nscore: 900\n");
    insta::assert_snapshot!(sandbox.run("summary games --seeds 2-4").exits(1).out);
}

#[test]
fn what_cannot_be_checked_is_unproven() {
    let sandbox = Sandbox::new();
    sandbox.run("convert replays/tiny.r2048 listed.vrs").exits(0);
    assert_eq!(group(&sandbox, "listed.vrs", 3)["listed"], 1);
    for seed in 1..=11 {
        sandbox.write(&format!("scattered/{seed}"), format!("seed: {}\n", seed * 7919));
        sandbox.run("summary scattered").exits(if seed == 1 { 0 } else { 3 });
    }
    assert_eq!(group(&sandbox, "scattered", 3)["seeds"]["expected"], Value::Null);
    let run = sandbox.run("summary scattered --seeds 1-5").exits(2);
    assert!(run.err.contains("11 not on the seeds") && run.out.is_empty(), "{run:#?}");
}
