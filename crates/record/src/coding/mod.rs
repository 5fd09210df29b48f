//! Moves, spawns and times as bytes.
//!
//! Released files depend on every number in these modules, so none may change, and none comes
//! from a crate whose output could. A better coding gets a new code.

pub(crate) mod plain;
mod range;
pub(crate) mod times;

use replay2048_core::Rules;

/// How a binary replay stores its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coding {
    /// Two bits a move, and a byte for each listed spawn. The fastest to read.
    #[default]
    Plain,
}

pub(crate) fn rules_code(rules: Rules) -> u8 {
    Rules::ALL.iter().take_while(|&&known| known != rules).count() as u8
}

pub(crate) fn rules_from_code(code: u8) -> Option<Rules> {
    Rules::ALL.get(usize::from(code)).copied()
}
