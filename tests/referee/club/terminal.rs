//! A member's library: signing in, playing, importing their games, and following a referee that moves.

use std::time::Duration;

use replay2048_library::{Catalogue, Games, Labels};
use replay2048_record::Library;
use replay2048_referee::client::{Entrant, Error, Event, Session};
use serde_json::{Value, json};

use super::{members, status};
use crate::rig::{Server, eventually};
use crate::sandbox::{Sandbox, columns};

fn sign_in(home: &Sandbox, server: &Server, token: &str) -> Value {
    home.run(&format!("sign-in http://{}/me#{token} --json", server.address)).exits(0).row()
}

/// Plays and resigns an attempt, and returns its player and its number.
fn play(
    home: &Sandbox,
    address: &str,
    contest: &str,
    name: Option<&str>,
) -> Result<(String, u32), Error> {
    let entrant = Entrant::new(format!("http://{address}/c/{contest}").parse().unwrap());
    let entrant = name.into_iter().fold(entrant, |entrant, name| entrant.name(name));
    let mut session = Session::join(&entrant, &Library::at(home.path("home")))?;
    let mut played = None;
    loop {
        match eventually(|| session.next_event(Duration::from_secs(1)).transpose())? {
            Event::Offer(_) => session.start(),
            Event::Game(game) => {
                played = Some((game.info.player.clone(), game.info.attempt));
                session.resign();
            }
            Event::Sealed(_) => return Ok(played.unwrap()),
            _ => {}
        }
    }
}

#[test]
fn a_library_signs_in_once_for_every_contest_and_can_sign_out() {
    let (club, home) = (Sandbox::new(), Sandbox::new());
    let [link] = members(&club, "ada");
    club.run("contest new inner --members --private").exits(0);
    let server = Server::start(&club);
    let wrong = home.run(&format!("sign-in http://{}/me#{}", server.address, &link[1..]));
    assert!(!wrong.err.contains(&link[1..]));
    wrong.fails(2, "cut short");
    for _ in 0..2 {
        assert_eq!(sign_in(&home, &server, &link)["player"], "ada");
    }
    let devices = || club.run("member list --json").row()["devices"].clone();
    assert_eq!(devices(), 1);
    for contest in ["lobby", "inner"] {
        assert_eq!(play(&home, &server.address, contest, None).unwrap(), ("ada".into(), 1));
    }
    assert_eq!(play(&home, &server.address, "lobby", Some("bo")).unwrap(), ("bo".into(), 1));

    home.run("sign-out").exits(0);
    home.run("sign-out").fails(2, "not signed in");
    assert_eq!((devices(), status(&server, "GET /api/me", &link)), (json!(0), 200));
    assert!(play(&home, &server.address, "inner", None).is_err());
}

#[test]
fn the_games_on_ones_page_count_as_ones_own_in_bests_and_in_progress() {
    let (club, home) = (Sandbox::new(), Sandbox::new());
    let ([ada, bo], server) = (members(&club, "Zoë bo"), Server::start(&club));
    let finish =
        |token| server.start_attempt("free-2x4", token).0.finish().1["score"].as_u64().unwrap();
    let best = finish(&ada).max(finish(&ada));
    finish(&bo);
    sign_in(&home, &server, &ada);
    let import = |name| home.run(&format!("import http://{}/u/{name}", server.address));
    assert_eq!(
        import("Zo%C3%AB").exits(0).out,
        "Zoë: 2 sealed games, of which 2 imported just now\n"
    );
    assert_eq!(import("zoe").exits(0).out, "Zoë: 2 sealed games, of which 0 imported just now\n");
    import("bo").exits(0);
    let claimed = || home.run("list kind:claimed --json").rows().len();
    for (option, count) in [("zoe --no-claim", 0), ("zoe", 0), ("zoe --claim", 2)] {
        import(option).exits(0);
        assert_eq!(claimed(), count, "{option}");
    }
    import("cy").fails(2, "no such member");

    let stats = home.run("stats --json").exits(0).row();
    assert_eq!(
        columns(stats["groups"].as_array().unwrap(), &["games", "best_score", "claimed"]),
        json!([[2, best, false]])
    );
    let library = Library::at(home.path("home"));
    let bests = Catalogue::read(&Games::of(&library), &Labels::read(&library)).unwrap().bests(None);
    assert_eq!(
        bests.score(replay2048_core::Variant::new("2x4".parse().unwrap(), Default::default())),
        Some(best)
    );
}

