//! `stats`, and searching with `list`.

use serde_json::json;

use crate::sandbox::{Sandbox, columns};

/// Three finished games, of which the first two are claimed and tagged.
fn library() -> Sandbox {
    let sandbox = Sandbox::new();
    for seed in 1..=3 {
        let line = format!("bot --games 1 --size 2x2 --seed {seed} -o bot{seed}");
        sandbox.run(&line).exits(0);
        let mut files = sandbox.path(&format!("bot{seed}")).read_dir().unwrap();
        let mut replay =
            replay2048_record::open(files.next().unwrap().unwrap().path()).unwrap().replay;
        replay.set_bot(false);
        replay.set_assisted(false);
        sandbox.write(&format!("{seed}.r2048"), replay.to_binary(Default::default()));
    }
    sandbox.run("import 1.r2048 3.r2048").exits(0);
    sandbox.run("import --claim --tag Old 1.r2048 2.r2048").exits(0);
    sandbox
}

#[test]
fn statistics_count_claimed_games_and_agree_with_the_list() {
    let sandbox = library();
    let rows = sandbox.run("list --json --sort score kind:claimed").rows();
    let scores: Vec<_> = rows.iter().map(|row| row["score"].as_f64().unwrap()).collect();
    let cold = sandbox.run("stats --json").row();
    let group = &cold["groups"][0];
    assert_eq!((&group["games"], &group["claimed"]), (&json!(2), &json!(true)));
    assert_eq!(group["best_score"].as_f64(), Some(scores[0]));
    assert_eq!(group["median_score"].as_f64(), Some((scores[0] + scores[1]) / 2.0));
    assert_eq!(sandbox.run("stats --json").row(), cold);
    sandbox.run("stats --review 1").exits(0);
    assert_eq!(sandbox.run("stats --json").row()["groups"][0]["reviewed"], 1);
    assert_eq!(cold["not_counted"]["unclaimed"], 1);
    std::fs::remove_dir_all(sandbox.path("home/cache")).unwrap();
    assert_eq!(sandbox.run("stats --json").row(), cold);
}

#[test]
fn statistics_show_each_drill_and_puzzle_and_report_a_damaged_line() {
    let sandbox = library();
    let line = |rest: &str| {
        format!(r#"{{"version":1,"date":"2026-01-15T08:00:00Z","board":[[8,8],[32,64]],{rest}}}"#)
    };
    let attempt = |outcome: &str| {
        let rest = r#""kind":"try","goal":{"tile":16},"par":0.9,"seed":"7","moves":"L""#;
        line(&format!(r#"{rest},"outcome":"{outcome}""#))
    };
    let answer = line(r#""kind":"answer","played":"R","answer":null,"right":false"#);
    let lines = [attempt("success"), attempt("abandoned"), attempt("success"), answer, "{".into()];
    sandbox.write("home/study/results.jsonl", lines.join("\n"));
    let text = sandbox.run("stats --review 5").exits(0);
    assert!(text.err.contains("1 line damaged"), "{text:#?}");
    insta::assert_snapshot!("stats", text.out);

    let stats = sandbox.run("stats --json").row();
    let (board, date) = (json!([[8, 8], [32, 64]]), "2026-01-15T08:00:00Z");
    let drill = json!({"board": board, "goal": {"tile": 16}, "tries": 3, "successes": 2, "par": 0.9,
        "outcomes": ["success", "abandoned", "success"], "last_date": date});
    let puzzle = json!({"board": board, "played": "R", "tries": 1, "successes": 0, "due": date,
        "last_date": date});
    assert_eq!((&stats["drills"], &stats["puzzles"]), (&json!([drill]), &json!([puzzle])));
}

#[test]
fn the_list_is_filtered_and_a_bad_term_is_named() {
    let sandbox = library();
    let rows = sandbox.run("list --json tag:old size:2x2").rows();
    assert_eq!(columns(&rows, &["tags"]), json!([[["old"]], [["old"]]]));
    assert!(sandbox.run("list --json size:4x4").rows().is_empty());
    sandbox.run("list score:lots").fails(2, "is not a number");
}

#[test]
fn unreadable_labels_are_reported_and_the_command_goes_on() {
    let sandbox = library();
    std::fs::remove_file(sandbox.path("home/labels.jsonl")).unwrap();
    std::fs::create_dir(sandbox.path("home/labels.jsonl")).unwrap();
    let [list, stats] = ["list --json", "stats --json"].map(|line| sandbox.run(line));
    assert_eq!((list.rows().len(), &stats.row()["not_counted"]["unclaimed"]), (3, &json!(3)));
    list.fails(0, "labels.jsonl: it cannot be read");
    stats.fails(0, "labels.jsonl: it cannot be read");
}
