//! Tests that run the real binary, as a user would.

mod asking;
mod bad_input;
mod batches;
mod bots;
mod closed_output;
mod comparing;
#[cfg(feature = "serve")]
mod contest_play;
mod converting;
mod copies;
mod distrust;
#[cfg(feature = "serve")]
mod docs;
mod engine_flag;
mod entries;
mod frozen;
mod frozen_library;
mod frozen_v3;
mod interface;
mod library;
mod links;
mod manuals;
mod memory;
mod mock_referee;
mod move_table;
#[cfg(unix)]
mod outputs;
mod players;
mod positions;
mod progress;
#[cfg(unix)]
mod pty;
#[cfg(feature = "serve")]
mod qr_codes;
mod ranking;
mod recording;
mod reviews;
mod samples;
mod sandbox;
#[cfg(unix)]
mod studying;
mod summing_up;
mod tables;
#[cfg(unix)]
mod terminal;
mod verifying;
