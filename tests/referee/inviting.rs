//! `contest invite`, and the rule for players' names.

use serde_json::{Value, json};

use crate::frozen::copy_of_frozen;
use crate::rig::{Server, cup, database, eventually, text};
use crate::sandbox::{Sandbox, columns};

fn invite(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    sandbox.run(&format!("contest invite {arguments} --json")).exits(0).rows()
}

fn player_count(sandbox: &Sandbox) -> u32 {
    database(sandbox).query_one("SELECT count(*) FROM players", [], |row| row.get(0)).unwrap()
}

fn join(server: &Server, name: &str) -> Value {
    server.connect().ask(json!({"type": "hello", "version": 1, "contest": "lobby", "player": name}))
}

#[test]
fn a_roster_that_is_run_again_changes_no_link_and_prints_them_all() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "Zoë"), Server::start(&sandbox));
    let (mut zoe, _) = server.start_attempt("cup", &tokens[0]);
    sandbox.write("roster.csv", "Name;E-Mail\nZoe\u{308};zoe@example.org\n;\nBo;bo@example.org\n");
    let rows = invite(&sandbox, "cup --from roster.csv");
    assert_eq!(columns(&rows, &["player", "status"]), json!([["Zoë", "unchanged"], ["Bo", "new"]]));
    assert_eq!(rows[0]["token"], tokens[0]);

    let again = sandbox.run("contest invite cup --from roster.csv").exits(0);
    assert!(rows.iter().all(|row| again.out.contains(&text(&row["link"]))), "{again:?}");
    assert!(again.err.contains("0 new, 2 unchanged"), "{again:?}");
    assert_eq!(server.hello("cup", &text(&rows[1]["token"])).1["player"], "Bo");
    assert_eq!(zoe.resign()["type"], "sealed");
}

#[test]
fn a_new_link_replaces_the_old_one_and_keeps_the_attempt() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada bo"), Server::start(&sandbox));
    let (mut thief, game) = server.start_attempt("cup", &tokens[0]);
    let rows = invite(&sandbox, "cup ada ada --new-link");
    assert_eq!(columns(&rows, &["player", "status"]), json!([["ada", "replaced"]]));
    let token = text(&rows[0]["token"]);
    assert_eq!(rows[0]["link"], format!("http://{}/c/cup#{token}", server.address));
    assert_eq!(
        [&thief.hear()["kind"], &server.hello("cup", &tokens[0]).1["kind"]],
        ["bad_token"; 2]
    );
    assert_eq!(server.hello("cup", &token).1["commitment"], game["commitment"]);
    assert_eq!(columns(&invite(&sandbox, "cup ada bo"), &["token"]), json!([[token], [tokens[1]]]));
}

#[test]
fn replacing_every_link_needs_force_and_skips_players_with_no_invitation() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let before = invite(&sandbox, "lobby ada bo cy");
    let joined = text(&join(&server, "di")["token"]);
    server.start_attempt("lobby", &text(&before[2]["token"])).0.resign();
    sandbox.run("contest uninvite lobby cy").exits(0);
    let answer = |token: &Value| server.hello("lobby", &text(token)).1["type"].clone();

    sandbox.run("contest invite lobby --new-link").fails(2, "2 players");
    sandbox.feed("contest invite lobby --new-link --from -", "\n").fails(2, "has no names");
    assert_eq!(answer(&before[0]["token"]), "offer");

    let after = invite(&sandbox, "lobby --new-link --force");
    assert_eq!(
        columns(&after, &["player", "status"]),
        json!([["ada", "replaced"], ["bo", "replaced"]])
    );
    assert_eq!([&before[0]["token"], &after[0]["token"]].map(answer), ["error", "offer"]);
    assert_eq!(answer(&json!(joined)), "offer");
    assert_eq!(invite(&sandbox, "lobby cy")[0]["status"], "new");
}

#[test]
fn a_link_that_cannot_be_shown_again_is_left_alone_and_named() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = text(&invite(&sandbox, "lobby ada")[0]["token"]);
    crate::rig::database(&sandbox).execute("UPDATE players SET token_seed = NULL", []).unwrap();
    let run = sandbox.run("contest invite lobby ada bo --json").exits(0);
    assert_eq!(run.row()["player"], "bo");
    assert!(run.err.contains("cannot be shown again") && run.err.contains("ada"), "{run:?}");
    assert_eq!(server.hello("lobby", &token).1["type"], "offer");
}

#[test]
fn an_invitation_never_takes_over_a_strangers_name() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = text(&join(&server, "ada")["token"]);
    for options in ["", "--new-link"] {
        let run = sandbox.run(&format!("contest invite lobby ada {options}"));
        run.fails(2, "an invitation cannot take that over");
    }
    assert_eq!(server.hello("lobby", &token).1["type"], "offer");
}

