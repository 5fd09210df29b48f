//! The engine and its reviews, through the public items.

use replay2048_analysis::{Engine, Grade, Outlook, Review};
use replay2048_core::{Board, Direction, Game, Symmetry};

use crate::support::{circling, play};

fn board(size: &str, tiles: &[u64]) -> Board {
    Board::from_tiles(size.parse().unwrap(), tiles).unwrap()
}

#[test]
fn the_engine_plays_every_size_and_outlasts_a_player_with_no_plan() {
    let mut engine = Engine::with_depth(2).unwrap();
    for (rows, columns) in (2..=8).flat_map(|rows| (2..=8).map(move |columns| (rows, columns))) {
        let log = play(&format!("{rows}x{columns}"), 1, 30, |game| engine.best_move(game.board()));
        assert!(log.moves().len() == 30 || log.play_out().game.is_over());
    }
    for size in ["3x3", "3x4", "4x4"] {
        let mut total = |is_engine: bool| -> usize {
            let mut choose = |game: &Game| {
                if is_engine { engine.best_move(game.board()) } else { circling(game) }
            };
            (0..5).map(|seed| play(size, seed, 2000, &mut choose).moves().len()).sum()
        };
        assert!(total(true) > 2 * total(false), "{size}");
    }
}

#[test]
fn the_engine_plays_and_judges_boards_with_the_largest_tiles() {
    let chain: Vec<u64> = (3..=17).rev().map(|exponent| 1 << exponent).chain([0]).collect();
    let pair = [32768, 32768, 65536, 2, 4, 8, 16, 32, 8, 16, 32, 64, 16, 32, 64, 128];
    for tiles in [&chain[..], &pair] {
        let (mut engine, board) = (Engine::default(), board("4x4", tiles));
        let assessment = engine.assess(&board);
        for direction in Direction::ALL {
            assert_eq!(assessment.outlook(direction).is_some(), board.slide(direction).is_some());
            assert_eq!(engine.judge(&board, direction).is_some(), board.slide(direction).is_some());
        }
    }
}

#[test]
fn walking_into_certain_death_is_a_blunder_and_a_forced_move_is_not() {
    // Right leaves a gap whose neighbours match no spawn. Up opens up merges.
    let trap = [128, 32, 128, 0, 16, 8, 16, 64, 512, 128, 256, 16, 8, 16, 8, 32];
    let judgement = Engine::default().judge(&board("4x4", &trap), Direction::Right).unwrap();
    assert_eq!((judgement.grade(), judgement.best()), (Some(Grade::Blunder), Direction::Up));
    assert_eq!(judgement.assessment().outlook(Direction::Right).unwrap().risk, 1.0);

    let forced =
        Engine::default().judge(&board("2x3", &[8, 16, 32, 0, 0, 0]), Direction::Down).unwrap();
    assert!(forced.is_forced() && forced.grade().is_none() && forced.cost().loss == 0.0);
}

#[test]
fn a_review_is_the_same_on_any_number_of_threads_and_with_any_history() {
    for size in ["4x4", "3x4"] {
        let log = play(size, 3, 400, circling);
        let on = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Review::of(&log, &Engine::default(), || ()))
        };
        let mut fresh = Review::default();
        log.steps().for_each(|step| {
            fresh.push(Engine::default().judge(&step.before, step.turn.direction).unwrap())
        });
        assert!(on(1) == fresh && on(3) == fresh);
        assert!(fresh.accuracy().unwrap() < 99.0 && fresh.marks().count() > 0);
    }
}

#[test]
fn the_turning_point_is_where_good_play_stopped() {
    let mut engine = Engine::default();
    let log = play("4x4", 1, 9999, |game| {
        if game.moves() < 900 { engine.best_move(game.board()) } else { circling(game) }
    });
    let review = Review::of(&log, &engine, || ());
    assert!(review.marks().all(|(number, _)| number > 900));
    assert!(review.turning_point() > Some(900));
}

