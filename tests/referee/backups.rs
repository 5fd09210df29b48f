//! Stopping cleanly, `backup` and `restore`.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::rig::{Server, cup, database, text};
use crate::sandbox::{Sandbox, columns};

const DATABASE: &str = "home/referee/referee.sqlite";

fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        files.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Ada makes a move, `copy` copies the database, and she plays to the end, which shows her the
/// attempt's secret. Returns her token. Her sealed game is saved as `lost.r2048`.
fn play_past_a_copy(sandbox: &Sandbox, copy: impl FnOnce(&Sandbox)) -> String {
    let token = cup(sandbox, "--size 3x4", "ada bo").remove(0);
    let server = Server::start(sandbox);
    let (mut ada, _) = server.start_attempt("cup", &token);
    ada.step();
    copy(sandbox);
    sandbox.write("lost.r2048", server.get(&text(&ada.finish().1["file"])).1);
    assert_eq!(server.stop(Signal::TERM), Some(0));
    token
}

/// Asserts that the attempt whose tiles are known was sealed after its one move, and that the
/// restore is public.
fn assert_restored(sandbox: &Sandbox, token: &str) {
    let server = Server::start(sandbox);
    let offer = server.hello("cup", token).1;
    assert_eq!(columns(&[offer], &["type", "attempt"]), json!([["offer", 2]]));
    let decisions = server.get_json("/api/contests/cup/decisions");
    assert_eq!(
        columns(decisions.as_array().unwrap(), &["kind", "stopped"]),
        json!([["restore", 1]])
    );
    assert_eq!(server.get_json("/api/contests/cup")["reset"]["cause"], "restore");
    sandbox.run("contest export cup out").exits(0);
    let check = sandbox.run(&format!("contest check out --referee {}", server.key)).exits(0);
    assert!(check.out.contains("was restored from a backup"), "{check:?}");
    let verdict = sandbox.run("verify out/games --json").row();
    assert_eq!([&verdict["moves"], &verdict["referee"]["ending"]], [&json!(1), &json!("stopped")]);
}

#[test]
fn a_clean_stop_leaves_the_database_as_one_file() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    ada.step();
    assert_eq!(server.get("/c/cup").0, 200);
    assert_eq!(server.stop(Signal::TERM), Some(0));
    assert_eq!(files_in(&sandbox, "home/referee"), ["referee.key", "referee.sqlite", "serve.lock"]);
    assert_eq!(Server::start(&sandbox).hello("cup", &tokens[0]).0.step()["move"], 2);
}

#[test]
fn a_restore_ends_the_attempt_whose_tiles_are_known() {
    let sandbox = Sandbox::new();
    let token = play_past_a_copy(&sandbox, |sandbox| _ = sandbox.run("backup saved").exits(0));
    let restore = sandbox.run("restore saved").exits(0);
    assert!(
        restore.out.contains("cup: attempt 1 of ada") && restore.out.contains("replaced-1.sqlite")
    );
    assert_restored(&sandbox, &token);

    sandbox.write("out/games/ada-1.r2048", sandbox.read("lost.r2048"));
    let check = sandbox.run("contest check out").exits(1);
    assert!(
        check.err.contains("lost it to a restore") && check.err.contains("1 of ada is missing")
    );
}

#[test]
fn a_backup_alone_restores_the_referee_and_its_key_on_another_machine() {
    let (old, new) = (Sandbox::new(), Sandbox::new());
    let token = play_past_a_copy(&old, |sandbox| _ = sandbox.run("backup saved").exits(0));
    let permissions = std::fs::metadata(old.path("saved")).unwrap().permissions();
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o077, 0);
    new.write("saved", old.read("saved"));
    assert!(new.run("restore saved --data home/referee").exits(0).out.contains("--new-link"));
    assert_eq!(new.read("home/referee/referee.key"), old.read("home/referee/referee.key"));
    assert_restored(&new, &token);
}

#[test]
fn any_copy_that_is_put_back_by_hand_is_treated_as_a_restore() {
    let copies: [fn(&Sandbox); 3] = [
        |sandbox| _ = sandbox.run("backup saved").exits(0),
        |sandbox| _ = database(sandbox).execute("VACUUM INTO ?", [sandbox.path("saved").to_str()]),
        // Another process copies it, since closing the file here would drop SQLite's locks.
        |sandbox| {
            database(sandbox).execute_batch("PRAGMA wal_checkpoint(FULL)").unwrap();
            let mut copy = std::process::Command::new("cp");
            assert!(
                copy.args([DATABASE, "saved"].map(|name| sandbox.path(name)))
                    .status()
                    .unwrap()
                    .success()
            );
        },
    ];
    for copy in copies {
        let sandbox = Sandbox::new();
        let token = play_past_a_copy(&sandbox, copy);
        sandbox.write(DATABASE, sandbox.read("saved"));
        assert!(sandbox.run("contest list").exits(0).err.contains("treated as a restore"));
        assert_restored(&sandbox, &token);
    }
}

