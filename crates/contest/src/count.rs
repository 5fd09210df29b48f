//! What a contest ranks its players by.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use replay2048_core::Board;
use replay2048_record::text::grouped;
use serde::{Deserialize, Serialize};

/// Ratios and weighted totals are whole numbers of these, so that they compare exactly.
const MILLIONTHS: u64 = 1_000_000;
/// With more games, a weighted total could overflow.
const MAX_WEIGHTED_GAMES: u32 = 1000;

/// What one game is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Its score.
    #[default]
    Score,
    /// Its [board sum](board_sum).
    Sum,
}

/// The sum of the tiles on a board.
pub fn board_sum(board: &Board) -> u64 {
    board.tiles().sum()
}

/// The text was not a [`Measure`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a measure is score, or sum for the sum of the tiles at the end")]
pub struct ParseMeasureError;

impl FromStr for Measure {
    type Err = ParseMeasureError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "score" => Ok(Self::Score),
            "sum" => Ok(Self::Sum),
            _ => Err(ParseMeasureError),
        }
    }
}

/// How a player's games make their result. It displays as it is parsed: `best`, `mean:3`,
/// `weighted:5:0.6`, `race:2048`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Count {
    /// By each player's best game.
    #[default]
    Best,
    /// By the mean of each player's best games. Missing games count 0.
    Mean(NonZeroU32),
    /// By the sum of each player's best games, where each weighs the ratio times the one before.
    Weighted(NonZeroU32, Ratio),
    /// By the least time to a tile, where the game ends.
    Race(u64),
}

/// A number above 0 and at most 1, to six decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio(u32);

impl Ratio {
    fn new(ratio: f64) -> Option<Self> {
        let millionths = (ratio * MILLIONTHS as f64).round();
        (1.0..=MILLIONTHS as f64).contains(&millionths).then_some(Self(millionths as u32))
    }

    /// The weight of each game, the best first.
    pub fn weights(self) -> impl Iterator<Item = f64> {
        // Unlike `powi`, multiplication gives the same result on every machine.
        std::iter::successors(Some(1.0), move |weight| Some(weight * self.get()))
    }

    fn get(self) -> f64 {
        f64::from(self.0) / MILLIONTHS as f64
    }
}

/// A result in a form that compares exactly, where the higher is the better.
/// [`Count::score`] gives the figure that people see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Total(pub i64);

impl Count {
    /// The most games of one player that count.
    pub fn games(self) -> usize {
        match self {
            Self::Mean(games) | Self::Weighted(games, _) => games.get() as usize,
            Self::Best | Self::Race(_) => 1,
        }
    }

    /// The tile that ends a race.
    pub fn target(self) -> Option<u64> {
        if let Self::Race(tile) = self { Some(tile) } else { None }
    }

    /// Whether one game's measure decides, as it also does in a mean of one.
    pub fn is_best_game(self) -> bool {
        self.games() == 1 && self.target().is_none()
    }

    /// Adds up the games that count, the best first. Each is given as its measure, or in a race as
    /// minus its milliseconds. There is no total without a game.
    pub fn total(self, merits: impl IntoIterator<Item = i64>) -> Option<Total> {
        let merits = merits.into_iter().take(self.games());
        let Self::Weighted(_, ratio) = self else {
            return merits.reduce(i64::saturating_add).map(Total);
        };
        let weighted = merits.zip(ratio.weights()).map(|(merit, weight)| merit as f64 * weight);
        let sum = weighted.reduce(|sum, next| sum + next)?;
        Some(Total((sum * MILLIONTHS as f64).round() as i64))
    }

    /// What a total comes to, in points or in a race's milliseconds.
    pub fn score(self, Total(total): Total) -> Score {
        let divisor = match self {
            Self::Mean(games) => games.get().into(),
            Self::Weighted(..) => MILLIONTHS,
            Self::Best | Self::Race(_) => 1,
        };
        match total.unsigned_abs() {
            total if total % divisor == 0 => Score::Whole(total / divisor),
            total => Score::Fraction(total as f64 / divisor as f64),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Best => f.write_str("best"),
            Self::Mean(games) => write!(f, "mean:{games}"),
            Self::Weighted(games, ratio) => write!(f, "weighted:{games}:{}", ratio.get()),
            Self::Race(tile) => write!(f, "race:{tile}"),
        }
    }
}

/// The text was not a [`Count`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a count is best; mean:K with K from 1; weighted:K:RATIO with K up to {MAX_WEIGHTED_GAMES} and \
     a ratio above 0 and at most 1, such as weighted:5:0.6; or race:TILE with a tile from 8, such \
     as race:2048"
)]
pub struct ParseCountError;

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let is_made_by_merging = |tile: &u64| tile.is_power_of_two() && *tile >= 8;
        let count = match text.split(':').map(str::trim).collect::<Vec<_>>()[..] {
            ["best"] => Some(Self::Best),
            ["mean", games] => games.parse().ok().map(Self::Mean),
            ["weighted", games, ratio] => {
                let games = games.parse().ok();
                let games = games.filter(|games: &NonZeroU32| games.get() <= MAX_WEIGHTED_GAMES);
                let ratio = ratio.replace(',', ".").parse().ok().and_then(Ratio::new);
                games.zip(ratio).map(|(games, ratio)| Self::Weighted(games, ratio))
            }
            ["race", tile] => tile.parse().ok().filter(is_made_by_merging).map(Self::Race),
            _ => None,
        };
        count.ok_or(ParseCountError)
    }
}

/// Points, or a race's milliseconds. In JSON it is just the number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Score {
    /// A whole number.
    Whole(u64),
    /// A mean or a weighted sum that is not a whole number.
    Fraction(f64),
}

impl Score {
    /// The score as people read it: `20,316`, `1,204.33`, or a race's `2:05.310`.
    pub fn shown(self, count: Count) -> String {
        match (self, count) {
            (Self::Whole(millis), Count::Race(_)) => {
                format!("{}:{:02}.{:03}", millis / 60_000, millis / 1000 % 60, millis % 1000)
            }
            (Self::Whole(points), _) => grouped(points),
            (Self::Fraction(mean), _) => {
                let hundredths = (mean * 100.0).round() as u64;
                format!("{}.{:02}", grouped(hundredths / 100), hundredths % 100)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weighted_count_weighs_each_game_less_and_ties_exactly() {
        let count: Count = " Weighted : 3 : 0,6".parse().unwrap();
        assert_eq!(count.to_string(), "weighted:3:0.6");
        let score = |games: &[i64]| count.total(games.to_vec()).map(|total| count.score(total));
        assert_eq!(score(&[1000, 500, 100, 90]), Some(Score::Whole(1336)));
        assert_eq!(score(&[10, 2]), Some(Score::Fraction(11.2)));
        assert_eq!(score(&[]), None);
        assert_eq!(count.total([16, 5, 0]), count.total([13, 10, 0]));
    }

    #[test]
    fn a_weighted_count_needs_games_and_a_ratio_up_to_one() {
        for wrong in ["3", "0:0.5", "3:0", "3:1.5", "3:-1", "3:nan", "3:60%", "1001:0.5"] {
            assert_eq!(format!("weighted:{wrong}").parse::<Count>(), Err(ParseCountError));
        }
    }
}
