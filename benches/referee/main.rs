//! The referee under load, against a bare WebSocket echo on the same stack in the same run.
//!
//! With the argument `club`, it compares a large club with one of a tenth the size instead.
//!
//! The load comes from this process, so it shares the machine with whichever server it measures.

mod club;
mod echo;
mod load;
mod visitors;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use replay2048_contest::Terms;
use replay2048_referee::Referee;
use tokio::runtime::Runtime;

use self::load::{Measurement, Players};

const PLAYERS: usize = 2000;
const PACE: Duration = Duration::from_millis(100);
const PACED_FOR: Duration = Duration::from_secs(20);
const PEAK_FOR: Duration = Duration::from_secs(4);
const PACED_ROUND: Duration = Duration::from_secs(10);
const ROUNDS: usize = 5;
const GAMES_EACH: usize = 50;
const WATCHED_GAMES: usize = 200;
/// The watchers of each watched game. One of them never reads.
const WATCHERS: usize = 5;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let first: serde_json::Value = serde_json::from_str(&first).unwrap();
        Self { child, address: first["listen"].as_str().unwrap().into() }
    }

    fn referee(data: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_replay2048"));
        Self::start(
            command.args(["serve", "--listen", "127.0.0.1:0", "--json", "--data"]).arg(data),
        )
    }

    fn peak_megabytes(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))
            .unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
        kilobytes.map_or("unknown".into(), |kilobytes| (kilobytes * 1024 / 1_000_000).to_string())
    }

    /// Requests the standings. Returns the number of attempts that they cover, and the response
    /// time.
    fn standings(&self) -> (u64, Duration) {
        let started = Instant::now();
        let body = self.get("/api/contests/cup/standings");
        let time = started.elapsed();
        let rows: Vec<serde_json::Value> = serde_json::from_str(&body).unwrap();
        (rows.iter().map(|row| row["attempts_used"].as_u64().unwrap()).sum(), time)
    }

    fn get(&self, path: &str) -> String {
        let (mut stream, mut response) =
            (std::net::TcpStream::connect(&self.address).unwrap(), String::new());
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.0 200"), "{path} failed");
        response.split_once("\r\n\r\n").unwrap().1.into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn report(what: &str, measured: &Measurement) {
    let millis = |share| measured.percentile(share).as_secs_f64() * 1e3;
    let (rate, lost) = (measured.per_second(), measured.lost);
    println!(
        "{what:<36}{rate:>10.0}{:>12.2}{:>12.2}{:>12.1}{lost:>7}",
        millis(0.5),
        millis(0.99),
        millis(1.0)
    );
}

/// Measures play while the site is busy. Also returns the numbers of pages and positions that were
/// served meanwhile.
fn with_visitors(
    load: &Runtime,
    address: &str,
    players: &mut Players,
) -> (Measurement, usize, usize) {
    // New games last for most of the measurement.
    load.block_on(players.resign_each(1));
    let (received, is_done) = (Arc::new(AtomicUsize::new(0)), AtomicBool::new(false));
    for commitment in players.commitments().take(WATCHED_GAMES) {
        for watcher in 0..WATCHERS {
            load.spawn(visitors::watch(address.into(), commitment, watcher > 0, received.clone()));
        }
    }
    std::thread::scope(|scope| {
        let pages = scope.spawn(|| visitors::browse(address, &is_done));
        let measured = load.block_on(players.play(Some(PACE), PACED_FOR));
        is_done.store(true, Ordering::Relaxed);
        (measured, pages.join().unwrap(), received.load(Ordering::Relaxed))
    })
}

fn main() {
    if std::env::args().any(|argument| argument == "--echo") {
        return echo::serve();
    }
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let current = Some(4 * PLAYERS as u64);
        setrlimit(Resource::Nofile, Rlimit { current, ..getrlimit(Resource::Nofile) }).unwrap();
    }
    if std::env::args().any(|argument| argument == "club") {
        return club::measure();
    }
    // The system's temporary folder is avoided, since it may be in memory.
    let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (organiser, cup) = (Referee::open(data.path()).unwrap(), "cup".parse().unwrap());
    organiser.create(&Terms::new(cup)).unwrap();
    let names: Vec<String> = (0..PLAYERS).map(|index| format!("player{index}")).collect();
    let tokens: Vec<String> = organiser
        .invite(cup, &names)
        .unwrap()
        .into_iter()
        .map(|invitation| invitation.token)
        .collect();

    let load = Runtime::new().unwrap();
    let echo = Server::start(Command::new(std::env::current_exe().unwrap()).arg("--echo"));
    let referee = Server::referee(data.path());
    let mut echoed = load.block_on(Players::echoed(&echo.address, PLAYERS));
    let mut players = load.block_on(Players::refereed(&referee.address, &tokens));

    println!(
        "{PLAYERS} connections {:>29}   median ms     99th ms    worst ms   lost",
        "moves a second"
    );
    // One stall of the machine or its disk decides a 99th percentile, so one round would say little.
    for _ in 0..ROUNDS {
        report("echo, 10 a second each", &load.block_on(echoed.play(Some(PACE), PACED_ROUND)));
        report("referee, 10 a second each", &load.block_on(players.play(Some(PACE), PACED_ROUND)));
    }
    let mut ratios = Vec::new();
    for _ in 0..ROUNDS {
        let [bare, dealt] =
            [&mut echoed, &mut players].map(|players| load.block_on(players.play(None, PEAK_FOR)));
        report("echo, at peak", &bare);
        report("referee, at peak", &dealt);
        ratios.push(format!("{:.2}", dealt.per_second() / bare.per_second()));
    }

    load.block_on(players.resign_each(GAMES_EACH));
    let is_done = AtomicBool::new(false);
    let (measured, mut requests) = std::thread::scope(|scope| {
        let asking = || {
            std::iter::from_fn(|| (!is_done.load(Ordering::Relaxed)).then(|| referee.standings()))
        };
        let requests = scope.spawn(move || asking().collect::<Vec<_>>());
        let measured = load.block_on(players.play(Some(PACE), PACED_FOR));
        is_done.store(true, Ordering::Relaxed);
        (measured, requests.join().unwrap())
    });
    report("referee, with standings non-stop", &measured);
    requests.sort_by_key(|&(_, time)| time);
    let (attempts, time) = requests[requests.len() / 2];

    let memory = (referee.peak_megabytes(), echo.peak_megabytes());
    let (measured, pages, positions) = with_visitors(&load, &referee.address, &mut players);
    report("referee, with the site busy", &measured);

    println!("\nthe busy site served {pages} pages, and {positions} positions to watchers");
    println!("referee's peak against the echo's: {}", ratios.join(", "));
    let with_site = referee.peak_megabytes();
    println!(
        "most memory, in MB: referee {} ({with_site} with the site), echo {}",
        memory.0, memory.1
    );
    println!(
        "standings of {attempts} attempts during play: median {time:.0?}, of {} requests",
        requests.len()
    );
    drop(referee);
    let started = Instant::now();
    organiser.standings(cup, Duration::ZERO).unwrap();
    println!("the same on an idle machine: {:.0?}", started.elapsed());

    let referee = Server::referee(data.path());
    let again = load.block_on(Players::refereed(&referee.address, &tokens));
    println!("players whose game differs after kill -9: {}", players.count_differing(&again));
}
