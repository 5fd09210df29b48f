//! Environments as JSON, which is what Python pickles. It does not depend on how a batch lays out its
//! games.

use std::fmt::Display;

use replay2048_core::{Board, Game, Log, Moves, Variant};
use serde::{Deserialize, Serialize};

use super::{Environments, Error, Restart, Settings};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    size: String,
    rules: String,
    max_moves: u32,
    max_illegal: u32,
    is_strict: bool,
    restart: Restart,
    keeps_moves: bool,
    count: usize,
    /// It is empty until the first reset.
    games: Vec<SavedGame>,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    seed: u64,
    cells: Vec<u8>,
    score: u32,
    moves: u32,
    illegal: u32,
    /// The letters of the moves, if they are kept.
    log: Option<String>,
}

impl Environments {
    /// Everything but the recorder, for [`Environments::from_json`].
    pub fn to_json(&self) -> String {
        let Settings { variant, max_moves, max_illegal, is_strict, restart, keeps_moves } =
            self.settings;
        let games =
            self.games().zip(&self.seeds).enumerate().map(|(index, (game, &seed))| SavedGame {
                seed,
                cells: game.board().exponents().to_vec(),
                score: game.score() as u32,
                moves: game.moves() as u32,
                illegal: self.batch.blocked(index),
                log: self.batch.moves(index).map(|moves| moves.to_string()),
            });
        replay2048_record::text::json(&Saved {
            version: VERSION,
            size: variant.size().to_string(),
            rules: variant.rules().to_string(),
            max_moves,
            max_illegal,
            is_strict,
            restart,
            keeps_moves,
            count: self.count(),
            games: games.collect(),
        })
    }

    /// Environments that play on as the saved ones would have.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let saved: Saved = serde_json::from_str(json).map_err(unreadable)?;
        let Saved { max_moves, max_illegal, is_strict, restart, keeps_moves, .. } = saved;
        if saved.version != VERSION {
            return Err(unreadable("it needs a newer replay2048"));
        }
        let variant = Variant::new(
            saved.size.parse().map_err(unreadable)?,
            saved.rules.parse().map_err(unreadable)?,
        );
        let settings =
            Settings { variant, max_moves, max_illegal, is_strict, restart, keeps_moves };
        let mut all = Self::new(settings, saved.count)?;
        if !saved.games.is_empty() {
            all.check_count("saved game", saved.games.len())?;
        }
        for (index, saved) in saved.games.iter().enumerate() {
            let (game, moves) = saved.restore(settings)?;
            all.batch.restore(index, &game, saved.illegal, moves);
            all.seeds.push(saved.seed);
            all.ended.extend(all.batch.is_stopped(index).then_some(index));
        }
        Ok(all)
    }
}

impl SavedGame {
    fn restore(&self, settings: Settings) -> Result<(Game, Moves), Error> {
        let (size, rules) = (settings.variant.size(), settings.variant.rules());
        let board = Board::from_exponents(size, &self.cells).map_err(unreadable)?;
        // No move adds more than a 4.
        let is_possible = self.moves <= settings.max_moves
            && board.tiles().sum::<u64>() <= 4 * (u64::from(self.moves) + 2)
            && self.log.is_some() == settings.keeps_moves;
        if !is_possible {
            return Err(unreadable("no game could have come to its board"));
        }
        let game = Game::resume(board, rules, self.seed, self.score.into(), self.moves as usize);
        let Some(letters) = &self.log else { return Ok((game, Moves::new())) };
        let log =
            Log::from_moves(settings.variant, self.seed, letters.parse().map_err(unreadable)?);
        let end = log.play_out();
        if end.fault.is_some() || end.game != game {
            return Err(unreadable("a game's moves do not lead to its board"));
        }
        Ok((game, log.moves().clone()))
    }
}

fn unreadable(cause: impl Display) -> Error {
    Error::Unreadable(cause.to_string())
}
