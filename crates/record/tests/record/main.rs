//! The crate's behaviour, through its public items.

mod binary;
mod games;
mod library;
mod seeking;
mod verifying;
