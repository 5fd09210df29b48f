//! `play --contest` and `bot --contest`, against a real server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, columns};

struct Server {
    child: Child,
    address: String,
    key: String,
}

impl Server {
    fn start(sandbox: &Sandbox, address: &str) -> Self {
        let mut command =
            sandbox.command(&["serve", "--json", "--data", "data", "--listen", address]);
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let startup: Value = serde_json::from_str(&line).unwrap();
        let [address, key] = ["listen", "key"].map(|key| startup[key].as_str().unwrap().to_owned());
        Self { child, address, key }
    }

    /// Starts a server in a new sandbox, and creates the contest `spring` with these terms.
    fn with_contest(terms: &str) -> (Sandbox, Self) {
        let sandbox = Sandbox::new();
        let server = Self::start(&sandbox, "127.0.0.1:0");
        sandbox.run(&format!("contest new spring --data data {terms}")).exits(0);
        (sandbox, server)
    }

    fn link(&self) -> String {
        format!("http://{}/c/spring", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn invite(sandbox: &Sandbox) -> String {
    let row = sandbox.run("contest invite spring ada --json --data data").exits(0).row();
    row["link"].as_str().unwrap().into()
}

#[test]
fn a_bot_plays_until_no_attempt_is_left_and_keeps_its_name() {
    let (sandbox, server) = Server::with_contest("--size 2x3 --attempts 3 --bots --open-entry");
    let bot = |more: &str| {
        sandbox.run(&format!("bot --contest {} --depth 1 --json {more}", server.link()))
    };
    let first = bot("--max-moves 5 -o out").exits(0).rows();
    assert_eq!(columns(&first, &["attempt", "moves", "ending"]), json!([[1, 5, "max_moves"]]));
    assert_eq!(first[0]["referee"]["ending"], "resigned");
    let rest = bot("--games 5").exits(0);
    assert!(rest.err.contains("note: you have used all") && rest.err.contains("rank 1 of 1"));
    assert_eq!(columns(&rest.rows(), &["attempt", "ending"]), json!([[2, "over"], [3, "over"]]));
    bot("").fails(2, "you have used all your attempts");

    let verify = format!("verify out home/games --referee {} --contest spring --json", server.key);
    assert_eq!(
        columns(&sandbox.run(&verify).exits(0).rows(), &["bot"]),
        json!([[true], [true], [true]])
    );
    let listed = sandbox.run("list").out;
    assert_eq!(listed.matches(&format!("sealed by {}", &server.key[..16])).count(), 2, "{listed}");
}

#[test]
fn a_race_ends_at_its_tile() {
    let (sandbox, _server) = Server::with_contest("--count race:32 --bots");
    let row = sandbox.run(&format!("bot --contest {} --json", invite(&sandbox))).exits(0).row();
    assert_eq!(columns(&[row], &["ending", "max_tile"]), json!([["target", 32]]));
}

#[test]
fn a_racing_bot_is_told_its_ranked_time_and_its_place_among_the_ranked() {
    let (sandbox, server) = Server::with_contest("--count race:32 --bots --open-entry");
    let bot = |more| sandbox.run(&format!("bot --contest {} --depth 1 {more}", server.link()));
    let quitter = bot("--player quitter --max-moves 1").exits(0);
    assert!(!quitter.err.contains("has rank") && !quitter.out.contains(", in 0:"), "{quitter:#?}");

    let racer = bot("--player racer").exits(0);
    let standings = sandbox.run("contest standings spring --data data --json").exits(0).rows();
    assert_eq!(columns(&standings, &["player", "rank"]), json!([["racer", 1], ["quitter", null]]));
    let millis = standings[0]["score"].as_u64().unwrap();
    let time = format!("{}:{:02}.{:03}", millis / 60_000, millis / 1000 % 60, millis % 1000);
    assert!(racer.out.lines().next().unwrap().ends_with(&format!(", in {time}")), "{racer:#?}");
    assert!(racer.err.contains(&format!("racer has rank 1 of 1 in spring, with {time}")));
}

#[test]
fn verifying_an_export_suggests_contest_check() {
    let (sandbox, _server) = Server::with_contest("--size 2x2 --bots");
    sandbox.run(&format!("bot --contest {} --depth 1", invite(&sandbox))).exits(0);
    sandbox.run("contest export spring results --data data").exits(0);
    let stderr = sandbox.run("verify results").err;
    assert!(stderr.lines().last().unwrap().contains("replay2048 contest check"), "{stderr}");
    let stderr = sandbox.run("verify results/games").exits(0).err;
    assert!(!stderr.contains("contest check"), "{stderr}");
}

#[test]
fn a_refusal_to_join_is_one_line_and_never_shows_the_token() {
    let (sandbox, server) = Server::with_contest("");
    let (link, bare) = (invite(&sandbox), server.link());
    let token = link.split_once('#').unwrap().1;
    let refused = |line: String, words| {
        let run = sandbox.run(&line);
        assert!(!run.err.contains(token), "{run:#?}");
        run.fails(2, words);
    };
    for command in ["play", "bot"] {
        refused(format!("{command} --contest spring#{token}"), "a contest's link looks like");
        refused(format!("{command} --contest {link}0"), "that token is not for this contest");
        refused(format!("{command} --contest {bare}"), "by invitation");
        refused(format!("{command} --contest {bare}s#{token}"), "no such contest");
        assert!(
            !sandbox
                .run(&format!("{command} --contest {link} --seed 1"))
                .exits(2)
                .err
                .contains(token)
        );
    }
    refused(format!("bot --contest {link}"), "not open to bots");
    refused(format!("play --contest {link}"), "needs a terminal");
    sandbox.run("contest close spring --data data").exits(0);
    refused(format!("play --contest {link}"), "has closed");
}

#[cfg(unix)]
#[test]
fn a_faulty_bots_attempt_is_kept_in_private_files_for_the_next_run() {
    use std::os::unix::fs::PermissionsExt;

    use crate::bots::outside::{FIRST_LEGAL, run_bot};

    let (sandbox, server) = Server::with_contest("--attempts 1 --bots --open-entry");
    let link = server.link();
    sandbox.run(&format!("bot --contest {link} --exec true")).fails(2, "--player");
    let run = |bot| run_bot(&sandbox, &format!("--contest {link} --player b"), bot);
    let one_move = format!("read line; {FIRST_LEGAL}; read line; pwd");
    let faulty = run(&one_move).exits(1);
    assert_eq!(faulty.row()["ending"], "bad_answer");
    let unstarted = run("true").exits(1);
    assert!(unstarted.out.is_empty() && unstarted.err.contains("cannot be started"));
    assert!([unstarted, faulty].iter().all(|run| run.err.contains("still under way")));
    let folder = sandbox.path("home/contests").read_dir().unwrap().next().unwrap().unwrap();
    let modes = folder.path().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap());
    assert_eq!(
        modes.map(|metadata| metadata.permissions().mode() & 0o777).collect::<Vec<_>>(),
        [0o600; 2]
    );
    let fixed =
        sandbox.run(&format!("bot --contest {link} --player b --max-moves 3 --json")).exits(0);
    assert!(fixed.row()["attempt"] == 1 && !fixed.err.contains("note"), "{fixed:#?}");
}

#[cfg(unix)]
#[test]
fn a_bot_that_cannot_start_uses_no_attempt() {
    use crate::bots::outside::{persistent_bot, run_bot};

    let (sandbox, _server) = Server::with_contest("--attempts 1 --bots");
    let link = invite(&sandbox);
    for (options, bot, cause) in [
        ("", "./missing", "exit status: 127"),
        ("", "sleep 1; exit 3", "exit status: 3"),
        ("", "echo loading; cat >/dev/null", "is not a move"),
        ("--timeout 0.1", "cat >/dev/null", "no answer"),
        ("--persistent", &persistent_bot("exit 4"), "exit status: 4"),
        ("--persistent", &persistent_bot("echo U"), "does it answer a game's last message?"),
        ("--persistent", &persistent_bot("echo D"), "does it answer a game's last message?"),
        ("--persistent", &persistent_bot("echo"), "does it answer a game's last message?"),
    ] {
        let run = run_bot(&sandbox, &format!("--contest {link} {options}"), bot).exits(1);
        assert!(run.err.contains(cause) && run.err.contains("no attempt was started"), "{run:#?}");
    }
    let stopped = format!("--contest {link} --timeout 600");
    run_bot(&sandbox, &stopped, "kill $PPID; cat >/dev/null").exits(2);
    let standings = sandbox.run("contest standings spring --data data --json").exits(0).rows();
    assert!(standings.iter().all(|row| row["attempts_used"] == 0), "{standings:?}");
    let fixed = sandbox.run(&format!("bot --contest {link} --max-moves 3 --json")).exits(0);
    assert_eq!(fixed.row()["attempt"], 1);
}

#[cfg(unix)]
#[test]
fn a_persistent_bot_plays_every_attempt_in_one_process() {
    use crate::bots::outside::{log, persistent_bot, run_bot};

    let (sandbox, server) =
        Server::with_contest("--count race:16 --attempts 2 --bots --open-entry");
    let options = format!("--contest {} --player b --games 3 --persistent", server.link());
    let rows = run_bot(&sandbox, &options, &persistent_bot(":")).exits(0).rows();
    let last = |index: usize| json!([rows[index]["score"], "target"]);
    let log = log(&sandbox, &["score", "ending"]);
    let warm_up = |index: usize| json!([log[index][0], "max_moves"]);
    assert_eq!(log, json!(["start", warm_up(1), warm_up(2), warm_up(3), last(0), last(1), "exit"]));
}

#[cfg(unix)]
#[test]
fn a_game_in_a_terminal_outlives_the_server_being_killed() {
    let (sandbox, server) = Server::with_contest("--size 3x4");
    let (link, address) = (invite(&sandbox), server.address.clone());
    let script = format!("exec \"$0\" play --contest '{link}' -o out.r2048");
    let mut pty =
        crate::pty::Pty::run(&sandbox.path(""), crate::sandbox::BINARY, &script, (80, 24));
    pty.wait_for("Press Enter");
    pty.press("\r");
    pty.wait_for("Moves 0 ");
    // Whatever the first board is, one of these moves something.
    pty.press("ads");
    pty.wait_until(|pty| pty.text().contains("Moves ") && !pty.text().contains("Moves 0 "));
    drop(server);
    pty.wait_for("No moves are taken meanwhile");
    pty.press(&"asdw".repeat(200));
    pty.press("r");
    pty.wait_for("Resign?");
    pty.press("n");
    let _server = Server::start(&sandbox, &address);
    pty.wait_for("● refereed");
    pty.press("r");
    pty.wait_for("Resign?");
    pty.press("y");
    pty.wait_for("Your rank: 1 of 1");
    pty.press("q");
    assert!(pty.wait_for_exit().success());
    assert!(!String::from_utf8_lossy(&pty.output).contains(link.split_once('#').unwrap().1));

    let game = replay2048_record::open(sandbox.path("out.r2048")).unwrap().replay;
    assert!((1..=3).contains(&game.log().moves().len()), "no key was kept for later");
    assert_eq!(sandbox.run("verify mine --json").exits(0).row()["id"], game.id().to_string());
}
