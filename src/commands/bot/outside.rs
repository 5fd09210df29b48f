//! `bot --exec`, and the options that go with it.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use replay2048_bot::{Ending, Launcher};

use super::supervisor::Supervisor;
use crate::failure::{Exit, Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct OutsideBotArgs {
    /// Run this shell command as the player, instead of the built-in engine
    #[arg(long, value_name = "COMMAND", conflicts_with = "depth")]
    exec: Option<String>,

    /// Keep the program running from game to game, and tell it how each game ended
    #[arg(long, requires = "exec", conflicts_with = "depth")]
    persistent: bool,

    /// How long the program may take for each move
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_timeout, requires = "exec")]
    timeout: Duration,

    /// How long the program may take to start and make a game's first move [default: the same as
    /// --timeout, but at least 60 with --persistent]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, requires = "exec", conflicts_with = "depth")]
    start_timeout: Option<Duration>,

    /// How long the program may take to save and exit after its input is closed [default: the same
    /// as --start-timeout, but at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, requires = "exec", conflicts_with = "depth")]
    exit_timeout: Option<Duration>,
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("a timeout is from 0.001 to 1000000 seconds")
}

impl OutsideBotArgs {
    pub(super) fn is_given(&self) -> bool {
        self.exec.is_some()
    }

    /// The supervisor of the outside bot, or `None` if the engine plays.
    pub(super) fn supervisor(&self) -> Outcome<Option<Arc<Supervisor>>> {
        let Some(command) = &self.exec else { return Ok(None) };
        let mut launcher = Launcher::new(command, self.timeout);
        if self.persistent {
            launcher = launcher.persistent();
        }
        if let Some(timeout) = self.start_timeout {
            launcher = launcher.start_timeout(timeout);
        }
        if let Some(timeout) = self.exit_timeout {
            launcher = launcher.exit_timeout(timeout);
        }
        #[cfg(target_os = "linux")]
        let launcher = launcher.without_variables(crate::process::address_space::own_variables());
        Supervisor::new(launcher).map(Some).map_err(Failure::error)
    }

    /// Called when the run's first game ends before its first move. Fails if the `ending` shows
    /// that the bot cannot start at all, since every other game would end the same way.
    pub(super) fn check_start(&self, ending: &Ending) -> Outcome<()> {
        let cause = match ending {
            Ending::Died(Some(status)) => match status.code() {
                Some(126) if cfg!(unix) => format!("the command is not executable ({status})"),
                Some(127) if cfg!(unix) => format!("the command was not found ({status})"),
                _ => format!("it exited before its first answer ({status})"),
            },
            Ending::Died(None) => "it closed its output before its first answer".to_owned(),
            Ending::Stalled(timeout) if self.persistent => format!(
                "it gave no answer within {timeout:?}; \
                 does it flush its output, or need a longer --start-timeout?"
            ),
            _ => return Ok(()),
        };
        Err(cannot_start(Exit::Rejected, cause))
    }
}

pub(super) fn cannot_start(exit: Exit, cause: impl Display) -> Failure {
    Failure::new(exit, format!("the bot cannot be started: {cause}"))
}
