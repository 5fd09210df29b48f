mod interrupt;
mod outside;
mod tally;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use replay2048_analysis::Engine;
use replay2048_core::{Direction, Game, Log};
use replay2048_record::{Coding, Replay, limits};

use self::interrupt::Interrupt;
use self::outside::OutsideBot;
use self::tally::{Ending, Played, Tally};
use crate::failure::{Failure, Outcome};
use crate::force::Force;
use crate::game_args::{Depth, GameArgs, Jobs, parse_player};

/// Play games with the built-in engine or an outside program
///
/// The games are on seeds N, N+1 and so on, from a random N if none is given. Replays are marked
/// bot, and are kept only with -o.
///
/// An outside bot is started once for each game. Before each move it is sent a line such as
/// `{"size":"2x2","rules":"classic","move":0,"score":0,"legal":"RD","board":[[2,4],[0,0]]}` and
/// answers with a line holding U, R, D or L. It is never sent the seed.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 bot --seed 1 --games 4 --depth 2 -o games
  replay2048 bot --exec \"python3 examples/corner_bot.py\" --games 10

It exits with 1 if an outside bot's fault ended a game, and with 2 if interrupted.")]
pub(crate) struct Args {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,

    #[command(flatten)]
    depth: Depth,

    /// Stop each game after this many moves; on large boards, games hardly ever end
    #[arg(long, value_name = "N", default_value_t = limits::MOVES as u64, value_parser = clap::value_parser!(u64).range(..=limits::MOVES as u64))]
    max_moves: u64,

    /// Let this shell command play, in place of the engine
    #[arg(long, value_name = "COMMAND", conflicts_with = "depth")]
    exec: Option<String>,

    /// How long an outside bot may take over a move
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_timeout, requires = "exec")]
    timeout: Duration,

    /// The name to record
    #[arg(long, value_name = "NAME", value_parser = parse_player)]
    player: Option<String>,

    #[command(flatten)]
    jobs: Jobs,

    /// The folder to write SEED.r2048 files to
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    /// Print one JSON object for each game, and the totals on standard error
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    game: GameArgs,
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("a timeout is from 0.001 to 1000000 seconds")
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.jobs.apply()?;
        let (engine, first) = (self.depth.engine()?, self.game.seed().unwrap_or_else(rand::random));
        let seeds = || (0..self.games).map(|index| (index, first.wrapping_add(index.into())));
        if let Some(folder) = &self.output {
            std::fs::create_dir_all(folder)
                .map_err(|error| Failure::trouble_with(folder, error))?;
            seeds()
                .filter_map(|(_, seed)| self.file(seed))
                .try_for_each(|file| self.force.check(&file))?;
        }
        let interrupt = Interrupt::watch()?;
        let tally = Mutex::new(Tally::new(self.games, self.json));
        seeds().take_while(|_| !interrupt.has_come()).par_bridge().try_for_each(
            |(index, seed)| {
                let played = self.play(seed, &engine, &interrupt)?;
                tally.lock().unwrap_or_else(PoisonError::into_inner).add(index, played)
            },
        )?;
        tally.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
    }

    fn file(&self, seed: u64) -> Option<PathBuf> {
        self.output.as_ref().map(|folder| folder.join(format!("{seed}.r2048")))
    }

    fn play(&self, seed: u64, engine: &Engine, interrupt: &Interrupt) -> Outcome<Played> {
        let (mut game, mut log) =
            (Game::new(self.game.variant(), seed), Log::seeded(self.game.variant(), seed));
        let mut outside = self
            .exec
            .as_deref()
            .map(|command| OutsideBot::start(command, self.timeout))
            .transpose()?;
        let mut engine = engine.clone();
        let mut choose = |game: &Game| -> Result<Direction, Ending> {
            match &mut outside {
                _ if interrupt.has_come() => Err(Ending::Interrupted),
                _ if game.is_over() => Err(Ending::Over),
                _ if game.moves() as u64 >= self.max_moves => Err(Ending::MaxMoves),
                Some(bot) => bot.choose(game, interrupt),
                None => engine.assess(game.board()).best().ok_or(Ending::Over),
            }
        };
        let start = Instant::now();
        let ending = loop {
            match choose(&game).and_then(|way| game.play(way).map_err(|_| Ending::IllegalMove(way)))
            {
                Ok(turn) => log.push(turn.direction, turn.spawn),
                Err(ending) => break ending,
            }
        };
        let time = start.elapsed();
        if let Some(bot) = outside.filter(|_| matches!(ending, Ending::Over | Ending::MaxMoves)) {
            bot.dismiss();
        }

        let file = self.file(seed);
        if let Some(file) = &file {
            let mut replay = Replay::new(log).map_err(Failure::trouble)?;
            let own_name =
                self.exec.is_none().then(|| format!("replay2048, depth {}", engine.depth()));
            replay
                .set_player(&self.player.clone().or(own_name).unwrap_or_default())
                .map_err(Failure::trouble)?;
            replay.set_claim(Some(game.score()));
            replay.set_bot(true);
            self.force.write(file, &replay.to_binary(Coding::default()))?;
        }
        Ok(Played { seed, game, time, ending, file })
    }
}
