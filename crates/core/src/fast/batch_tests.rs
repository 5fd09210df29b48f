//! Tests the stepping kernel and the afterstates against the plain rule.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::tests::levels;
use super::{Layout, MAX_SLID_EXPONENT, slide_all};
use crate::{Batch, Board, Game, Limits, Log, Moves, Rules, Size, Variant, afterstates};

fn small_sizes() -> impl Iterator<Item = Size> {
    (2..=4).flat_map(|rows| (2..=4).map(move |columns| Size::new(rows, columns).unwrap()))
}

fn random_bytes(rng: &mut impl Rng, len: usize, below: u8) -> Vec<u8> {
    (0..len).map(|_| (rng.next_u64() % u64::from(below)) as u8).collect()
}

/// Plays random moves, legal or not. A game that stops is left so for a while, and then restarted.
fn assert_steps_agree(mut fast: Batch, limits: Limits, steps: usize) {
    let (variant, len) = (fast.variant(), fast.len());
    let mut plain = Batch::with_level(None, variant, len, limits).keeping_moves();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut seeds, mut stops) = (vec![0; len], 0);
    for step in 0..steps {
        let directions = random_bytes(&mut rng, len, 255);
        let (mut seen, mut expected) = (fast.step(&directions), plain.step(&directions));
        assert_eq!(seen, expected, "{variant}, step {step}");
        for &index in &seen.stopped {
            let log = Log::from_moves(variant, seeds[index], fast.moves(index).unwrap());
            assert_eq!(log.play_out().game, fast.game(index));
            stops += 1;
        }
        if step % 5 == 0 {
            let stopped = (0..len).filter(|&index| fast.is_stopped(index));
            let games: Vec<_> = stopped.map(|index| (index, rng.next_u64())).collect();
            games.iter().for_each(|&(index, seed)| seeds[index] = seed);
            fast.restart(&games, &mut seen);
            plain.restart(&games, &mut expected);
            assert_eq!(seen, expected, "{variant}, restart at step {step}");
        }
        let index = step % len;
        fast.restore(index, &plain.game(index), plain.blocked(index), plain.moves(index).unwrap());
    }
    assert!(stops > len, "{variant}: {stops}");
}

#[test]
fn a_batch_steps_as_the_plain_rule_does() {
    for level in levels() {
        for (size, rules) in
            small_sizes().flat_map(|size| Rules::ALL.iter().map(move |&it| (size, it)))
        {
            for limits in [Limits::default(), Limits { moves: 48, blocked: 3 }] {
                let batch = Batch::with_level(Some(level), Variant::new(size, rules), 37, limits);
                assert_steps_agree(batch.keeping_moves(), limits, 500);
            }
        }
    }
}

#[test]
fn a_batch_scores_the_largest_merges() {
    let tiles = [[65536, 65536, 32768, 32768], [16384; 4], [2, 2, 0, 0], [0, 256, 256, 256]];
    let board = Board::from_tiles(Size::default(), tiles.as_flattened()).unwrap();
    for level in levels() {
        let mut game = Game::from_board(board, Rules::Classic, 7);
        let mut batch = Batch::with_level(Some(level), game.variant(), 1, Limits::default());
        batch.restore(0, &game, 0, Moves::new());
        assert_eq!(batch.step(&[3]).points, [131_072 + 65_536 + 65_536 + 4 + 512]);
        game.play(crate::Direction::Left).unwrap();
        assert_eq!(batch.game(0), game);
    }
}

#[test]
fn afterstates_are_those_of_the_plain_rule() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for (level, size) in
        levels().into_iter().flat_map(|it| small_sizes().map(move |size| (it, size)))
    {
        for (boards, kinds, lowest) in
            [(0, 1, 0), (1, 3, 0), (1001, 4, 0), (50, 18, 0), (50, 2, 26)]
        {
            let mut cells = random_bytes(&mut rng, boards * size.cells(), kinds);
            cells.iter_mut().for_each(|cell| *cell += lowest);
            let expected = crate::afterstates::by_plain_rule(size, &cells).unwrap();
            assert_eq!(slide_all(level, &Layout::of(size).unwrap(), &cells), expected, "{size}");
        }
    }
}

#[test]
fn a_legal_mask_has_the_slides_that_change_the_board() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for size in super::tests::sizes() {
        for (kinds, lowest) in [(2, 0), (12, 0), (40, 1)].repeat(50) {
            let cells = random_bytes(&mut rng, size.cells(), kinds);
            let cells = Vec::from_iter(cells.iter().map(|cell| cell + lowest));
            let expected = crate::afterstates::by_plain_rule(size, &cells).unwrap().legal;
            assert_eq!(Board::from_exponents(size, &cells).unwrap().legal_mask(), *expected);
        }
    }
}

#[test]
fn afterstates_of_huge_tiles_do_not_overflow() {
    let all = afterstates(Size::default(), &[MAX_SLID_EXPONENT + 1; 16]).unwrap();
    assert_eq!(all.points, [1 << 32; 4]);
    assert!(afterstates(Size::default(), &[49; 16]).is_err());
    assert!(afterstates(Size::default(), &[1; 17]).is_err());
}
