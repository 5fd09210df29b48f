//! Measures how quickly the real binary responds on a pseudo-terminal, compared with cursive's
//! stock event loop.
//!
//! The parts are `keys`, `long-game`, `start-up` and `study`. `cargo bench --bench terminal --
//! NAME...` runs only the parts named.

#[cfg(unix)]
#[expect(dead_code, reason = "shared with the tests, which use the rest")]
#[path = "../tests/cli/pty.rs"]
mod pty;
#[cfg(unix)]
#[path = "support/study.rs"]
mod study;
mod support;

#[cfg(not(unix))]
fn main() {}

#[cfg(unix)]
fn main() {
    if std::env::args().any(|argument| argument == "stock") {
        unix::stock_loop()
    } else {
        unix::measure()
    }
}

#[cfg(unix)]
mod unix {
    use std::path::Path;
    use std::time::{Duration, Instant};

    use cursive::views::TextView;
    use replay2048_core::Log;
    use replay2048_record::text::grouped;
    use replay2048_record::{Coding, Replay, Timeline};

    use crate::pty::Pty;
    use crate::support::{BINARY, circling, median, played, timed, variant};

    const KEYS: usize = 200;

    /// The baseline: a minimal cursive program that only counts key presses.
    pub(crate) fn stock_loop() {
        let mut cursive = cursive::default();
        let text = cursive::views::TextContent::new("Moves 0");
        cursive.add_layer(TextView::new_with_content(text.clone()));
        cursive.set_user_data(0u64);
        for key in ['w', 'a', 's', 'd'] {
            let text = text.clone();
            cursive.add_global_callback(key, move |cursive| {
                cursive.with_user_data(|count: &mut u64| {
                    *count += 1;
                    text.set_content(format!("Moves {count}"));
                });
            });
        }
        cursive.run();
    }

    /// The median time from writing a key until its move's number is on the screen.
    fn latency(pty: &mut Pty, log: &Log, made: usize) -> Duration {
        let label = |moves: usize| format!("Moves {} ", grouped(moves as u64));
        pty.wait_for(&label(made));
        let samples = log.moves().iter().enumerate().skip(made).map(|(index, direction)| {
            let rest = Instant::now() + Duration::from_millis(20 + index as u64 * 37 % 90);
            pty.wait_until(|_| Instant::now() >= rest);
            let sent = Instant::now();
            pty.press(["w", "d", "s", "a"][direction as usize]);
            pty.wait_for(&label(index + 1));
            pty.last_output - sent
        });
        median(samples.collect())
    }

    pub(crate) fn with_times(log: Log) -> Replay {
        let times =
            (0..log.moves().len() as u32).map(|index| Some(80 + index * 7919 % 900)).collect();
        let mut replay = Replay::new(log).unwrap();
        replay.set_times(times).unwrap();
        replay
    }

    fn library_of(games: impl Iterator<Item = Log>) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("home/games")).unwrap();
        for (index, log) in games.enumerate() {
            std::fs::write(
                folder.path().join(format!("home/games/{index}.r2048")),
                with_times(log).to_binary(Coding::Plain),
            )
            .unwrap();
        }
        folder
    }

    /// The time from key to screen in cursive's own loop.
    pub(crate) fn stock_latency() -> Duration {
        let program = std::env::current_exe().unwrap();
        let mut stock = Pty::run(Path::new("."), program, "exec \"$0\" stock", (80, 24));
        latency(&mut stock, &circling(variant("8x8"), 1, KEYS), 0)
    }

    fn keys() {
        let ours = |size: &str, made: usize, screen: (u16, u16)| {
            let folder = library_of([circling(variant(size), 1, made)].into_iter());
            let mut pty = Pty::run(folder.path(), BINARY, "exec \"$0\"", screen);
            pty.wait_for("Continue");
            pty.press("\r");
            latency(&mut pty, &circling(variant(size), 1, made + KEYS), made)
        };
        let stock = stock_latency();
        println!(
            "Key to screen, median of up to {KEYS} keys\n  cursive's stock loop, 80x24   {stock:>9.2?}"
        );
        for (name, time) in [
            ("4x4, 80x24", ours("4x4", 10, (80, 24))),
            ("4x4, 200x50", ours("4x4", 10, (200, 50))),
            ("8x8 from move 10, 80x24", ours("8x8", 10, (80, 24))),
            ("8x8 from move 60,000, 80x24", ours("8x8", 60_000, (80, 24))),
        ] {
            println!("  {name:<30}{time:>9.2?}  {:.0}x faster", stock.div_duration_f64(time));
        }
    }

    fn long_game() {
        let log = circling(variant("8x8"), 1, 1_000_000);
        assert_eq!(log.moves().len(), 1_000_000);
        let (plain, _) = timed(|| log.steps().count());
        let (folder, timeline) =
            (library_of([log.clone()].into_iter()), Timeline::new(with_times(log)));
        let open = |_| {
            timed(|| {
                Pty::run(folder.path(), BINARY, "exec \"$0\" view last", (80, 24))
                    .wait_for("1,000,000")
            })
            .0
        };
        let opening = median((0..5).map(open).collect());
        let seek = |at: usize| median((0..3).map(|_| timed(|| timeline.seek(at)).0).collect());
        let slowest = (0..5000).map(|index| seek(index * 7919 % 1_000_000)).max().unwrap();
        println!(
            "A timed 8x8 game of a million moves\n  stepping through it all       {plain:>9.2?}"
        );
        for (name, time) in [("opening the viewer", opening), ("slowest of 5,000 seeks", slowest)] {
            println!("  {name:<30}{time:>9.2?}  {:.5}x that", time.div_duration_f64(plain));
        }
    }

    fn large_library() {
        let wait = |folder: &Path, arguments: &str, keys: &str, words: &str| {
            let once = |_| {
                let start = Instant::now();
                let mut pty =
                    Pty::run(folder, BINARY, &format!("exec \"$0\" {arguments}"), (80, 24));
                pty.wait_for("quit");
                pty.press(keys);
                pty.wait_for(words);
                start.elapsed()
            };
            median((0..5).map(once).collect())
        };
        let games: Vec<Log> = (0..20).map(|seed| played(variant("4x4"), seed, 1000)).collect();
        let [small, large] =
            [1, 10_000].map(|count| library_of(games.iter().cycle().take(count).cloned()));
        println!("A library of 10,000 timed games of 1,000 moves, against one of a single game");
        for (name, arguments, keys, words) in [
            ("the menu", "", "", "Quit"),
            ("a new game", "play", "", "Moves 0"),
            ("the list", "", "jjj\r", "Score"),
        ] {
            let [small, large] =
                [&small, &large].map(|folder| wait(folder.path(), arguments, keys, words));
            println!("  {name:<30}{large:>9.2?}  {:.1}x", large.div_duration_f64(small));
        }
    }

    pub(crate) fn measure() {
        let parts: [(&str, fn()); 4] = [
            ("keys", keys),
            ("long-game", long_game),
            ("start-up", large_library),
            ("study", crate::study::measure),
        ];
        let named: Vec<_> =
            std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
        for (name, measure) in parts {
            if named.is_empty() || named.iter().any(|wanted| wanted == name) {
                measure();
            }
        }
    }
}
