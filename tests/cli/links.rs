//! Links to games and `share --to`, against mock servers that may misbehave.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use serde_json::json;

use crate::sandbox::{Sandbox, columns};

struct Mock {
    url: String,
    /// Each request's first line and headers, sent here before the request is answered.
    heads: Receiver<String>,
}

impl Mock {
    /// Starts a server that gives the same response to every request. `status` may have more
    /// headers after it.
    fn answering(status: &'static str, body: impl Into<Vec<u8>>) -> Self {
        let (listener, body) = (TcpListener::bind("127.0.0.1:0").unwrap(), body.into());
        let url = format!("http://{}/2048", listener.local_addr().unwrap());
        let (sender, heads) = mpsc::channel();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut reader = BufReader::new(&stream);
                let lines = (&mut reader).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
                let mut upload = vec![0; length.map_or(0, |length| length.parse().unwrap())];
                let _ = (reader.read_exact(&mut upload), sender.send(head.join("\n")));
                let head = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n", body.len());
                let _ = stream.write_all(&[head.as_bytes(), &body].concat());
            }
        });
        Self { url, heads }
    }

    fn request_lines(&self) -> Vec<String> {
        self.heads.try_iter().map(|head| head.lines().next().unwrap().into()).collect()
    }
}

/// A sandbox, and the bytes and id of one of its games.
fn with_game() -> (Sandbox, Vec<u8>, String) {
    let sandbox = Sandbox::new();
    let row = sandbox.run("verify replays/engine.r2048 --json").exits(0).row();
    let (bytes, id) = (sandbox.read("replays/engine.r2048"), row["id"].as_str().unwrap().into());
    (sandbox, bytes, id)
}

#[test]
fn show_opens_at_the_move_of_a_pasted_link_with_one_request() {
    let (sandbox, game, id) = with_game();
    let site = Mock::answering("200 OK", game);
    let link = format!("{}/g/{id}", site.url);
    for (pasted, at) in [
        (format!("<{link}?utm_source=chat#1,024>."), 1024),
        (format!("{link}.r2048#1"), 1),
        (format!("{link}.r2048#1024"), 1024),
        (format!("{link}.html#12 --at 7"), 7),
    ] {
        let expected = sandbox.run(&format!("show replays/engine.r2048 --at {at}")).exits(0).out;
        assert_eq!(sandbox.run(&format!("show {pasted}")).exits(0).out, expected);
        assert_eq!(site.request_lines(), [format!("GET /2048/g/{id}.r2048 HTTP/1.1")]);
    }
    sandbox.run(&format!("show {link}#9,999,999")).fails(2, "there is no move 9,999,999");
}

#[test]
fn a_link_that_gives_no_game_is_unread_and_says_why() {
    let (sandbox, game, id) = with_game();
    let no_game = json!({"type": "error", "kind": "no_game", "message": "gone"}).to_string();
    let busy = json!({"type": "error", "kind": "limit", "message": "busy\x1b[2J"}).to_string();
    for (site, words) in [
        (Mock::answering("404 Not Found", no_game), "no such game"),
        (Mock::answering("503 Unavailable", busy), "cannot be reached: busy"),
        (Mock::answering("404 Not Found", "<h1>Not found</h1>"), "not a replay2048 site"),
        (Mock::answering("200 OK", "<h1>Welcome</h1>"), "not a replay2048 site"),
        (Mock::answering("200 OK", vec![0; 25 << 20]), "too large"),
        (Mock::answering("200 OK", &game[..game.len() - 1]), "cannot be read"),
        (Mock::answering("200 OK", sandbox.read("replays/tiny.r2048")), "another game"),
        (Mock::answering("302 Found\r\nlocation: /moved", ""), "not followed"),
        (Mock::answering("502 Bad Gateway", ""), "status 502"),
        (Mock::answering("nonsense", ""), "cannot be reached"),
    ] {
        let run = sandbox.run(&format!("show {}/g/{id}", site.url));
        assert!(!run.err.contains('\x1b'));
        run.fails(2, words);
        assert_eq!(site.request_lines().len(), 1);
    }

    // A link with 64 digits names a commitment. This game has the right id, but no commitment.
    let site = Mock::answering("200 OK", game).url;
    let rows =
        sandbox.run(&format!("verify {site}/g/{id}{id} {site}/g/{id} --json")).exits(2).rows();
    assert_eq!(columns(&rows, &["status", "id"]), json!([["unread", null], ["verified", id]]));
    assert_eq!(rows[0]["error"]["kind"], "io");
}

