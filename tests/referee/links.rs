//! `share --to`, and the commands that take its link.

use serde_json::json;

use crate::rig::{Server, cup, text};
use crate::sandbox::{Sandbox, columns};

fn share(sandbox: &Sandbox, server: &Server, replay: &str) -> crate::sandbox::Run {
    sandbox.run(&format!("share {replay} --to http://{}", server.address))
}

fn with_times_and_notes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.feed("record --seed 42 --player ada -o plain.r2048", "LDRU").exits(0);
    let mut replay = replay2048_record::open(sandbox.path("plain.r2048")).unwrap().replay;
    replay.set_times(vec![Some(100), Some(250), None, Some(7)]).unwrap();
    replay.set_bookmark(2, "the corner").unwrap();
    sandbox.write("game.r2048", replay.to_binary(Default::default()));
    sandbox
}

#[test]
fn a_shared_game_has_one_link_and_comes_back_whole() {
    let sandbox = with_times_and_notes();
    let server = Server::start(&sandbox);
    let id = text(&sandbox.run("verify game.r2048 --json").row()["id"]);
    let link = format!("http://{}/g/{id}", server.address);

    let first = share(&sandbox, &server, "game.r2048").exits(0);
    assert_eq!(first.out, format!("{link}\n"));
    first.fails(0, "the game is public");
    let again = sandbox.run(&format!("share game.r2048 --to {link}#2")).exits(0);
    assert_eq!(again.out, format!("{link}\n"));
    again.fails(0, "already public");
    let without_notes = share(&sandbox, &server, "plain.r2048").exits(0);
    assert!(
        without_notes.out.trim() != link
            && without_notes.err.contains(&format!("first as {link}\n"))
    );

    sandbox.run(&format!("convert {link} back.r2048")).exits(0);
    assert_eq!(sandbox.read("back.r2048"), sandbox.read("game.r2048"));
}

#[test]
fn every_command_does_with_a_link_what_it_does_with_the_file() {
    let sandbox = with_times_and_notes();
    let server = Server::start(&sandbox);
    let printed = share(&sandbox, &server, "game.r2048").exits(0).out;
    let link = printed.trim();
    for command in
        ["verify --json", "show", "analyze --depth 1 --json", "share", "rank --json --seed 42"]
    {
        let of_file = sandbox.run(&format!("{command} game.r2048")).exits(0).out;
        let of_link = sandbox.run(&format!("{command} {link}")).exits(0).out;
        assert_eq!(of_link, of_file.replace("game.r2048", link), "{command}");
    }
    assert_eq!(sandbox.run(&format!("import {link}")).exits(0).out, format!("{link}: imported\n"));
    let listed = sandbox.run("list --json").rows();
    assert_eq!(columns(&listed, &["player", "moves"]), json!([["ada", 4]]));
    sandbox.run(&format!("play --ghost {link} --seed 43")).fails(1, "42");
}

#[test]
fn a_sealed_game_is_found_by_its_page_or_the_link_that_watched_it() {
    let sandbox = Sandbox::new();
    let (token, server) = (&cup(&sandbox, "--size 2x2", "ada")[0], Server::start(&sandbox));
    let (mut player, game) = server.start_attempt("cup", token);
    let (site, commitment) = (format!("http://{}", server.address), text(&game["commitment"]));
    sandbox.run(&format!("verify {site}/w/{commitment}")).fails(2, "no such game");

    let (_, sealed) = player.finish();
    for path in [text(&sealed["page"]), text(&sealed["file"]), format!("/w/{commitment}")] {
        let verify = format!("verify {site}{path} --referee {} --json", server.key);
        assert_eq!(sandbox.run(&verify).exits(0).row()["id"], sealed["id"]);
    }
}

#[test]
fn the_site_says_why_a_game_is_missing_or_an_upload_is_rejected() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let missing = format!("verify http://{}/g/{}", server.address, "0".repeat(32));
    sandbox.run(&missing).fails(2, "no such game");
    sandbox.write("false.txt", "seed: 42\nscore: 4096\n\nLDRU\n");
    share(&sandbox, &server, "false.txt").fails(1, "the site rejected the replay");
}

#[test]
fn a_large_upload_goes_through() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    sandbox.feed("record --seed 1 --size 8x8 -o plain.r2048", "LDRU".repeat(20)).exits(0);
    let mut replay = replay2048_record::open(sandbox.path("plain.r2048")).unwrap().replay;
    (0..30).for_each(|at| replay.set_bookmark(at, &"n".repeat(4000)).unwrap());
    sandbox.write("game.r2048", replay.to_binary(Default::default()));
    let link = share(&sandbox, &server, "game.r2048").exits(0).out;
    sandbox.run(&format!("convert {link} back.r2048")).exits(0);
    assert_eq!(sandbox.read("back.r2048"), sandbox.read("game.r2048"));
}
