//! The `replay2048` command, for its binary and for the Python package. It holds only arguments,
//! printing and exit codes.
//!
//! | Module | Holds |
//! |---|---|
//! | `commands` | each subcommand, with the options that only it has |
//! | `args` | options that several commands share |
//! | `input` | turning `REPLAY` arguments into replays |
//! | `engines` | loading an engine, and asking before a game is marked assisted |
//! | `output` | standard output and standard error, tables and questions |
//! | `process` | signals, threads and memory |
//! | `failure` | exit codes, and the errors that end a command |

mod args;
mod commands;
mod engines;
mod failure;
mod input;
mod output;
mod process;

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use replay2048_record::text::printable;

use crate::args::help;
use crate::commands::Command;

/// Play, record, watch, verify and share games of 2048
///
/// With no command, replay2048 opens the menu. Given a file, a share code or a link to a game, it
/// opens that game in the viewer.
#[derive(Parser)]
#[command(
    version,
    override_usage = "replay2048 [COMMAND]\n       replay2048 REPLAY",
    after_help = "Example:
  replay2048 play --seed 42
  replay2048 view last
  replay2048 verify last --seed 42

Exit codes:
  0  success; for verify, every replay is verified
  1  a replay is rejected
  2  wrong usage, or a file that cannot be read or written
  3  no replay is rejected, but the tiles of one cannot be checked, or a contest was checked
     without --referee"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

/// Runs the command with these arguments, of which the first is its name, and returns the exit code.
///
/// The command takes the process for its own: it handles signals, and may exit or restart it.
pub fn run(arguments: Vec<OsString>) -> u8 {
    #[cfg(target_os = "linux")]
    process::address_space::restart_to_fit();
    commands::run(parse_arguments(arguments).command).unwrap_or_else(output::report).into()
}

/// Parses the command line, or exits with the help or a usage error. `replay2048 REPLAY` is read as
/// `replay2048 view REPLAY`.
fn parse_arguments(mut arguments: Vec<OsString>) -> Cli {
    match Cli::try_parse_from(&arguments).map_err(|error| error.kind()) {
        Ok(cli) => return cli,
        Err(ErrorKind::DisplayHelp) => {
            if let Err(help) = help::grouped(Cli::command()).try_get_matches_from(&arguments) {
                help.exit()
            }
        }
        Err(ErrorKind::InvalidSubcommand)
            if arguments.get(1).is_some_and(|word| input::is_replay_like(word.as_ref())) =>
        {
            arguments.insert(1, "view".into());
        }
        Err(_) => {}
    }
    Cli::try_parse_from(&arguments).unwrap_or_else(|error| {
        // clap quotes the offending argument, which may be an untrusted file name. So the error is
        // made again from arguments whose control characters are escaped.
        let arguments: Vec<_> = arguments.iter().map(|text| text.to_string_lossy()).collect();
        let escaped: Vec<String> = arguments.iter().map(|text| printable(text).into()).collect();
        if escaped != arguments
            && let Err(escaped_error) = Cli::try_parse_from(escaped)
        {
            escaped_error.exit()
        }
        error.exit()
    })
}
