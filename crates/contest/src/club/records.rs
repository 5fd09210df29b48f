//! Members' bests, ratings and leaderboards.

use replay2048_core::Size;
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use super::MemberId;

/// A rating comes from this many of a player's best-scoring games.
pub const RATED_GAMES: usize = 10;

/// The rating that competitive players know, from the mean board sum of a player's
/// [best games](RATED_GAMES). Only the [usual sizes](super::SIZES) have one.
pub fn rating(size: Size, mean_sum: f64) -> Option<f64> {
    let (size, bits) = (size.landscape(), mean_sum.log2());
    Some(match (size.rows(), size.columns()) {
        (4, 4) => 562.5 * bits - 6000.0,
        (3, 4) => 562.5 * bits - 4280.0,
        (3, 3) => 800.0 * bits - 5468.0,
        (2, 4) => 0.996313_f64.powf(mean_sum - 2365.0) + 2000.0 * bits - 16531.0,
        _ => return None,
    })
}

/// A member as `GET /api/players/NAME` gives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// Their name.
    pub player: String,
    /// Their id.
    pub member: MemberId,
    /// Their team.
    pub team: Option<String>,
    /// Each size on which a game of theirs counts, the most played first.
    pub sizes: Vec<SizeRecord>,
}

/// What a member has done on one size, in the games that count for leaderboards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizeRecord {
    /// The size. It stands for its transpose too.
    #[serde(with = "As::<DisplayFromStr>")]
    pub size: Size,
    /// The number of games.
    pub games: u64,
    /// The highest score.
    pub best_score: u64,
    /// The [`rating`], once there are enough games.
    pub rating: Option<f64>,
}

/// A sealed game, as `GET /api/players/NAME/games` lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayedGame {
    /// The game's id.
    pub id: String,
    /// Where it was played.
    #[serde(with = "As::<DisplayFromStr>")]
    pub contest: ContestName,
    /// The board.
    #[serde(with = "As::<DisplayFromStr>")]
    pub size: Size,
    /// The score.
    pub score: u64,
    /// The board sum.
    pub sum: u64,
    /// When it ended.
    #[serde(with = "As::<DisplayFromStr>")]
    pub ended: Moment,
    /// Whether it counts for leaderboards.
    pub ranked: bool,
    /// The attempt's commitment, which no other game has.
    #[serde(with = "hex")]
    pub commitment: [u8; 32],
    /// The path of its page.
    pub page: String,
}

/// The games that a leaderboard covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Period {
    /// Every game.
    #[default]
    All,
    /// Those that ended in the last seven days.
    Week,
}

/// The order of a leaderboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum RankedBy {
    /// The best score.
    #[default]
    Score,
    /// The rating. A member who has none is left out.
    Rating,
}

/// One member on a leaderboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeaderRow {
    /// The rank, counted from 1. Equal results share one.
    pub rank: usize,
    /// Their name.
    pub player: String,
    /// Their id.
    pub member: MemberId,
    /// Their best score in the period.
    pub score: u64,
    /// Their rating from the period's games.
    pub rating: Option<f64>,
    /// The key in the link to the game with that score, `/g/KEY`.
    pub game: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_size_has_its_own_rating() {
        let rated = |size: &str, sum| rating(size.parse().unwrap(), sum).map(f64::round);
        assert_eq!(rated("4x4", 65536.0), Some(3000.0));
        assert_eq!(rated("4x3", 4096.0), Some(2470.0));
        assert_eq!(rated("3x3", 1024.0), Some(2532.0));
        assert_eq!(rated("2x4", 512.0), Some(2408.0));
        assert_eq!(rated("5x5", 65536.0), None);
    }
}
