//! Playing and viewing on a pseudo-terminal: input, signals, resizing and a full disk.

use replay2048_core::{Direction, Game, Rules, Variant};
use rustix::process::Signal;

use crate::pty::Pty;
use crate::sandbox::{BINARY, Sandbox};

fn start(sandbox: &Sandbox, script: &str) -> Pty {
    Pty::run(&sandbox.path(""), BINARY, script, (80, 24))
}

/// Starts seed 42 and plays `LDRU`, which scores 12.
fn start_tiny(sandbox: &Sandbox, before: &str) -> Pty {
    let mut pty = start(sandbox, &format!("{before} \"$0\" play --seed 42"));
    pty.wait_for("Moves 0 ");
    pty.press("asdw");
    pty.wait_for("Moves 4 ");
    pty
}

#[track_caller]
fn assert_tiny_is_kept(sandbox: &Sandbox) {
    assert_eq!(sandbox.run("verify last --seed 42 --score 12 --json").exits(0).row()["moves"], 4);
}

#[test]
fn a_burst_of_3000_keys_loses_none() {
    let sandbox = Sandbox::new();
    let mut game = Game::new(Variant::new("8x8".parse().unwrap(), Rules::Classic), 1);
    let mut keys = String::new();
    for direction in Direction::ALL.into_iter().cycle().take(3000) {
        keys += ["\x1b[A", "\x1b[C", "\x1b[B", "\x1b[D"][direction as usize];
        game.play(direction).ok();
    }
    let mut pty = start(&sandbox, "exec \"$0\" play --seed 1 --size 8x8 -o out.r2048");
    pty.wait_for("Moves 0 ");
    pty.press(&(keys + "q"));
    assert!(pty.wait_for_exit().success());
    for replay in ["last", "out.r2048"] {
        let shown = sandbox.run(&format!("show {replay} --json")).row();
        assert_eq!(
            (&shown["move"], &shown["board"]),
            (&game.moves().into(), &game.board().rows().into())
        );
    }
}

#[test]
fn after_a_kill_every_move_shown_is_there_to_continue() {
    let sandbox = Sandbox::new();
    let mut pty = start_tiny(&sandbox, "exec");
    pty.signal(Signal::KILL);
    pty.wait_for_exit();
    assert_tiny_is_kept(&sandbox);

    let mut pty = start(&sandbox, "exec \"$0\"");
    pty.wait_for("Continue 4x4 · 12 · 4 moves");
    pty.press("\raq");
    assert!(pty.wait_for_exit().success());
    assert_eq!(sandbox.run("list --json").row()["moves"], 5);
}

#[test]
fn closing_the_terminal_ends_the_program_even_without_a_signal() {
    for before in ["exec", "trap '' HUP; exec", "trap '' HUP; run() { \"$@\"; exit $?; }; run"] {
        let sandbox = Sandbox::new();
        let mut pty = start_tiny(&sandbox, before);
        pty.hang_up();
        assert!(pty.wait_for_exit().success(), "{before}");
        assert_tiny_is_kept(&sandbox);
    }
}

#[test]
fn every_exit_restores_the_terminal_and_leaves_earlier_output() {
    let exits: [fn(&mut Pty); 3] =
        [|pty| pty.press("Q"), |pty| pty.press("\x03"), |pty| pty.signal(Signal::TERM)];
    for exit in exits {
        let sandbox = Sandbox::new();
        let mut pty = start_tiny(&sandbox, "echo earlier output; exec");
        assert!(!pty.is_restored());
        exit(&mut pty);
        assert!(pty.wait_for_exit().success() && pty.is_restored());
        assert!(pty.text().starts_with("earlier output Saved "), "{}", pty.text());
        assert_tiny_is_kept(&sandbox);
    }
}

#[test]
fn a_game_can_be_suspended_and_resumed() {
    let sandbox = Sandbox::new();
    let mut pty =
        start_tiny(&sandbox, "set -m; run() { \"$@\"; echo at the shell; read line; fg; }; run");
    pty.press("\x1a");
    pty.wait_for("at the shell");
    assert!(pty.is_restored());
    pty.press("\n");
    pty.wait_for("Moves 4 ");
    pty.press("a");
    pty.wait_for("Moves 5 ");
}

