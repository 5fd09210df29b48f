//! Commands ask before a step that is hard to undo.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, columns};

/// A sandbox whose library has a finished game and a newer, unfinished one named `begun`.
fn library() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("bot --size 2x2 --seed 1 -o home/games").exits(0);
    sandbox.write("home/games/begun.r2048", sandbox.read("replays/tiny.r2048"));
    sandbox
}

fn assisted(sandbox: &Sandbox) -> Value {
    columns(&sandbox.run("verify home/games --json").rows(), &["assisted"])
}

#[test]
fn with_no_terminal_an_unfinished_game_is_refused_and_the_others_go_on() {
    let sandbox = library();
    let piped_yes = sandbox.feed("analyze last --depth 1", "y\n");
    assert_eq!(piped_yes.out, "");
    piped_yes.fails(2, "--yes reviews it");
    for command in ["analyze home/games --json", "convert home/games - --to csv --worth"] {
        let run = sandbox.run(&format!("{command} --depth 1")).exits(2);
        assert!(run.out.contains("1.r2048") && !run.out.contains("begun"), "{run:#?}");
        assert!(run.err.contains("left out 1 of 2"), "{run:#?}");
    }
    assert_eq!(assisted(&sandbox), json!([[false], [false]]));
}

#[test]
fn with_yes_only_the_unfinished_game_is_marked_assisted() {
    for command in ["analyze home/games", "convert home/games - --to csv --worth"] {
        let sandbox = library();
        let run = sandbox.run(&format!("{command} --depth 1 --yes")).exits(0);
        assert!(
            run.out.contains("begun") && run.err.contains("now marked as played with help"),
            "{run:#?}"
        );
        assert_eq!(assisted(&sandbox), json!([[false], [true]]));
    }
}

#[cfg(unix)]
#[test]
fn on_a_terminal_a_game_is_marked_assisted_only_after_a_yes() {
    use crate::pty::Pty;
    use crate::sandbox::BINARY;

    let sandbox = library();
    for (answer, is_yes) in [("\n", false), ("n\n", false), ("\x04", false), ("Y\n", true)] {
        let script = "exec \"$0\" analyze last --depth 1";
        let mut pty = Pty::run(&sandbox.path(""), BINARY, script, (200, 50));
        pty.wait_for("mark it as played with help? [y/N]");
        pty.press(answer);
        assert_eq!(pty.wait_for_exit().code(), Some(if is_yes { 0 } else { 2 }));
        assert_eq!(assisted(&sandbox), json!([[false], [is_yes]]));
    }
}

#[cfg(unix)]
#[test]
fn on_a_terminal_closing_a_contest_early_asks_first() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup --lasts 7d").exits(0);
    for (answer, exit, phase) in [("\n", 2, "open"), ("y\n", 0, "closed")] {
        let script = "exec \"$0\" contest close cup";
        let mut pty =
            crate::pty::Pty::run(&sandbox.path(""), crate::sandbox::BINARY, script, (200, 50));
        pty.wait_for("Close it now? [y/N]");
        pty.press(answer);
        assert_eq!(pty.wait_for_exit().code(), Some(exit));
        assert_eq!(sandbox.run("contest list --json").rows().pop().unwrap()["phase"], phase);
    }
}
