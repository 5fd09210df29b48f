//! Converts many games, either to a file each in a folder or to one episode log.

use std::fs;
use std::path::{Path, PathBuf};

use replay2048_media::GameFormat;
use replay2048_record::limits;
use replay2048_record::text::counted;

use super::Args;
use super::game::{CUT_SHORT, Converted};
use super::inputs::Inputs;
use super::names::Names;
use super::one_file::OneFile;
use super::target::Target;
use crate::args::force;
use crate::failure::Outcome;
use crate::input::batch::Batch;
use crate::output;
use crate::process::parallel::map_in_order;

/// A GIF can take megabytes, so only a few games are held in memory at a time.
const GAMES_PER_THREAD: usize = 8;

impl Args {
    pub(super) fn fill_folder(&self, batch: &Batch, format: GameFormat) -> Outcome {
        let extension = Target::Game(format).extension();
        // The folder is created first, so that a failure gives one error instead of one for each
        // game.
        if batch.files().next().is_some() {
            make_folder(&self.out)?;
        }
        let mut names = Names::new(&self.replays, extension);
        let inputs = Inputs::new(&self.replays, batch);
        let named = self.converted(batch, format).filter_map(|(source, game)| {
            let (name, is_numbered) = names.take(&source);
            let path = self.out.join(name);
            batch.ok_or_report(inputs.check(&path))?;
            Some((source, path, is_numbered, game))
        });
        // Each write waits for the disk, so the files are written in parallel too.
        let written = map_in_order(named, GAMES_PER_THREAD, |(source, path, is_numbered, game)| {
            make_folder(path.parent().unwrap_or(&self.out))?;
            self.force.write(&path, &game.bytes).map(|()| (source, path, is_numbered, game))
        });
        let mut tally = Tally::default();
        for (source, path, is_numbered, game) in
            written.filter_map(|outcome| batch.ok_or_report(outcome))
        {
            if is_numbered {
                batch.note(&source, format_args!("its name is taken, so it is {}", path.display()));
            }
            game.notices.iter().for_each(|notice| batch.note(&path, notice));
            tally.add(&game);
            batch.advance();
        }
        let exit = batch.finish();
        tally.note_losses(&format!("a .{extension} file"));
        if tally.games > 0 {
            let files = counted(tally.games, "file");
            output::message(format_args!("{}: {files}", self.out.display()));
        }
        Ok(exit)
    }

    pub(super) fn write_log(&self, batch: &Batch, format: GameFormat) -> Outcome {
        let (mut tally, mut bytes) = (Tally::default(), 0);
        let mut file = OneFile::start(self, batch)?;
        for (_, game) in self.converted(batch, format) {
            file.write(&game.bytes)?;
            if file.is_closed() {
                break;
            }
            bytes += game.bytes.len();
            tally.add(&game);
            batch.advance();
        }
        let exit = file.finish(tally.games, &counted(tally.games, "game"))?;
        tally.note_losses(&self.out.to_string_lossy());
        if bytes > limits::INPUT_BYTES || tally.games > limits::BUNDLED_ENTRIES {
            output::note(&self.out, "replay2048 cannot read so large a log; split it by lines");
        }
        Ok(exit)
    }

    /// Converts the games in parallel, and yields each with the name of its source. Failures are
    /// reported and skipped.
    fn converted(
        &self,
        batch: &Batch,
        format: GameFormat,
    ) -> impl Iterator<Item = (PathBuf, Converted)> {
        let items = batch.items().filter_map(|item| {
            let ask = || batch.suspend_progress(|| self.engine_for(&item));
            let engine = if self.review { batch.ok_or_report(ask())? } else { None };
            Some((item, engine))
        });
        let games = map_in_order(items, GAMES_PER_THREAD, move |(item, engine)| {
            let game = self.convert(&item, format, &item.name, engine);
            game.map(|game| (item.name, item.rejection, game))
        });
        games.filter_map(|outcome| {
            let (name, rejection, game) = batch.ok_or_report(outcome)?;
            if let Some(rejection) = rejection {
                batch.note(&name, rejection);
            }
            Some((name, game))
        })
    }
}

fn make_folder(folder: &Path) -> Outcome<()> {
    fs::create_dir_all(folder).map_err(|error| force::unwritable(folder, error))
}

/// How many games were written, and how many of them lost each kind of data.
#[derive(Default)]
struct Tally {
    games: usize,
    cut_losses: Vec<(&'static str, usize)>,
    losses: Vec<(&'static str, usize)>,
}

impl Tally {
    fn add(&mut self, game: &Converted) {
        self.games += 1;
        for (counts, parts) in
            [(&mut self.cut_losses, &game.cut_losses), (&mut self.losses, &game.losses)]
        {
            for part in parts {
                match counts.iter_mut().find(|(counted, _)| counted == part) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((part, 1)),
                }
            }
        }
    }

    fn note_losses(&self, container: &str) {
        for (container, counts) in [(CUT_SHORT, &self.cut_losses), (container, &self.losses)] {
            for &(part, count) in counts {
                let games = counted(count, "game");
                output::message(format_args!("note: {container} cannot hold {part}: {games}"));
            }
        }
    }
}