#[test]
fn a_blunder_is_no_turning_point_if_the_game_outgrows_the_points() {
    let (mut engine, mut review) = (Engine::default(), Review::default());
    let risky = board("4x4", &[2, 4, 2, 2, 16, 32, 16, 8, 2, 128, 64, 32, 256, 2, 4, 16]);
    review.push(engine.judge(&risky, Direction::Left).unwrap());
    assert_eq!(review.turning_point(), Some(1));
    let mut huge: Vec<u64> = (3..=16).map(|exponent| 1 << exponent).collect();
    huge.extend([0, 0]);
    let judgement = engine.judge(&board("4x4", &huge), Direction::Right).unwrap();
    assert_eq!(judgement.outlook().points, None);
    review.push(judgement);
    assert_ne!(review.turning_point(), Some(1));
}

/// Each floor is about two thirds of what the engine scores on these seeds.
#[test]
fn the_engines_mean_score_on_fixed_seeds_stays_above_a_floor() {
    for (size, depth, games, floor) in [
        ("4x4", 1, 40, 180_000),
        ("4x4", 2, 4, 250_000),
        ("3x3", 2, 40, 3400),
        ("3x4", 2, 10, 28_000),
    ] {
        let mut engine = Engine::with_depth(depth).unwrap();
        let score = |seed| {
            let log = play(size, seed, usize::MAX, |game| engine.best_move(game.board()));
            log.play_out().game.score()
        };
        let mean = (0..games).map(score).sum::<u64>() / games;
        assert!(mean >= floor, "{size} at depth {depth} scores {mean}");
    }
}

#[test]
fn one_board_has_one_answer_however_it_is_asked_for_or_turned() {
    let mut engine = Engine::default();
    for size in ["4x4", "3x4", "2x5"] {
        for step in play(size, 2, 400, circling).steps().step_by(5) {
            let (board, assessment) = (step.before, Engine::default().assess(&step.before));
            for direction in board.legal_moves() {
                assert_eq!(engine.judge(&board, direction).unwrap().assessment(), &assessment);
            }
            let turn = Symmetry::ALL[step.after.moves() % 8];
            let turned = engine.assess(&turn.board(&board));
            for direction in Direction::ALL {
                let figures = |outlook: Outlook| (outlook.points, outlook.chance, outlook.risk);
                assert_eq!(
                    turned.outlook(turn.direction(direction)).map(figures),
                    assessment.outlook(direction).map(figures)
                );
            }
        }
    }
}

#[test]
fn a_board_that_is_nearly_lost_is_worth_little() {
    let tiles = [16, 4096, 8192, 32768, 4, 512, 2048, 1024, 2, 16, 128, 256, 4, 16, 32, 2];
    let assessment = Engine::default().assess(&board("4x4", &tiles));
    let outlook = assessment.best_outlook().unwrap();
    assert_eq!(assessment.next_tile(), Some(16384));
    assert!((1000.0..9000.0).contains(&outlook.points.unwrap()), "{outlook:?}");
    assert!(outlook.chance.unwrap() < 0.06, "{outlook:?}");
}

#[test]
fn a_move_that_makes_the_next_large_tile_has_every_chance_of_it() {
    let tiles = [512, 512, 4, 2, 8, 16, 8, 4, 2, 4, 2, 8, 4, 0, 4, 2];
    let assessment = Engine::default().assess(&board("4x4", &tiles));
    assert_eq!(assessment.next_tile(), Some(1024));
    assert_eq!(assessment.outlook(Direction::Left).unwrap().chance, Some(1.0));
}

#[test]
fn with_only_risks_to_go_by_the_best_move_is_about_the_safest() {
    let mut engine = Engine::default();
    for step in
        (0..10).flat_map(|seed| play("2x5", seed, 999, circling).steps().collect::<Vec<_>>())
    {
        let assessment = engine.assess(&step.before);
        let risks = step.before.legal_moves().map(|way| assessment.outlook(way).unwrap().risk);
        assert!(assessment.best_outlook().unwrap().risk < risks.fold(1.0, f32::min) + 0.021);
    }
}
