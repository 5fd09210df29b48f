//! Tests players and series through the crate's public items.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use replay2048_bot::{Ending, Player, Position, Row, Series, Tally, play};
use replay2048_core::{Direction, Rules, Variant};
use replay2048_record::Demands;

struct FirstLegal;

impl Player for FirstLegal {
    fn choose(&mut self, position: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
        position.legal().next().ok_or(Ending::Over)
    }
}

fn small() -> Variant {
    Variant::new("3x3".parse().unwrap(), Rules::Classic)
}

#[test]
fn an_illegal_move_ends_the_game_and_the_moves_before_it_verify() {
    struct AlwaysLeft;
    impl Player for AlwaysLeft {
        fn choose(&mut self, _: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
            Ok(Direction::Left)
        }
        fn finish(&mut self, _: &Position, _: &Ending) {
            panic!("a player at fault is told no more");
        }
    }
    let played = play(&mut AlwaysLeft, Variant::default(), 42, 1000, &AtomicBool::new(false));
    assert_eq!(played.ending, Ending::IllegalMove(Direction::Left));
    assert!(played.ending.is_fault() && played.game.moves() > 0);
    let proof = played.to_replay("").unwrap().verify(&Demands::default().seed(42)).unwrap();
    assert_eq!(proof.game(), &played.game);
}

#[test]
fn games_are_reported_in_order_whichever_ends_first() {
    let (third_ended, wait) = mpsc::channel();
    let (wait, mut reported) = (Mutex::new(wait), Vec::new());
    let keep = |played: replay2048_bot::Played| {
        match played.seed {
            u64::MAX => wait.lock().unwrap().recv().unwrap(),
            1 => third_ended.send(()).unwrap(),
            _ => {}
        }
        Ok::<_, ()>(played.seed)
    };
    let report = |seed| {
        reported.push(seed);
        Ok(())
    };
    let (series, stop) = (Series::new(small(), u64::MAX, 3), AtomicBool::new(false));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| series.play(&stop, || Ok(Box::new(FirstLegal)), keep, report)).unwrap();
    assert_eq!(reported, [u64::MAX, 0, 1]);
}

#[test]
fn a_stop_ends_the_game_under_way_and_starts_no_other() {
    struct Stopping;
    impl Player for Stopping {
        fn choose(&mut self, position: &Position, stop: &AtomicBool) -> Result<Direction, Ending> {
            stop.store(position.moves == 4, Ordering::Relaxed);
            FirstLegal.choose(position, stop)
        }
    }
    let (stop, mut games) = (AtomicBool::new(false), Vec::new());
    let report = |played: replay2048_bot::Played| {
        games.push((played.game.moves(), played.ending));
        Ok::<_, ()>(())
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| Series::new(small(), 1, 9).play(&stop, || Ok(Box::new(Stopping)), Ok, report))
        .unwrap();
    assert_eq!(games, [(5, Ending::Interrupted)]);
}

#[test]
fn two_games_have_a_standard_error_of_half_their_difference() {
    let games =
        [3, 1000].map(|max_moves| play(&mut FirstLegal, small(), 1, max_moves, &false.into()));
    let mut tally = Tally::default();
    tally.add(&Row::new(&games[0], None));
    assert_eq!(tally.totals().standard_error, None);
    tally.add(&Row::new(&games[1], None));
    let totals = tally.totals();
    let [low, high] = games.each_ref().map(|played| played.game.score() as f64);
    assert_eq!(
        totals.mean.zip(totals.standard_error),
        Some(((low + high) / 2.0, (high - low) / 2.0))
    );
    assert_eq!(totals.reached.last(), Some(&(games[1].game.board().max_tile(), 0.5)));
}

#[test]
fn faults_and_interruptions_count_in_the_mean_but_not_in_the_speed() {
    let whole = play(&mut FirstLegal, small(), 1, 1000, &false.into()).game;
    let unplayed = play(&mut FirstLegal, small(), 1, 0, &false.into()).game;
    let (mut tally, second) = (Tally::default(), Duration::from_secs(1));
    for ending in [Ending::Died(None), Ending::Flooded, Ending::Interrupted, Ending::Died(None)] {
        tally.add(&Row::of_attempt(1, &unplayed, second, &ending, None));
    }
    assert_eq!(
        tally.totals().to_string(),
        format!(
            "4 games: 3 faults (2 died, 1 flooded), 1 interrupted\n\
             all 4 games: mean 0 ± 0 (standard error)\nreached {} in 100.0%",
            unplayed.board().max_tile()
        )
    );
    tally.add(&Row::of_attempt(1, &whole, second, &Ending::Over, None));
    let totals = tally.totals();
    assert!((totals.mean.unwrap() * 5.0 - whole.score() as f64).abs() < 1e-9);
    assert_eq!(totals.reached.last(), Some(&(whole.board().max_tile(), 0.2)));
    assert_eq!((totals.completed, totals.moves_per_second), (1, whole.moves() as f64));
}

#[cfg(unix)]
#[test]
fn a_program_plays_a_position_that_no_local_seed_dealt() {
    use replay2048_bot::Launcher;
    use replay2048_core::Board;

    let question =
        r#"{"size":"2x2","rules":"moves","move":7,"score":9,"legal":"D","board":[[2,4],[0,0]]}"#;
    let script =
        format!("read -r line; [ \"$line\" = '{question}' ] && echo down; read line; exit 3");
    let mut program = Launcher::new(script, Duration::MAX).start().unwrap();
    let board = Board::from_tiles("2x2".parse().unwrap(), &[2, 4, 0, 0]).unwrap();
    let mut ask = || program.choose(&Position::new(board, Rules::Moves, 7, 9), &false.into());
    assert_eq!(ask(), Ok(Direction::Down));
    assert!(matches!(ask(), Err(Ending::Died(_))));
}
