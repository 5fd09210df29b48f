//! Formation tables, against the plain solver.

use replay2048_analysis::tables::{Cache, Error, Formation};
use replay2048_core::Board;

use crate::tables::plain::Solver;
use crate::tables::{assert_near, board, formation, keep_going};

/// Half a step of the stored chances, and a little for rounding.
const PRECISION: f64 = 1e-5;

fn orient(board: &Board, symmetry: usize) -> Board {
    let rows = board.rows();
    let tile = |cell: usize| {
        let (row, column) =
            ((cell / 4) ^ (3 * (symmetry & 1)), (cell % 4) ^ (3 * (symmetry >> 1 & 1)));
        if symmetry < 4 { rows[row][column] } else { rows[column][row] }
    };
    crate::tables::board("4x4", &(0..16).map(tile).collect::<Vec<_>>())
}

/// Every way to fill the free cells, beside large tiles that start at the target itself.
fn every_board(rows: &str, target: u64) -> impl Iterator<Item = Board> {
    let radix = u64::from(target.ilog2());
    (0..radix.pow(rows.matches('.').count() as u32)).map(move |mut digits| {
        let mut large = target / 2;
        let tiles = rows.chars().filter(|&symbol| symbol != '/').map(|symbol| {
            if symbol == 'x' {
                large *= 2;
                return large;
            }
            let exponent = digits % radix;
            digits /= radix;
            (1 << exponent) & !1
        });
        board("4x4", &tiles.collect::<Vec<_>>())
    })
}

#[test]
fn every_chance_is_what_the_plain_solver_says() {
    let folder = tempfile::tempdir().unwrap();
    for (rows, target, symmetries) in [
        ("xxxx/xxxx/x.../x...", 32, 1),
        ("xxxx/xxxx/xx../x...", 16, 8),
        ("xxx./xxx./xxx./x...", 16, 1),
        ("xxxx/.x.x/xx.x/..xx", 8, 8),
        ("xxx./xxx./..../....", 8, 1),
    ] {
        let table = Cache::at(folder.path()).solve(formation(rows, target), keep_going).unwrap();
        let mut solver = Solver::new(Some(target));
        let mut in_doubt = 0;
        for (count, board) in every_board(rows, target).enumerate() {
            for board in (count..count + symmetries)
                .map(|symmetry| orient(&board, (symmetry % symmetries + 5) % 8))
            {
                let chances = table.chances(&board).unwrap();
                assert_near(chances, solver.move_values(&board), PRECISION, &board);
                in_doubt += chances
                    .iter()
                    .flatten()
                    .filter(|chance| (0.01..0.99).contains(*chance))
                    .count();
            }
        }
        assert!(in_doubt > 100, "{rows}: {in_doubt}");
        assert_eq!(table.notice(), None);
    }
}

#[test]
fn a_board_is_covered_when_just_the_patterns_cells_are_large_and_cannot_merge() {
    let l3 = formation("L3", 64);
    let with = |changes: &[(usize, u64)]| {
        let mut tiles = [1 << 17, 4096, 2048, 2, 64, 128, 256, 32, 0, 0, 0, 0, 2, 0, 0, 4];
        changes.iter().for_each(|&(cell, tile)| tiles[cell] = tile);
        board("4x4", &tiles)
    };
    for symmetry in 0..8 {
        let covers = |changes| l3.covers(&orient(&with(changes), symmetry));
        assert!(covers(&[]));
        assert!(covers(&[(2, 64)]), "equal large tiles that do not touch");
        assert!(!covers(&[(4, 32)]), "a tile below the target in the pattern");
        assert!(!covers(&[(7, 64)]), "the target in a free cell");
        assert!(!covers(&[(4, 128)]) && !covers(&[(6, 2048)]), "large tiles that can merge");
    }
    assert!(!l3.covers(&board("2x8", &with(&[]).tiles().collect::<Vec<_>>())));
}

#[test]
fn a_target_is_a_tile_from_8_to_16384_and_the_boards_are_bounded() {
    let new = |pattern: &str, target| Formation::new(pattern.parse().unwrap(), target);
    for target in [0, 4, 100, 32768, u64::MAX] {
        assert!(matches!(new("L3", target), Err(Error::Target(_))));
    }
    assert!(matches!(new("..../..../..../....", 16384), Err(Error::TooManyBoards)));
}

#[test]
fn the_highest_target_is_not_taken_for_a_large_tile() {
    let folder = tempfile::tempdir().unwrap();
    let formation = formation("xxxx/xxxx/xxxx/x...", 16384);
    let table = Cache::at(folder.path()).solve(formation, keep_going).unwrap();
    let mut tiles: Vec<u64> = (14..27).map(|exponent| 1 << exponent).collect();
    tiles.extend([8192, 4096, 4096]);
    let chances = table.chances(&board("4x4", &tiles));
    assert_eq!(chances, Some([None, None, None, Some(1.0)]));
}

#[test]
fn a_file_is_no_larger_than_its_estimate() {
    for formation in [formation("44", 32), formation("L3", 16), formation("xxxx/xxxx/xxxx/xx..", 8)]
    {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        cache.solve(formation, keep_going).unwrap();
        let (bytes, estimate) = (cache.entries().unwrap()[0].bytes, formation.needs().disk);
        assert!(
            bytes <= estimate && estimate < 2 * bytes + 10_000,
            "{formation}: {bytes}, {estimate}"
        );
    }
}
