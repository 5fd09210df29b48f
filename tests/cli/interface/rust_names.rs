//! The Rust names that keep working: those in the crates' guides, in `examples/greedy_bot.rs` and in
//! the guide for bot authors. Every other public item may change.
//!
//! The guides are copied here, so that editing one cannot hide a break. Each test has its own imports,
//! since the paths are part of the promise.

use std::error::Error;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::sandbox::Sandbox;

#[test]
fn the_guide_of_core() -> Result<(), replay2048_core::Blocked> {
    use replay2048_core::{Direction, Game, Log, Variant};

    let mut game = Game::new(Variant::default(), 42);
    let mut log = Log::seeded(Variant::default(), 42);
    for direction in [Direction::Left, Direction::Down, Direction::Right, Direction::Up] {
        let turn = game.play(direction)?;
        log.push(direction, turn.spawn);
    }
    assert_eq!(game.score(), 12);
    assert_eq!(game.board().rows()[0], [2, 0, 0, 4]);
    assert_eq!(log.play_out().game, game);
    Ok(())
}

#[test]
fn the_guide_of_record() -> Result<(), Box<dyn Error>> {
    use replay2048_core::{Log, Variant};
    use replay2048_record::{Coding, Demands, Replay, Status};

    let mut replay = Replay::new(Log::from_moves(Variant::default(), 42, "LDRU".parse()?))?;
    replay.set_player("ada")?;
    replay.set_claim(Some(12));
    let bytes = replay.to_binary(Coding::Plain);

    let read = replay2048_record::decode(&bytes)?.replay;
    let verified = read.verify(&Demands::default().seed(42))?;
    assert_eq!((verified.status(), verified.game().score()), (Status::Verified, 12));
    Ok(())
}

#[test]
fn the_guide_of_bot() -> Result<(), replay2048_bot::Ending> {
    use replay2048_analysis::Engine;
    use replay2048_bot::{Ending, Player, Position};
    use replay2048_core::{Game, Variant};

    let (mut engine, stop) = (Engine::default(), AtomicBool::new(false));

    let position = Position::from(&Game::new(Variant::default(), 42));
    let direction = engine.choose(&position, &stop)?;
    assert!(position.legal().any(|legal| legal == direction));

    let played = replay2048_bot::play(&mut engine, Variant::default(), 42, 20, &stop);
    assert_eq!((played.game.moves(), &played.ending), (20, &Ending::MaxMoves));
    assert!(played.to_replay("my engine").unwrap().is_bot());
    Ok(())
}

#[expect(dead_code, reason = "it only has to compile, and would use the real library if it ran")]
fn the_guide_of_the_referees_client(link: &str) -> Result<(), Box<dyn Error>> {
    use replay2048_core::Direction;
    use replay2048_record::Library;
    use replay2048_referee::client::{Entrant, Event, Session};

    let entrant = Entrant::new(link.parse()?).bot();
    let mut session = Session::join(&entrant, &Library::locate()?)?;
    let receipt = loop {
        match session.next_event(Duration::from_secs(1))? {
            Some(Event::Offer(_)) => session.start(),
            Some(Event::Sealed(receipt)) => break receipt,
            _ => {}
        }
        if let Some(board) = session.turn().map(|game| *game.board()) {
            let legal = Direction::ALL.into_iter().find(|&way| board.slide(way).is_some());
            legal.into_iter().for_each(|way| session.play(way));
        }
    };
    println!("{} is in {}", receipt.game.score(), receipt.file.display());
    Ok(())
}

