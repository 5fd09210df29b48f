//! Checking games from another program against the rules.
//!
//! A [`Trajectory`] becomes a replay if each of its steps is one that the game allows. [`Spawns`] then
//! tests whether the new tiles of many games came with the right odds.
//!
//! ```
//! use replay2048_bot::audit::{Rule, Trajectory};
//! use replay2048_core::Board;
//!
//! let board = |tiles: [u64; 4]| Board::from_tiles("2x2".parse().unwrap(), &tiles).unwrap();
//! let boards = [board([2, 2, 0, 0]), board([4, 0, 0, 0])];
//! let fault = Trajectory::new(&boards, &[3]).audit().unwrap_err();
//! assert_eq!((fault.step, fault.rule), (Some(0), Rule::NoSpawn));
//! ```

mod spawns;
mod trajectory;

use std::fmt;

pub use self::spawns::Spawns;
pub use self::trajectory::Trajectory;

/// A rule that a game can break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Rule {
    /// There is one more board than there are actions, and each action is from 0 to 3.
    Form,
    /// A game starts with two tiles, each a 2 or a 4.
    Start,
    /// The actions stand for the directions in the stated order.
    ActionOrder,
    /// Tiles slide as far as they go, and each merges at most once.
    Slide,
    /// A tile appears after every move.
    NoSpawn,
    /// Only one tile appears, and it is a 2 or a 4.
    WrongSpawn,
    /// No tile appears after an action that changes nothing.
    SpawnAfterIllegal,
    /// An action that changes nothing does not end the game.
    EndOnIllegal,
    /// A game goes on after 2048.
    #[strum(serialize = "end_at_2048")]
    EndAt2048,
    /// A game ends only when no move is left.
    EarlyEnd,
    /// One new tile in ten is a 4.
    ShareOfFours,
    /// A new tile is as likely on one empty cell as on another.
    SpawnPlace,
}

/// The first way in which a game, or many together, broke a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The action at fault, counted from 0, if one is.
    pub step: Option<usize>,
    /// The rule.
    pub rule: Rule,
    message: String,
}

impl Fault {
    fn new(step: Option<usize>, rule: Rule, message: impl Into<String>) -> Self {
        Self { step, rule, message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(step) => write!(f, "step {step}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Fault {}
