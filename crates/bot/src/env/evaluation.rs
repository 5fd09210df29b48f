//! A policy's games on chosen seeds, each played once and to its end.

use std::collections::HashSet;
use std::vec;

use replay2048_core::{Game, Observation, Origin};

use super::{Environments, Error, Recorder, Restart, Settings};
use crate::Ending;
use crate::results::{GameResult, Kind, Start};
use crate::summary::{Aggregate, Seeds, Side, Summary};

/// Games on a list of seeds, some at a time. The caller shows its policy the
/// [positions](Evaluation::positions) and [plays](Evaluation::play) its answers, until there are none.
#[derive(Debug)]
pub struct Evaluation {
    games: Environments,
    seeds: Seeds,
    waiting: vec::IntoIter<u64>,
    seen: Observation,
    /// The games that have not ended.
    live: Vec<usize>,
    results: Vec<GameResult>,
}

impl Evaluation {
    /// Starts up to `at_once` of the games. A recorder must have no file of any of them yet.
    pub fn new(
        settings: Settings,
        seeds: Vec<u64>,
        at_once: usize,
        recorder: Option<Recorder>,
    ) -> Result<Self, Error> {
        let mut distinct = HashSet::new();
        if let Some(&seed) = seeds.iter().find(|&&seed| !distinct.insert(seed)) {
            return Err(Error::RepeatedSeed(seed));
        }
        let (restart, keeps_moves) = (Restart::Never, recorder.is_some());
        let settings = Settings { restart, keeps_moves, ..settings };
        let mut games = Environments::new(settings, at_once.min(seeds.len()))?;
        if let Some(recorder) = recorder {
            recorder.check_vacant(&seeds)?;
            games.record(recorder)?;
        }
        let (set, mut waiting) = (seeds.iter().copied().collect(), seeds.into_iter());
        let seen = games.reset(Some(&Vec::from_iter(waiting.by_ref().take(games.count()))))?;
        let live = (0..games.count()).collect();
        Ok(Self { games, seeds: set, waiting, seen, live, results: Vec::new() })
    }

    /// What it was made with.
    pub fn settings(&self) -> Settings {
        self.games.settings
    }

    /// The cells and the legal actions of the games that need an action, as in an [`Observation`].
    pub fn positions(&self) -> (Vec<u8>, Vec<u8>) {
        let of_live = |all: &[u8]| {
            let each = all.len() / self.games.count();
            let mut picked = Vec::with_capacity(self.live.len() * each);
            self.live.iter().for_each(|index| picked.extend(&all[index * each..][..each]));
            picked
        };
        (of_live(&self.seen.cells), of_live(&self.seen.legal))
    }

    /// Plays an action for each of the positions.
    pub fn play(&mut self, actions: &[u8]) -> Result<(), Error> {
        let (games, found) = (self.live.len(), actions.len());
        if found != games {
            return Err(Error::Count { thing: "action", games, found });
        }
        let mut all = vec![0; self.games.count()];
        self.live.iter().zip(actions).for_each(|(&index, &action)| all[index] = action);
        self.seen = self.games.step(&all)?.seen;
        let ended = std::mem::take(&mut self.games.ended);
        let result =
            |&index: &usize| self.result(self.games.seeds[index], &self.games.batch.game(index));
        let results: Vec<_> = ended.iter().map(result).collect();
        self.results.extend(results);
        let next: Vec<_> = ended.iter().copied().zip(self.waiting.by_ref()).collect();
        self.games.restart(&next, &mut self.seen);
        if next.len() < ended.len() {
            self.live.retain(|&index| !self.games.batch.is_stopped(index));
        }
        Ok(())
    }

    fn result(&self, seed: u64, game: &Game) -> GameResult {
        let (variant, is_over) = (game.variant(), game.is_over());
        GameResult {
            kind: Kind { variant, is_set_up: false },
            origin: Origin::Seed(seed),
            start: Some(Start { variant, seed, board: None }),
            attempt: None,
            outcome: game.into(),
            moves: game.moves(),
            is_over,
            ending: match game.moves() {
                _ if is_over => Ending::Over.name(),
                moves if moves >= self.games.settings.max_moves as usize => Ending::MaxMoves.name(),
                _ => Ending::ILLEGAL_MOVE,
            },
        }
    }

    /// Writes the games that have ended. Those under way are dropped, since a run that was cut short
    /// would otherwise look whole, with low scores.
    pub fn close(&mut self) -> Result<(), Error> {
        self.games.recorder.take().as_mut().map_or(Ok(()), Recorder::finish)
    }

    /// Sums up the games that have ended.
    pub fn summary(&self) -> Summary {
        let results = Vec::from_iter(&self.results);
        let group =
            results.first().and_then(|it| Aggregate::of(it.kind, &results, Some(&self.seeds)));
        Summary::new(Side { entries: results.len(), left_out: Vec::new() }, Vec::from_iter(group))
    }
}
