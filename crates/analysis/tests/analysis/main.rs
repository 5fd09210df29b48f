//! The crate's behaviour, through its public items.

mod assistance;
mod engine;
mod explanations;
mod reviews;
mod support;
mod tables;
