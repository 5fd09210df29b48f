//! Means and rates with their 95% confidence intervals, and the sample size needed to show a
//! difference.

use serde::Serialize;

/// The 97.5% quantile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;
/// The 80% quantile of the standard normal distribution.
const Z_POWER: f64 = 0.841_621_233_572_914;

/// A measured value, and the 95% interval for the true one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// What was measured.
    pub value: f64,
    /// The interval's lower and upper bounds. The mean of a single game has no interval.
    pub interval: Option<[f64; 2]>,
}

/// The size, mean and variance of a sample.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    count: usize,
    pub(crate) mean: f64,
    /// `None` for a single number.
    variance: Option<f64>,
}

impl Sample {
    pub(crate) fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Option<Self> {
        let count = Some(values.len()).filter(|&count| count > 0)?;
        let mean = values.clone().sum::<f64>() / count as f64;
        let squares: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
        Some(Self { count, mean, variance: (count > 1).then(|| squares / (count - 1) as f64) })
    }

    pub(crate) fn standard_error(self) -> Option<f64> {
        Some((self.variance? / self.count as f64).sqrt())
    }

    /// The mean, with Student's interval.
    pub(crate) fn estimate(self) -> Estimate {
        let margin = self.standard_error().map(|error| error * students_t(self.count - 1));
        let interval = margin.map(|margin| [self.mean - margin, self.mean + margin]);
        Estimate { value: self.mean, interval }
    }

    /// How many more values would give the interval an 80% chance of excluding zero, if the true
    /// mean and variance are as measured. `None` if the mean is so near zero that it would take
    /// billions.
    pub(crate) fn extra_samples_needed(self) -> Option<u32> {
        // The second term makes up for Student's interval being wider than the normal one.
        let needed = (Z + Z_POWER).powi(2) * self.variance? / self.mean.powi(2) + Z * Z / 2.0;
        let more = needed.ceil() - self.count as f64;
        (more <= f64::from(u32::MAX)).then(|| more.max(1.0) as u32)
    }
}

/// The 97.5% quantile of Student's t distribution, to five decimal places. `degrees` must be at
/// least 1.
fn students_t(degrees: usize) -> f64 {
    const FEW: [f64; 9] = [
        12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582, 2.446_912, 2.364_624, 2.306_004,
        2.262_157,
    ];
    FEW.get(degrees - 1).copied().unwrap_or_else(|| {
        // Fisher's series in the inverse of the degrees.
        let z2 = Z * Z;
        let terms = [
            1.0,
            (z2 + 1.0) / 4.0,
            ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
            (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
            ((((79.0 * z2 + 776.0) * z2 + 1482.0) * z2 - 1920.0) * z2 - 945.0) / 92160.0,
        ];
        Z * terms.iter().rfold(0.0, |sum, term| sum / degrees as f64 + term)
    })
}

/// A success rate, with Agresti and Coull's interval. That method adds about two successes and two
/// failures, which keeps its coverage good with few games, and at rates of 0 and 1.
pub(crate) fn rate(successes: usize, games: usize) -> Estimate {
    let padded = games as f64 + Z * Z;
    let middle = (successes as f64 + Z * Z / 2.0) / padded;
    let margin = Z * (middle * (1.0 - middle) / padded).sqrt();
    let interval = [middle - margin, middle + margin].map(|end| end.clamp(0.0, 1.0));
    Estimate { value: successes as f64 / games as f64, interval: Some(interval) }
}

/// B's rate minus A's, with Bonett and Price's interval. `only_a` and `only_b` count the pairs in
/// which only that side succeeded. The method adds one to each, to keep its coverage good with few
/// pairs.
pub(crate) fn rate_difference(only_a: usize, only_b: usize, pairs: usize) -> Estimate {
    let padded = pairs as f64 + 2.0;
    let [a, b] = [only_a, only_b].map(|only| (only as f64 + 1.0) / padded);
    let margin = Z * ((a + b - (b - a).powi(2)) / padded).sqrt();
    let interval = [b - a - margin, b - a + margin].map(|end| end.clamp(-1.0, 1.0));
    Estimate { value: (only_b as f64 - only_a as f64) / pairs as f64, interval: Some(interval) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_t_matches_the_published_tables() {
        for (degrees, point) in [
            (1, 12.706_205),
            (9, 2.262_157),
            (10, 2.228_139),
            (30, 2.042_272),
            (100, 1.983_972),
            (1000, 1.962_339),
        ] {
            assert!((students_t(degrees) - point).abs() < 1e-5, "{degrees}");
        }
    }

    #[test]
    fn half_a_standard_deviation_takes_34_pairs() {
        let sample = |mean| Sample { count: 10, mean, variance: Some(4.0) };
        assert_eq!([1.0, -1.0].map(|mean| sample(mean).extra_samples_needed()), [Some(24); 2]);
        assert_eq!([0.0, 1e-9].map(|mean| sample(mean).extra_samples_needed()), [None; 2]);
    }

    /// The chance of each number of successes.
    fn binomial(games: usize, chance: f64) -> impl Iterator<Item = (usize, f64)> {
        (0..=games).map(move |won| {
            let ways: f64 = (0..won).map(|at| (games - at) as f64 / (at + 1) as f64).product();
            (won, ways * chance.powi(won as i32) * (1.0 - chance).powi((games - won) as i32))
        })
    }

    fn covers(estimate: Estimate, truth: f64) -> bool {
        estimate.interval.is_some_and(|[low, high]| (low..=high).contains(&truth))
    }

    #[test]
    fn the_interval_of_a_rate_covers_the_truth_with_few_games_and_extreme_rates() {
        for games in [5, 10, 30] {
            for truth in (0..=200).map(|step| f64::from(step) / 200.0) {
                let hits =
                    binomial(games, truth).filter(|&(won, _)| covers(rate(won, games), truth));
                let coverage: f64 = hits.map(|(_, chance)| chance).sum();
                assert!(coverage > 0.89, "{games} games at {truth}: {coverage}");
            }
        }
    }

    #[test]
    fn the_interval_of_a_difference_of_rates_covers_the_truth() {
        let shares = || (0..=20).map(|step| f64::from(step) / 20.0);
        for pairs in [5, 10, 30] {
            for (split, to_b) in shares().flat_map(|split| shares().map(move |to_b| (split, to_b)))
            {
                let truth = split * (2.0 * to_b - 1.0);
                let mut coverage = 0.0;
                for (discordant, chance) in binomial(pairs, split) {
                    let hits = binomial(discordant, to_b)
                        .filter(|&(b, _)| covers(rate_difference(discordant - b, b, pairs), truth));
                    coverage += chance * hits.map(|(_, chance)| chance).sum::<f64>();
                }
                assert!(coverage > 0.89, "{pairs} pairs at {split}, {to_b}: {coverage}");
            }
        }
    }
}
