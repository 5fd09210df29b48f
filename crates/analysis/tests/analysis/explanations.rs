//! Explanations of marks, and accounts of how games end.

use replay2048_analysis::{Engine, Review};
use replay2048_core::{Board, Direction};

use crate::support::{circling, play};

#[test]
fn the_spawns_that_end_the_game_are_named_with_their_chance() {
    // Right leaves one gap, at the top left, and only a 4 there can merge.
    let tiles = [128, 32, 128, 0, 4, 8, 16, 64, 512, 128, 256, 16, 8, 16, 8, 32];
    let (board, mut engine) =
        (Board::from_tiles(Default::default(), &tiles).unwrap(), Engine::default());
    let judgement = engine.judge(&board, Direction::Right).unwrap();
    let why = engine.explain(&board, &judgement).unwrap();
    let [only] = why.punishing[..] else { panic!("{why:?}") };
    assert_eq!((only.spawn.cell(), only.spawn.tile(), only.outlook), (0, 2, None));
    assert_eq!(why.punishing_chance(), 0.9);
    assert!(why.played_line.len() == 1 && why.played_line[0].board.is_over());
    let words = why.sentences().join(" ");
    assert!(words.contains("a new 2 (90% likely) ends the game"), "{words}");

    let best = engine.judge(&board, judgement.best()).unwrap();
    assert_eq!(engine.explain(&board, &best), None);
}

#[test]
fn every_mark_has_legal_lines_that_go_on_with_the_engines_moves() {
    let mut engine = Engine::default();
    for size in ["4x4", "4x3", "2x5"] {
        let log = play(size, 5, 999, circling);
        let (review, steps) = (Review::of(&log, &engine, || ()), log.steps().collect::<Vec<_>>());
        assert!(review.marks().count() > 0, "{size}");
        for (number, judgement) in review.marks() {
            let why = engine.explain(&steps[number - 1].before, judgement).unwrap();
            let all = why.punishing.iter().chain(&why.sparing);
            assert!((all.map(|outcome| outcome.chance).sum::<f32>() - 1.0).abs() < 1e-5);
            assert!(why.punishing.iter().any(|outcome| outcome.spawn == why.played_line[0].spawn));
            for (line, first) in
                [(&why.played_line, judgement.played()), (&why.best_line, judgement.best())]
            {
                let (mut board, mut direction) = (why.board, Some(first));
                for step in line {
                    assert_eq!(Some(step.direction), direction);
                    board =
                        board.slide(step.direction).unwrap().board.with_spawn(step.spawn).unwrap();
                    assert_eq!(board, step.board);
                    direction = engine.assess(&board).best();
                }
                assert!(line.len() == 5 || board.is_over());
            }
        }
    }
}

#[test]
fn every_lost_game_has_an_account_that_ends_with_its_last_spawn() {
    let mut engine = Engine::with_depth(2).unwrap();
    for (size, seed) in ["2x2", "2x3", "3x3", "2x5", "3x4", "4x4"].into_iter().zip(0..) {
        let mut log = play(size, seed, usize::MAX, circling);
        let review = Review::of(&log, &engine, || ());
        let (ending, last) =
            (engine.explain_ending(&log, &review).unwrap(), log.steps().last().unwrap());
        let fatal = ending.spawns.last().unwrap();
        assert_eq!((fatal.after_move, fatal.spawn), (last.after.moves(), last.turn.spawn));
        assert!([0.1, 0.9, 1.0].iter().any(|chance| (fatal.chance - chance).abs() < 1e-5));
        let later_marks = review.marks().filter(|&(number, _)| number >= ending.from.0);
        assert!(
            later_marks.map(|(number, _)| number).eq(ending.errors.iter().map(|error| error.0))
        );

        log.truncate(last.after.moves() - 1);
        let unfinished = Review::of(&log, &engine, || ());
        assert_eq!(engine.explain_ending(&log, &unfinished), None);
    }
}

#[test]
fn a_game_that_the_engine_lost_is_put_down_to_its_spawns() {
    let mut engine = Engine::with_depth(2).unwrap();
    let log = play("3x3", 1, usize::MAX, |game| engine.best_move(game.board()));
    let review = Review::of(&log, &engine, || ());
    let words = engine.explain_ending(&log, &review).unwrap().sentences().join(" ");
    assert!(words.contains("There was no error") && words.contains("ended the game"), "{words}");
}
