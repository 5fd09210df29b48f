//! Whether blunder marks fall on the moves that were made at random.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use replay2048_analysis::{Engine, Grade, Review};
use replay2048_core::Size;

use crate::players::{at_random, play};

/// A weaker player than the judge, so that its own moves are not right by definition.
pub(crate) fn run() {
    let count = |seed: u64| {
        let (mut dice, mut slips) = (Xoshiro256PlusPlus::seed_from_u64(!seed), Vec::new());
        let mut engine = Engine::with_depth(2).unwrap();
        let log = play(Size::default(), seed, usize::MAX, |game| {
            slips.push(dice.next_u64() % 50 == 0);
            if slips[game.moves()] {
                at_random(game.board(), &mut dice)
            } else {
                engine.assess(game.board()).best()
            }
        });
        let review = Review::of(&log, &Engine::default(), || ());
        let blunders =
            review.marks().filter(|(_, judgement)| judgement.grade() == Some(Grade::Blunder));
        blunders.map(|(number, _)| slips[number - 1]).collect::<Vec<bool>>()
    };
    let blunders: Vec<bool> = (0..40).flat_map(count).collect();
    let on_slips = blunders.iter().filter(|&&is_slip| is_slip).count();
    println!(
        "\nIn 40 games at depth 2 with one move in 50 at random, {on_slips} of {} blunder marks are on those moves",
        blunders.len()
    );
}
