//! An upload belongs to whoever sent it.

use serde_json::json;

use super::{device, guest, members, status};
use crate::rig::{Server, text};
use crate::sandbox::Sandbox;
use crate::uploads::{binary, fetched, game};

#[test]
fn only_its_sender_can_correct_or_withdraw_an_upload() {
    let sandbox = Sandbox::new();
    let ([ada, bo], server) = (members(&sandbox, "ada bo"), Server::start(&sandbox));
    let (lost, _) = device(&server, &ada);
    let header = format!("Authorization: Bearer {lost}");
    let by_member =
        server.request("POST /api/replays", &[&header], &binary(&game("4x4", 1, 9))).json();
    let by_stranger = server.upload(binary(&game("4x4", 2, 9))).json();
    status(&server, "DELETE /api/session", &lost);

    let strangers_token = text(&by_stranger["token"]);
    for (upload, sender, other) in
        [(by_member, &ada, &strangers_token), (by_stranger, &strangers_token, &ada)]
    {
        let [correct, withdraw] = ["PATCH", "DELETE"]
            .map(|method| format!("{method} /api/replays/{}", text(&upload["id"])));
        let correction = json!({"player": "Ada", "note": "mended", "bookmarks": [{"move": 3}]});
        for line in [&correct, &withdraw] {
            for token in ["", &bo, &guest(&server), &lost, other] {
                assert_eq!(server.send(line, token, correction.clone()).status, 403, "{line}");
            }
            let headers =
                ["Origin: http://elsewhere.test", &format!("Authorization: Bearer {sender}")];
            assert_eq!(server.request(line, &headers, b"").status, 403);
        }
        assert_eq!(server.send(&correct, sender, json!({"bookmarks": [{"move": 99}]})).status, 400);
        assert_eq!(
            [(); 2].map(|()| server.send(&correct, sender, correction.clone()).status),
            [204, 204]
        );
        let replay = fetched(&server, &upload["page"]);
        assert_eq!(
            (replay.player(), replay.note(), replay.bookmarks().len()),
            (Some("Ada"), Some("mended"), 1)
        );
        assert_eq!([(); 2].map(|()| status(&server, &withdraw, sender)), [204, 404]);
        assert_eq!(server.get(&text(&upload["page"])).0, 404);
    }
}

#[test]
fn the_club_says_who_may_upload() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let tokens = [String::new(), guest(&server), ada];
    for (setting, allowed) in
        [("anyone", [true; 3]), ("members", [false, false, true]), ("off", [false; 3])]
    {
        sandbox.run(&format!("club set --uploads {setting}")).exits(0);
        let upload = |token: &String| {
            let header = format!("Authorization: Bearer {token}");
            server.request("POST /api/replays", &[&header], &binary(&game("4x4", 1, 9))).status
                < 300
        };
        assert_eq!(tokens.each_ref().map(upload), allowed, "{setting}");
    }
}

#[test]
fn a_library_corrects_and_withdraws_what_it_shared() {
    let (sandbox, other) = (Sandbox::new(), Sandbox::new());
    let server = Server::start(&sandbox);
    for name in ["adda", "ada"] {
        sandbox.feed(&format!("record --seed 1 --player {name} -o {name}.r2048"), "LDRU").exits(0);
    }
    let link =
        sandbox.run(&format!("share adda.r2048 --to http://{}", server.address)).exits(0).out;
    sandbox.run(&format!("share replays/tiny.r2048 --correct {link}")).fails(2, "another game");
    sandbox.run(&format!("share ada.r2048 --correct {link}")).exits(0);
    assert_eq!(other.run(&format!("verify {link} --json")).row()["player"], "ada");
    other.run(&format!("share --withdraw {link}")).fails(2, "only whoever sent this game");
    sandbox.run(&format!("share --withdraw {link}")).exits(0);
    other.run(&format!("verify {link}")).exits(2);
}