#[test]
fn the_example_of_a_greedy_bot() -> Result<(), Box<dyn Error>> {
    use replay2048_core::{Board, Direction, Game, Log, Variant};
    use replay2048_record::{Coding, Overwrite, Replay, write_file};

    fn choose(board: &Board) -> Option<Direction> {
        let room = |direction: Direction| {
            Some((board.slide(direction)?.board.empty_cells().count(), direction))
        };
        Direction::ALL.into_iter().filter_map(room).max().map(|(_, direction)| direction)
    }

    let sandbox = Sandbox::new();
    let file: String = sandbox.path("greedy.r2048").display().to_string();
    let (variant, seed) = (Variant::default(), 42);
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    while let Some(direction) = choose(game.board()) {
        log.push(direction, game.play(direction)?.spawn);
    }

    let mut replay = Replay::new(log)?;
    replay.set_player("greedy")?;
    replay.set_bot(true);
    replay.set_claim(Some(game.score()));
    write_file(file, &replay.to_binary(Coding::Usual), Overwrite::Refuse)?;

    sandbox.run("verify greedy.r2048 --seed 42 --finished").exits(0);
    assert!(sandbox.run("show greedy.r2048").out.contains(&game.board().to_string()));
    Ok(())
}

#[test]
fn a_player_of_ones_own_plays_a_series_into_a_tally() {
    use replay2048_bot::{Ending, Player, Position, Row, Series, Tally};
    use replay2048_core::{Direction, Variant};

    struct FirstLegal;

    impl Player for FirstLegal {
        fn choose(&mut self, position: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
            let is_legal = |direction: &Direction| position.board.slide(*direction).is_some();
            Direction::ALL.into_iter().find(is_legal).ok_or(Ending::Over)
        }
    }

    let (mut tally, mut seeds) = (Tally::default(), Vec::new());
    let outcome: Result<(), ()> = Series::new(Variant::default(), 1, 3).max_moves(10).play(
        &AtomicBool::new(false),
        || Ok(Box::new(FirstLegal)),
        |played| Ok(Row::new(&played, None)),
        |row| {
            tally.add(&row);
            assert!(row.to_string().contains("10 moves"), "{row}");
            seeds.push(serde_json::to_value(&row).unwrap()["seed"].take());
            Ok(())
        },
    );
    assert_eq!((outcome, tally.totals().games), (Ok(()), 3));
    assert_eq!(seeds, ["1", "2", "3"]);
}

#[cfg(unix)]
#[test]
fn a_launcher_starts_a_program_that_is_a_player() -> std::io::Result<()> {
    use replay2048_bot::{Launcher, Program, play};
    use replay2048_core::Variant;

    let script = "for answer in L D R U; do read line; echo $answer; done; cat >/dev/null";
    let mut program: Program = Launcher::new(script, Duration::from_secs(60)).start()?;
    let played = play(&mut program, Variant::default(), 42, 4, &AtomicBool::new(false));
    assert_eq!(played.game.score(), 12);
    Ok(())
}

#[test]
fn figures_compare_scores_that_were_never_in_a_file() {
    use replay2048_bot::compare::{Figures, Outcome, Verdict};

    let scores = [(900, 1400), (1100, 1300), (700, 1500), (1000, 1600), (1200, 1700)];
    let pairs = scores.map(|(a, b)| (Outcome::new(a, 64), Outcome::new(b, 128)));
    let figures = Figures::of(&pairs).unwrap();
    assert_eq!((figures.score.difference.value, figures.verdict), (520.0, Verdict::BHigher));
}

#[test]
fn media_renders_a_game_for_a_file_or_a_site() -> Result<(), Box<dyn Error>> {
    use replay2048_core::{Log, Variant};
    use replay2048_media::{Clip, Hosted, assets, gif, html, png};
    use replay2048_record::{Replay, Timeline};

    let log = Log::from_moves(Variant::default(), 42, "LDRU".parse()?);
    let timeline = Timeline::new(Replay::new(log)?);
    assert!(gif(&timeline, &Clip::default())?.bytes.starts_with(b"GIF89a"));
    assert!(html(&timeline, &Clip::default())?.bytes.starts_with(b"<!doctype html>"));
    assert!(png(&timeline).starts_with(b"\x89PNG"));
    let page = Hosted::default().page(&timeline);
    assert!(assets().iter().any(|asset| page.contains(asset.name())));
    Ok(())
}
