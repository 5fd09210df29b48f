//! Test helpers: a server in a sandbox, and a player's socket.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::ops::Deref;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::sandbox::Sandbox;

/// Only a test that is failing waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);
pub(crate) const NONCE: &str = "000102030405060708090a0b0c0d0e0f";

pub(crate) struct Server {
    child: Child,
    site: Site,
    pub(crate) key: String,
}

impl Server {
    /// Starts a server on a free port. Its log is appended to the sandbox's file `log`.
    pub(crate) fn start(sandbox: &Sandbox) -> Self {
        Self::start_with(sandbox, &[])
    }

    pub(crate) fn start_with(sandbox: &Sandbox, options: &[&str]) -> Self {
        Self::start_by(sandbox.command(&[]), sandbox, options)
    }

    /// Starts a server at a given address, so that clients of an earlier one can reconnect.
    pub(crate) fn start_at(sandbox: &Sandbox, address: &str) -> Self {
        Self::start_with(sandbox, &["--listen", address])
    }

    /// Starts a server through `command`, which must run the binary with the arguments that are
    /// added to it.
    pub(crate) fn start_by(mut command: Command, sandbox: &Sandbox, options: &[&str]) -> Self {
        let log = std::fs::File::options().create(true).append(true).open(sandbox.path("log"));
        command.args(["serve", "--json", "--verbose"]);
        if !options.contains(&"--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        let mut child = command.args(options).stderr(log.unwrap()).spawn().unwrap();
        let Some(Ok(first)) = BufReader::new(child.stdout.take().unwrap()).lines().next() else {
            let (status, log) = (child.wait(), std::fs::read_to_string(sandbox.path("log")));
            panic!("the server ended with {status:?}, and logged:\n{}", log.unwrap());
        };
        let first: Value = serde_json::from_str(&first).unwrap();
        Self { child, site: Site { address: text(&first["listen"]) }, key: text(&first["key"]) }
    }

    pub(crate) fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub(crate) fn stop(mut self, signal: Signal) -> Option<i32> {
        kill_process(self.pid(), signal).unwrap();
        self.wait()
    }

    pub(crate) fn wait(&mut self) -> Option<i32> {
        eventually(|| self.child.try_wait().unwrap()).code()
    }

    /// Saves a sealed game as `game.r2048`, and returns its verdict.
    pub(crate) fn verify(&self, sandbox: &Sandbox, sealed: &Value) -> Value {
        sandbox.write("game.r2048", self.get(&text(&sealed["file"])).1);
        sandbox.run(&format!("verify game.r2048 --json --referee {}", self.key)).exits(0).row()
    }
}

impl Deref for Server {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

/// A server as its clients know it.
pub(crate) struct Site {
    pub(crate) address: String,
}

impl Site {
    pub(crate) fn connect(&self) -> Player {
        Player::connect(&self.address).unwrap()
    }

    /// Says hello, and returns the answer.
    pub(crate) fn hello(&self, contest: &str, token: &str) -> (Player, Value) {
        let mut player = self.connect();
        let answer = player.ask(hello(contest, token));
        (player, answer)
    }

    /// Starts an attempt, and returns its `game`.
    pub(crate) fn start_attempt(&self, contest: &str, token: &str) -> (Player, Value) {
        let (mut player, offer) = self.hello(contest, token);
        assert_eq!(offer["type"], "offer", "{offer}");
        let game = player.start();
        (player, game)
    }

    /// Sends a GET request, and returns the status and the body.
    pub(crate) fn get(&self, path: &str) -> (u16, Vec<u8>) {
        let answer = self.request(&format!("GET {path}"), &[], b"");
        (answer.status, answer.body)
    }

    /// Sends an HTTP request with `Host: test`. `line` is the method and the path.
    pub(crate) fn request(&self, line: &str, headers: &[&str], body: &[u8]) -> Answer {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let head = format!("{line} HTTP/1.1\r\nHost: test\r\n{headers}Connection: close\r\n");
        write!(stream, "{head}Content-Length: {}\r\n\r\n", body.len()).unwrap();
        stream.write_all(body).unwrap();
        stream.read_to_end(&mut response).unwrap();
        let end = response.windows(4).position(|end| end == b"\r\n\r\n").unwrap();
        let (body, head) = (response.split_off(end + 4), String::from_utf8(response).unwrap());
        Answer { status: head[9..12].parse().unwrap(), head, body }
    }

    pub(crate) fn upload(&self, body: impl AsRef<[u8]>) -> Answer {
        self.request("POST /api/replays", &[], body.as_ref())
    }

    pub(crate) fn get_json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.get(path).1).unwrap()
    }

    /// Says hello with a name and no token, and returns the answer.
    pub(crate) fn join_by_name(&self, contest: &str, name: &str) -> (Player, Value) {
        let mut player = self.connect();
        let answer =
            player.ask(json!({"type": "hello", "version": 1, "contest": contest, "player": name}));
        (player, answer)
    }

