//! Replay speed on one core, beside a row-table engine and the other Rust verifier.

mod support;
#[path = "support/table_loop.rs"]
mod table_loop;

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use replay2048_analysis::Engine;
use replay2048_core::{Game, Log, Variant, play_out_all};
use replay2048_record::{Coding, Replay};
use support::{BINARY, circling, median, played, timed, variant};
use table_loop::TableLoop;
use zip::CompressionMethod::{Deflated, Stored};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const ROUNDS: usize = 7;

fn count_moves(logs: &[&Log]) -> f64 {
    logs.iter().map(|log| log.moves().len() as f64).sum()
}

/// Games of exactly `moves` moves, from the first seeds on which the player lasts that long.
fn games(count: usize, moves: usize) -> Vec<Log> {
    // Playing them takes far longer than measuring, so they are kept for the next run.
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let game = |seed: u64| {
        let file = folder.join(format!("game-{seed}-{moves}.r2048"));
        replay2048_record::open(&file).map(|opened| opened.replay.log().clone()).unwrap_or_else(
            |_| {
                let log = played(Variant::default(), seed, moves);
                fs::write(file, Replay::new(log.clone()).unwrap().to_binary(Coding::Plain))
                    .unwrap();
                log
            },
        )
    };
    (0..).map(game).filter(|log| log.moves().len() == moves).take(count).collect()
}

/// Times `ours` and the table loop by turns, and checks that they agree on the total score.
fn compare(name: &str, table: &TableLoop, logs: &[&Log], ours: impl Fn() -> Option<u64>) {
    let rounds = (0..ROUNDS).map(|_| {
        let (theirs, expected) =
            timed(|| logs.iter().map(|log| table.replay(log).unwrap()).sum::<u64>());
        let (ours, score) = timed(&ours);
        assert!(score.is_none_or(|score| score == expected));
        (theirs, ours)
    });
    let (theirs, ours): (Vec<_>, Vec<_>) = rounds.unzip();
    let [theirs, ours] =
        [theirs, ours].map(|times| count_moves(logs) / median(times).as_secs_f64() / 1e6);
    println!("{name:<44}{ours:>8.0}{theirs:>12.0}{:>8.1}x", ours / theirs);
}

fn one_by_one(logs: &[&Log]) -> Option<u64> {
    Some(logs.iter().map(|log| log.play_out().game.score()).sum())
}

fn together(logs: &[&Log]) -> Option<u64> {
    Some(play_out_all(logs).iter().map(|ending| ending.game.score()).sum())
}