#[test]
fn a_link_that_was_withdrawn_after_the_backup_stays_withdrawn() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "", "ada bo cy");
    sandbox.run("backup saved").exits(0);
    sandbox.run("contest uninvite cup ada bo").exits(0);
    let new = text(&sandbox.run("contest invite cup bo --new-link --json").row()["token"]);
    assert!(sandbox.run("restore saved").exits(0).out.contains("stay so (2 links)"));
    let server = Server::start(&sandbox);
    let answers =
        [&tokens[0], &tokens[1], &tokens[2], &new].map(|token| server.hello("cup", token).1);
    assert_eq!(columns(&answers, &["player"]), json!([[null], [null], ["cy"], ["bo"]]));
}

#[test]
fn the_only_link_to_a_contest_stays_withdrawn_too() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "", "eve");
    for command in ["backup saved", "contest uninvite cup eve", "restore saved"] {
        sandbox.run(command).exits(0);
    }
    assert_eq!(Server::start(&sandbox).hello("cup", &tokens[0]).1["kind"], "bad_token");
}

#[test]
fn restoring_the_wrong_backup_first_costs_no_one_their_link() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "ada");
    sandbox.run("backup monday").exits(0);
    let bo = text(&sandbox.run("contest invite cup bo --json").row()["token"]);
    for command in ["backup tuesday", "restore monday", "restore tuesday"] {
        sandbox.run(command).exits(0);
    }
    assert_eq!(Server::start(&sandbox).hello("cup", &bo).1["player"], "bo");
}

#[test]
fn a_vacuumed_copy_from_an_earlier_release_is_a_restore_even_in_a_new_folder() {
    let (old, new) = (crate::frozen::copy_of_frozen("referee-v2"), Sandbox::new());
    new.write("home/referee/referee.key", old.read("home/referee/referee.key"));
    database(&old).execute("VACUUM INTO ?", [new.path(DATABASE).to_str()]).unwrap();
    assert!(new.run("contest list").exits(0).err.contains("treated as a restore"));
    assert!(!old.run("contest list").exits(0).err.contains("restore"));
}

#[test]
fn a_restore_replaces_a_damaged_database_and_its_stale_log() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    sandbox.run("backup saved").exits(0);
    server.start_attempt("cup", &tokens[0]).0.step();
    server.stop(Signal::KILL);
    sandbox.write(DATABASE, "this was a database");
    sandbox.run("restore saved").exits(0);
    assert_eq!(Server::start(&sandbox).hello("cup", &tokens[0]).1["type"], "offer");
    let verdict = database(&sandbox).query_one("PRAGMA integrity_check", [], |row| row.get(0));
    assert_eq!(verdict, Ok("ok".to_owned()));
}

#[test]
fn a_copy_of_an_earlier_releases_database_is_restored_too() {
    let sandbox = crate::frozen::copy_of_frozen("referee-v1");
    let restore = sandbox.run(&format!("restore {DATABASE} --data elsewhere")).exits(0);
    assert!(restore.out.contains("Ended 1 attempt"), "{restore:?}");
    let standings = |data: &str| -> Vec<Value> {
        sandbox.run(&format!("contest standings spring --json --data {data}")).exits(0).rows()
    };
    assert_eq!(standings("elsewhere"), standings("home/referee"));
}

#[test]
fn an_old_schema_is_not_migrated_under_a_running_server_or_by_a_backup() {
    let sandbox = crate::frozen::copy_of_frozen("referee-v2");
    let version = || database(&sandbox).pragma_query_value(None, "user_version", |row| row.get(0));
    let lock = std::fs::File::create(sandbox.path("home/referee/serve.lock")).unwrap();
    lock.lock().unwrap();
    sandbox.run("contest list").fails(2, "a server of an earlier release");
    lock.unlock().unwrap();
    sandbox.run("backup saved").exits(0);
    assert_eq!(version(), Ok(3));
    sandbox.run("restore saved --data elsewhere").exits(0);
    let names = |data: &str| {
        columns(&sandbox.run(&format!("contest list --json {data}")).rows(), &["name"])
    };
    assert_eq!(names("--data elsewhere"), names(""));
}

#[test]
fn a_refused_backup_or_restore_names_its_cause_and_changes_nothing() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "ada");
    sandbox.run("backup saved").exits(0);
    let saved = sandbox.read("saved");
    sandbox.write("short", &saved[..saved.len() / 2]);
    sandbox.write("empty", "");
    std::fs::create_dir(sandbox.path("other")).unwrap();
    sandbox.run("contest new cup --data other").exits(0);
    sandbox.write("keyless", sandbox.read("other/referee.sqlite"));
    let before = sandbox.read(DATABASE);
    for (command, words) in [
        ("backup saved", "already exists"),
        ("backup home/referee/referee.key --force", "the referee's own files"),
        ("backup new --data missing", "there is no referee here"),
        ("restore missing --data new", "No such file"),
        ("restore short", "not a whole backup"),
        ("restore empty", "not a whole backup"),
        ("restore replays/tiny.r2048", "not a whole backup"),
        ("restore keyless", "without its key"),
        ("restore saved --data other", "another key"),
    ] {
        sandbox.run(command).fails(2, words);
    }
    assert!(sandbox.read(DATABASE) == before && !sandbox.path("new").exists());
    let _server = Server::start(&sandbox);
    sandbox.run("restore saved").fails(2, "stop that first");
}
