//! However a run ends, its games are saved, its bot has time to save, and no process is left
//! running.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::json;

use super::outside::{FIRST_LEGAL, run_bot};
use crate::pty::Pty;
use crate::sandbox::{BINARY, Sandbox, columns};

/// A shell command that saves. It takes a second, and fails if standard error is closed, as a
/// Python program would.
const SAVE: &str = "echo saving >&2 && sleep 1 && echo saving >&2 && echo saved >> weights";

/// A bot that makes three moves, and then runs `then` instead of answering the fourth.
fn stuck_bot(then: &str) -> String {
    format!(
        "echo $$ > pid; for turn in 1 2 3; do read line; {FIRST_LEGAL}; done; \
         read line; touch stuck; {then}"
    )
}

fn saving_bot() -> String {
    stuck_bot(&format!("cat >/dev/null; {SAVE}"))
}

/// If the tests run under `nohup`, the binary inherits an ignored SIGHUP and keeps ignoring it.
/// Installing a handler here prevents that, because a child starts with the default action for a
/// signal that its parent handles.
fn let_children_receive_sighup() {
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::default()).unwrap();
}

fn start(sandbox: &Sandbox, options: &str, bot: &str) -> Child {
    let_children_receive_sighup();
    let mut command = sandbox.command(&["bot", "-o", "out", "--timeout", "600", "--exec", bot]);
    let child = command.args(options.split_whitespace()).spawn().unwrap();
    wait_for_file(sandbox, "stuck");
    child
}

#[track_caller]
fn wait_for_file(sandbox: &Sandbox, name: &str) {
    let began = Instant::now();
    while !sandbox.path(name).exists() {
        assert!(began.elapsed() < Duration::from_secs(60), "no {name}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[track_caller]
fn assert_game_is_kept_and_bot_is_gone(sandbox: &Sandbox) {
    assert_eq!(sandbox.run("verify out --json").exits(0).row()["moves"], 3);
    let pid = String::from_utf8(sandbox.read("pid")).unwrap().trim().parse().unwrap();
    assert!(test_kill_process(Pid::from_raw(pid).unwrap()).is_err());
}

#[test]
fn a_bot_saves_after_each_game_however_short_its_timeout_for_a_move() {
    let sandbox = Sandbox::new();
    let bot = format!("cat >/dev/null; {SAVE}");
    let run = run_bot(&sandbox, "--games 2 --max-moves 0 --timeout 0.001", &bot).exits(0);
    assert_eq!(sandbox.read("weights"), b"saved\nsaved\n");
    assert_eq!(run.err.matches("saving\n").count(), 4);
}

#[test]
fn a_bot_saves_after_a_signal() {
    for (signal, options) in
        [(Signal::INT, "--persistent"), (Signal::TERM, ""), (Signal::HUP, "--persistent")]
    {
        let sandbox = Sandbox::new();
        let child = start(&sandbox, options, &saving_bot());
        send(&child, signal);
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(2), "{signal:?}");
        assert_eq!(sandbox.read("weights"), b"saved\n");
        assert_game_is_kept_and_bot_is_gone(&sandbox);
    }
}

#[test]
fn a_bot_that_logs_as_it_saves_outlives_a_closed_terminal() {
    let_children_receive_sighup();
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", saving_bot());
    let script = "exec \"$0\" bot -o out --games 9 --timeout 600 --persistent --exec 'sh bot.sh'";
    let mut pty = Pty::run(&sandbox.path(""), BINARY, script, (80, 24));
    wait_for_file(&sandbox, "stuck");
    pty.hang_up();
    assert_eq!(pty.wait_for_exit().code(), Some(2));
    assert_eq!(sandbox.read("weights"), b"saved\n");
    assert_game_is_kept_and_bot_is_gone(&sandbox);
}

#[test]
fn a_slow_bot_saves_before_its_replacement_starts() {
    let sandbox = Sandbox::new();
    let bot = format!("echo started >> weights; {}", saving_bot());
    let run = run_bot(&sandbox, "--games 2 --persistent --timeout 2", &bot).exits(1);
    assert_eq!(columns(&run.rows(), &["ending"]), json!([["stalled"], ["stalled"]]));
    assert_eq!(sandbox.read("weights"), b"started\nsaved\nstarted\nsaved\n");
}

#[test]
fn a_busy_bot_is_killed_after_its_exit_timeout_with_a_warning() {
    let sandbox = Sandbox::new();
    let child = start(&sandbox, "--exit-timeout 0.1", &stuck_bot("exec sleep 600"));
    send(&child, Signal::HUP);
    let stderr = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(stderr.contains("the bot was killed, since it had not exited 100ms after"), "{stderr}");
    assert_game_is_kept_and_bot_is_gone(&sandbox);
}

#[test]
fn a_second_ctrl_c_kills_the_bot() {
    let sandbox = Sandbox::new();
    let mut child = start(&sandbox, "", &stuck_bot("exec sleep 600"));
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    send(&child, Signal::INT);
    assert!(stderr.next().unwrap().ends_with("Ctrl-C again kills it"));
    send(&child, Signal::INT);
    assert_eq!(stderr.next().unwrap(), "warning: the bot was killed, and may not have saved");
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_game_is_kept_and_bot_is_gone(&sandbox);
}

#[test]
fn a_signal_between_two_games_is_not_a_success() {
    let sandbox = Sandbox::new();
    let bot = "cat >/dev/null; touch stuck; until [ -e go ]; do sleep 0.01; done";
    let mut child = start(&sandbox, "--games 2 --jobs 1 --max-moves 0", bot);
    send(&child, Signal::INT);
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(stderr.next().unwrap().unwrap().contains("waiting for the bot"));
    sandbox.write("go", "");
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn under_nohup_a_run_goes_on() {
    let sandbox = Sandbox::new();
    let bot = format!("while read line; do kill -s HUP $(cat pid); {FIRST_LEGAL}; done");
    let script = "trap '' HUP; echo $$ > pid; exec \"$0\" bot --size 2x2 --games 2 --exec \"$1\"";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, BINARY, &bot]).current_dir(sandbox.path(""));
    let output = shell.env("REPLAY2048_HOME", "home").output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches("game over").count(), 2);
}
