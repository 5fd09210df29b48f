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

use self::outside::{Outside, cannot_start};
use self::supervisor::Supervisor;
use crate::args::{Depth, Force, GameArgs, Jobs, board, parse_player};
use crate::engines::perfect_play;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::process::interrupt;

/// Play games with the built-in engine or an outside program
///
/// The games are on seeds N, N+1 and so on, from a random N if none is given. Replays are marked
/// bot, and are kept only with -o. On boards of up to nine cells the engine plays perfectly, from a
/// table that is built on first use.
///
/// An outside bot is started once for each game. Before each move it is sent a line such as
/// `{"size":"2x2","rules":"classic","move":0,"score":0,"legal":"RDL","board":[[2,2],[0,0]]}` and
/// answers with a line holding U, R, D or L. It is never sent the seed. With --persistent, one
/// process plays all the games, and each ends with a line that has the key "ending" and takes no
/// answer. When no game follows, or on Ctrl-C, the bot's input is closed and it has time to save.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 bot --seed 1 --games 4 --depth 2 -o games
  replay2048 bot --exec \"python3 examples/corner_bot.py\" --games 10
  replay2048 bot --exec \"python3 examples/corner_bot.py\" --persistent --games 1000
  replay2048 bot --contest http://127.0.0.1:2048/c/machines --player deep --games 3

It exits with 1 if an outside bot could not start, its fault ended a game or a referee's word did not \
hold, and with 2 if interrupted.")]
// A network for each core might fill the memory.
#[command(mut_arg("jobs", |jobs| jobs
    .default_value_if("persistent", "true", "1")
    .help("Games to play at once [default: one for each core, or 1 with --persistent]")))]
pub(crate) struct Args {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,

    #[arg(long, value_name = "BOARD", help = board::HELP)]
    board: Option<PathBuf>,

    #[command(flatten)]
    depth: Depth,

    /// Stop each game after this many moves; on large boards, games hardly ever end
    #[arg(long, value_name = "N", default_value_t = limits::MOVES as u64, value_parser = clap::value_parser!(u64).range(..=limits::MOVES as u64))]
    max_moves: u64,

    #[command(flatten)]
    outside: Outside,

    /// Play in a contest that is open to bots, one attempt after another. The sealed games go to
    /// the library, or to -o
    #[arg(long, value_name = "LINK", conflicts_with_all = ["seed", "daily", "size", "rules", "jobs", "board"])]
    contest: Option<String>,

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

impl Args {
    pub(super) fn run(self) -> Outcome {
        if let Some(link) = &self.contest {
            return contest::play(&self, link);
        }
        self.jobs.apply()?;
        let (engine, first) = (self.depth.engine()?, self.game.seed().unwrap_or_else(rand::random));
        let (variant, board) = (self.game.variant(), self.game.board(self.board.as_deref())?);
        let series = match board {
            Some(board) => Series::from_board(board, variant.rules(), first, self.games)?,
            None => Series::new(variant, first, self.games),
        };
        let series = series.max_moves(self.max_moves as usize);
        self.prepare_folder(series.seeds())?;
        let supervisor = self.outside.supervisor()?;
        let stop = stop_flag(supervisor.as_ref())?;
        let loader = perfect_play::loader(engine);
        let engine = self.engine(&loader, board.map_or(variant.size(), |it| it.size()), &stop)?;
        let progress = output::progress(self.games as usize, "games");
        supervisor.iter().for_each(|supervisor| supervisor.print_above(&progress));
        let (mut tally, mut exit) = (Tally::default(), Exit::Done);
        // With no file to write and no outside bot to teach or judge, printing is all that it does.
        let only_prints = self.output.is_none() && supervisor.is_none();
        series.play(
            &stop,
            || new_player(supervisor.as_ref(), &engine),
            |played| {
                if played.seed == first && played.game.moves() == 0 {
                    self.outside.check_start(&played.ending)?;
                }
                let row = self.keep(&played, &engine)?;
                progress.inc(1);
                Ok((row, exit_for(&played.ending)))
            },
            |(row, its_exit)| {
                tally.add(&row);
                exit = exit.max(its_exit);
                let line = if self.json { output::json(&row) } else { row.to_string() };
                let was_closed = output::is_closed();
                progress.suspend(|| output::line(line))?;
                if output::is_closed() && only_prints {
                    stop.store(true, Ordering::Relaxed);
                } else if output::is_closed() && !was_closed && !stop.load(Ordering::Relaxed) {
                    progress
                        .suspend(|| output::remark("note: the output is closed; the games go on"));
                }
                Ok(())
            },
        )?;
        progress.finish_and_clear();
        perfect_play::report_damage(&loader);
        if output::is_closed() && only_prints {
            return Ok(Exit::Done);
        }
        self.print_totals(&tally)?;
        // Ctrl-C can fall between two games, and so interrupt neither.
        Ok(if tally.totals().games < self.games as usize { Exit::Trouble } else { exit })
    }

