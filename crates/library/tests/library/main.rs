//! Tests of the crate's behaviour, through its public items.

mod bests;
mod catalogue;
mod drills;
mod games;
mod importing;
mod progress;
mod samples;
