//! Writes the table of moves. Each game is split into chunks, so that its rows are never all in
//! memory at once.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use replay2048_analysis::Engine;
use replay2048_core::Game;
use replay2048_media::{GameRows, TableFormat};
use replay2048_record::Replay;
use replay2048_record::text::counted;

use super::Args;
use super::one_file::OneFile;
use crate::engines::Engines;
use crate::failure::Outcome;
use crate::input::batch::{Batch, BatchItem};
use crate::process::parallel::map_in_order;

const CHUNKS_PER_THREAD: usize = 8;
/// Moves in a chunk without `--worth`.
const PLAIN_CHUNK_MOVES: usize = 1024;
/// Moves in a chunk with `--worth`. It is small, so that all threads share the search of one game.
const SEARCHED_CHUNK_MOVES: usize = 64;

impl Args {
    pub(super) fn write_table(&self, batch: &Batch, format: TableFormat) -> Outcome {
        let engine = if self.worth { Some(self.depth.engine()?) } else { None };
        let mut file = OneFile::start(self, batch)?;
        let stop = file.stop.clone();
        let engines =
            engine.map(|engine| Engines::new(engine).assume_yes(self.yes).until(stop.clone()));
        let games = batch.legal_items().filter_map(|item| {
            let for_game = |engines: &Engines| {
                batch.suspend_progress(|| engines.for_game(&item.name, &item.replay))
            };
            let engine = batch.ok_or_report(engines.as_ref().map(for_game).transpose())?;
            Some((item, engine))
        });
        let chunks = (1..)
            .zip(games)
            .flat_map(|(number, (item, engine))| self.chunks(format, number, item, engine));
        let mut header = Some(format.heading(self.worth));
        let (mut games, mut moves) = (0, 0);
        for (extent, rows) in
            map_in_order(chunks, CHUNKS_PER_THREAD, |chunk| chunk.into_rows(&stop))
        {
            if let Some(header) = header.take() {
                file.write(header.as_bytes())?;
            }
            file.write(rows.as_bytes())?;
            if file.is_closed() {
                break;
            }
            moves += extent.moves;
            if extent.is_last {
                games += 1;
                batch.advance();
            }
        }
        file.finish(games, &format!("{} of {}", counted(moves, "move"), counted(games, "game")))
    }

    /// Splits a game into chunks. There is always at least one, even if the range holds no move.
    fn chunks(
        &self,
        format: TableFormat,
        number: usize,
        BatchItem { name, mut replay, .. }: BatchItem,
        engine: Option<Engine>,
    ) -> impl Iterator<Item = Chunk> {
        if self.no_times {
            replay.clear_times();
        }
        let (from, to) = self.range.unwrap_or_default();
        let end = to.unwrap_or(usize::MAX).min(replay.log().moves().len());
        let length = if engine.is_some() { SEARCHED_CHUNK_MOVES } else { PLAIN_CHUNK_MOVES };
        let (mut start, mut next) = (replay.log().start(), Some(from.min(end)));
        let game =
            Arc::new(SharedGame { rows: GameRows::new(format, number, &name), replay, engine });
        iter::from_fn(move || {
            let at = next?;
            game.replay.log().advance(&mut start, at).expect("every move is legal");
            next = Some(at + length).filter(|&next| next < end);
            let extent = Extent { moves: length.min(end - at), is_last: next.is_none() };
            Some(Chunk { game: game.clone(), start: start.clone(), extent })
        })
    }
}

/// What all the chunks of one game need.
struct SharedGame {
    rows: GameRows,
    replay: Replay,
    engine: Option<Engine>,
}

/// Consecutive moves of one game.
struct Chunk {
    game: Arc<SharedGame>,
    start: Game,
    extent: Extent,
}

struct Extent {
    moves: usize,
    is_last: bool,
}

impl Chunk {
    fn into_rows(self, stop: &AtomicBool) -> (Extent, String) {
        let SharedGame { rows, replay, engine } = &*self.game;
        let (mut engine, mut text) = (engine.clone(), String::new());
        let steps = replay.log().steps_from(self.start).take(self.extent.moves);
        for step in steps.take_while(|_| !stop.load(Ordering::Relaxed)) {
            let assessment = engine.as_mut().map(|engine| engine.assess(&step.before));
            rows.push(&mut text, &step, replay.time(step.after.moves() - 1), assessment.as_ref());
        }
        (self.extent, text)
    }
}
