//! The figures of a comparison, and how often their intervals hold the truth.

use std::sync::atomic::AtomicBool;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use replay2048_analysis::Engine;
use replay2048_bot::compare::{Estimate, Figures, Outcome, Verdict};
use replay2048_bot::{Ending, Player, Position, play};
use replay2048_core::{Direction, Variant};

fn figures(scores: &[(u64, u64)]) -> Figures {
    let pair = |&(a, b): &(u64, u64)| (Outcome::new(a, 64), Outcome::new(b, 128));
    Figures::of(&scores.iter().map(pair).collect::<Vec<_>>()).unwrap()
}

#[track_caller]
fn assert_near(estimate: Estimate, expected: [f64; 3]) {
    let [low, high] = estimate.interval.unwrap();
    let mut pairs = [estimate.value, low, high].into_iter().zip(expected);
    assert!(pairs.all(|(found, expected)| (found - expected).abs() < 1e-3), "{estimate:?}");
}

#[test]
fn the_interval_comes_from_the_differences_within_pairs() {
    // The differences are 1 to 5, so their standard error is the square root of 0.5.
    let figures = figures(&[(100, 101), (9000, 9002), (40, 43), (700, 704), (0, 5)]);
    assert_near(figures.score.difference, [3.0, 1.0368, 4.9632]);
    assert_eq!((figures.verdict, figures.b_wins, figures.more_games), (Verdict::BHigher, 5, None));
    let [both, only_b] = figures.tiles[..] else { panic!("{figures:?}") };
    assert_eq!((both.tile, only_b.tile), (64, 128));
    assert_near(both.rates.difference, [0.0, -0.3960, 0.3960]);
    assert_near(only_b.rates.a, [0.0, 0.0, 0.4891]);
    assert_near(only_b.rates.b, [1.0, 0.5109, 1.0]);
    assert_near(only_b.rates.difference, [1.0, 0.1958, 1.0]);
}

#[test]
fn a_verdict_takes_enough_pairs_that_differ() {
    let verdict = |parts: &[&[(u64, u64)]]| {
        let figures = figures(&parts.concat());
        (figures.verdict, figures.more_games)
    };
    assert_eq!(Figures::of(&[]), None);
    assert_eq!(figures(&[(4, 8)]).score.difference.interval, None);
    assert_eq!(verdict(&[&[(4, 4); 4]]), (Verdict::TooFew, None));
    assert_eq!(verdict(&[&[(4, 4); 5]]), (Verdict::Same, None));
    assert_eq!(verdict(&[&[(4, 4); 90], &[(4, 8); 4]]), (Verdict::TooFew, None));
    assert_eq!(verdict(&[&[(8, 4); 5]]), (Verdict::AHigher, None));
    assert_eq!(verdict(&[&[(8, 4); 3], &[(4, 8); 3]]), (Verdict::Unclear, None));
    assert_eq!(verdict(&[&[(8, 4); 2], &[(4, 8); 4]]), (Verdict::Unclear, Some(72)));
}

#[test]
fn without_pairs_the_interval_is_welchs() {
    let side =
        |scores: &[u64], tile| Vec::from_iter(scores.iter().map(|&it| Outcome::new(it, tile)));
    let (a, b) = (side(&[1, 2, 3, 4, 5], 64), side(&[10, 20, 30, 40, 50, 60], 128));
    let figures = Figures::unpaired(&a, &b).unwrap();
    // The standard error is 7.6703, with 5.0856 degrees of freedom.
    assert_near(figures.score.difference, [32.0, 12.3822, 51.6178]);
    assert_eq!((figures.verdict, figures.pairs), (Verdict::BHigher, 0));
    assert_eq!(Figures::unpaired(&a[1..], &b).unwrap().verdict, Verdict::TooFew);
    assert_eq!(Figures::unpaired(&a, &a).unwrap().verdict, Verdict::Unclear);
}

/// Takes the first legal move of a fixed list.
struct Preferring([Direction; 4]);

impl Player for Preferring {
    fn choose(&mut self, position: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
        self.0
            .into_iter()
            .find(|&direction| position.board.slide(direction).is_some())
            .ok_or(Ending::Over)
    }
}

/// Takes the move that leaves the most empty cells.
struct Greedy;

