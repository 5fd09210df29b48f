//! Exit codes. `tests/referee/interface` has those that need a referee.

use crate::sandbox::Sandbox;

#[test]
fn each_outcome_has_its_exit_code() {
    let sandbox = Sandbox::new();
    sandbox.write("verified", "seed: 42\nLDRU");
    sandbox.write("legal", "start: 2a1 2b1\nL=2d4");
    sandbox.write("rejected", "seed: 42\nscore: 13\nLDRU");
    sandbox.write("newer", r#"{"format": "replay2048", "version": 99}"#);
    sandbox.write("sealed", include_bytes!("../../frozen/referee-v1/sealed.r2048"));
    sandbox.write("one/game", "seed: 1");
    sandbox.write("two/game", "seed: 2");
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    for (line, code) in [
        ("verify verified", 0),
        ("verify rejected", 1),
        ("verify missing", 2),
        ("verify newer", 2),
        ("verify empty", 2),
        ("verify legal", 3),
        // In a batch, 2 wins over 1, and 1 over 3.
        ("verify verified legal", 3),
        ("verify verified legal rejected", 1),
        ("verify missing legal rejected", 2),
        // A contest's name proves nothing without its referee's key.
        ("verify sealed", 0),
        ("verify sealed --contest spring", 3),
        ("rank sealed --contest spring --admit bot", 3),
        // Bad entries are part of the standings.
        ("rank verified rejected missing", 0),
        ("rank missing", 2),
        ("compare one one", 0),
        ("compare one two", 0),
        ("compare one missing", 2),
        ("summary one", 0),
        ("summary one --seeds 0-5", 1),
        // A file is overwritten only with `--force`.
        ("convert verified out.txt", 0),
        ("convert verified out.txt", 2),
        ("convert verified out.txt --force", 0),
        ("convert verified missing out/ --to txt", 2),
        ("analyze verified missing --depth 1", 2),
        ("bot --exec no-such-program", 1),
        // Wrong usage.
        ("verify", 2),
        ("verify verified --no-such-flag", 2),
        ("no-such-command", 2),
    ] {
        let run = sandbox.run(line);
        assert_eq!(run.code, code, "{line}: {run:#?}");
    }
}

#[test]
fn a_bad_game_in_the_library_does_not_fail_list() {
    let sandbox = Sandbox::new();
    sandbox.write("home/games/bad.r2048", "not a replay");
    assert_eq!(sandbox.run("list --json").exits(0).row()["status"], "rejected");
}

#[test]
fn analysing_your_own_unfinished_game_with_no_terminal_needs_yes() {
    for line in ["analyze mine --depth 1", "convert mine - --to csv --worth --depth 1"] {
        let sandbox = Sandbox::new();
        sandbox.write("home/games/own.r2048", sandbox.read("replays/tiny.r2048"));
        sandbox.run(line).exits(2);
        sandbox.run(&format!("{line} --yes")).exits(0);
    }
}
