//! The `contest` commands.

use serde_json::{Value, json};

use crate::rig::{Server, cup, listed, text};
use crate::sandbox::{Sandbox, columns};

/// Plays and closes a contest that is ranked by the mean of two games, and exports it to `out`.
/// Returns the server and each player's scores.
fn played(sandbox: &Sandbox) -> (Server, Vec<Vec<u64>>) {
    let tokens = cup(sandbox, "--size 3x4 --count mean:2 --attempts 3", "ada =Bo/.. cy absent");
    let server = Server::start(sandbox);
    let play =
        |token: &str| server.start_attempt("cup", token).0.finish().1["score"].as_u64().unwrap();
    let scores = tokens
        .iter()
        .zip([3, 1, 2])
        .map(|(token, games)| (0..games).map(|_| play(token)).collect());
    let scores = scores.collect();
    sandbox.run("contest disqualify cup ada --why mistake").exits(0);
    sandbox.run("contest reinstate cup ada").exits(0);
    sandbox.run("contest disqualify cup cy --why engine").exits(0);
    sandbox.run("contest close cup").exits(0);
    let command = format!("replay2048 contest check out --referee {}", server.key);
    assert!(sandbox.run("contest export cup out").exits(0).out.contains(&command));
    (server, scores)
}

#[test]
fn the_standings_are_the_same_from_the_folder_the_server_and_the_export() {
    let sandbox = Sandbox::new();
    let (server, mut scores) = played(&sandbox);
    let rows = sandbox.run("contest standings cup --json").exits(0).rows();
    let row = |player: &str| rows.iter().find(|row| row["player"] == player).unwrap();
    scores[0].sort();
    assert_eq!(row("ada")["score"], (scores[0][1] + scores[0][2]) / 2);
    assert_eq!(row("=Bo/..")["score"], scores[1][0] / 2);
    assert_eq!(
        columns(&rows[2..], &["rank", "player", "attempts_used", "disqualified"]),
        json!([[null, "cy", 2, "engine"]])
    );
    assert_eq!(row("ada")["games"].as_array().unwrap().len(), 2);

    assert_eq!(server.get_json("/api/contests/cup/standings"), Value::from(rows));
    let key = server.key.clone();
    drop(server);
    for layout in ["", "--json", "--csv"] {
        let offline = sandbox.run(&format!("contest check out --referee {key} {layout}")).exits(0);
        assert_eq!(offline.out, sandbox.run(&format!("contest standings cup {layout}")).out);
    }
    assert!(sandbox.run("contest standings cup --csv").out.contains("\"'=Bo/..\""));
    let ranked =
        sandbox.run(&format!("rank out/games --referee {key} --contest cup --json")).exits(0);
    assert_eq!(ranked.rows().iter().filter(|row| row["rank"].is_u64()).count(), 2);
    assert!(ranked.err.contains("the contest is ranked by the mean of the best 2 games"));
    sandbox.run("contest export cup out").fails(2, "is not empty");
}

#[test]
fn the_check_sees_whatever_is_missing_or_changed() {
    let sandbox = Sandbox::new();
    played(&sandbox);
    let check_errors = || sandbox.run("contest check out").exits(1).err;
    let restore = || sandbox.run("contest export cup out --force").exits(0);
    for (attempts, words) in [
        (&[3][..], "attempt 3 of ada is"),
        (&[1, 2], "attempt 1 of ada is missing\nerror: attempt 2"),
    ] {
        attempts.iter().for_each(|attempt| {
            std::fs::remove_file(sandbox.path(&format!("out/games/ada-{attempt}.r2048"))).unwrap()
        });
        assert!(check_errors().contains(words));
        restore();
    }
    sandbox.write("out/games/ada-2.r2048", sandbox.read("out/games/ada-1.r2048"));
    assert!(check_errors().contains("attempt 2 of ada is missing"));
    sandbox.write("out/games/ada-2.r2048", sandbox.read("replays/tiny.r2048"));
    assert!(check_errors().contains("it has no referee's seal"));
    restore();

    let manifest = String::from_utf8(sandbox.read("out/contest.json")).unwrap();
    for (old, new) in [
        ("\"attempts_used\": 3", "\"attempts_used\": 2"),
        ("\"engine\"", "null"),
        ("mean:2", "best"),
    ] {
        sandbox.write("out/contest.json", manifest.replace(old, new));
        assert!(check_errors().contains("has changed since the referee signed it"), "{old}");
    }
    sandbox.write("out/contest.json", format!("\u{feff}{}", manifest.replace('\n', "\r\n")));
    sandbox.run("contest check out").exits(3);
    sandbox
        .run(&format!("contest check out --referee {}", "0".repeat(64)))
        .fails(1, "it is signed by the key");
    sandbox.run("contest check replays").fails(2, "contest.json cannot be read");
}

