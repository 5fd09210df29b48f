//! Means and rates with their 95% confidence intervals, and the sample size needed to show a
//! difference.

use std::iter::successors;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The 80% quantile of the standard normal distribution.
const Z_POWER: f64 = 0.841_621_233_572_914;
/// With more degrees of freedom than this, Student's quantiles are within 0.01% of the normal ones.
const MANY_DEGREES: f64 = 100_000.0;

/// How sure an interval is: 95%, or more if several must all hold with that chance (Bonferroni).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Confidence {
    other_intervals: usize,
}

impl Confidence {
    pub(crate) fn shared_by(intervals: usize) -> Self {
        Self { other_intervals: intervals.saturating_sub(1) }
    }

    fn quantile(self) -> f64 {
        1.0 - 0.025 / (self.other_intervals + 1) as f64
    }

    /// Half the interval's width, in standard errors that are known.
    fn normal(self) -> f64 {
        Normal::standard().inverse_cdf(self.quantile())
    }

    /// Half the interval's width, in standard errors that were estimated.
    fn students_t(self, degrees: f64) -> f64 {
        let students = StudentsT::new(0.0, 1.0, degrees).ok().filter(|_| degrees < MANY_DEGREES);
        students.map_or_else(|| self.normal(), |students| students.inverse_cdf(self.quantile()))
    }
}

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

    /// The variance of the mean.
    fn squared_error(self) -> Option<f64> {
        Some(self.variance? / self.count as f64)
    }

    pub(crate) fn standard_error(self) -> Option<f64> {
        self.squared_error().map(f64::sqrt)
    }

    /// The mean, with Student's interval.
    pub(crate) fn estimate(self) -> Estimate {
        Difference::Paired(self).estimate(Confidence::default())
    }
}

/// B's mean minus A's.
#[derive(Clone, Copy)]
pub(crate) enum Difference {
    /// The differences within pairs.
    Paired(Sample),
    /// A's values and B's.
    Unpaired(Sample, Sample),
}

impl Difference {
    fn mean(self) -> f64 {
        match self {
            Self::Paired(differences) => differences.mean,
            Self::Unpaired(a, b) => b.mean - a.mean,
        }
    }

    /// The variance of the mean, and its degrees of freedom. Without pairs, those are Welch's.
    fn squared_error(self) -> Option<(f64, f64)> {
        let degrees = |sample: Sample| sample.count as f64 - 1.0;
        Some(match self {
            Self::Paired(differences) => (differences.squared_error()?, degrees(differences)),
            Self::Unpaired(a, b) => {
                let (of_a, of_b) = (a.squared_error()?, b.squared_error()?);
                let spread = of_a * of_a / degrees(a) + of_b * of_b / degrees(b);
                (of_a + of_b, (of_a + of_b).powi(2) / spread)
            }
        })
    }

    pub(crate) fn estimate(self, confidence: Confidence) -> Estimate {
        let margin =
            |(squared, degrees): (f64, f64)| squared.sqrt() * confidence.students_t(degrees);
        let (value, margin) = (self.mean(), self.squared_error().map(margin));
        Estimate { value, interval: margin.map(|margin| [value - margin, value + margin]) }
    }

    /// How many more values on each side would give the interval an 80% chance of excluding zero, if
    /// the true means and variances are as measured. `None` if the difference is so near zero that it
    /// would take billions.
    pub(crate) fn extra_samples_needed(self, confidence: Confidence) -> Option<u32> {
        let (variance, count) = match self {
            Self::Paired(differences) => (differences.variance?, differences.count),
            Self::Unpaired(a, b) => (a.variance? + b.variance?, a.count.min(b.count)),
        };
        let z = confidence.normal();
        // The second term makes up for Student's interval being wider than the normal one.
        let needed = (z + Z_POWER).powi(2) * variance / self.mean().powi(2) + z * z / 2.0;
        let more = needed.ceil() - count as f64;
        (more <= f64::from(u32::MAX)).then(|| more.max(1.0) as u32)
    }
}

