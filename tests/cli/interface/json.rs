//! The keys of each command's `--json`, and the words that they hold.

use serde_json::{Value, json};

use super::shape::{ARRAY, NUMBER, TEXT, assert_shape};
use crate::sandbox::Sandbox;

fn json_of(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.run(&format!("{line} --json")).exits(0).row()
}

#[test]
fn show() {
    assert_shape(
        &json_of(&Sandbox::new(), "show replays/tiny.r2048 --at 0"),
        json!({
            "move": 0, "board": [[0, 0, 0, 0], [2, 0, 0, 0], [0, 0, 0, 0], [0, 2, 0, 0]],
            "score": 0, "max_tile": 2, "over": false,
        }),
    );
}

#[test]
fn verify_list_and_rank() {
    let sandbox = Sandbox::new();
    sandbox.write("game.txt", "seed: 42\nplayer: ada\ndate: 2026-12-25T18:30:00Z\nLDRU");
    sandbox.run("import game.txt --claim --tag fun").exits(0);
    let [verify, list, rank] =
        ["verify game.txt", "list", "rank game.txt"].map(|line| json_of(&sandbox, line));
    let verdict = json!({
        "file": TEXT, "status": "verified", "id": "24c38b640dc2097525cdcfd1b6973bbe",
        "player": "ada", "seed": "42", "size": "4x4", "rules": "classic", "score": 12, "moves": 4,
        "max_tile": 8, "finished": false, "assisted": false, "bot": false,
        "date": "2026-12-25T18:30:00Z", "referee": null, "set_up": false, "target": null,
    });
    for row in [&verify, &list, &rank] {
        assert_shape(row, verdict.clone());
        assert!(row["error"].is_null(), "{row}");
    }
    assert_shape(&list, json!({"imported": true, "title": null, "tags": ["fun"], "claimed": true}));
    assert_shape(
        &rank,
        json!({
            "rank": 1, "division": TEXT, "luck": NUMBER, "flags": [], "evidence": [],
            "reason": null, "explanation": null,
        }),
    );
}

#[test]
fn verify_of_a_sealed_game_a_set_up_game_and_a_speedrun() {
    let sandbox = Sandbox::new();
    let verdict = |contents: &str| sandbox.feed("verify - --json", contents).row();
    assert_shape(
        &verdict(include_str!("../../frozen/referee-v1/sealed.txt")),
        json!({"status": "verified", "seed": null, "referee": {
            "key": TEXT, "contest": "spring", "player": "Zoë", "attempt": 1, "started": TEXT,
            "ended": TEXT, "ending": "over",
        }}),
    );
    assert_shape(&verdict("board: 2 4/0 4\nspawns: 1"), json!({"status": "legal", "set_up": true}));
    assert_shape(&verdict("seed: 42\n# target: 2048\nLDRU"), json!({"target": 2048}));
}

#[test]
fn stats() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --size 2x2 --seed 1 -o games").exits(0);
    let game = sandbox.run("convert games/1.r2048 - --to txt").exits(0).out;
    sandbox.feed("import - --claim", game.replace("bot: yes", "bot: no")).exits(0);
    sandbox.write(
        "home/study/results.jsonl",
        r#"{"version":1,"date":"2027-01-15T08:00:00Z","board":[[8,8],[32,64]],"kind":"try","goal":{"tile":16},"outcome":"success","par":1.0,"seed":"7","moves":"L"}
{"version":1,"date":"2027-01-15T08:00:05Z","board":[[8,8],[32,64]],"kind":"try","goal":{"survive":9},"outcome":"failure","par":null,"seed":"7","moves":"L"}
{"version":1,"date":"2027-01-15T08:00:09Z","board":[[8,8],[32,64]],"kind":"answer","played":"R","answer":"L","right":true}
"#,
    );
    let stats = json_of(&sandbox, "stats --review 1");
    let board = json!([[8, 8], [32, 64]]);
    assert_shape(
        &stats,
        json!({
            "groups": [{
                "size": "2x2", "rules": "classic", "claimed": true, "usually_lost_at": NUMBER,
                "tiles": [{"tile": NUMBER, "reached": 1, "rate": 1.0, "lost": 1}],
            }],
            "not_counted": {
                "rejected": 0, "bot": 0, "unclaimed": 0, "set_up": 0, "assisted": 0, "speedrun": 0,
                "unfinished": 0, "unseeded": 0, "repeated": 0,
            },
            "drills": [
                {
                    "board": board, "goal": {"tile": 16}, "tries": 1, "successes": 1, "par": 1.0,
                    "outcomes": ["success"], "last_date": "2027-01-15T08:00:00Z",
                },
                {"goal": {"survive": 9}, "outcomes": ["failure"]},
            ],
            "puzzles": [{
                "board": board, "played": "R", "tries": 1, "successes": 1, "due": null,
                "last_date": "2027-01-15T08:00:09Z",
            }],
        }),
    );
    let figures = json!({
        "games": 1, "best_score": NUMBER, "mean_score": NUMBER, "median_score": NUMBER,
        "accuracy": NUMBER, "reviewed": 1, "moves_per_second": null, "first_date": null,
        "last_date": null,
    });
    assert_shape(&stats["groups"][0], figures.clone());
    assert_shape(&stats["groups"][0]["history"], json!([figures]));
}