#[test]
fn an_export_before_the_close_says_so_and_misses_nothing() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    assert!(sandbox.run("contest export cup out").exits(0).err.contains("has 1 attempt under way"));
    let check = sandbox.run("contest check out --json").exits(3);
    assert!(check.err.contains("not final") && check.row()["attempts_used"] == 1);
    sandbox.write("out/games/later.r2048", server.get(&text(&ada.resign()["file"])).1);
    assert!(sandbox.run("contest check out").exits(1).err.contains("sealed after this export"));
}

#[test]
fn an_export_says_when_it_was_made_and_that_the_contest_closed_early() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "--closes 2100-01-01T00:00Z", "ada");
    for command in ["close cup", "close lobby", "export cup out"] {
        sandbox.run(&format!("contest {command}")).exits(0);
    }
    let check = sandbox.run("contest check out").exits(3);
    assert!(check.out.contains("closed early") && check.out.contains("was to close at 2100-01-01"));
    assert!(check.err.contains("it was exported at 20"), "{check:?}");
    assert!(String::from_utf8_lossy(&sandbox.read("out/index.html")).contains("Closed early"));
    assert_eq!(listed(&sandbox, "cup")["announced_close"], "2100-01-01T00:00:00.000Z");
}

#[test]
fn no_export_replaces_that_of_another_contest() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "ada");
    sandbox.run("contest export cup out").exits(0);
    let manifest = sandbox.read("out/contest.json");
    sandbox.run("contest export lobby out --force").fails(2, "holds another contest's export");
    assert_eq!(sandbox.read("out/contest.json"), manifest);
    sandbox.run("contest export CUP out --force").exits(0);
    sandbox.run("contest check out/contest.json").fails(2, "name the unpacked folder");
}

#[test]
fn a_refused_command_names_its_cause_and_changes_nothing() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "ada");
    let terms =
        || columns(&sandbox.run("contest list --json").rows(), &["name", "open_entry", "players"]);
    let before = terms();
    for (command, words) in [
        ("new CUP", "already a contest named CUP"),
        ("new ../up", "a contest's name is"),
        ("new x --count mean:0", "a count is best"),
        ("new x --count race:100", "a count is best"),
        ("new x --count race:64 --size 2x2", "no game on this board can reach"),
        ("new x --count mean:3 --attempts 2", "more games than there are attempts"),
        ("new x --closes 2020-01-01T00:00Z", "in the past"),
        ("new x --opens +2h --closes +1h", "close before it opens"),
        ("new x --closes tomorrow", "a time is written"),
        ("invite cup bo \u{202e}", "cannot be a player's name"),
        ("invite cup --from missing", "missing: cannot be read"),
        ("invite x bo", "no contest named x"),
        ("disqualify cup bo --why late", "no player named bo"),
        ("reinstate cup ada", "ada is not disqualified"),
        ("disqualify cup ada --why=", "a reason is needed"),
    ] {
        let run = sandbox.run(&format!("contest {command}")).exits(2);
        assert!(run.err.contains(words), "{run:?}");
    }
    assert_eq!(terms(), before);
}

#[test]
fn a_second_seal_from_a_copy_of_the_folder_cannot_stand_in_for_the_first() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    server.start_attempt("cup", &tokens[0]);
    server.stop(rustix::process::Signal::TERM);
    let copy = Sandbox::new();
    for file in ["home/referee/referee.key", "home/referee/referee.sqlite"] {
        copy.write(file, sandbox.read(file));
    }
    Server::start(&sandbox).hello("cup", &tokens[0]).0.resign();
    sandbox.run("contest export cup out").exits(0);

    let again = Server::start(&copy);
    let (_, sealed) = again.hello("cup", &tokens[0]).0.finish();
    sandbox.write("out/games/ada-1.r2048", again.get(&text(&sealed["file"])).1);
    let check = sandbox.run(&format!("contest check out --referee {}", again.key)).exits(1);
    assert!(check.err.contains("does not list it") && check.err.contains("1 of ada is missing"));
}
