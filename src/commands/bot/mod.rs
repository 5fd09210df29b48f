//! `bot`: lets the engine or an outside program play a series of games.

mod contest;
mod outside;
mod supervisor;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use replay2048_analysis::{Engine, EngineLoader};
use replay2048_bot::{Ending, Played, Player, Row, Series, Tally};
use replay2048_core::Size;
use replay2048_record::text::counted;
use replay2048_record::{Coding, Source, limits};

use self::outside::{OutsideBotArgs, cannot_start};
use self::supervisor::Supervisor;
use crate::args::{Depth, Force, GameArgs, Jobs, board, parse_player};
use crate::engines::perfect_play;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::process::interrupt;

/// Let the built-in engine, or a program of your own, play games
///
/// The games use the seeds N, N+1 and so on, where N is --seed or else a random number. Replays are
/// saved only if you give -o, and are marked as played by a bot. On boards of up to nine cells the
/// engine plays perfectly, from a table that is built on first use.
///
/// With --exec, your program is started once for each game. Before each move it is sent a line such
/// as `{"size":"2x2","rules":"classic","move":0,"score":0,"legal":"RDL","board":[[2,2],[0,0]]}` and
/// must answer with a line holding U, R, D or L. It is never sent the seed.
///
/// With --persistent, one process plays all the games. At the end of each game it is sent a line
/// with the key "ending", which it must not answer. After its last game, or on Ctrl-C, the
/// program's input is closed, and it is given time to save and exit.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 bot --seed 1 --games 4 --depth 2 -o games
  replay2048 bot --exec \"python3 examples/corner_bot.py\" --games 10
  replay2048 bot --exec \"python3 examples/corner_bot.py\" --persistent --games 1000
  replay2048 bot --contest http://127.0.0.1:2048/c/machines --player deep --games 3

The exit code is 1 if your program could not start, if a fault of its own ended a game, or if a \
referee failed a check. It is 2 if the run was interrupted.")]
// A persistent bot may load a large model, and one copy for each core could fill the memory.
#[command(mut_arg("jobs", |jobs| jobs
    .default_value_if("persistent", "true", "1")
    .help("How many games to play at once [default: one for each core, or 1 with --persistent]")))]
pub(crate) struct Args {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,

    #[arg(long, value_name = "BOARD", help = board::HELP)]
    board: Option<PathBuf>,

    #[command(flatten)]
    depth: Depth,

    /// Stop each game after this many moves. On large boards, games hardly ever end by themselves
    #[arg(long, value_name = "N", default_value_t = limits::MOVES as u64, value_parser = clap::value_parser!(u64).range(..=limits::MOVES as u64))]
    max_moves: u64,

    #[command(flatten)]
    outside: OutsideBotArgs,

    /// Play in the contest at this link, which must allow bots. Each game is one attempt. The
    /// sealed games are saved in the library, or in the -o folder
    #[arg(long, value_name = "LINK", conflicts_with_all = ["seed", "daily", "size", "rules", "jobs", "board"])]
    contest: Option<String>,

    /// The player's name to save in the replays
    #[arg(long, value_name = "NAME", value_parser = parse_player)]
    player: Option<String>,

    #[command(flatten)]
    jobs: Jobs,

    /// Save each game in this folder, as SEED.r2048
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

impl Args {
    pub(super) fn run(self) -> Outcome {
        if let Some(link) = &self.contest {
            return contest::play(&self, link);
        }
        self.jobs.apply()?;
        let (engine, first_seed) =
            (self.depth.engine()?, self.game.seed().unwrap_or_else(rand::random));
        let (variant, board) = (self.game.variant(), self.game.board(self.board.as_deref())?);
        let series = match board {
            Some(board) => Series::from_board(board, variant.rules(), first_seed, self.games)?,
            None => Series::new(variant, first_seed, self.games),
        };
        let series = series.max_moves(self.max_moves as usize);
        self.prepare_folder(series.seeds())?;
        let supervisor = self.outside.supervisor()?;
        let stop = stop_flag(supervisor.as_ref())?;
        let loader = perfect_play::loader(engine);
        let engine =
            self.engine(&loader, board.map_or(variant.size(), |board| board.size()), &stop)?;
        let progress = output::progress(self.games as usize, "games");
        if let Some(supervisor) = &supervisor {
            supervisor.print_above(&progress);
        }
        let (mut tally, mut exit) = (Tally::default(), Exit::Success);
        // With no file to write and no outside bot to train or test, the run's only result is its
        // output. It can then stop as soon as that output is closed.
        let only_prints = self.output.is_none() && supervisor.is_none();
        series.play(
            &stop,
            || new_player(supervisor.as_ref(), &engine),
            |played| {
                if played.seed == first_seed && played.game.moves() == 0 {
                    self.outside.check_start(&played.ending)?;
                }
                let row = self.save(&played, &engine)?;
                progress.inc(1);
                Ok((row, exit_for(&played.ending)))
            },
            |(row, game_exit)| {
                tally.add(&row);
                exit = exit.max(game_exit);
                let line = if self.json { output::json(&row) } else { row.to_string() };
                let was_closed = output::is_closed();
                progress.suspend(|| output::line(line))?;
                if output::is_closed() && only_prints {
                    stop.store(true, Ordering::Relaxed);
                } else if output::is_closed() && !was_closed && !stop.load(Ordering::Relaxed) {
                    progress
                        .suspend(|| output::message("note: the output is closed; the games go on"));
                }
                Ok(())
            },
        )?;
        progress.finish_and_clear();
        perfect_play::report_damage(&loader);
        if output::is_closed() && only_prints {
            return Ok(Exit::Success);
        }
        self.print_totals(&tally)?;
        // Ctrl-C can arrive between two games, and then no game has the ending `Interrupted`.
        Ok(if tally.totals().games < self.games as usize { Exit::Error } else { exit })
    }

