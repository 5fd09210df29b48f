//! Whether one player is better than another, from their games. Those on the same seeds are paired.
//!
//! [`Games::read`] replays each side's files, and [`Comparison::of`] pairs them. For games that are
//! not in files, [`Figures::of`] computes the statistics from their outcomes. Every difference is B
//! minus A, and every interval is a 95% confidence interval. `README.md` in this folder gives the
//! methods and their measured coverage.
//!
//! ```
//! use replay2048_bot::compare::{Figures, Outcome, Verdict};
//!
//! let scores = [(900, 1400), (1100, 1300), (700, 1500), (1000, 1600), (1200, 1700)];
//! let pairs = scores.map(|(a, b)| (Outcome::new(a, 64), Outcome::new(b, 128)));
//! let figures = Figures::of(&pairs).unwrap();
//! assert_eq!((figures.score.difference.value, figures.verdict), (520.0, Verdict::BHigher));
//! ```

mod figures;
mod pairing;

pub use figures::{Contrast, Figures, TileRates, Verdict};
pub use pairing::{Comparison, Group, Method};

pub use crate::results::{Games, LeftOut, Outcome, Reason, Side};
pub use crate::statistics::Estimate;
