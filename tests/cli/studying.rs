//! `drill`, and `view` with two replays, on a pseudo-terminal.

use crate::pty::Pty;
use crate::sandbox::{BINARY, Sandbox};

fn start(sandbox: &Sandbox, arguments: &str) -> Pty {
    Pty::run(&sandbox.path(""), BINARY, &format!("exec \"$0\" {arguments}"), (80, 24))
}

fn quit(mut pty: Pty) {
    pty.press("q");
    assert!(pty.wait_for_exit().success() && pty.is_restored());
}

#[test]
fn a_drills_result_is_there_after_a_restart() {
    let sandbox = Sandbox::new();
    let mut pty = start(&sandbox, "drill --board '8 8/32 64' --target 16");
    pty.wait_for("make 16");
    pty.press("a");
    pty.wait_for("Success");
    quit(pty);
    let mut pty = start(&sandbox, "drill");
    pty.wait_for("make 16");
    pty.press("ss");
    pty.wait_for("1 of 1, 100%");
    quit(pty);
}

#[test]
fn a_replay_is_drilled_from_its_worst_move_with_no_key() {
    let sandbox = Sandbox::new();
    let mut pty = start(&sandbox, "drill replays/daily.r2048 --survive 7");
    pty.wait_for("Drill · survive 7 moves");
    quit(pty);
}

#[test]
fn an_invalid_drill_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (arguments, words) in [
        ("--board 2,4/4,2", "no move"),
        ("--board 2,0/0,2 --target 100", "a power of two from 8 to 32"),
        ("--board 2,0/0,2 --survive 0", "from 1 to 100,000"),
        ("--board 2,0/0,2 --at 1", "cannot be used with"),
        ("replays/tiny.r2048 --at 5", "there is no move 5"),
        ("--target 64", "required"),
        ("--mistakes replays/tiny.r2048", "cannot be used with"),
    ] {
        let run = sandbox.run(&format!("drill {arguments}")).exits(2);
        assert!(run.err.contains(words), "{arguments}: {}", run.err);
    }
}

#[test]
fn two_replays_are_compared_from_a_move() {
    let sandbox = Sandbox::new();
    sandbox.feed("record --seed 42 -o other.r2048", "LDRL").exits(0);
    let mut pty = start(&sandbox, "view replays/tiny.r2048 other.r2048 --at 3");
    pty.wait_for("They part here: A plays up, and B plays left.");
    quit(pty);
}