#[test]
fn analyze_of_a_game() {
    let sandbox = Sandbox::new();
    let review = json_of(&sandbox, "analyze replays/tiny.r2048 --depth 1");
    assert_shape(
        &review,
        json!({
            "accuracy": NUMBER, "luck": NUMBER, "turning_point": null, "beyond_strength_from": null,
            "exact": false, "split": null, "moves": ARRAY, "marks": [],
        }),
    );
    assert_shape(
        &review["moves"][0],
        json!({
            "move": 1, "played": "L", "best": TEXT, "grade": null, "points_lost": NUMBER,
            "risk_added": NUMBER, "share_lost": NUMBER, "forced": false, "exact": false,
            "formations": [],
        }),
    );

    sandbox.write("games/tiny.r2048", sandbox.read("replays/tiny.r2048"));
    assert_shape(&json_of(&sandbox, "analyze games --depth 1"), json!({"file": TEXT}));
}

#[test]
fn analyze_of_a_solved_game_has_a_split_and_each_grade() {
    let sandbox = Sandbox::new();
    let review =
        sandbox.feed("analyze - --json", "size: 2x3\nseed: 13\nDDDDLLRLLLDLRDD").exits(0).row();
    assert_shape(
        &review,
        json!({"exact": true, "turning_point": NUMBER, "split": {
            "expected": NUMBER, "lost_to_moves": NUMBER, "luck": NUMBER, "to_come": NUMBER,
            "score": NUMBER,
        }}),
    );
    let marks = review["marks"].as_array().unwrap();
    for grade in ["inaccuracy", "mistake", "blunder"] {
        assert!(marks.iter().any(|mark| mark["grade"] == grade), "{grade}: {marks:?}");
    }
}

#[test]
fn analyze_of_a_board() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 44 8").exits(0);
    let board = "8,16,32,64/1024,512,256,128/4,4,0,0/0,0,0,0";
    let legal =
        |letter| json!({"direction": letter, "legal": true, "points": NUMBER, "risk": NUMBER});
    assert_shape(
        &json_of(&sandbox, &format!("analyze --board {board} --depth 1")),
        json!({
            "board": [[8, 16, 32, 64], [1024, 512, 256, 128], [4, 4, 0, 0], [0, 0, 0, 0]],
            "best": TEXT,
            "exact": false,
            "directions": [{"direction": "U", "legal": false, "points": null, "risk": null}, legal("R"), legal("D"), legal("L")],
            "formations": [
                {"name": "44 8", "target": 8, "chances": {"U": null, "R": 1.0, "D": null, "L": 1.0}},
            ],
        }),
    );
}

#[test]
fn bot() {
    assert_shape(
        &json_of(&Sandbox::new(), "bot --seed 7 --depth 1 --max-moves 5 -o games"),
        json!({
            "seed": "7", "score": NUMBER, "moves": 5, "max_tile": NUMBER, "seconds": NUMBER,
            "ending": "max_moves", "reason": TEXT, "file": TEXT,
        }),
    );
}

#[test]
fn compare() {
    let sandbox = Sandbox::new();
    // Under these rules, a game's score is its number of moves.
    let play = |folder: &str, seed: u32, games: u32, moves: u32| {
        let options = format!("--seed {seed} --games {games} --max-moves {moves} -o {folder}");
        sandbox.run(&format!("bot --rules moves --depth 1 {options}")).exits(0);
    };
    play("short", 1, 6, 10);
    play("long", 1, 6, 20);
    play("few", 1, 2, 20);
    play("mixed", 1, 3, 5);
    play("mixed", 4, 3, 20);
    let compare = |sides: &str| json_of(&sandbox, &format!("compare {sides}"));

    let comparison = compare("short long");
    let estimate = json!({"value": NUMBER, "interval": [NUMBER, NUMBER]});
    let estimates = json!({"a": estimate, "b": estimate, "difference": estimate});
    assert_shape(
        &comparison,
        json!({
            "a": {"entries": 6, "left_out": []},
            "b": {"entries": 6, "left_out": []},
            "groups": [{
                "size": "4x4", "rules": "moves", "set_up": false, "pairs": 6, "a_unfinished": 6,
                "b_unfinished": 6, "a_wins": 0, "b_wins": 6, "score": estimates,
            }],
        }),
    );
    let tile = &comparison["groups"][0]["tiles"][0];
    assert_shape(tile, json!({"tile": NUMBER}));
    assert_shape(tile, estimates);

    for (sides, verdict, more_games) in [
        ("long short", "a_higher", Value::Null),
        ("short long", "b_higher", Value::Null),
        ("short mixed", "unclear", json!(NUMBER)),
        ("short short", "same", Value::Null),
        ("short few", "too_few", Value::Null),
    ] {
        let expected = json!({"groups": [{"verdict": verdict, "more_games": more_games}]});
        assert_shape(&compare(sides), expected);
    }
}

#[test]
fn tables() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 2x2").exits(0);
    sandbox.run("solve 44 8").exits(0);
    let rows = sandbox.run("tables --check --json").exits(0).rows();
    assert_shape(
        &rows.into(),
        json!([
            {
                "name": "2x2", "kind": "exact", "size": "2x2", "pattern": null, "target": null,
                "bytes": NUMBER, "file": TEXT, "status": "whole",
            },
            {"kind": "formation", "size": "4x4", "pattern": "xxxx/xxxx/..../....", "target": 8},
        ]),
    );

    let file = "home/tables/2x2.table";
    let status = || sandbox.run("tables --check --json").exits(2).rows()[0]["status"].clone();
    let mut bytes = sandbox.read(file);
    sandbox.write(file, &bytes[..100]);
    assert_eq!(status(), "damaged");
    // The version follows the eight bytes of `R2048TBL`.
    bytes[8] += 1;
    sandbox.write(file, bytes);
    assert_eq!(status(), "outdated");
}