#[test]
fn a_library_follows_its_referee_to_another_address() {
    let (club, member, stranger) = (Sandbox::new(), Sandbox::new(), Sandbox::new());
    let ([link], old) = (members(&club, "ada"), Server::start(&club));
    sign_in(&member, &old, &link);
    play(&member, &old.address, "lobby", None).unwrap();
    play(&stranger, &old.address, "lobby", Some("bo")).unwrap();
    let old_address = old.address.clone();
    drop(old);

    // Holding the old port makes sure that the new one differs.
    let _old_port = std::net::TcpListener::bind(old_address);
    let new = Server::start(&club);
    assert_eq!(play(&member, &new.address, "lobby", None).unwrap(), ("ada".into(), 2));
    assert_eq!(play(&stranger, &new.address, "lobby", None).unwrap(), ("bo".into(), 2));
    assert_eq!(member.run("sign-in --json").row()["url"], format!("http://{}", new.address));
}

#[test]
fn a_library_sends_no_token_to_an_address_that_the_referee_has_not_signed() {
    let (club, member) = (Sandbox::new(), Sandbox::new());
    let ([link], server) = (members(&club, "ada"), Server::start(&club));
    sign_in(&member, &server, &link);
    // A go-between at another address would get the same answers as this name does.
    let other_name = server.address.replace("127.0.0.1", "localhost");
    assert!(matches!(play(&member, &other_name, "lobby", None), Err(Error::NeedsName)));
}

#[test]
fn someone_who_joins_from_a_terminal_cannot_lock_themselves_out_unawares() {
    let (club, home, phone) = (Sandbox::new(), Sandbox::new(), Sandbox::new());
    let ([other], server) = (members(&club, "bo"), Server::start(&club));
    play(&home, &server.address, "lobby", Some("ada")).unwrap();
    home.run(&format!("sign-in http://{} --player ada", server.address)).exits(0);
    assert_eq!(play(&home, &server.address, "lobby", None).unwrap(), ("ada".into(), 2));
    home.run("sign-out").fails(2, "no other device, link or password");
    home.run(&format!("sign-in http://{}/me#{other}", server.address)).fails(2, "the only way in");

    club.run("member rename ada Lovelace").exits(0);
    assert_eq!(
        play(&home, &server.address, "lobby", Some("lovelace")).unwrap(),
        ("Lovelace".into(), 3)
    );
    let link = home.run("sign-in --add-device").exits(0).out;
    assert_eq!(phone.run(&format!("sign-in {link} --json")).row()["player"], "Lovelace");
    home.run("sign-out").exits(0);
    drop(server);
    phone.run("sign-out").fails(2, "no telling whether this device is your only way in");
    phone.run("sign-out --force").exits(0);
}

#[test]
fn the_engine_plays_the_latest_round_of_a_series_as_the_member() {
    let (club, home) = (Sandbox::new(), Sandbox::new());
    let [link] = members(&club, "ada");
    club.run("series new weekly --every 1w --bots --private").exits(0);
    club.run("series new later --every 1w --starts +1d").exits(0);
    let server = Server::start(&club);
    let bot = |series: &str| {
        let link = format!("http://{}/s/{series}", server.address);
        home.run(&format!("bot --contest {link} --depth 1 --max-moves 5 --json"))
    };
    bot("weekly").fails(2, "there is no such series");
    bot("later").fails(2, "the first round of this series has not opened");
    sign_in(&home, &server, &link);
    let row = bot("weekly").exits(0).row();
    assert_eq!(row["referee"]["contest"], "weekly-1");
    assert_eq!(club.run("contest standings weekly-1 --json").row()["player"], "ada");
}
