//! Commands under limits on memory and disk.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use crate::sandbox::{BINARY, Run, Sandbox};

/// Runs a command line under `ulimit` with these arguments.
fn limited(sandbox: &Sandbox, ulimit: &str, line: &str) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {ulimit} && exec \"$0\" {line}"), BINARY]);
    shell.current_dir(sandbox.path("")).env("REPLAY2048_HOME", "home");
    let output = shell.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap_or_else(|| panic!("killed: {err}")), out, err }
}

#[test]
fn large_files_are_read_one_at_a_time() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "d"] {
        // Each takes no room on disk.
        sandbox.write(&format!("large/{name}"), b"\x89R2K");
        let file = fs::File::options().write(true).open(sandbox.path(&format!("large/{name}")));
        file.unwrap().set_len(256 << 20).unwrap();
    }
    let rows = limited(&sandbox, "-v 1000000", "verify large --jobs 4 --json").exits(1).rows();
    assert_eq!(rows.len(), 4);
}

#[test]
fn a_table_that_does_not_fit_in_memory_is_refused_or_estimated() {
    let sandbox = Sandbox::new();
    let run = |line| limited(&sandbox, "-d 60000", &format!("{line} --jobs 1"));
    let cause = "the table does not fit: it needs 90 MB of memory, and only ";

    run("solve 3x3").fails(2, cause);
    run("solve L3 256").fails(2, "is free under ulimit -d");
    let forced = run("solve L3 256 --force").exits(2);
    assert!(forced.err.contains("cannot be built: out of memory"), "{forced:?}");

    let played = run("bot --size 3x3 --seed 1 --max-moves 20 -o games").exits(0);
    let reviewed = run("analyze games/1.r2048 --json").exits(0);
    assert_eq!(reviewed.row()["exact"], false);
    for note in [played.err, reviewed.err] {
        assert!(note.starts_with(&format!("note: 3x3 is estimated, not exact: {cause}")), "{note}");
    }
    assert_eq!(sandbox.path("home/tables").read_dir().unwrap().count(), 0);
}

#[test]
fn a_table_that_does_not_fit_on_disk_is_built_once_it_does() {
    let sandbox = Sandbox::new();
    let analyze = "analyze --board 2,0,0/0,0,2 --json";
    limited(&sandbox, "-f 20", "solve 2x3").fails(2, "of disk, and only ");
    let estimated = limited(&sandbox, "-f 20", analyze).exits(0);
    assert!(estimated.err.contains("is free under ulimit -f"), "{estimated:?}");
    assert_eq!(estimated.row()["exact"], false);

    assert_eq!(sandbox.run(analyze).exits(0).row()["exact"], true);
    assert_eq!(limited(&sandbox, "-f 20", analyze).exits(0).row()["exact"], true);
}

#[test]
fn many_threads_fit_in_a_limited_address_space() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --seed 1 --games 4 --max-moves 50 --depth 1 -o games").exits(0);
    let free = sandbox.run("analyze games").exits(0).out;
    assert_eq!(limited(&sandbox, "-v 524288", "analyze games --jobs 12").exits(0).out, free);
}

#[test]
fn an_outside_bot_inherits_only_the_users_own_settings() {
    let sandbox = Sandbox::new();
    let bot = "bot --exec 'env > bot.env; cat /proc/$PPID/environ > parent.env'";
    let limit = "-v 524288 && unset MALLOC_ARENA_MAX && export RAYON_NUM_THREADS=1";
    limited(&sandbox, limit, bot).exits(1);
    let [ours, bots] = ["parent.env", "bot.env"]
        .map(|file| String::from_utf8_lossy(&sandbox.read(file)).into_owned());
    assert!(ours.contains("MALLOC_ARENA_MAX=1") && bots.contains("RAYON_NUM_THREADS=1"));
    assert!(!bots.contains("MALLOC_ARENA_MAX") && !bots.contains("REPLAY2048_OWN_VARIABLES"));
}

#[test]
fn a_table_that_is_damaged_while_it_is_open_is_reported() {
    let sandbox = Sandbox::new();
    // A smaller table would stay in memory once it was read.
    sandbox.run("bot --size 2x4 --seed 1 --games 40 -o games").exits(0);
    let file = sandbox.path("home/tables/2x4.table");
    let table = fs::read(&file).unwrap();
    for line in [
        "bot --size 2x4 --seed 1 --games 1000 --depth 1 --json --jobs 1",
        "analyze games --depth 1 --json --jobs 1",
        "convert games - --to csv --worth --depth 1 --jobs 1",
    ] {
        fs::write(&file, &table).unwrap();
        let mut command = Command::new(BINARY);
        command.args(line.split(' ')).current_dir(sandbox.path("")).env("REPLAY2048_HOME", "home");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // Once there is output, the table is open. The full pipe then blocks the command until the
        // table has been damaged.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).expect(line);
        fs::write(&file, "").unwrap();
        let output = child.wait_with_output().unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        let notes = err.matches("note: 2x4 is estimated, not exact: the table is ").count();
        assert_eq!((output.status.code(), notes), (Some(0), 1), "{line}: {err}");
    }
}
