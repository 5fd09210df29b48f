//! Commands whose output is a closed pipe, as when it is piped to `head`.

use serde_json::json;

use crate::sandbox::{Sandbox, columns};

/// Runs with both outputs closed, and gives the exit code.
fn run_with_both_closed(sandbox: &Sandbox, line: &str) -> i32 {
    let mut command = sandbox.command(&line.split_whitespace().collect::<Vec<_>>());
    command.stdout(closed_pipe()).stderr(closed_pipe()).status().unwrap().code().unwrap()
}

/// Runs with standard output closed, and gives the exit code and standard error.
fn run_with_stdout_closed(sandbox: &Sandbox, line: &str) -> (i32, String) {
    let mut command = sandbox.command(&line.split_whitespace().collect::<Vec<_>>());
    let output = command.stdout(closed_pipe()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

fn count_files(sandbox: &Sandbox, folder: &str) -> usize {
    sandbox.path(folder).read_dir().unwrap().count()
}

#[test]
fn every_game_is_imported_and_claimed() {
    let sandbox = Sandbox::new();
    assert_eq!(run_with_both_closed(&sandbox, "import --claim replays"), 0);
    let claims = columns(&sandbox.run("list --json").rows(), &["claimed"]);
    assert_eq!(claims, json!(vec![[true]; count_files(&sandbox, "replays")]));
}

#[test]
fn every_game_is_played_and_converted() {
    let sandbox = Sandbox::new();
    assert_eq!(
        run_with_stdout_closed(&sandbox, "bot --games 40 --depth 1 --max-moves 5 -o games"),
        (0, "note: the output is closed; the games go on\n".into())
    );
    assert_eq!(run_with_both_closed(&sandbox, "convert games texts --to txt"), 0);
    assert_eq!(["games", "texts"].map(|folder| count_files(&sandbox, folder)), [40, 40]);
}

#[test]
fn a_table_is_solved_and_a_flaw_in_it_is_still_a_failure() {
    let sandbox = Sandbox::new();
    assert_eq!(run_with_both_closed(&sandbox, "solve L3 8"), 0);
    let table = sandbox.run("tables --json").row();
    sandbox.write(table["file"].as_str().unwrap(), "damaged");
    assert_eq!(run_with_both_closed(&sandbox, "tables --check --json"), 2);
}

#[test]
fn the_exit_code_still_gives_the_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("replays/z.txt", "no replay");
    assert_eq!(run_with_stdout_closed(&sandbox, "verify replays --json"), (1, String::new()));
    assert_eq!(run_with_both_closed(&sandbox, "verify replays"), 1);
    assert_eq!(run_with_both_closed(&sandbox, "rank replays --contest cup"), 3);
}

#[test]
fn a_command_that_only_prints_stops_quietly() {
    let sandbox = Sandbox::new();
    for line in [
        "show replays/tiny.r2048",
        "convert replays - --to csv",
        "bot --games 4000000000 --depth 1 --max-moves 5",
    ] {
        assert_eq!(run_with_stdout_closed(&sandbox, line), (0, String::new()), "{line}");
    }
}