#[test]
fn the_screen_recovers_from_a_window_that_is_too_small() {
    let sandbox = Sandbox::new();
    let mut pty = start_tiny(&sandbox, "exec");
    pty.resize(30, 5);
    pty.wait_for("Too small: this needs");
    pty.resize(120, 40);
    pty.wait_for("Moves 4 ");
}

#[test]
fn a_second_process_cannot_continue_a_game_that_is_being_played() {
    let sandbox = Sandbox::new();
    let _first = start_tiny(&sandbox, "exec");
    let mut second = start(&sandbox, "exec \"$0\"");
    second.wait_for("Quit");
    assert!(!second.text().contains("Continue"));
    second.press("jj\r");
    second.wait_for("Library · 1 game");
    second.press("c");
    second.wait_for("being played in another window");
}

#[test]
fn a_full_disk_is_reported_and_the_game_is_printed_on_exit() {
    let sandbox = Sandbox::new();
    let mut pty = start_tiny(&sandbox, "ulimit -f 0; exec");
    pty.wait_for("Moves are not being saved");
    pty.press("q");
    assert_eq!(pty.wait_for_exit().code(), Some(2));
    assert_eq!(sandbox.feed("verify - --score 12 --json", pty.text()).exits(0).row()["moves"], 4);
}

#[test]
fn a_piped_replay_can_be_viewed_and_its_timeline_clicked() {
    let sandbox = Sandbox::new();
    let mut pty = start(&sandbox, "cat replays/tiny.r2048 | \"$0\" view - --at 1");
    pty.wait_for("Move 1 / 4");
    pty.press("\x1b[<0;69;22M");
    pty.wait_for("Move 4 / 4");
    pty.press("q");
    assert!(pty.wait_for_exit().success() && pty.is_restored());
}

#[test]
fn a_pasted_code_opens_and_can_be_copied_again() {
    let sandbox = Sandbox::new();
    let code = sandbox.run("share replays/tiny.r2048").out;
    let mut pty = start(&sandbox, "exec \"$0\"");
    pty.wait_for("Quit");
    pty.press(&format!("\x1b[200~{code}\x1b[201~"));
    pty.wait_for("Move 0 / 4");
    pty.press("c");
    // The clipboard request, with the base64 of "r20480".
    pty.wait_until(|pty| String::from_utf8_lossy(&pty.output).contains("\x1b]52;c;cjIwNDgw"));
}

#[test]
fn an_output_file_is_written_when_a_killed_game_is_continued_from_another_folder() {
    let sandbox = Sandbox::new();
    let mut pty = start(&sandbox, "exec \"$0\" play --seed 42 -o g.json");
    pty.wait_for("Moves 0 ");
    pty.press("asdw");
    pty.wait_for("Moves 4 ");
    pty.signal(Signal::KILL);
    pty.wait_for_exit();

    let mut pty = start(&sandbox, "cd replays; REPLAY2048_HOME=../home exec \"$0\"");
    pty.wait_for("Continue");
    pty.press("\raq");
    assert!(pty.wait_for_exit().success());
    assert!(std::fs::read(sandbox.path("g.json")).unwrap().starts_with(b"{"));
    assert_eq!(sandbox.run("verify g.json --json").exits(0).row()["moves"], 5);
}

#[test]
fn under_tmux_copying_is_not_promised_and_the_code_can_be_printed() {
    let sandbox = Sandbox::new();
    let mut pty = start(&sandbox, "TMUX=yes exec \"$0\" view replays/tiny.r2048");
    pty.wait_for("Move 0 / 4");
    pty.press("c");
    pty.wait_for("tmux copies it only with set-clipboard on");
    pty.press("pq");
    assert!(pty.wait_for_exit().success());
    assert_eq!(pty.text().trim(), sandbox.run("share replays/tiny.r2048").out.trim());
}
