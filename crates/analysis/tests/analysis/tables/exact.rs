//! Exact tables, against the plain solver and the known mean scores.

use std::cell::RefCell;
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};

use replay2048_analysis::tables::{Cache, Error, Exact, FormationTable};
use replay2048_core::{Board, Direction, Game, Rules, Variant};

use crate::tables::plain::{Solver, spawns};
use crate::tables::{assert_near, board, keep_going, size};

#[test]
fn every_reachable_board_has_the_values_that_the_plain_solver_gives() {
    for (size, boards) in [("2x2", 600), ("2x3", 80_000), ("3x2", 80_000)] {
        let size = crate::tables::size(size);
        let exact = Exact::build(size, keep_going).unwrap();
        let mut solver = Solver::new(None);
        solver.after_spawn(&Board::empty(size));
        let starts = spawns(&Board::empty(size)).into_iter();
        let mean: f64 = starts.map(|(board, chance)| chance * solver.after_spawn(&board)).sum();
        assert!((f64::from(exact.mean()) - mean).abs() < 0.002);
        assert!(solver.known.len() > boards, "{}", solver.known.len());
        for (board, &values) in &solver.known {
            assert_near(exact.move_values(board).unwrap(), values, 0.002, board);
        }
    }
}

/// Checks the mean, and that each value in a few perfect games follows from those after it.
fn check_by_playing(size_text: &str, mean: f32) {
    let exact = Exact::build(size(size_text), keep_going).unwrap();
    assert!((exact.mean() - mean).abs() < 0.05, "{}", exact.mean());
    let best = |board: &Board| {
        let values = exact.move_values(board).unwrap();
        let moves = Direction::ALL
            .into_iter()
            .filter_map(|direction| Some((direction, values[direction as usize]?)));
        moves.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    for seed in 0..5 {
        let mut game = Game::new(Variant::new(size(size_text), Rules::Classic), seed);
        while let Some((direction, value)) = best(game.board()) {
            let slide = game.board().slide(direction).unwrap();
            let after =
                |(board, chance)| chance * f64::from(best(&board).map_or(0.0, |(_, value)| value));
            let expected: f64 = spawns(&slide.board).into_iter().map(after).sum();
            assert!((slide.merged as f64 + expected - f64::from(value)).abs() < 0.01);
            game.play(direction).unwrap();
        }
        assert!(game.board().is_over());
    }
}

#[test]
fn the_means_are_the_known_ones() {
    check_by_playing("2x2", 66.96);
    check_by_playing("2x3", 480.26);
    check_by_playing("4x2", 2641.87);
}

#[test]
#[ignore = "it takes ten seconds or more"]
fn the_mean_on_3x3_is_the_known_one() {
    check_by_playing("3x3", 5468.49);
}

#[test]
fn a_board_that_no_game_reaches_has_no_values() {
    let exact = Exact::build(size("2x3"), keep_going).unwrap();
    for tiles in [[64, 64, 64, 64, 0, 0], [128, 128, 0, 0, 0, 0], [1 << 48, 0, 0, 0, 0, 2]] {
        assert_eq!(exact.move_values(&board("2x3", &tiles)), None, "{tiles:?}");
    }
    assert_eq!(exact.move_values(&board("2x2", &[2, 0, 0, 2])), None);
    assert_eq!(exact.move_values(&board("2x3", &[2, 4, 2, 4, 2, 4])), Some([None; 4]));
}

#[test]
fn ten_cells_are_too_many() {
    assert!(Exact::covers(size("3x3")) && !Exact::covers(size("2x5")));
    assert!(matches!(Exact::build(size("2x5"), keep_going), Err(Error::Size(_))));
}

#[test]
fn progress_rises_to_one_and_can_stop_either_pass() {
    let shares = RefCell::new(Vec::new());
    let record = |done| {
        shares.borrow_mut().push(done);
        keep_going(done)
    };
    Exact::build(size("2x3"), record).unwrap();
    let shares = shares.into_inner();
    assert!(shares.is_sorted() && shares[0] < 0.1 && shares.last() == Some(&1.0), "{shares:?}");
    for limit in [0.1, 0.9] {
        let stop = |done| if done > limit { ControlFlow::Break(()) } else { keep_going(done) };
        assert!(matches!(Exact::build(size("2x3"), stop), Err(Error::Stopped)));
    }
}

const _: () = {
    const fn can_be_shared<T: Clone + Send + Sync + Debug + UnwindSafe + RefUnwindSafe + Unpin>() {}
    can_be_shared::<(Exact, FormationTable, Cache)>();
};
