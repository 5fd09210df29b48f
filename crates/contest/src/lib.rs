//! Contests of 2048: their terms, the referee's protocol, the rule for names, and ranking.
//!
//! | Module | Holds |
//! |---|---|
//! | [`Terms`], [`words`] | what a contest is, and how that is described to people |
//! | [`decision`] | what its organiser has done to it |
//! | [`Link`], [`protocol`] | how a player reaches its referee, and what the two say |
//! | [`names`] | when two players' names are the same, or look alike |
//! | [`standings`], [`teams`] | ranking a refereed contest |
//! | [`series`] | rounds, and the season's table that they add up to |
//! | [`club`] | members, their ratings and leaderboards |
//! | [`export`] | its signed results, and checking them offline |
//! | `rank` | ranking replay files that players have sent in |
//!
//! ```
//! use replay2048_contest::{Count, Link};
//!
//! let link: Link = "https://example.org/c/spring#0123abcd".parse()?;
//! assert_eq!((link.contest().as_str(), link.token()), ("spring", Some("0123abcd")));
//! assert_eq!("mean:3".parse::<Count>()?.in_words(), "the mean of the best 3 games");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate has no socket, database or clock. It reads files only with the default feature
//! `files`, which `rank` and `export::check` need.

mod accuracy;
pub mod club;
mod count;
pub mod decision;
pub mod export;
mod flags;
mod link;
pub mod names;
pub mod protocol;
#[cfg(feature = "files")]
pub mod rank;
mod ranks;
pub mod series;
pub mod standings;
pub mod teams;
mod terms;
pub mod words;

pub use accuracy::{Accuracy, Analyst, ReviewBudget};
pub use count::{
    Count, Measure, ParseCountError, ParseMeasureError, Ratio, Score, Total, board_sum,
};
pub use decision::{Action, Decision};
pub use flags::flags_of;
pub use link::{BaseUrl, Link, MemberLink, ParseLinkError};
pub use ranks::Ranks;
pub use standings::StandingRow;
pub use terms::{Listing, ParseWatchingError, Phase, Reset, ResetCause, Terms, Watching};
