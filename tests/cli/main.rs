//! The real binary, driven as a user drives it.

mod bad_input;
mod bots;
mod converting;
mod copies;
mod engine_flag;
mod entries;
mod frozen;
mod library;
mod manuals;
#[cfg(unix)]
mod outputs;
mod players;
#[cfg(unix)]
mod pty;
mod ranking;
mod recording;
mod samples;
mod sandbox;
#[cfg(unix)]
mod terminal;
mod verifying;
