//! Fuzzes what the bot crate reads: lists of seeds, pickled environments and trajectories.

#![no_main]

use replay2048_bot::audit::{Spawns, Trajectory};
use replay2048_bot::env::{Environments, Settings};
use replay2048_bot::summary::Seeds;
use replay2048_core::{Board, Size};
use replay2048_fuzz::{assert_printable, case};
use replay2048_record::Demands;

/// A larger count is allowed, but would take more memory than the fuzzer does.
const MAX_GAMES: u64 = 1000;

fn check_seeds(text: &str) {
    match text.parse::<Seeds>() {
        Ok(seeds) => {
            assert_eq!(seeds.to_string().parse().as_ref(), Ok(&seeds));
            assert!(seeds.iter().take(100).all(|seed| seeds.contains(seed)));
        }
        Err(error) => assert_printable(error),
    }
}

/// Whatever is read plays on, and is saved and read again as it is.
fn check_environments(text: &str) {
    let saved: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    if !saved.is_object() || saved["count"].as_u64() > Some(MAX_GAMES) {
        return;
    }
    let Ok(mut games) = Environments::from_json(text) else { return };
    assert_eq!(Environments::from_json(&games.to_json()).unwrap().to_json(), games.to_json());
    let Settings { variant, .. } = games.settings();
    for action in 0..4 {
        if let Ok(step) = games.step(&vec![action; games.count()]) {
            assert_eq!(step.seen.cells.len(), games.count() * variant.size().cells());
        }
    }
}

/// Each five bytes are a 2x2 board and an action. A trajectory that passes is a legal game.
fn check_trajectory(bytes: &[u8]) {
    let (size, steps) = (Size::new(2, 2).unwrap(), bytes.as_chunks::<5>().0);
    let board =
        |&[a, b, c, d, _]: &[u8; 5]| Board::from_exponents(size, &[a, b, c, d].map(|it| it % 13));
    let boards: Vec<Board> = steps.iter().map(|step| board(step).unwrap()).collect();
    let actions: Vec<u8> = steps.iter().skip(1).map(|step| step[4] % 5).collect();
    if let Ok(replay) = Trajectory::new(&boards, &actions).audit() {
        let end = replay.verify(&Demands::default()).unwrap();
        assert_eq!(Some(end.game().board()), boards.last());
        let mut spawns = Spawns::new(size);
        spawns.add(replay.log());
        let _ = spawns.check();
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match case() {
        "seeds" => check_seeds(&text),
        "environments" => check_environments(&text),
        _ => check_trajectory(bytes),
    }
});
