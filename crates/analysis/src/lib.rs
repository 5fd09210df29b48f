//! Analysis of 2048 games.

mod luck;

pub use luck::{SUSPICIOUS_LUCK, luck};
