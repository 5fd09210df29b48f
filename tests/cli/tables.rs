//! `solve` and `tables`.

use serde_json::json;

use crate::sandbox::{Sandbox, columns};

const L3_FILE: &str = "home/tables/xxx_-xxx_-____-____-8.table";

#[test]
fn the_named_formations_are_drawn() {
    let out = Sandbox::new().run("solve --list").exits(0).out;
    let l3: Vec<_> = out.lines().take(6).map(|line| line[33..44].trim()).collect();
    assert_eq!(l3, ["L3", "x x x .", "x x x .", ". . . .", ". . . .", "10 free"]);
}

#[test]
fn solve_prints_its_needs_and_builds_a_formation_once_under_any_name() {
    let sandbox = Sandbox::new();
    let out = sandbox.run("solve L3 8 --dry-run --jobs 1").exits(0).out;
    assert!(out.contains(" on 1 thread, 17 MB of memory and at most "), "{out}");
    assert!(!sandbox.path("home").exists());

    assert!(sandbox.run("solve l3 8").exits(0).out.contains("Solved in "));
    let out = sandbox.run("solve ..../..xx/..xx/..xx 8").exits(0).out;
    assert!(out.starts_with("L3 8\nx x x .\n") && out.contains("Already solved"), "{out}");
    assert!(sandbox.run("solve L3 8 --force").exits(0).out.contains("Solved in "));
}

#[test]
fn tables_are_listed_and_cleared_by_name() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("tables").exits(0).err.starts_with("No tables in "));
    assert!(sandbox.run("solve 3x2").exits(0).out.contains("scores 480 on average"));
    for table in ["2x2", "44 8", "44 16", "xxxx/xxxx/xx../x... 16"] {
        sandbox.run(&format!("solve {table}")).exits(0);
    }
    sandbox.write("home/tables/notes.txt", "mine");
    let rows = sandbox.run("tables --json").exits(0).rows();
    assert_eq!(
        columns(&rows[1..3], &["name", "kind", "size", "pattern", "target", "status"]),
        json!([
            ["2x3", "exact", "2x3", null, null, null],
            ["44 8", "formation", "4x4", "xxxx/xxxx/..../....", 8, null],
        ])
    );
    assert_eq!(rows[0]["bytes"], sandbox.read(rows[0]["file"].as_str().unwrap()).len());
    assert!(sandbox.run("tables").exits(0).out.contains("\n5 tables, "));

    let cleared = |what: &str| {
        let out = sandbox.run(&format!("tables clear {what}")).exits(0).out;
        out.lines().map(|line| line.split_once(',').unwrap().0.to_owned()).collect::<Vec<_>>()
    };
    sandbox.run("tables clear").exits(2);
    assert_eq!(cleared("3x2"), ["removed 2x3"]);
    assert_eq!(cleared("44 16"), ["removed 44 16"]);
    assert_eq!(cleared("44"), ["removed 44 8"]);
    sandbox.run("tables clear 44").fails(2, "there is no table for 44");
    assert_eq!(cleared("--all"), ["removed 2x2", "removed xxxx/xxxx/xx../x... 16"]);
    assert_eq!(sandbox.read("home/tables/notes.txt"), b"mine");
}

#[test]
fn a_check_finds_damage_and_solving_repairs_it() {
    let sandbox = Sandbox::new();
    for (table, file) in [("2x2", "home/tables/2x2.table"), ("L3 8", L3_FILE)] {
        sandbox.run(&format!("solve {table}")).exits(0);
        let mut bytes = sandbox.read(file);
        bytes[2000] ^= 1;
        sandbox.write(file, bytes);
        let rows = sandbox.run("tables --check --json").exits(2).rows();
        assert_eq!(rows.last().unwrap()["status"], "damaged");
        assert!(sandbox.run(&format!("solve {table}")).exits(0).err.contains("damaged"));
        assert!(sandbox.run("tables --check").exits(0).out.contains("whole"));
    }
}

#[test]
fn what_cannot_be_solved_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("L3", "needs a target tile"),
        ("L3 100", "100 is not a target"),
        ("L4 64", "no formation has that name"),
        ("xxx./xxx. 64", "this has 8"),
        ("x.../..../..../.... 1024", "over a trillion boards"),
        ("3x4", "up to nine cells"),
        ("3x3 256", "takes no target"),
    ] {
        sandbox.run(&format!("solve {arguments}")).fails(2, cause);
    }
    sandbox.write("home/tables", "a file in the way");
    sandbox.run("solve 2x2").fails(2, "cannot be written");
    sandbox.run("solve L3 8").fails(2, "cannot be built");
}

#[cfg(unix)]
#[test]
fn an_interrupted_build_leaves_nothing_and_a_killed_one_is_cleaned_up_later() {
    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = Sandbox::new();
    let files = || {
        let files = sandbox.path("home/tables").read_dir().into_iter().flatten();
        files.map(|file| file.unwrap().metadata().unwrap().len()).collect::<Vec<_>>()
    };
    let signalled = |signal| {
        let mut child = sandbox.command(&["solve", "L3", "128"]).spawn().unwrap();
        while files().iter().sum::<u64>() == 0 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert_eq!(sandbox.run("tables --json").exits(0).out, "");
        assert_eq!(files().len(), 1, "a draft in use is left alone");
        kill_process(Pid::from_child(&child), signal).unwrap();
        child.wait_with_output().unwrap()
    };

    let output = signalled(Signal::INT);
    assert_eq!((output.status.code(), files().len()), (Some(2), 0));
    assert!(String::from_utf8(output.stderr).unwrap().contains("stopped"));

    signalled(Signal::KILL);
    assert_eq!(files().len(), 1);
    assert_eq!(sandbox.run("tables --json").exits(0).out, "");
    assert_eq!(files().len(), 0);
}
