//! The real binary, driven as a user drives it.

mod bad_input;
mod converting;
mod library;
#[cfg(unix)]
mod pty;
mod ranking;
mod recording;
mod samples;
mod sandbox;
#[cfg(unix)]
mod terminal;
mod verifying;
