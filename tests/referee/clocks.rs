//! A system clock that jumps, and what is shown at the instant of a close.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use replay2048_record::Moment;
use replay2048_referee::Referee;
use serde_json::json;

use crate::faults::close_soon;
use crate::rig::{Player, Server, cup, database, eventually, hello};
use crate::sandbox::{Sandbox, columns};

const DAY: i64 = 86_400_000;

/// A server in this process, whose system clock is `ahead` by that many milliseconds.
struct Skewed {
    address: String,
    ahead: Arc<AtomicI64>,
    running: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Skewed {
    fn start(sandbox: &Sandbox, ahead: i64) -> Self {
        let ahead = Arc::new(AtomicI64::new(ahead));
        let offset = ahead.clone();
        let clock = move || {
            let millis =
                Moment::now().unix_millis().saturating_add_signed(offset.load(Ordering::SeqCst));
            Moment::from_unix_millis(millis).unwrap()
        };
        let referee = Referee::open(&sandbox.path("home/referee")).unwrap();
        let server = replay2048_referee::server::Server::bind(referee, "127.0.0.1:0", None);
        let (server, (stop, stopped)) = (server.unwrap().with_clock(clock), mpsc::channel());
        let address = server.address().to_string();
        let thread = thread::spawn(|| server.run(move || _ = stopped.recv()).unwrap());
        Self { address, ahead, running: Some((stop, thread)) }
    }

    fn hello(&self, token: &str) -> Player {
        let mut player = Player::connect(&self.address).unwrap();
        player.ask(hello("cup", token));
        player
    }
}

impl Drop for Skewed {
    fn drop(&mut self) {
        let (stop, thread) = self.running.take().unwrap();
        drop(stop);
        thread.join().unwrap();
    }
}

#[test]
fn a_clock_that_jumps_past_the_close_closes_nothing() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--lasts 1h", "ada");
    let server = Skewed::start(&sandbox, 0);
    let mut ada = server.hello(&tokens[0]);
    ada.start();
    for (ahead, moves) in [(DAY, 1..=3), (0, 4..=6)] {
        server.ahead.store(ahead, Ordering::SeqCst);
        moves.for_each(|number| assert_eq!(ada.step()["move"], number));
    }
    assert_eq!(sandbox.run("contest list --json").rows()[1]["phase"], "open");
}

#[test]
fn a_race_keeps_its_time_when_the_clock_is_set_back_between_two_runs() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--count race:8", "ada");
    let server = Skewed::start(&sandbox, DAY);
    server.hello(&tokens[0]).start();
    thread::sleep(Duration::from_millis(500));
    drop(server);
    Skewed::start(&sandbox, 0).hello(&tokens[0]).finish();
    let millis = sandbox.run("contest standings cup --json").row()["score"].as_i64().unwrap();
    assert!((500..DAY / 2).contains(&millis), "{millis}");
}

#[test]
fn a_command_that_only_reads_shows_the_final_standings_and_seals_nothing() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    server.start_attempt("cup", &tokens[0]).0.step();
    drop(server);
    close_soon(&sandbox);
    eventually(|| {
        (sandbox.run("contest list --json").rows()[1]["phase"] == "closed").then_some(())
    });
    let standings =
        || columns(&sandbox.run("contest standings cup --json").rows(), &["rank", "games"]);
    let unsealed = standings();
    assert_eq!(unsealed[0][0], 1);
    let sealed =
        database(&sandbox).query_one("SELECT count(ending) FROM attempts", [], |row| row.get(0));
    assert_eq!(sealed, Ok(0));
    sandbox.run("contest export cup out").exits(0);
    assert_eq!(standings(), unsealed);
}

#[test]
fn the_first_page_with_final_standings_has_the_right_winner() {
    for is_by_hand in [false, true] {
        let sandbox = Sandbox::new();
        let (tokens, server) = (cup(&sandbox, "", "ada bo"), Server::start(&sandbox));
        let [mut ada, mut bo] = [0, 1].map(|index| server.start_attempt("cup", &tokens[index]).0);
        ada.resign();
        while bo.step()["score"] == json!(0) {}
        let page = || String::from_utf8(server.get("/c/cup").1).unwrap();
        let leader = |page: &str| page.split("<tbody data-key=\"").nth(1).unwrap()[..2].to_owned();
        assert_eq!(leader(&page()), "ad");
        if is_by_hand {
            sandbox.run("contest close cup").exits(0);
        } else {
            close_soon(&sandbox);
        }
        let last = eventually(|| Some(page()).filter(|page| page.contains("Final standings")));
        assert_eq!(leader(&last), "bo");
    }
}
