//! The crate's behaviour, through its public items.

mod binary;
mod foreign;
mod forms;
mod games;
mod importing;
mod library;
mod seals;
mod seeking;
mod verifying;
