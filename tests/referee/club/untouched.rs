//! Games that were started, as the front page does, and in which no one has moved yet.

use serde_json::{Value, json};

use super::{guest, members, names, page};
use crate::rig::{Server, text};
use crate::sandbox::Sandbox;

#[test]
fn free_play_lists_a_member_only_once_they_have_moved() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let listed = || {
        let rows = sandbox.run("contest standings lobby --json").exits(0).rows();
        rows.iter().map(|row| text(&row["player"])).collect::<Vec<_>>()
    };
    let (mut player, _) = server.start_attempt("lobby", &ada);
    let bo = guest(&server);
    server.start_attempt("lobby", &bo);
    assert_eq!(server.send("PATCH /api/me", &bo, json!({"player": "bo"})).status, 200);
    assert_eq!(listed(), [""; 0]);
    player.step();
    assert_eq!(listed(), ["ada"]);
    sandbox.run("contest close lobby").exits(0);
    assert_eq!([listed(), names(&server, "/api/leaderboards/4x4")], [["ada"]; 2]);
}

#[test]
fn an_entry_that_is_taken_back_before_its_first_move_is_listed_when_it_plays() {
    let sandbox = Sandbox::new();
    let ([dee], server) = (members(&sandbox, "dee"), Server::start(&sandbox));
    let invite = |arguments: &str| {
        text(&sandbox.run(&format!("contest invite lobby {arguments} --json")).row()["token"])
    };
    server.send("POST /api/entries", &dee, json!({"token": invite("cyril")}));
    server.start_attempt("lobby", &dee);
    server.hello("lobby", &invite("dee --new-link")).0.step();
    assert_eq!(sandbox.run("contest standings lobby --json").row()["player"], "cyril");
}

#[test]
fn a_game_that_a_guest_never_touched_is_not_in_their_records() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = guest(&server);
    server.play_to("lobby", &token, 4);
    server.start_attempt("lobby", &token);
    sandbox.run("contest close lobby").exits(0);
    let member = text(&server.send("GET /api/me", &token, Value::Null).json()["member"]);
    assert!(page(&server, &format!("/u/{member}"), &token).contains("<span>1 game</span>"));
}