impl Player for Greedy {
    fn choose(&mut self, position: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
        let empty_cells = |&direction: &_| {
            position.board.slide(direction).map(|slide| slide.board.empty_cells().count())
        };
        position.legal().max_by_key(empty_cells).ok_or(Ending::Over)
    }
}

const CORNER: [Direction; 4] = [Direction::Down, Direction::Left, Direction::Right, Direction::Up];

/// Played games to draw samples from. Their own figures are taken as the true ones.
struct Population {
    pairs: Vec<(Outcome, Outcome)>,
    truth: Figures,
    rng: Xoshiro256PlusPlus,
}

impl Population {
    fn of(a: &mut dyn Player, b: &mut dyn Player, seeds: u64) -> Self {
        let outcome = |player: &mut dyn Player, seed| {
            Outcome::from(&play(player, Variant::default(), seed, usize::MAX, &false.into()).game)
        };
        let pairs: Vec<_> = (1..=seeds).map(|seed| (outcome(a, seed), outcome(b, seed))).collect();
        let truth = Figures::of(&pairs).unwrap();
        Self { pairs, truth, rng: Xoshiro256PlusPlus::seed_from_u64(2048) }
    }

    /// The percentage of samples of this size whose figures pass.
    fn share(&mut self, size: usize, passes: impl Fn(&Figures, &Figures) -> bool) -> f64 {
        const SAMPLES: usize = 2000;
        let mut draw = || self.pairs[self.rng.next_u64() as usize % self.pairs.len()];
        let samples = (0..SAMPLES).map(|_| (0..size).map(|_| draw()).collect::<Vec<_>>());
        let hits = samples.filter(|sample| passes(&Figures::of(sample).unwrap(), &self.truth));
        100.0 * hits.count() as f64 / SAMPLES as f64
    }

    /// With `--nocapture`, it prints a row of the table in `src/compare/README.md`.
    fn check_coverage(&mut self, name: &str, min: [f64; 5]) {
        let covers = |sample: &Figures, truth: &Figures| {
            let [low, high] = sample.score.difference.interval.unwrap();
            (low..=high).contains(&truth.score.difference.value)
        };
        let coverage = [5, 10, 30, 100, 1000].map(|size| self.share(size, covers));
        println!("{name}: {coverage:.1?}");
        let mut bounds = coverage.iter().zip(min);
        assert!(bounds.all(|(found, min)| (min..97.0).contains(found)), "{coverage:?}");

        let unpaired = [5, 10, 30, 100, 1000].map(|size| {
            let mut draw = || self.pairs[self.rng.next_u64() as usize % self.pairs.len()];
            let hits = (0..2000).filter(|_| {
                let (a, b): (Vec<_>, Vec<_>) = (0..size).map(|_| (draw().0, draw().1)).unzip();
                covers(&Figures::unpaired(&a, &b).unwrap(), &self.truth)
            });
            hits.count() as f64 / 20.0
        });
        println!("{name}, unpaired: {unpaired:.1?}");
        assert!(unpaired.iter().zip(min).all(|(found, min)| (min..97.5).contains(found)));
    }
}

#[test]
fn the_interval_covers_the_difference_of_two_simple_players() {
    Population::of(&mut Preferring(CORNER), &mut Greedy, 1000)
        .check_coverage("corner and greedy", [93.5; 5]);
}

#[test]
fn the_interval_nearly_covers_the_difference_when_one_skewed_side_dominates() {
    Population::of(&mut Preferring(CORNER), &mut Engine::with_depth(1).unwrap(), 200)
        .check_coverage("corner and engine", [90.0, 92.0, 93.5, 93.5, 93.5]);
}

#[test]
fn the_suggested_extra_games_give_a_verdict_four_times_in_five() {
    let mut population = Population::of(&mut Preferring(CORNER), &mut Greedy, 1000);
    // Find 30 pairs with no clear verdict, and take them as the whole population.
    let asks = |pairs: &[_]| Some((pairs.to_vec(), Figures::of(pairs)?.more_games?));
    let (pairs, more) =
        population.pairs.chunks(30).filter_map(asks).find(|&(_, more)| more < 200).unwrap();
    population.pairs = pairs;
    let power =
        population.share(30 + more as usize, |sample, _| sample.verdict != Verdict::Unclear);
    println!("{more} more games: {power:.1}");
    assert!((76.0..86.0).contains(&power), "{power}");
}
