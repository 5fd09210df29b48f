//! `bot --exec`, and the options that go with it.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use replay2048_bot::{Ending, Launcher};

use super::supervisor::Supervisor;
use crate::failure::{Exit, Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Outside {
    /// Let this shell command play, in place of the engine
    #[arg(long, value_name = "COMMAND", conflicts_with = "depth")]
    exec: Option<String>,

    /// Keep the command running from game to game, and tell it how each ended
    #[arg(long, requires = "exec", conflicts_with = "depth")]
    persistent: bool,

    /// How long an outside bot may take over a move
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_timeout, requires = "exec")]
    timeout: Duration,

    /// How long it may take to load and make a game's first move [default: as --timeout, and at
    /// least 60 with --persistent]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, requires = "exec", conflicts_with = "depth")]
    start_timeout: Option<Duration>,

    /// How long it may take to save and exit, once its input is closed [default: as
    /// --start-timeout, and at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, requires = "exec", conflicts_with = "depth")]
    exit_timeout: Option<Duration>,
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("a timeout is from 0.001 to 1000000 seconds")
}

impl Outside {
    pub(super) fn is_given(&self) -> bool {
        self.exec.is_some()
    }

    /// `None` if the engine is to play.
    pub(super) fn supervisor(&self) -> Outcome<Option<Arc<Supervisor>>> {
        let Some(command) = &self.exec else { return Ok(None) };
        let launcher = Launcher::new(command, self.timeout);
        let launcher = if self.persistent { launcher.persistent() } else { launcher };
        let launcher = self.start_timeout.into_iter().fold(launcher, Launcher::start_timeout);
        let launcher = self.exit_timeout.into_iter().fold(launcher, Launcher::exit_timeout);
        #[cfg(target_os = "linux")]
        let launcher = launcher.without_variables(crate::process::address_space::own_variables());
        Supervisor::new(launcher).map(Some).map_err(Failure::trouble)
    }

    /// Given what came in place of the run's first move, fails if no other game would do better.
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
