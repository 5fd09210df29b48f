//! Measures the Library, Progress and study screens with a library of 20,000 games.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use replay2048_record::{Coding, Timestamp};

use crate::pty::Pty;
use crate::support::{BINARY, circling, median, played, timed, variant};
use crate::unix::{stock_latency, with_times};

const GAMES: u64 = 20_000;
/// Keys pressed for each measurement. This is a multiple of the length of every key sequence, so
/// each sequence is completed.
const KEYS: usize = 24;
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";

/// Makes a library of finished, timed games. Each follows one of 20 good games for 500 to 1,500
/// moves, and then plays the directions in turn until no move is left.
fn library() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("home/games");
    fs::create_dir_all(&games).unwrap();
    let openings: Vec<_> = (0..20).map(|seed| played(variant("4x4"), seed, 1500)).collect();
    for index in 0..GAMES {
        let mut log = openings[index as usize % 20].clone();
        log.truncate(500 + index as usize / 20);
        let mut game = log.steps().last().unwrap().after;
        for direction in replay2048_core::Direction::ALL.into_iter().cycle() {
            match game.play(direction) {
                Ok(turn) => log.push(direction, turn.spawn),
                Err(_) if game.is_over() => break,
                Err(_) => {}
            }
        }
        let mut replay = with_times(log);
        replay.set_started(Timestamp::from_unix(1_700_000_001 + index * 3600));
        replay.set_player(["ada", "bo", "cy"][index as usize % 3]).unwrap();
        fs::write(games.join(format!("{index}.r2048")), replay.to_binary(Coding::Plain)).unwrap();
    }
    for (name, moves) in [("a.r2048", 5000), ("b.r2048", 4000)] {
        let replay = with_times(circling(variant("8x8"), 1, moves));
        fs::write(folder.path().join(name), replay.to_binary(Coding::Plain)).unwrap();
    }
    folder
}

fn start(folder: &Path, arguments: &str) -> Pty {
    Pty::run(folder, BINARY, &format!("exec \"$0\" {arguments}"), (80, 24))
}

fn pause(pty: &mut Pty, millis: u64) {
    let until = Instant::now() + Duration::from_millis(millis);
    pty.wait_until(|_| Instant::now() >= until);
}

/// Chooses an item of the menu, and gives the time from Enter until `words` are on the screen.
fn open(folder: &Path, item: &str, words: &str) -> (Duration, Pty) {
    let mut pty = start(folder, "");
    pty.wait_for("Quit");
    while !pty.text().contains(&format!("▶ {item}")) {
        let before = pty.text();
        pty.press(DOWN);
        pty.wait_until(|pty| pty.text() != before);
    }
    let (time, ()) = timed(|| {
        pty.press("\r");
        pty.wait_for(words);
    });
    (time, pty)
}

fn run(folder: &Path, command: &str) -> Duration {
    let mut child = Command::new(BINARY);
    child.arg(command).env("REPLAY2048_HOME", folder.join("home")).stdout(Stdio::null());
    timed(|| assert!(child.status().unwrap().success())).0
}

fn opening(folder: &Path) {
    println!("Opening 20,000 finished, timed 4x4 games: with no cache, with one, and the ratio");
    let rows: [(&str, &dyn Fn() -> Duration); 4] = [
        ("the Library", &|| open(folder, "Library", "Marks").0),
        ("Progress", &|| open(folder, "Progress", "edian").0),
        ("stats", &|| run(folder, "stats")),
        ("list", &|| run(folder, "list")),
    ];
    for (name, measure) in rows {
        let _ = fs::remove_dir_all(folder.join("home/cache"));
        let cold = measure();
        let warm = median((0..5).map(|_| measure()).collect());
        println!("  {name:<30}{cold:>9.2?} {warm:>9.2?}  {:.1}x", cold.div_duration_f64(warm));
    }
}

/// The median time from a key to the first change on the screen. Work that the key leaves to the
/// background has time to end before the next one.
fn latency(pty: &mut Pty, keys: &[&str]) -> Duration {
    let samples = keys.iter().cycle().take(KEYS).filter_map(|key| {
        pause(pty, 400);
        let (before, sent) = (pty.output.len(), Instant::now());
        pty.press(key);
        // A move that is blocked may change nothing.
        pty.wait_until(|pty| pty.output.len() > before || sent.elapsed().as_secs() > 0);
        (pty.output.len() > before).then(|| pty.last_output - sent)
    });
    median(samples.collect())
}

fn keys(folder: &Path) {
    let stock = stock_latency();
    println!("Key to screen with those games, median of {KEYS} keys");
    println!("  cursive's stock loop          {stock:>9.2?}");
    let print = |name: &str, time: Duration| {
        println!("  {name:<30}{time:>9.2?}  {:.0}x faster", stock.div_duration_f64(time));
    };
    let (_, mut library) = open(folder, "Library", "Marks");
    print("Library: moving", latency(&mut library, &[DOWN, DOWN, UP]));
    print("Library: the next order", latency(&mut library, &["o"]));
    print("Library: ticking all", latency(&mut library, &["*"]));
    print("Library: deleting and undoing", latency(&mut library, &["x", "y", "u"]));
    print("Library: tagging", latency(&mut library, &["t", "a", "\r"]));
    library.wait_for("#a");
    library.press("/");
    print("Library: typing a search", latency(&mut library, &["a", "d", "\x7f", "\x7f"]));
    drop(library);

    let mut drill = start(folder, "drill --board '512 256 128 64/0 0 4 8/0 0 0 2/0 0 0 0'");
    drill.wait_for("Drill");
    print("a drill", latency(&mut drill, &["a", "w", "d", "w"]));
    drop(drill);
    let (_, mut editor) = open(folder, "Board editor", "Rows");
    print("the editor", latency(&mut editor, &["+", DOWN, "+", UP]));
    drop(editor);
    let mut compare = start(folder, "view a.r2048 b.r2048");
    compare.wait_for("in common");
    print("comparing two 8x8 games", latency(&mut compare, &["\x1b[C"]));
}

pub(crate) fn measure() {
    let folder = library();
    opening(folder.path());
    keys(folder.path());
}
