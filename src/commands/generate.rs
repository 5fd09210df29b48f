//! `generate`: prints shell completions or the man page.

use std::io;

use clap::{Command, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::failure::{Exit, Failure, Outcome};
use crate::{Cli, output};

/// Print shell completions or the man page
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 generate man | man -l -")]
pub(crate) struct Args {
    /// The shell to print completions for, or man for the man page
    what: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Bash,
    Zsh,
    Fish,
    Man,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (mut command, mut text) = (Cli::command().disable_help_subcommand(true), Vec::new());
        let mut complete = |shell: Shell| {
            clap_complete::generate(shell, &mut command, env!("CARGO_PKG_NAME"), &mut text)
        };
        match self.what {
            Output::Bash => complete(Shell::Bash),
            Output::Zsh => complete(Shell::Zsh),
            Output::Fish => complete(Shell::Fish),
            Output::Man => write_manual(command, &mut text).map_err(Failure::error)?,
        }
        output::bytes(&text)?;
        Ok(Exit::Success)
    }
}

/// Writes one man page that covers every command. clap alone would refer to a separate page for
/// each.
fn write_manual(mut command: Command, page: &mut Vec<u8>) -> io::Result<()> {
    command.build();
    let manual = Man::new(command.clone());
    manual.render_title(page)?;
    manual.render_name_section(page)?;
    for command in [&command].into_iter().chain(command.get_subcommands()) {
        let (manual, mut part) = (Man::new(command.clone()), Vec::new());
        manual.render_synopsis_section(&mut part)?;
        manual.render_description_section(&mut part)?;
        manual.render_options_section(&mut part)?;
        let name = command.get_bin_name().unwrap_or(command.get_name()).to_uppercase();
        let part = String::from_utf8_lossy(&part).replace("\n.SH ", "\n.SS ");
        let examples = command
            .get_after_help()
            .map(ToString::to_string)
            .unwrap_or_default()
            .replace('-', "\\-");
        page.extend(format!(".SH \"{name}\"\n{part}.PP\n.nf\n{examples}\n.fi\n").bytes());
    }
    Ok(())
}