/// The whole process, on the games as a folder and as zip archives.
fn verify_files(table: &TableLoop, logs: &[&Log]) {
    let scratch = tempfile::tempdir().unwrap();
    let files = logs.iter().enumerate().map(|(index, &log)| {
        let mut replay = Replay::new(log.clone()).unwrap();
        replay.set_claim(table.replay(log));
        (format!("{index}.r2048"), replay.to_binary(Coding::Plain))
    });
    let files: Vec<(String, Vec<u8>)> = files.collect();
    fs::create_dir(scratch.path().join("files")).unwrap();
    for (name, bytes) in &files {
        fs::write(scratch.path().join("files").join(name), bytes).unwrap();
    }
    for (archive, method) in [("stored.zip", Stored), ("deflated.zip", Deflated)] {
        let mut zip = ZipWriter::new(File::create(scratch.path().join(archive)).unwrap());
        for (name, bytes) in &files {
            zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap();
    }
    for given in ["files", "stored.zip", "deflated.zip"] {
        compare(&format!("verify --jobs 1 on the 5,000: {given}"), table, logs, || {
            let mut verify = Command::new(BINARY);
            verify.args(["verify", "--jobs", "1", given]).current_dir(&scratch);
            assert!(verify.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success());
            None
        });
    }
}

/// The other crate has its own spawns, so it gets its own games, with the directions in turn.
#[cfg(feature = "bench-other-verifier")]
fn other_verifier() -> f64 {
    use std::time::Duration;

    use twothousand_forty_eight::board::check_move;
    use twothousand_forty_eight::direction::Direction::{DOWN, LEFT, RIGHT, UP};
    use twothousand_forty_eight::unified::validation::Validatable;
    use twothousand_forty_eight::v2::recording::SeededRecording;

    let (mut moves, mut time) = (0, Duration::ZERO);
    for seed in 1..=100 {
        let mut recording = SeededRecording::empty(seed, 4, 4);
        let mut board = recording.get_current_board().unwrap();
        for direction in [UP, RIGHT, DOWN, LEFT].into_iter().cycle().take(400) {
            if let Ok(moved) = check_move(board, direction) {
                board = moved.board;
                board.add_random_tile();
                recording.moves.push(direction);
            }
        }
        moves += recording.moves.len();
        time += timed(|| recording.validate().unwrap()).0;
    }
    moves as f64 / time.as_secs_f64() / 1e6
}

/// A game by the engine, which sees no spawn ahead. It is `None` if the game ends before `moves` moves.
fn fair_game(seed: u64, moves: usize) -> Option<Log> {
    let variant = Variant::default();
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    let mut engine = Engine::with_depth(1)?;
    while game.moves() < moves {
        let direction = engine.best_move(game.board())?;
        log.push(direction, game.play(direction).ok()?.spawn);
    }
    Some(log)
}

/// Ten times the entries should take ten times as long.
fn ranking(name: &str, games: &[Log], moves: usize) {
    let [few, many] = [1000, 10_000].map(|entries| {
        let folder = tempfile::tempdir().unwrap();
        for (index, log) in games.iter().cycle().take(entries).enumerate() {
            let mut replay = Replay::new(log.clone()).unwrap();
            replay.truncate(moves);
            fs::write(
                folder.path().join(format!("{index}.r2048")),
                replay.to_binary(Coding::Plain),
            )
            .unwrap();
        }
        let (time, status) = timed(|| {
            Command::new(BINARY)
                .args(["rank", "--review", "none"])
                .arg(folder.path())
                .stdout(Stdio::null())
                .status()
        });
        assert!(status.unwrap().success());
        time
    });
    println!("{name:<44}{few:>8.2?}{many:>12.2?}{:>8.1}x", many.div_duration_f64(few));
}

fn main() {
    let table = TableLoop::new();
    // `python.py` asks for this alone, in moves a second.
    if std::env::args().any(|argument| argument == "baseline") {
        let logs = games(100, 4000);
        let logs: Vec<&Log> = logs.iter().cycle().take(2000).collect();
        let (time, _) = timed(|| logs.iter().map(|log| table.replay(log).unwrap()).sum::<u64>());
        return println!("{}", count_moves(&logs) / time.as_secs_f64());
    }
    println!("{:<44}{:>8}{:>12}{:>9}", "Million moves a second", "ours", "table loop", "ratio");
    // Several different games, so that a branch predictor cannot learn them by heart.
    let long = games(20, 8000);
    let long: Vec<&Log> = long.iter().collect();
    compare("one long game at a time (8,000 moves)", &table, &long, || one_by_one(&long));

    let distinct = games(100, 4000);
    let many: Vec<&Log> = distinct.iter().cycle().take(5000).collect();
    compare("5,000 games of 4,000 moves, in memory", &table, &many, || together(&many));
    let cut = many.iter().zip(0..).map(|(&log, index)| {
        let mut log = log.clone();
        log.truncate(index * 7919 % 4000);
        log
    });
    let mixed: Vec<Log> = cut.collect();
    let mixed: Vec<&Log> = mixed.iter().collect();
    compare("5,000 games of 0 to 4,000 moves, in memory", &table, &mixed, || together(&mixed));

    verify_files(&table, &many);
    #[cfg(feature = "bench-other-verifier")]
    println!("{:<44}{:>8.2}", "twothousand-forty-eight 0.22.1", other_verifier());

    println!(
        "\n{:<44}{:>8}{:>12}{:>9}",
        "Other sizes, one game at a time", "ours", "plain rule", "ratio"
    );
    for size in ["2x4", "3x3", "3x4", "5x5", "6x6", "8x8"] {
        let logs: Vec<Log> = (0..200).map(|seed| circling(variant(size), seed, 5000)).collect();
        let logs: Vec<&Log> = logs.iter().collect();
        let plain = || {
            Some(logs.iter().map(|log| log.steps().map(|step| step.turn.points).sum::<u64>()).sum())
        };
        assert_eq!(one_by_one(&logs), plain());
        let speed = |work: &dyn Fn() -> Option<u64>| {
            count_moves(&logs) / median((0..5).map(|_| timed(work).0).collect()).as_secs_f64() / 1e6
        };
        let (ours, plain) = (speed(&|| one_by_one(&logs)), speed(&plain));
        println!("{size:<44}{ours:>8.0}{plain:>12.1}{:>8.1}x", ours / plain);
    }

    println!("\n{:<44}{:>8}{:>12}{:>9}", "rank, on all cores", "1,000", "10,000", "ratio");
    let fair: Vec<Log> = (0..).filter_map(|seed| fair_game(seed, 2000)).take(100).collect();
    let large: Vec<Log> = (0..100).map(|seed| circling(variant("8x8"), seed, 2000)).collect();
    ranking("4x4, 2,000 moves, looking ahead", &distinct, 2000);
    ranking("4x4, 2,000 moves, by the engine", &fair, 2000);
    ranking("4x4, 12 moves", &fair, 12);
    ranking("8x8, 2,000 moves", &large, 2000);
}