    fn print_totals(&self, tally: &Tally) -> Outcome<()> {
        match tally.totals() {
            // A single game's own line says it all.
            totals if totals.games < 2 => {}
            totals if self.json => totals.to_string().lines().for_each(output::remark),
            totals => output::line(totals)?,
        }
        Ok(())
    }

    fn name(&self, engine: &Engine) -> String {
        let own_name =
            (!self.outside.is_given()).then(|| format!("replay2048, depth {}", engine.depth()));
        self.player.clone().or(own_name).unwrap_or_default()
    }

    /// Makes the folder, or checks that every game can be written to the one that is there.
    fn prepare_folder(&self, seeds: impl Iterator<Item = u64>) -> Outcome<()> {
        match &self.output {
            Some(folder) if folder.is_dir() => {
                let mut replaced = 0;
                for file in seeds.filter_map(|seed| self.file(seed)) {
                    self.force.check(&file)?;
                    replaced += usize::from(file.exists());
                }
                // Adding seeds is usual, but replacing only some mixes two runs.
                let others = || Source::folder(folder).len().saturating_sub(replaced);
                if let Some(others @ 1..) = (replaced > 0).then(others) {
                    let files = counted(others, "other file");
                    output::note(folder, format_args!("it keeps {files} from before this run"));
                }
                Ok(())
            }
            Some(folder) if folder.symlink_metadata().is_ok() => Err(Failure::trouble_with(
                folder,
                "is not a folder; -o names the folder for the games",
            )),
            Some(folder) => {
                fs::create_dir_all(folder).map_err(|error| Failure::trouble_with(folder, error))
            }
            None => Ok(()),
        }
    }

    fn file(&self, seed: u64) -> Option<PathBuf> {
        self.output.as_ref().map(|folder| folder.join(format!("{seed}.r2048")))
    }

    /// The engine for a size. An outside bot has no use for a table.
    fn engine(&self, loader: &EngineLoader, size: Size, stop: &AtomicBool) -> Outcome<Engine> {
        if self.outside.is_given() {
            self.depth.engine()
        } else {
            perfect_play::load_table(loader, size, stop)
        }
    }

    fn keep(&self, played: &Played, engine: &Engine) -> Outcome<Row> {
        let file = self.file(played.seed);
        if let Some(file) = &file {
            let replay = played.to_replay(&self.name(engine)).map_err(Failure::trouble)?;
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
        Some(supervisor) => supervisor.start().map_err(|error| cannot_start(Exit::Trouble, error)),
        None => Ok(Box::new(engine.clone())),
    }
}

fn exit_for(ending: &Ending) -> Exit {
    match ending {
        Ending::Interrupted => Exit::Trouble,
        ending if ending.is_fault() => Exit::Rejected,
        _ => Exit::Done,
    }
}
