//! The charts of a player's progress on one size.

use std::cmp::Reverse;

use replay2048_contest::club::{RATED_GAMES, rating};

use super::words::signed;
use crate::store::progress::{CountedGame, Progress};

/// The charts and the tile rates come from up to this many of the latest games.
pub(crate) const CHARTED_GAMES: usize = 1000;
/// The line through the scores is their mean over this many games.
pub(super) const MEAN_GAMES: usize = 10;
/// The side of a chart's `viewBox`.
const SIDE: f64 = 1000.0;
/// How many tiles have their rate shown, from the largest that was made down to the first that
/// always was.
const SHOWN_TILES: usize = 5;

/// Values for each game in order, as the data of SVG paths.
pub(super) struct Chart {
    pub(super) dots: String,
    pub(super) line: String,
    pub(super) highest: String,
    pub(super) lowest: String,
}

pub(super) struct TileRate {
    pub(super) exponent: u32,
    /// The games in which it, or a larger tile, was made.
    pub(super) games: usize,
    pub(super) percent: String,
}

impl Chart {
    /// The bottom of the chart is `lowest`.
    fn new(dots: &[f64], line: &[f64], lowest: f64) -> Self {
        let highest = dots.iter().chain(line).fold(lowest, |highest, &value| highest.max(value));
        let points = |values: &[f64]| -> Vec<String> {
            let point = |(index, value): (usize, &f64)| {
                let across = index as f64 / (values.len() - 1).max(1) as f64;
                let up = (value - lowest) / (highest - lowest).max(1.0);
                format!("{:.0} {:.0}", SIDE * across, SIDE * (1.0 - up))
            };
            values.iter().enumerate().map(point).collect()
        };
        Self {
            dots: points(dots).iter().map(|point| format!("M{point}h0")).collect(),
            line: format!("M{}", points(line).join("L")),
            highest: signed(highest),
            lowest: signed(lowest),
        }
    }

    /// Each game's score, and the mean of the last few. One game makes no chart.
    pub(super) fn of_scores(games: &[CountedGame]) -> Option<Self> {
        let scores: Vec<f64> = games.iter().map(|game| game.score as f64).collect();
        let mean = |end: usize| {
            let latest = &scores[end.saturating_sub(MEAN_GAMES)..end];
            latest.iter().sum::<f64>() / latest.len() as f64
        };
        let means: Vec<f64> = (1..=scores.len()).map(mean).collect();
        (games.len() > 1).then(|| Self::new(&scores, &means, 0.0))
    }

    /// The rating after each game since there was one.
    pub(super) fn of_ratings(Progress { record, games, earlier_best }: &Progress) -> Option<Self> {
        let mut best = earlier_best.clone();
        let ratings = games.iter().filter_map(|game| {
            best.push((game.score, game.sum));
            best.sort_by_key(|&game| Reverse(game));
            best.truncate(RATED_GAMES);
            let mean_sum =
                best.iter().map(|&(_, sum)| sum as f64).sum::<f64>() / RATED_GAMES as f64;
            rating(record.size, mean_sum).filter(|_| best.len() == RATED_GAMES)
        });
        let ratings: Vec<f64> = ratings.collect();
        let lowest = ratings.iter().copied().reduce(f64::min)?;
        (record.rating.is_some() && ratings.len() > 1).then(|| Self::new(&[], &ratings, lowest))
    }
}

pub(super) fn tile_rates(games: &[CountedGame]) -> Vec<TileRate> {
    let largest = games.iter().filter_map(|game| game.tile.checked_ilog2()).max().unwrap_or(0);
    let rate = |exponent: u32| {
        let made = games.iter().filter(|game| game.tile >> exponent > 0).count();
        let percent = replay2048_analysis::Percent(made as f32 / games.len() as f32).to_string();
        TileRate { exponent, games: made, percent }
    };
    let mut rates: Vec<TileRate> = (2..=largest).rev().take(SHOWN_TILES).map(rate).collect();
    rates.dedup_by(|smaller, larger| smaller.games == games.len() && larger.games == games.len());
    rates
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(scores_and_tiles: &[(u64, u64)]) -> Vec<CountedGame> {
        let game = |&(score, tile)| CountedGame { score, sum: 2 * tile, tile };
        scores_and_tiles.iter().map(game).collect()
    }

    #[test]
    fn scores_rise_from_zero_and_their_line_is_the_mean_so_far() {
        let chart = Chart::of_scores(&games(&[(1000, 128), (4000, 256), (1000, 128)])).unwrap();
        assert_eq!(chart.dots, "M0 750h0M500 0h0M1000 750h0");
        assert_eq!(chart.line, "M0 750L500 375L1000 500");
        assert_eq!([chart.lowest, chart.highest], ["0", "4,000"]);
    }

    #[test]
    fn a_rating_counts_the_games_before_the_chart() {
        let size = Default::default();
        let record = replay2048_contest::club::SizeRecord {
            size,
            games: 1002,
            best_score: 9,
            rating: Some(0.0),
        };
        let (games, earlier_best) =
            (games(&[(1, 2), (9, 11 * 2048)]), vec![(5, 4096); RATED_GAMES]);
        let chart = Chart::of_ratings(&Progress { record, games, earlier_best }).unwrap();
        assert_eq!([chart.lowest, chart.highest], ["750", "1,313"]);
    }

    #[test]
    fn a_larger_tile_counts_for_the_smaller_ones() {
        let rates = tile_rates(&games(&[(0, 16), (0, 64), (0, 64), (0, 8)]));
        let rates: Vec<_> =
            rates.iter().map(|rate| format!("{} {}", 1 << rate.exponent, rate.percent)).collect();
        assert_eq!(rates, ["64 50%", "32 50%", "16 75%", "8 100%"]);
    }
}
