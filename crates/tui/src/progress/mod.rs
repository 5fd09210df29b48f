//! The player's progress in words and charts, which the Progress screen and `stats` share.

pub(crate) mod chart;
pub(crate) mod text;
pub(crate) mod words;
