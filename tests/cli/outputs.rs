//! Writing to outputs that are not plain files, and cleaning up temporary files.

use std::fs;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::os::unix::net::UnixListener;
use std::process::Command;

use crate::sandbox::{BINARY, Sandbox};

const CONVERT: &str = "convert replays/tiny.r2048 --to txt";

fn text(sandbox: &Sandbox) -> String {
    sandbox.run(&format!("{CONVERT} -")).exits(0).out
}

/// Runs a script in which `convert` stands for [`CONVERT`], and gives its exit code.
fn shell(sandbox: &Sandbox, script: &str) -> Option<i32> {
    let script = format!("convert() {{ \"$0\" {CONVERT} \"$@\"; }}; {script}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, BINARY]).current_dir(sandbox.path(""));
    shell.env("REPLAY2048_HOME", "home").output().unwrap().status.code()
}

#[test]
fn a_file_descriptor_is_appended_to_and_its_file_is_never_replaced() {
    let sandbox = Sandbox::new();
    symlink("/dev/fd/1", sandbox.path("out")).unwrap();
    symlink("out", sandbox.path("further")).unwrap();
    for script in [
        "convert out --force >> log; echo after >> log",
        "convert further >> log; echo after >> log",
        "convert /dev/fd/7 7>> log; echo after >> log",
        "{ echo before; convert out; echo after; } > log",
        "convert out | cat >> log; echo after >> log",
    ] {
        sandbox.write("log", "before\n");
        assert_eq!(shell(&sandbox, script), Some(0), "{script}");
        let log = String::from_utf8(sandbox.read("log")).unwrap();
        assert_eq!(log, format!("before\n{}after\n", text(&sandbox)), "{script}");
    }
    assert!(sandbox.path("out").is_symlink());
}

#[test]
fn a_descriptor_that_is_not_open_for_writing_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("input", "precious");
    assert_eq!(shell(&sandbox, "convert /dev/fd/7 --force 7< input"), Some(2));
    assert_eq!(sandbox.read("input"), b"precious");
    sandbox.run(&format!("{CONVERT} /dev/fd/777")).fails(2, "it is not open for writing");
}

#[test]
fn a_pipe_or_a_device_is_written_through_with_or_without_force() {
    let sandbox = Sandbox::new();
    assert_eq!(shell(&sandbox, "mkfifo pipe"), Some(0));
    for force in ["", "--force"] {
        let pipe = sandbox.path("pipe");
        let reader = std::thread::spawn(|| fs::read_to_string(pipe).unwrap());
        sandbox.run(&format!("{CONVERT} pipe {force}")).exits(0);
        assert_eq!(reader.join().unwrap(), text(&sandbox));
    }
    assert!(sandbox.path("pipe").metadata().unwrap().file_type().is_fifo());
    sandbox.feed("record --seed 42 -o /dev/null", "LDRU").exits(0);
    sandbox.run("play -o pipe").fails(2, "pipe: is not a regular file");
}

#[test]
fn a_symlink_is_kept_and_its_target_is_written() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("links")).unwrap();
    symlink("../game", sandbox.path("links/game")).unwrap();
    let convert = |force: &str| sandbox.run(&format!("{CONVERT} links/game {force}"));
    convert("").fails(2, "which is missing; --force makes it");
    convert("--force").exits(0);
    assert_eq!(sandbox.read("game"), text(&sandbox).as_bytes());
    sandbox.write("game", "old");
    convert("").fails(2, "already exists; --force");
    convert("--force").exits(0);
    assert_eq!(sandbox.read("game"), text(&sandbox).as_bytes());
    assert!(sandbox.path("links/game").is_symlink());
}

#[test]
fn force_is_not_advised_where_it_would_fail() {
    let sandbox = Sandbox::new();
    symlink("nowhere/game", sandbox.path("lost")).unwrap();
    symlink("circle", sandbox.path("circle")).unwrap();
    let _socket = UnixListener::bind(sandbox.path("socket")).unwrap();
    assert_eq!(shell(&sandbox, "echo precious > kept; chmod a-w kept"), Some(0));
    for (name, cause) in [
        ("lost", "a link to nowhere/game, whose folder does not exist"),
        ("circle", "symbolic links"),
        ("socket", "not a regular file"),
        ("kept", "read-only"),
        ("replays", "is a folder"),
    ] {
        for force in ["", "--force"] {
            let run = sandbox.run(&format!("{CONVERT} {name} {force}"));
            assert!(!run.err.contains("--force"), "{run:?}");
            run.fails(2, cause);
        }
    }
    sandbox.run("bot -o kept").fails(2, "kept: is not a folder");
}

#[test]
fn the_next_write_removes_the_temporary_file_of_a_killed_write() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("out")).unwrap();
    let count = || sandbox.path("out").read_dir().unwrap().count();
    // The limit on file size kills it in the middle of writing.
    assert_ne!(shell(&sandbox, "ulimit -c 0; ulimit -f 0; convert out/game"), Some(0));
    assert_eq!((count(), sandbox.path("out/game").exists()), (1, false));
    sandbox.run(&format!("{CONVERT} out/game")).exits(0);
    assert_eq!((count(), sandbox.path("out/game").exists()), (1, true));
}

#[test]
fn a_file_that_is_only_named_like_a_temporary_file_is_kept() {
    let sandbox = Sandbox::new();
    let names = [".draft", ".draftAb12Cd", ".draft.r2048", ".draft-replay2048-notes.txt"];
    for name in names {
        sandbox.write(name, b"Dear Ada");
    }
    sandbox.run(&format!("{CONVERT} game")).exits(0);
    for name in names {
        assert!(sandbox.path(name).exists(), "{name}");
    }
}
