//! `--jobs` and `--depth`: how much work a command puts in.

use std::num::NonZeroU16;

use replay2048_analysis::Engine;

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Jobs {
    /// The number of threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
}

impl Jobs {
    /// Sizes the thread pool that all parallel work runs on.
    pub(crate) fn apply(&self) -> Outcome<()> {
        const MAX_THREADS: usize = 256;
        let Some(jobs) = self.jobs else { return Ok(()) };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(usize::from(jobs.get()).min(MAX_THREADS));
        pool.use_current_thread().build_global().map_err(Failure::error)
    }
}

#[derive(clap::Args)]
pub(crate) struct Depth {
    /// How deep the engine searches, from 1 to 6. On boards of up to nine cells it plays perfectly
    /// at any depth
    #[arg(long, value_name = "D", default_value_t = Engine::DEFAULT_DEPTH)]
    depth: u8,
}

impl Depth {
    pub(crate) fn engine(&self) -> Outcome<Engine> {
        Engine::with_depth(self.depth).ok_or_else(|| {
            Failure::error(format_args!("--depth is from 1 to {}", Engine::MAX_DEPTH))
        })
    }
}
