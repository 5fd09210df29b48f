//! A club across an upgrade and a restore.

use serde_json::json;

use super::{device, members, names, status, table};
use crate::frozen::copy_of_frozen;
use crate::rig::{Server, cup, database, text};
use crate::sandbox::{Sandbox, columns};

#[test]
fn an_upgraded_folder_keeps_what_it_allowed_and_merges_no_one_by_name() {
    let sandbox = copy_of_frozen("referee-v1");
    let server = Server::start_with(&sandbox, &["--public-url", "https://example.org"]);
    assert_eq!(
        columns(&[server.get_json("/api/club")], &["joining", "uploads"]),
        json!([["open", "anyone"]])
    );
    assert_eq!(server.join_by_name("lobby", "di").1["type"], "offer");
    assert_eq!(
        [server.get_json("/api/series"), server.get_json("/api/leaderboards/3x3")],
        [json!([]), json!([])]
    );

    let [_, cy] = members(&sandbox, "Zoë Cyrus");
    assert_eq!(server.get_json("/api/players/Zo%C3%AB/games"), json!([]));
    sandbox.run("member attach Zoë spring Zoë").exits(0);
    let games = table(&server, "/api/players/Zo%C3%AB/games", &["score", "sum"]);
    assert!(games[1][0] == 248 && games[1][1].as_u64() > Some(60), "{games}");

    let old_token = "1c3c9232cbdfc520014daf48d04ddb39";
    assert_eq!(
        server.send("POST /api/entries", &cy, json!({"token": old_token})).json()["attached"],
        true
    );
    for token in [old_token, &cy] {
        assert_eq!(server.hello("endless", token).1["moves"].as_array().unwrap().len(), 12);
    }
}

#[test]
fn a_restore_brings_back_no_deleted_upload_or_cleared_description() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let [kept, deleted] =
        ["seed: 1", "seed: 2"].map(|game| text(&server.upload(game).json()["id"]));
    for command in
        ["club set --about Thursdays", "backup monday", &format!("uploads remove {deleted}")]
    {
        sandbox.run(command).exits(0);
    }
    database(&sandbox).execute_batch("UPDATE referee SET club_about = NULL").unwrap();
    drop(server);
    sandbox.run("restore monday").exits(0);
    let server = Server::start(&sandbox);
    assert_eq!([kept, deleted].map(|id| server.get(&format!("/g/{id}")).0), [200, 404]);
    assert_eq!(server.get_json("/api/club")["about"], json!(null));
}

#[test]
fn a_restore_keeps_a_relinked_members_entry_and_an_upload_that_only_the_backup_has() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada99"), Server::start(&sandbox));
    server.play_to("cup", &tokens[0], 0);
    let [ada] = members(&sandbox, "Ada");
    server.send("POST /api/entries", &ada, json!({"token": tokens[0]}));
    let upload = text(&server.upload("seed: 1").json()["id"]);
    sandbox.run("backup monday").exits(0);
    sandbox.run("member relink Ada").exits(0);
    drop(server);
    // A copy of the folder from before the upload would lack it in the same way.
    database(&sandbox).execute_batch("DELETE FROM uploads").unwrap();
    sandbox.run("restore monday").exits(0);
    let server = Server::start(&sandbox);
    assert_eq!(names(&server, "/api/contests/cup/standings"), ["Ada"]);
    assert_eq!(server.get(&format!("/g/{upload}")).0, 200);
}

#[test]
fn a_restore_brings_back_no_lost_phone_or_removed_name_and_loses_no_later_member() {
    let sandbox = Sandbox::new();
    let ([ada, bo, rude], server) = (members(&sandbox, "ada bo Rudeword"), Server::start(&sandbox));
    let (lost_phone, _) = device(&server, &ada);
    for token in [&ada, &bo, &rude] {
        server.play_to("lobby", token, 0);
    }
    sandbox.run("backup monday").exits(0);
    server.play_to("daily-1", &bo, 0);
    sandbox.run("backup tuesday").exits(0);
    let new_link = text(&sandbox.run("member relink ada --json").row()["token"]);
    for command in [
        "member rename bo Bob",
        "member remove Rudeword --force",
        "club set --joining invited",
        "contest uninvite lobby Bob",
    ] {
        sandbox.run(command).exits(0);
    }
    let [late] = members(&sandbox, "bo");
    drop(server);

    for backup in ["monday", "tuesday", "monday"] {
        sandbox.run(&format!("restore {backup}")).exits(0);
    }
    let server = Server::start(&sandbox);
    let tokens = [&lost_phone, &ada, &rude, &new_link, &bo, &late];
    assert_eq!(
        tokens.map(|token| status(&server, "GET /api/me", token)),
        [401, 401, 401, 200, 200, 200]
    );
    assert_eq!(names(&server, "/api/contests/lobby/standings"), ["Bob", "ada"]);
    assert_eq!(table(&server, "/api/players/Bob/games", &["contest"]), json!([["lobby"]]));
    assert_eq!(server.join_by_name("lobby", "cy").1["kind"], "bad_token");
    assert_eq!(server.hello("lobby", &bo).1["kind"], "forbidden");

    let elsewhere = sandbox.run("restore monday --data new").exits(0);
    assert!((elsewhere.out + &elsewhere.err).contains("repeat any later `member add`"));
    assert_eq!(sandbox.run("member list --json --data new").rows().len(), 3);
}