#[test]
fn only_a_games_link_reaches_the_network() {
    let (sandbox, game, id) = with_game();
    let site = Mock::answering("200 OK", game.clone());
    let link = format!("{}/g/{id}", site.url);

    let invitation = sandbox.run(&format!("verify {}/c/spring#5ec4e7", site.url));
    assert!(!invitation.err.contains("5ec4e7"));
    invitation.fails(2, "not a game's link");
    sandbox.run(&format!("verify {}", &link[..link.len() - 3])).fails(2, "cut short");
    sandbox.write("link.txt", &link);
    sandbox.run("verify link.txt").exits(1);
    if cfg!(unix) {
        sandbox.write(&format!("{link}#3"), game);
        let shown = sandbox.run(&format!("show {link}#3")).exits(0).out;
        assert_eq!(shown, sandbox.run("show replays/engine.r2048").out);
    }
    assert_eq!(site.request_lines(), [""; 0]);
}

#[test]
fn sharing_to_an_invitation_neither_sends_nor_prints_its_token() {
    let sandbox = Sandbox::new();
    let site = Mock::answering("404 Not Found", "");
    let link = format!("{}/c/spring#5ec4e7", site.url);
    for to in [&link, link.trim_start_matches("http://")] {
        let run = sandbox.run(&format!("share replays/tiny.r2048 --to {to}")).exits(2);
        assert!(run.out.is_empty() && !run.err.contains("5ec4e7"), "{run:#?}");
    }
    let [head] = <[String; 1]>::try_from(Vec::from_iter(site.heads.try_iter())).unwrap();
    assert!(head.starts_with("POST /2048/api/replays ") && !head.contains("5ec4e7"), "{head}");
}

#[test]
fn a_refused_upload_gives_the_sites_reason() {
    let sandbox = Sandbox::new();
    let answer = |status: Option<&str>| {
        json!({"status": status, "error": {"kind": "k", "message": "because\n\x1b[2J"}}).to_string()
    };
    for (site, code, words) in [
        (Mock::answering("422 No", answer(Some("rejected"))), 1, "rejected the replay: because"),
        (Mock::answering("422 No", answer(Some("unread"))), 2, "refused the upload: because"),
        (Mock::answering("429 No", answer(None)), 2, "refused the upload: because"),
        (Mock::answering("413 No", "<h1>Too large</h1>"), 2, "too large"),
        (Mock::answering("200 OK", "<h1>Welcome</h1>"), 2, "not a replay2048 site"),
        (Mock::answering("201 OK", r#"{"url":"javascript:1"}"#), 2, "not a replay2048 site"),
    ] {
        let run = sandbox.run(&format!("share replays/tiny.r2048 --to {}", site.url));
        assert!(run.out.is_empty() && !run.err.contains('\x1b'), "{run:#?}");
        run.fails(code, words);
    }
}

#[cfg(unix)]
#[test]
fn the_viewer_opens_at_the_move_of_a_link() {
    let (sandbox, game, id) = with_game();
    let link = format!("{}/g/{id}", Mock::answering("200 OK", game).url);
    let script = format!("exec \"$0\" '{link}#12'");
    let mut pty =
        crate::pty::Pty::run(&sandbox.path(""), crate::sandbox::BINARY, &script, (80, 24));
    pty.wait_for("Move 12 /");
}

#[test]
fn an_imported_game_that_is_last_is_published_only_after_a_yes() {
    let (sandbox, site) = (Sandbox::new(), Mock::answering("503 Busy", ""));
    let uploads = |arguments: &str| {
        sandbox.run(&format!("share {arguments} --to {}", site.url));
        site.request_lines().len()
    };
    sandbox.run("import replays/tiny.r2048").exits(0);
    assert_eq!(["last", "last --yes", "replays/tiny.r2048"].map(uploads), [0, 1, 1]);
    let refused = sandbox.run(&format!("share last --to {}", site.url)).exits(2);
    assert!(refused.err.contains("nothing was published; --yes"), "{refused:#?}");
    #[cfg(unix)]
    for (answer, count) in [("\n", 0), ("y\n", 1)] {
        let script = format!("exec \"$0\" share last --to {}", site.url);
        let mut pty =
            crate::pty::Pty::run(&sandbox.path(""), crate::sandbox::BINARY, &script, (200, 24));
        pty.wait_for("[y/N]");
        pty.press(answer);
        pty.wait_for_exit();
        assert_eq!(site.request_lines().len(), count);
    }
    sandbox.run("import --claim replays/tiny.r2048").exits(0);
    assert_eq!(uploads("last"), 1);
}