    fn print_totals(&self, tally: &Tally) -> Outcome<()> {
        match tally.totals() {
            // Totals would only repeat the line of a single game.
            totals if totals.games < 2 => {}
            totals if self.json => totals.to_string().lines().for_each(output::message),
            totals => output::line(totals)?,
        }
        Ok(())
    }

    fn name(&self, engine: &Engine) -> String {
        match &self.player {
            Some(player) => player.clone(),
            None if self.outside.is_given() => String::new(),
            None => format!("replay2048, depth {}", engine.depth()),
        }
    }

    /// Creates the output folder or, if it exists, checks that every game can be written to it.
    fn prepare_folder(&self, seeds: impl Iterator<Item = u64>) -> Outcome<()> {
        match &self.output {
            Some(folder) if folder.is_dir() => {
                let mut replaced = 0;
                for file in seeds.filter_map(|seed| self.file(seed)) {
                    self.force.check(&file)?;
                    replaced += usize::from(file.exists());
                }
                // Adding new seeds to a folder is normal. But replacing only some of its games
                // mixes two runs, which the user should know.
                if replaced > 0
                    && let others @ 1.. = Source::folder(folder).len().saturating_sub(replaced)
                {
                    let files = counted(others, "other file");
                    output::note(folder, format_args!("it keeps {files} from before this run"));
                }
                Ok(())
            }
            Some(folder) if folder.symlink_metadata().is_ok() => {
                Err(Failure::at_path(folder, "is not a folder; -o names the folder for the games"))
            }
            Some(folder) => {
                fs::create_dir_all(folder).map_err(|error| Failure::at_path(folder, error))
            }
            None => Ok(()),
        }
    }

    fn file(&self, seed: u64) -> Option<PathBuf> {
        self.output.as_ref().map(|folder| folder.join(format!("{seed}.r2048")))
    }

    /// Loads the engine for a size. No table is loaded if an outside bot plays.
    fn engine(&self, loader: &EngineLoader, size: Size, stop: &AtomicBool) -> Outcome<Engine> {
        if self.outside.is_given() {
            self.depth.engine()
        } else {
            perfect_play::load_table(loader, size, stop)
        }
    }

    /// Writes the replay if `-o` was given, and returns the game's row of output.
    fn save(&self, played: &Played, engine: &Engine) -> Outcome<Row> {
        let file = self.file(played.seed);
        if let Some(file) = &file {
            let replay = played.to_replay(&self.name(engine)).map_err(Failure::error)?;
            self.force.write(file, &replay.to_binary(Coding::default()))?;
        }
        Ok(Row::new(played, file.as_deref()))
    }
}

fn stop_flag(supervisor: Option<&Arc<Supervisor>>) -> Outcome<Arc<AtomicBool>> {
    supervisor.map_or_else(interrupt::watch, |supervisor| Ok(supervisor.stop.clone()))
}

fn new_player(supervisor: Option<&Arc<Supervisor>>, engine: &Engine) -> Outcome<Box<dyn Player>> {
    match supervisor {
        Some(supervisor) => supervisor.start().map_err(|error| cannot_start(Exit::Error, error)),
        None => Ok(Box::new(engine.clone())),
    }
}

fn exit_for(ending: &Ending) -> Exit {
    match ending {
        Ending::Interrupted => Exit::Error,
        ending if ending.is_fault() => Exit::Rejected,
        _ => Exit::Success,
    }
}