    /// Sends a request with a JSON body, and with a token unless that is empty.
    pub(crate) fn send(&self, line: &str, token: &str, body: Value) -> Answer {
        let header = (!token.is_empty()).then(|| format!("Authorization: Bearer {token}"));
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.request(line, header.as_deref().as_slice(), body.as_bytes())
    }

    /// Plays an attempt until its score is at least `score`, resigns it, and returns its `sealed`.
    pub(crate) fn play_to(&self, contest: &str, token: &str, score: u64) -> Value {
        let (mut player, mut last) = self.start_attempt(contest, token);
        while last["score"].as_u64().unwrap() < score {
            last = player.step();
            if last["over"] == true {
                return player.hear();
            }
        }
        player.resign()
    }
}

pub(crate) struct Answer {
    pub(crate) status: u16,
    head: String,
    pub(crate) body: Vec<u8>,
}

impl Answer {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) struct Player(pub(crate) WebSocket<TcpStream>);

impl Player {
    pub(crate) fn connect(address: &str) -> Option<Self> {
        Self::connect_to(address, "/api/play")
    }

    pub(crate) fn connect_to(address: &str, path: &str) -> Option<Self> {
        let stream = TcpStream::connect(address).ok()?;
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_nodelay(true).unwrap();
        Some(Self(tungstenite::client(format!("ws://{address}{path}"), stream).ok()?.0))
    }

    pub(crate) fn send(&mut self, message: impl ToString) -> Option<()> {
        self.0.send(Message::text(message.to_string())).ok()
    }

    /// Returns the next message, or `None` once the connection has closed.
    pub(crate) fn try_hear(&mut self) -> Option<Value> {
        loop {
            match self.0.read() {
                Ok(Message::Text(text)) => return Some(serde_json::from_str(&text).unwrap()),
                Ok(_) => {}
                // The exit of another test's process can interrupt a read that has a timeout.
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    eprintln!("the connection ended: {error}");
                    return None;
                }
            }
        }
    }

    #[track_caller]
    pub(crate) fn hear(&mut self) -> Value {
        self.try_hear().expect("the connection is open")
    }

    #[track_caller]
    pub(crate) fn ask(&mut self, message: impl ToString) -> Value {
        self.send(message).expect("the connection is open");
        self.hear()
    }

    pub(crate) fn start(&mut self) -> Value {
        self.ask(json!({"type": "start", "nonce": NONCE}))
    }

    pub(crate) fn resign(&mut self) -> Value {
        self.ask(json!({"type": "resign"}))
    }

    /// Makes the first legal move, and returns the answer that was not `blocked`.
    pub(crate) fn step(&mut self) -> Value {
        let mut answers = "LDRU".chars().map(|direction| self.ask(slide(direction)));
        answers.find(|answer| answer["type"] != "blocked").expect("a move is left")
    }

    /// Plays until the attempt ends, and returns each `dealt`, and the `sealed`.
    pub(crate) fn finish(&mut self) -> (Vec<Value>, Value) {
        let mut dealt = vec![self.step()];
        while dealt.last().unwrap()["over"] == false {
            dealt.push(self.step());
        }
        (dealt, self.hear())
    }
}

pub(crate) fn hello(contest: &str, token: &str) -> Value {
    json!({"type": "hello", "version": 1, "contest": contest, "token": token})
}

pub(crate) fn slide(direction: char) -> Value {
    json!({"type": "move", "direction": direction})
}

/// Converts a `dealt` message to a move as a `game` message lists it.
pub(crate) fn as_move(dealt: &Value) -> Value {
    json!({"direction": dealt["direction"], "spawn": dealt["spawn"]})
}

#[track_caller]
pub(crate) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).to_owned()
}

/// Makes the contest `cup`, and returns the players' tokens.
pub(crate) fn cup(sandbox: &Sandbox, options: &str, players: &str) -> Vec<String> {
    sandbox.run(&format!("contest new cup {options}")).exits(0);
    let invitations = sandbox.run(&format!("contest invite cup {players} --json")).exits(0).rows();
    invitations.iter().map(|row| text(&row["token"])).collect()
}

/// A contest's row in `contest list --json`.
pub(crate) fn listed(sandbox: &Sandbox, name: &str) -> Value {
    let rows = sandbox.run("contest list --json").exits(0).rows();
    rows.into_iter().find(|row| row["name"] == name).unwrap()
}

pub(crate) fn database(sandbox: &Sandbox) -> rusqlite::Connection {
    rusqlite::Connection::open(sandbox.path("home/referee/referee.sqlite")).unwrap()
}

/// Polls until `poll` returns a value, and panics after [`TIMEOUT`].
#[track_caller]
pub(crate) fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        match poll() {
            Some(found) => return found,
            None => assert!(Instant::now() < deadline, "it never happened"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
