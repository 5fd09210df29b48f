//! Reviews by perfect play, and what is said beside a review.

use std::ops::ControlFlow;

use replay2048_analysis::tables::Exact;
use replay2048_analysis::{Caveat, Engine, Review};
use replay2048_core::{Board, Direction, Game, Log, Rules, Spawn, Variant};

use crate::support::{circling, play};

fn solved(size: &str) -> (Exact, Engine) {
    let table = Exact::build(size.parse().unwrap(), |_| ControlFlow::Continue(())).unwrap();
    (table.clone(), Engine::default().with_table(table))
}

fn best_value(table: &Exact, board: &Board) -> f32 {
    table.move_values(board).unwrap().into_iter().flatten().fold(0.0, f32::max)
}

#[test]
fn an_exact_table_gives_the_true_loss_and_grades_by_its_share_of_the_points() {
    let (table, mut engine) = solved("2x3");
    let (mut large, mut small, mut ties) = (0, 0, 0);
    for step in
        (0..60).flat_map(|seed| play("3x2", seed, 999, circling).steps().collect::<Vec<_>>())
    {
        let (played, best) = (step.turn.direction, best_value(&table, &step.before));
        let values = table.move_values(&step.before).unwrap();
        let lost = best - values[played as usize].unwrap();
        let judgement = engine.judge(&step.before, played).unwrap();
        assert!(judgement.assessment().is_exact());
        assert!((judgement.cost().points.unwrap() - lost).abs() < 1e-3);
        assert!(best - values[judgement.best() as usize].unwrap() < 1e-3);
        if lost == 0.0 {
            assert_eq!((judgement.best(), judgement.cost().loss), (played, 0.0));
            ties += usize::from(judgement.assessment().best() != Some(played));
        } else if lost >= 0.03 * best {
            assert!(judgement.grade().is_some());
            large += 1;
        } else if lost < 0.005 * best {
            assert_eq!(judgement.grade(), None);
            small += 1;
        }
    }
    assert!(large > 20 && small > 20 && ties > 20, "{large} {small} {ties}");
}

#[test]
fn luck_in_a_split_is_what_each_spawn_gave_above_the_average() {
    let (table, engine) = solved("2x3");
    for (seed, max_moves) in [(1, 999), (2, 999), (3, 8), (4, 0)] {
        let log = play("2x3", seed, max_moves, circling);
        let surprises = log.steps().map(|step| {
            let played = table.move_values(&step.before).unwrap()[step.turn.direction as usize];
            step.turn.points as f32 + best_value(&table, step.after.board()) - played.unwrap()
        });
        let split = Review::of(&log, &engine, || ()).split().unwrap();
        assert!((split.luck - surprises.map(f64::from).sum::<f64>()).abs() < 0.01);
        assert_eq!(split.expected, best_value(&table, log.start().board()).into());
        assert_eq!(split.to_come == 0.0, log.play_out().game.is_over());
    }
}

#[test]
fn perfect_play_loses_nothing_and_the_moves_rules_have_no_split() {
    let (_, mut engine) = solved("2x3");
    let log = play("2x3", 1, 999, |game| engine.best_move(game.board()));
    let review = Review::of(&log, &engine, || ());
    assert_eq!((review.accuracy(), review.split().unwrap().lost), (Some(100.0), 0.0));

    let variant = Variant::new(log.variant().size(), Rules::Moves);
    let (mut game, mut log) = (Game::new(variant, 1), Log::seeded(variant, 1));
    while let Some(direction) = circling(&game) {
        log.push(direction, game.play(direction).unwrap().spawn);
    }
    let review = Review::of(&log, &engine, || ());
    assert!(review.is_exact() && review.split().is_none());
}

#[test]
fn a_board_that_the_table_does_not_hold_is_searched() {
    let (_, mut engine) = solved("2x2");
    let board = Board::from_tiles("2x2".parse().unwrap(), &[1024, 512, 2, 0]).unwrap();
    assert!(!engine.assess(&board).is_exact());
    assert_eq!(engine.assess(&board), Engine::default().assess(&board));
    let review = Review::of(&play("2x3", 1, 9, circling), &engine, || ());
    assert!(!review.is_exact() && review.split().is_none());
}

#[test]
fn an_exact_risk_is_the_chance_of_the_game_ending() {
    let (_, mut engine) = solved("2x2");
    let board = Board::from_tiles("2x2".parse().unwrap(), &[16, 8, 0, 2]).unwrap();
    let slid = board.slide(Direction::Left).unwrap().board;
    assert!(slid.with_spawn(Spawn::new(3, 4).unwrap()).unwrap().is_over());
    let assessment = engine.assess(&board);
    assert!(assessment.is_exact() && assessment.outlook(Direction::Left).unwrap().risk >= 0.1);
    let young = Board::from_tiles("2x3".parse().unwrap(), &[2, 2, 0, 0, 0, 0]).unwrap();
    assert_eq!(solved("2x3").1.assess(&young).outlook(Direction::Left).unwrap().risk, 0.0);
}

#[test]
fn judgements_are_streamed_in_order_until_the_caller_stops() {
    let ((_, engine), log) = (solved("2x3"), play("2x3", 1, 999, circling));
    let (whole, mut seen) = (Review::of(&log, &engine, || ()), Vec::new());
    let part = Review::streamed(&log, &engine, |judgement| {
        seen.push(*judgement);
        if seen.len() < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!((&seen[..], part.judgements()), (&whole.judgements()[..5], &seen[..]));
    assert!(whole.split().is_some() && part.split().is_none());
}

#[test]
fn a_review_says_when_its_figures_mean_little() {
    let caveats = |size: &str, moves: usize, engine: &Engine| {
        let log = play(size, 42, moves, circling);
        let review = Review::of(&log, engine, || ());
        (review.accuracy().unwrap().round(), review.caveats(log.variant()))
    };
    let few = Caveat::FewDecisions { decisions: 0, moves: 300 };
    assert_eq!(caveats("6x6", 300, &Engine::default()), (100.0, vec![Caveat::OnlyRisk, few]));
    let (careless, none) = caveats("4x4", 999, &Engine::default());
    assert!(careless < 90.0 && none.is_empty(), "{careless} {none:?}");
    assert!(caveats("3x3", 9, &Engine::default()).1.contains(&Caveat::Searched(9)));
}

#[test]
fn a_review_is_made_again_from_its_assessments_if_there_is_one_for_each_move() {
    let ((_, engine), log) = (solved("2x3"), play("2x3", 1, 999, circling));
    let review = Review::of(&log, &engine, || ());
    let all: Vec<_> = review.judgements().iter().map(|judgement| *judgement.assessment()).collect();
    assert_eq!(Review::from_assessments(&log, &engine, &all), Some(review));
    assert_eq!(Review::from_assessments(&log, &engine, &all[1..]), None);
    assert_eq!(Review::from_assessments(&log, &engine, &all.repeat(2)), None);
}