/// The tiles that are worth a rate: from the least of the games' largest tiles to the greatest.
pub(crate) fn tiles_between(
    max_tiles: impl Iterator<Item = u64> + Clone,
) -> impl Iterator<Item = u64> {
    let (smallest, largest) = (max_tiles.clone().min().unwrap_or(0), max_tiles.max().unwrap_or(0));
    successors(Some(smallest.max(2)), |tile| tile.checked_mul(2))
        .take_while(move |&tile| tile <= largest)
}

/// A success rate, with Agresti and Coull's interval. That method adds about two successes and two
/// failures, which keeps its coverage good with few games, and at rates of 0 and 1.
pub(crate) fn rate(successes: usize, games: usize) -> Estimate {
    let z = Confidence::default().normal();
    let padded = games as f64 + z * z;
    let middle = (successes as f64 + z * z / 2.0) / padded;
    let margin = z * (middle * (1.0 - middle) / padded).sqrt();
    let interval = [middle - margin, middle + margin].map(|end| end.clamp(0.0, 1.0));
    Estimate { value: successes as f64 / games as f64, interval: Some(interval) }
}

/// B's rate minus A's, with Bonett and Price's interval. `only_a` and `only_b` count the pairs in
/// which only that side succeeded. The method adds one to each, to keep its coverage good with few
/// pairs.
pub(crate) fn rate_difference(
    only_a: usize,
    only_b: usize,
    pairs: usize,
    confidence: Confidence,
) -> Estimate {
    let padded = pairs as f64 + 2.0;
    let [a, b] = [only_a, only_b].map(|only| (only as f64 + 1.0) / padded);
    let margin = confidence.normal() * ((a + b - (b - a).powi(2)) / padded).sqrt();
    let interval = [b - a - margin, b - a + margin].map(|end| end.clamp(-1.0, 1.0));
    Estimate { value: (only_b as f64 - only_a as f64) / pairs as f64, interval: Some(interval) }
}

/// B's rate minus A's, from each side's successes and games, with Agresti and Caffo's interval. That
/// method adds a success and a failure to each side.
pub(crate) fn unpaired_rate_difference(
    sides: [(usize, usize); 2],
    confidence: Confidence,
) -> Estimate {
    let [(a, variance_a), (b, variance_b)] = sides.map(|(successes, games)| {
        let padded = games as f64 + 2.0;
        let rate = (successes as f64 + 1.0) / padded;
        (rate, rate * (1.0 - rate) / padded)
    });
    let margin = confidence.normal() * (variance_a + variance_b).sqrt();
    let interval = [b - a - margin, b - a + margin].map(|end| end.clamp(-1.0, 1.0));
    let [a, b] = sides.map(|(successes, games)| successes as f64 / games as f64);
    Estimate { value: b - a, interval: Some(interval) }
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
            (99_999, 1.959_988),
            (100_000_000, 1.959_964),
        ] {
            let found = Confidence::default().students_t(f64::from(degrees));
            assert!((found - point).abs() < 1e-5, "{degrees}: {found}");
        }
        assert!((Confidence::shared_by(5).students_t(4.0) - 4.604_095).abs() < 1e-5);
    }

    #[test]
    fn half_a_standard_deviation_takes_34_pairs() {
        let needed = |mean| {
            Difference::Paired(Sample { count: 10, mean, variance: Some(4.0) })
                .extra_samples_needed(Confidence::default())
        };
        assert_eq!([1.0, -1.0, 0.0, 1e-9].map(needed), [Some(24), Some(24), None, None]);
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
                    let hits = binomial(discordant, to_b).filter(|&(b, _)| {
                        covers(
                            rate_difference(discordant - b, b, pairs, Confidence::default()),
                            truth,
                        )
                    });
                    coverage += chance * hits.map(|(_, chance)| chance).sum::<f64>();
                }
                assert!(coverage > 0.89, "{pairs} pairs at {split}, {to_b}: {coverage}");
            }
        }
    }
}
