//! Crashes, full disks, locks and clock changes around a server, and what must survive them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use replay2048_record::{Library, Source};
use replay2048_referee::client::{Entrant, Session};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::rig::{NONCE, Player, Server, as_move, cup, database, eventually, hello, slide, text};
use crate::sandbox::Sandbox;

/// Every tile that a player has been shown, by commitment.
#[derive(Default)]
struct Seen(BTreeMap<String, Vec<Value>>);

impl Seen {
    /// Plays until the connection drops.
    fn play(&mut self, address: &str, token: &str, dealt: &AtomicUsize) -> Option<()> {
        let mut player = Player::connect(address)?;
        player.send(hello("cup", token))?;
        let (mut commitment, mut directions) = (String::new(), "LDRU".chars().cycle());
        loop {
            let message = player.try_hear()?;
            match text(&message["type"]).as_str() {
                "offer" => player.send(json!({"type": "start", "nonce": NONCE}))?,
                "game" => {
                    commitment = text(&message["commitment"]);
                    let (seen, moves) =
                        (self.0.entry(commitment.clone()).or_default(), &message["moves"]);
                    assert!(moves.as_array().unwrap().starts_with(seen), "a tile was undone");
                    seen.clone_from(moves.as_array().unwrap());
                }
                "dealt" => {
                    let seen = self.0.get_mut(&commitment).unwrap();
                    seen.push(as_move(&message));
                    assert_eq!(message["move"], seen.len());
                    dealt.fetch_add(1, Ordering::Relaxed);
                }
                other => assert!(matches!(other, "blocked" | "sealed"), "{message}"),
            }
            if matches!(text(&message["type"]).as_str(), "game" | "blocked")
                || message["over"] == false
            {
                player.send(slide(directions.next().unwrap()))?;
            }
        }
    }
}

fn stop_repeatedly_during_play(signal: Signal, exit: Option<i32>, times: usize) {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "", "a b c d e f g h");
    let mut all: Vec<Seen> = tokens.iter().map(|_| Seen::default()).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..times {
        let (server, dealt) = (Server::start(&sandbox), AtomicUsize::new(0));
        let (address, dealt) = (&server.address.clone(), &dealt);
        thread::scope(|scope| {
            for (seen, token) in all.iter_mut().zip(&tokens) {
                scope.spawn(move || seen.play(address, token, dealt));
            }
            let enough = rng.next_u32() as usize % 600;
            eventually(|| (dealt.load(Ordering::Relaxed) >= enough).then_some(()));
            thread::sleep(Duration::from_micros(rng.next_u64() % 5000));
            assert_eq!(server.stop(signal), exit);
        });
    }
    sandbox.run("contest close cup").exits(0);
    let server = Server::start(&sandbox);
    for (commitment, seen) in all.iter().flat_map(|seen| &seen.0) {
        let replay =
            replay2048_record::decode(&server.get(&format!("/api/games/{commitment}.r2048")).1);
        let sealed: Value =
            serde_json::from_str(&replay.unwrap().replay.to_json().unwrap()).unwrap();
        let moves: Vec<Value> = sealed["moves"].as_array().unwrap().iter().map(as_move).collect();
        assert!(moves.starts_with(seen), "a tile was undone");
    }
    sandbox.run("contest export cup out").exits(0);
    sandbox.run("contest check out").exits(3);
}

#[test]
fn kill_9_at_any_instant_undoes_no_tile_that_was_sent() {
    stop_repeatedly_during_play(Signal::KILL, None, 20);
}

#[test]
fn sigterm_loses_nothing() {
    stop_repeatedly_during_play(Signal::TERM, Some(0), 4);
}

/// Asserts that a server refuses every request after `start_fault`, and continues after
/// `end_fault`.
fn assert_refuses_during_fault<T>(
    start_fault: impl Fn(&Sandbox, &Server) -> T,
    end_fault: impl Fn(T),
) {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada bo"), Server::start(&sandbox));
    let ((mut ada, _), (mut bo, offer)) =
        (server.start_attempt("cup", &tokens[0]), server.hello("cup", &tokens[1]));
    let first = ada.step();
    let fault = start_fault(&sandbox, &server);
    assert_eq!([&ada.step()["kind"], &ada.resign()["kind"], &bo.start()["kind"]], ["limit"; 3]);
    end_fault(fault);
    let second = ada.step();
    assert_eq!(second["move"], 2);
    let game = bo.start();
    assert_eq!([&game["attempt"], &game["commitment"]], [&json!(1), &offer["commitment"]]);
    drop(server);
    let (_, game) = Server::start(&sandbox).hello("cup", &tokens[0]);
    assert_eq!(game["moves"], json!([as_move(&first), as_move(&second)]));
}

#[test]
fn a_locked_database_refuses_the_move_and_deals_nothing() {
    let lock = |sandbox: &Sandbox, _: &Server| {
        let other = database(sandbox);
        other.execute_batch("BEGIN IMMEDIATE").map(|()| other).unwrap()
    };
    assert_refuses_during_fault(lock, drop);
}

/// A file size limit of zero fails every write, as a full disk does.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_refuses_the_move_and_deals_nothing() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let limit = |pid, current| {
        prlimit(Some(pid), Resource::Fsize, Rlimit { current, maximum: None }).unwrap()
    };
    assert_refuses_during_fault(
        |_, server| (server.pid(), limit(server.pid(), Some(0))),
        |(pid, old)| _ = limit(pid, old.current),
    );
}

