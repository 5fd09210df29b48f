//! Encoding moves, spawns and times as bytes. This folder's `README.md` defines the compressed
//! codings.
//!
//! Stored files depend on every number in these modules, so none may change. For the same reason,
//! no coding comes from a crate, whose output could change. A better coding must be added under a
//! new code.

mod features;
mod measures;
mod model;
#[cfg(test)]
mod oracle;
pub(crate) mod plain;
mod range;
pub(crate) mod tight;
pub(crate) mod times;

use replay2048_core::Rules;

use crate::ReadError;

/// How a binary replay stores its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coding {
    /// Plain for a seeded game, and tight for listed spawns.
    #[default]
    Usual,
    /// Two bits a move, and a byte for each listed spawn. The fastest to read.
    Plain,
    /// Predicted and range-coded: smaller, and slower to read. Plain coding is used instead if the
    /// game has an illegal move, or if plain is no larger.
    Tight,
}

pub(crate) fn rules_code(rules: Rules) -> u8 {
    Rules::ALL.iter().take_while(|&&known| known != rules).count() as u8
}

pub(crate) fn rules_from_code(code: u8) -> Option<Rules> {
    Rules::ALL.get(usize::from(code)).copied()
}

fn move_count_mismatch(bytes: usize, count: usize) -> ReadError {
    ReadError::malformed(format_args!(
        "the {bytes} bytes of moves do not hold the {count} moves stated"
    ))
}
