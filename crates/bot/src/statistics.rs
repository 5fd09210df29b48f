//! Means and rates with their 95% intervals, and the size of a sample that shows a difference.

use serde::Serialize;

/// The normal distribution's 97.5% point.
const Z: f64 = 1.959_963_984_540_054;
/// Its 80% point.
const Z_POWER: f64 = 0.841_621_233_572_914;

/// A measured value, and the 95% interval for the true one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// What was measured.
    pub value: f64,
    /// The low and the high end. The mean of a single game has none.
    pub interval: Option<[f64; 2]>,
}

/// The mean and spread of some numbers.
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

    /// How many more numbers give the interval an 80% chance to exclude zero, if the true mean and
    /// spread are these. `None` if the mean is so near zero that it would take billions.
    pub(crate) fn more_to_settle(self) -> Option<u32> {
        // The second term makes up for Student's interval being wider than the normal one.
        let needed = (Z + Z_POWER).powi(2) * self.variance? / self.mean.powi(2) + Z * Z / 2.0;
        let more = needed.ceil() - self.count as f64;
        (more <= f64::from(u32::MAX)).then(|| more.max(1.0) as u32)
    }
}

/// The 97.5% point of Student's distribution, to five places, for one degree of freedom or more.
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

/// A share of some games, with Agresti and Coull's interval. Its made-up successes and failures
/// keep it honest with few games, and at 0 and 1.
pub(crate) fn rate(successes: usize, games: usize) -> Estimate {
    let padded = games as f64 + Z * Z;
    let middle = (successes as f64 + Z * Z / 2.0) / padded;
    let margin = Z * (middle * (1.0 - middle) / padded).sqrt();
    let interval = [middle - margin, middle + margin].map(|end| end.clamp(0.0, 1.0));
    Estimate { value: successes as f64 / games as f64, interval: Some(interval) }
}

/// B's rate minus A's, from the pairs in which only one succeeded, with Bonett and Price's
/// interval. That adds one such pair for each side, for the same reason.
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
    fn students_t_is_as_in_the_tables() {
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
        assert_eq!([1.0, -1.0].map(|mean| sample(mean).more_to_settle()), [Some(24); 2]);
        assert_eq!([0.0, 1e-9].map(|mean| sample(mean).more_to_settle()), [None; 2]);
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
    fn rates_are_covered_at_small_counts_and_at_either_end() {
        for games in [5, 10, 30] {
            for truth in (0..=200).map(|step| f64::from(step) / 200.0) {
                let hits = binomial(games, truth).filter(|it| covers(rate(it.0, games), truth));
                let coverage: f64 = hits.map(|(_, chance)| chance).sum();
                assert!(coverage > 0.89, "{games} games at {truth}: {coverage}");
            }
        }
    }

    #[test]
    fn differences_of_rates_are_covered_likewise() {
        let shares = || (0..=20).map(|step| f64::from(step) / 20.0);
        for pairs in [5, 10, 30] {
            for (split, to_b) in shares().flat_map(|split| shares().map(move |it| (split, it))) {
                let truth = split * (2.0 * to_b - 1.0);
                let mut coverage = 0.0;
                for (unlike, chance) in binomial(pairs, split) {
                    let hits = binomial(unlike, to_b)
                        .filter(|&(b, _)| covers(rate_difference(unlike - b, b, pairs), truth));
                    coverage += chance * hits.map(|(_, chance)| chance).sum::<f64>();
                }
                assert!(coverage > 0.89, "{pairs} pairs at {split}, {to_b}: {coverage}");
            }
        }
    }
}