#[test]
fn inviting_from_a_roster_says_what_was_read_and_what_was_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    let roster = "Chess club\n\nClass,Name\n7B,Ada\nTotal,1\n";
    let run = sandbox.feed("contest invite cup --from - --json", roster).exits(0);
    let note = "the names are from column 2 (\"Name\"); passed over as titles, headings or totals: \
        line 1 (\"Chess club\"), line 3 (\"Class\"), line 5 (\"Total\")";
    assert!(run.err.contains(note), "{run:?}");
}

#[test]
fn an_ambiguous_roster_invites_no_one_until_a_column_is_chosen() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    sandbox.write("roster.tsv", "Name\tNickname\nAda\tCountess\n");
    sandbox.run("contest invite cup bo --from roster.tsv").fails(2, "choose with --column");
    sandbox.feed("contest invite cup --from -", "Al\nBo\nAl\n").fails(2, "lines 1 and 3");
    sandbox.feed("contest invite cup --from -", "Al\nBo\nB0\n").fails(2, "looks like");
    assert_eq!(player_count(&sandbox), 0);
    assert_eq!(
        invite(&sandbox, "cup --from roster.tsv --column nickname")[0]["player"],
        "Countess"
    );
}

#[test]
fn look_alikes_and_addresses_are_refused_by_invitation_and_by_open_entry() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    invite(&sandbox, "lobby Alice Bob Tom Ella Ian");
    for name in ["AIice", "B0B", "\u{422}om", "alice", "Tóm"] {
        sandbox.run(&format!("contest invite lobby cy {name}")).fails(2, "looks like");
        assert_eq!(join(&server, name)["kind"], "name_taken", "{name}");
    }
    for name in ["ada@example.org", "Ada,ada＠example.org"] {
        sandbox.run(&format!("contest invite lobby cy {name}")).fails(2, "e-mail address");
        assert!(text(&join(&server, name)["message"]).contains("e-mail address"), "{name}");
    }
    assert_eq!(player_count(&sandbox), 5);
    assert_eq!(invite(&sandbox, "lobby Elia")[0]["status"], "new");
    assert_eq!(join(&server, "Lan")["player"], "Lan");
    assert_eq!(join(&server, " Zoe\u{308}\u{a0} Li")["player"], "Zoë Li");
}

#[test]
fn a_search_ignores_accents_case_spacing_and_kinds_of_apostrophe() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "Zoë Müller O'Brien"), Server::start(&sandbox));
    for token in &tokens {
        server.start_attempt("cup", token).0.resign();
    }
    for search in ["zoe", "muller", "O%E2%80%99Brien", "o+brien", "ZOE%CC%88", "%27"] {
        let page = || String::from_utf8(server.get(&format!("/c/cup?find={search}")).1).unwrap();
        eventually(|| page().contains("Found 1 player.").then_some(()));
    }
}

#[test]
fn names_in_an_old_database_are_kept_and_block_new_look_alikes() {
    let sandbox = copy_of_frozen("referee-v1");
    for name in ["Rene\u{301}", "Alice", "AIice", "Tom", "tom", "old@example.org"] {
        let insert = "INSERT INTO players (contest, name, outline, token_hash, is_invited)
            SELECT id, ?1, ?1, randomblob(32), 1 FROM contests WHERE name = 'lobby'";
        database(&sandbox).execute(insert, [name]).unwrap();
    }
    let count = player_count(&sandbox);
    let disqualify = |name: &str| sandbox.run(&format!("contest disqualify lobby {name} --why x"));
    for (typed, stored) in [
        ("René", "Rene\u{301}"),
        ("rene", "Rene\u{301}"),
        ("AIice", "AIice"),
        ("ALICE", "Alice"),
        ("tom", "tom"),
    ] {
        assert!(disqualify(typed).exits(0).out.starts_with(&format!("{stored} is")), "{typed}");
    }
    disqualify("TOM").fails(2, r#"could mean "Tom" or "tom""#);
    disqualify("T0m").fails(2, "no player named T0m");

    assert_eq!(invite(&sandbox, "lobby René Alice AIice"), [] as [Value; 0]);
    assert_eq!(invite(&sandbox, "lobby old@example.org --new-link")[0]["status"], "replaced");
    sandbox.run("contest invite lobby A1ice").fails(2, "looks like");
    assert_eq!(player_count(&sandbox), count);
}

#[test]
fn name_keys_from_other_unicode_tables_are_recomputed() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "Alice");
    let stale = "UPDATE players SET shape_key = 'x', caseless_key = 'x';
        UPDATE referee SET name_keys_version = 'other'";
    database(&sandbox).execute_batch(stale).unwrap();
    sandbox.run("contest invite cup AIice").fails(2, "looks like");
}