#[test]
fn two_servers_never_deal_one_attempt() {
    let sandbox = Sandbox::new();
    let (tokens, mut first) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, _) = first.start_attempt("cup", &tokens[0]);
    let dealt = ada.step();
    sandbox.run("serve --listen 127.0.0.1:0").fails(2, "another server is using this data folder");

    // Even if the lock fails, only the later server deals tiles.
    std::fs::remove_file(sandbox.path("home/referee/serve.lock")).unwrap();
    let second = Server::start(&sandbox);
    "LDRU".chars().for_each(|direction| _ = ada.send(slide(direction)));
    assert_eq!((ada.try_hear(), first.wait()), (None, Some(2)));
    assert_eq!(second.hello("cup", &tokens[0]).1["moves"], json!([as_move(&dealt)]));
}

#[test]
fn a_clock_that_has_stepped_back_gives_no_negative_time() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada bo"), Server::start(&sandbox));
    tokens.iter().for_each(|token| _ = server.start_attempt("cup", token).0.step());
    drop(server);
    database(&sandbox).execute("UPDATE attempts SET started = started + 86400000", []).unwrap();
    let server = Server::start(&sandbox);
    let [mut ada, mut bo] = [0, 1].map(|index| server.hello("cup", &tokens[index]).0);
    thread::sleep(Duration::from_millis(20));
    let (_, _, resigned) = (ada.step(), bo.step(), ada.resign());
    sandbox.run("contest close cup").exits(0);
    for sealed in [resigned, bo.hear()] {
        let referee = &server.verify(&sandbox, &sealed)["referee"];
        let replay = replay2048_record::open(sandbox.path("game.r2048")).unwrap().replay;
        assert!(text(&referee["started"]) < text(&referee["ended"]), "{referee}");
        assert!((1..3_600_000).contains(&replay.time(1).unwrap()), "the attempt's clock runs on");
    }
}

/// Makes the contest `cup` close in a moment, and returns the time of the close.
pub(crate) fn close_soon(sandbox: &Sandbox) -> String {
    let closes = replay2048_record::Moment::now().after(Duration::from_millis(200)).to_string();
    let db = database(sandbox);
    db.execute(
        "UPDATE contests SET terms = json_set(terms, '$.closes', ?) WHERE name = 'cup'",
        [&closes],
    )
    .unwrap();
    db.execute("UPDATE referee SET changes = changes + 1", []).unwrap();
    closes
}

#[test]
fn the_close_seals_attempts_under_way() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--closes +1d", "ada bo"), Server::start(&sandbox));
    let ((mut ada, _), (mut bo, _)) =
        (server.start_attempt("cup", &tokens[0]), server.hello("cup", &tokens[1]));
    ada.step();
    let closes = close_soon(&sandbox);
    let verdict = server.verify(&sandbox, &ada.hear());
    assert_eq!([&verdict["referee"]["ending"], &verdict["referee"]["ended"]], ["closed", &closes]);
    assert_eq!(
        [&bo.hear()["kind"], &ada.step()["kind"], &server.hello("cup", &tokens[1]).1["kind"]],
        ["closed"; 3]
    );
}

#[test]
fn the_close_seals_attempts_even_if_the_server_was_down() {
    for is_restarted in [false, true] {
        let sandbox = Sandbox::new();
        let (tokens, server) = (cup(&sandbox, "--closes +1d", "ada"), Server::start(&sandbox));
        server.start_attempt("cup", &tokens[0]).0.step();
        drop(server);
        let closes = close_soon(&sandbox);
        thread::sleep(Duration::from_millis(250));
        if is_restarted {
            let server = Server::start(&sandbox);
            assert_eq!(server.hello("cup", &tokens[0]).1["kind"], "closed");
            assert_eq!(server.get_json("/api/contests/cup/standings")[0]["rank"], 1);
        }
        sandbox.run("contest export cup out").exits(0);
        let verdict = sandbox.run("verify out/games --json").exits(0).row();
        assert_eq!([&verdict["moves"], &verdict["referee"]["ended"]], [&json!(1), &json!(closes)]);
    }
}

#[test]
fn a_lost_key_or_a_newer_database_is_named_and_left_alone() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "ada");
    let key = sandbox.read("home/referee/referee.key");
    std::fs::remove_file(sandbox.path("home/referee/referee.key")).unwrap();
    sandbox.run("contest list").fails(2, "restore it from a backup");
    sandbox.write("home/referee/referee.key", key);
    sandbox.run("contest list").exits(0);
    database(&sandbox).pragma_update(None, "user_version", 1000).unwrap();
    sandbox.run("serve --listen 127.0.0.1:0").fails(2, "made by a newer replay2048");
    sandbox.write("junk/referee.sqlite", "not a database, whatever its name may say");
    sandbox.run("contest list --data junk").fails(2, "not a database");
}

#[test]
fn our_client_keeps_its_name_when_its_first_offer_is_lost() {
    let sandbox = Sandbox::new();
    let (server, library) = (Server::start(&sandbox), Library::at(sandbox.path("ada")));
    let link = format!("http://{}/c/lobby", server.address);
    let entrant = Entrant::new(link.parse().unwrap()).name("ada");
    let stored = || Source::folder(sandbox.path("ada/contests"))[0].name().to_owned();
    // The lobby refuses bots, so this leaves the files that a failed first try would leave.
    Session::join(&entrant.clone().bot(), &library).unwrap_err();
    let joining: Value = serde_json::from_slice(&std::fs::read(stored()).unwrap()).unwrap();
    let lost = server.connect().ask(json!({"type": "hello", "version": 1, "contest": "lobby",
        "player": "ada", "join_key": joining["join_key"]}));

    Session::join(&entrant, &library).unwrap();
    let entry: Value = serde_json::from_slice(&std::fs::read(stored()).unwrap()).unwrap();
    assert_eq!(entry["token"], text(&lost["token"]));
    assert!(!stored().with_extension("joining").exists());
}
