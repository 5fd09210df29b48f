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
    assert_eq!(group["best"].as_f64(), Some(scores[0]));
    assert_eq!(group["median"].as_f64(), Some((scores[0] + scores[1]) / 2.0));
    assert_eq!(sandbox.run("stats --json").row(), cold);
    sandbox.run("stats --review 1").exits(0);
    assert_eq!(sandbox.run("stats --json").row()["groups"][0]["reviewed"], 1);
}

#[test]
fn the_list_is_filtered_and_a_bad_term_is_named() {
    let sandbox = library();
    let rows = sandbox.run("list --json tag:old size:2x2").rows();
    assert_eq!(columns(&rows, &["tags"]), json!([[["old"]], [["old"]]]));
    assert!(sandbox.run("list --json size:4x4").rows().is_empty());
    sandbox.run("list score:lots").fails(2, "is not a number");
}
