//! The table of moves, made a piece at a time so that no game's rows are ever all in memory.
//!
//! `--worth` gives the figures of one search, as `analyze --board` does, without a review's second
//! opinions.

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
use crate::input::batch::{Batch, Item};
use crate::process::parallel::map_in_order;

const PIECES_PER_THREAD: usize = 8;
const PLAIN_PIECE: usize = 1024;
/// Short enough that one game's search is shared among the threads.
const SEARCHED_PIECE: usize = 64;

impl Args {
    pub(super) fn write_table(&self, batch: &Batch, format: TableFormat) -> Outcome {
        let engine = self.worth.then(|| self.depth.engine()).transpose()?;
        let mut file = OneFile::start(self, batch)?;
        let stop = file.stop.clone();
        let engines =
            engine.map(|engine| Engines::new(engine).assume_yes(self.yes).until(stop.clone()));
        let games = batch.legal_items().filter_map(|item| {
            let for_game =
                |engines: &Engines| batch.aside(|| engines.for_game(&item.name, &item.replay));
            let engine = batch.keep(engines.as_ref().map(for_game).transpose())?;
            Some((item, engine))
        });
        let pieces = (1..)
            .zip(games)
            .flat_map(|(number, (item, engine))| self.pieces(format, number, item, engine));
        let mut heading = Some(format.heading(self.worth));
        let (mut games, mut moves) = (0, 0);
        for (piece, rows) in map_in_order(pieces, PIECES_PER_THREAD, |it| it.into_rows(&stop)) {
            heading.take().map(|heading| file.write(heading.as_bytes())).transpose()?;
            file.write(rows.as_bytes())?;
            if file.is_closed() {
                break;
            }
            moves += piece.moves;
            if piece.is_last {
                games += 1;
                batch.advance();
            }
        }
        file.finish(games, &format!("{} of {}", counted(moves, "move"), counted(games, "game")))
    }

    /// At least one piece, even for a game with no move in the range.
    fn pieces(
        &self,
        format: TableFormat,
        number: usize,
        Item { name, mut replay, .. }: Item,
        engine: Option<Engine>,
    ) -> impl Iterator<Item = Piece> {
        if self.no_times {
            replay.clear_times();
        }
        let (from, to) = self.range.unwrap_or_default();
        let end = to.unwrap_or(usize::MAX).min(replay.log().moves().len());
        let length = if engine.is_some() { SEARCHED_PIECE } else { PLAIN_PIECE };
        let (mut start, mut next) = (replay.log().start(), Some(from.min(end)));
        let game =
            Arc::new(TabledGame { rows: GameRows::new(format, number, &name), replay, engine });
        iter::from_fn(move || {
            let at = next?;
            game.replay.log().advance(&mut start, at).expect("every move is legal");
            next = Some(at + length).filter(|&next| next < end);
            let extent = Extent { moves: length.min(end - at), is_last: next.is_none() };
            Some(Piece { game: game.clone(), start: start.clone(), extent })
        })
    }
}

struct TabledGame {
    rows: GameRows,
    replay: Replay,
    engine: Option<Engine>,
}

/// A run of one game's moves.
struct Piece {
    game: Arc<TabledGame>,
    start: Game,
    extent: Extent,
}

struct Extent {
    moves: usize,
    is_last: bool,
}

impl Piece {
    fn into_rows(self, stop: &AtomicBool) -> (Extent, String) {
        let TabledGame { rows, replay, engine } = &*self.game;
        let (mut engine, mut text) = (engine.clone(), String::new());
        let steps = replay.log().steps_from(self.start).take(self.extent.moves);
        for step in steps.take_while(|_| !stop.load(Ordering::Relaxed)) {
            let assessment = engine.as_mut().map(|engine| engine.assess(&step.before));
            rows.push(&mut text, &step, replay.time(step.after.moves() - 1), assessment.as_ref());
        }
        (self.extent, text)
    }
}
