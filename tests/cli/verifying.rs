//! `verify`, and the arguments `last` and `mine`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_json_verdict_matches_its_snapshot() {
    insta::assert_snapshot!(Sandbox::new().run("verify replays/tiny.r2048 --json").exits(0).out);
}

#[test]
fn each_failed_check_has_its_own_error_kind() {
    let sandbox = Sandbox::new();
    sandbox
        .run("verify replays/tiny.r2048 --seed 42 --score 12 --size 4x4 --rules classic")
        .exits(0);
    for (demand, kind) in [
        ("--score 13", "wrong_score"),
        ("--seed 43", "wrong_seed"),
        ("--size 3x3", "wrong_size"),
        ("--rules moves", "wrong_rules"),
        ("--finished", "unfinished"),
    ] {
        let row = sandbox.run(&format!("verify replays/tiny.r2048 --json {demand}")).exits(1).row();
        assert_eq!(
            [&row["status"], &row["error"]["kind"], &row["score"]],
            [&json!("rejected"), &json!(kind), &json!(12)]
        );
    }
}

#[test]
fn a_folder_is_searched_to_any_depth_and_bad_files_do_not_stop_it() {
    let sandbox = Sandbox::new();
    let good = sandbox.read("replays/tiny.r2048");
    sandbox.write("in/a.txt", "hello");
    sandbox.write("in/b/c/d", &good);
    sandbox.write("in/cut.r2048", &good[..20]);
    sandbox.write("in/.hidden/x", "skipped");
    sandbox.write("in/.DS_Store", "skipped");
    let run = sandbox.run("verify in").exits(1);
    insta::assert_snapshot!(run.out + &run.err);
    let statuses: Vec<_> = sandbox
        .run("verify missing in --json")
        .exits(2)
        .rows()
        .iter()
        .map(|row| row["status"].clone())
        .collect();
    assert_eq!(statuses, ["unread", "rejected", "verified", "rejected"]);
}

#[test]
fn last_notes_an_imported_game_and_mine_skips_it() {
    let sandbox = Sandbox::new();
    sandbox.feed("import -", "player: bo\nseed: 1\n").exits(0);
    sandbox.run("show mine").fails(2, "no games of your own");
    sandbox.write("home/games/own.r2048", sandbox.read("replays/tiny.r2048"));
    let own = std::fs::File::options().write(true).open(sandbox.path("home/games/own.r2048"));
    own.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.run("convert last last.txt").fails(0, "`last` is an imported game, by bo");
    assert_eq!(sandbox.run("verify mine --json").exits(0).row()["seed"], "42");
    sandbox.write("mine", "seed: 2\n");
    assert_eq!(sandbox.run("verify mine --json").exits(0).row()["seed"], "2");
}

#[test]
fn a_refused_analysis_leaves_the_game_unmarked() {
    let sandbox = Sandbox::new();
    sandbox.write("home/games/own.r2048", sandbox.read("replays/tiny.r2048"));
    sandbox.run("analyze last --yes --depth 9").fails(2, "--depth is from 1 to 6");
    assert_eq!(sandbox.run("verify last --json").row()["assisted"], false);
}
