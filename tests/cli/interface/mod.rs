//! The documented interface: what a program that follows the user docs may rely on.
//!
//! These tests, those in `tests/referee/interface` and the files in `tests/frozen` are the whole
//! promise of compatibility. Adding a flag, a key or a last column fails none of them. If a change
//! makes one fail, it breaks someone's program, and needs an upgrade step in `CHANGELOG.md`.
//!
//! Every expected name is written out here, and none comes from the code under test.

#[cfg(unix)]
mod bot_protocol;
mod csv;
mod environment;
mod errors;
mod exit_codes;
mod flags;
mod formats;
mod json;
#[cfg(unix)]
mod options;
mod rust_names;
mod shape;
#[cfg(unix)]
mod terminal_flags;
