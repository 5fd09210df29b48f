//! The game as reinforcement learning sees it: [`Environments`] to train in, and an [`Evaluation`] on
//! chosen seeds. Both can [record](Recorder) their games.
//!
//! An *action* is a direction's place in [`Direction::ALL`]. An illegal one changes nothing.
//!
//! ```
//! use replay2048_bot::env::{Environments, Settings};
//!
//! let mut games = Environments::new(Settings::default(), 2)?;
//! games.reset(Some(&[42, 43]))?;
//! let step = games.step(&[3, 2])?;
//! assert_eq!((step.seen.cells.len(), step.terminated), (32, vec![false; 2]));
//! # Ok::<(), replay2048_bot::env::Error>(())
//! ```

mod evaluation;
mod recorder;
mod saved;

use std::io;
use std::path::PathBuf;

use replay2048_core::{Batch, Direction, Game, Limits, Log, Observation, Variant};
use replay2048_record::limits::{self, LimitError};
use serde::{Deserialize, Serialize};

pub use self::evaluation::Evaluation;
pub use self::recorder::{Episode, Recorder};

/// Each episode's seed is this much more than the last one's. So environments that start on
/// neighbouring seeds never play the same game.
pub const EPISODE_STRIDE: u64 = 1 << 32;
/// The most games in one [`Environments`]. That many take about 2 GB.
pub const MAX_GAMES: usize = 1 << 24;

/// The games to play, and when to end one that is not over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The size and rule set.
    pub variant: Variant,
    /// A game is truncated after this many moves.
    pub max_moves: u32,
    /// A game is truncated after this many illegal actions in a row.
    pub max_illegal: u32,
    /// Whether an illegal action is an [error](Error::Illegal) instead.
    pub is_strict: bool,
    /// When a game that has ended gives way to the next.
    pub restart: Restart,
    /// Whether each game's moves are kept, which [recording](Environments::record) needs.
    pub keeps_moves: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            variant: Variant::default(),
            max_moves: limits::MOVES as u32,
            // Random actions make this many less than once in 10^12 moves.
            max_illegal: 100,
            is_strict: false,
            restart: Restart::NextStep,
            keeps_moves: false,
        }
    }
}

impl Settings {
    /// The highest exponent that a board can come to hold.
    pub fn max_exponent(&self) -> u8 {
        // No move adds more than a 4 to the tiles.
        let by_moves = (4 * (u64::from(self.max_moves) + 2)).ilog2() as usize;
        by_moves.min(self.variant.size().cells() + 1) as u8
    }
}

/// When a game that has ended gives way to the next episode. These are Gymnasium's autoreset modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Restart {
    /// The next step ignores its action, and shows the new game.
    NextStep,
    /// The step that ends it already shows the new game.
    SameStep,
    /// It waits for [`Environments::reset`].
    Never,
}

/// Why an environment refused a call. Unless it was writing files, nothing has changed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error("{name} must be from 1 to {max}")]
    OutOfRange { name: &'static str, max: usize },
    #[error("there must be one {thing} for each of the {games} games, not {found}")]
    Count { thing: &'static str, games: usize, found: usize },
    #[error("seed {0} is given twice")]
    RepeatedSeed(u64),
    #[error("an action is 0 (up), 1 (right), 2 (down) or 3 (left)")]
    NotAnAction,
    #[error("action {} ({direction}) is illegal on seed {seed}: it changes nothing", *direction as u8)]
    Illegal { seed: u64, direction: Direction },
    #[error("writing the games was interrupted")]
    Interrupted,
    #[error("call reset first")]
    NotReset,
    #[error("these games cannot be recorded, since their moves so far were not kept")]
    MovesNotKept,
    #[error("the saved environment cannot be read: {0}")]
    Unreadable(String),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
}

/// What one step did in each game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The boards, the legal actions, the points and the scores.
    pub seen: Observation,
    /// Whether each game is over.
    pub terminated: Vec<bool>,
    /// Whether each game was ended at a limit, with a move left.
    pub truncated: Vec<bool>,
    /// Under [`Restart::SameStep`], if a game ended: what was seen before the restart, and the seeds.
    pub last: Option<(Observation, Vec<u64>)>,
}

/// Games that move in step, each of which is followed by another when it ends.
#[derive(Debug)]
pub struct Environments {
    settings: Settings,
    batch: Batch,
    /// It is empty until the first reset.
    seeds: Vec<u64>,
    /// The games that have ended, and have not been restarted.
    ended: Vec<usize>,
    recorder: Option<Recorder>,
    /// Whether the games under way have been recorded as they now stand.
    is_recorded: bool,
}

/// A clone plays on as the original would, but does not record.
impl Clone for Environments {
    fn clone(&self) -> Self {
        let (batch, seeds, ended) = (self.batch.clone(), self.seeds.clone(), self.ended.clone());
        Self { settings: self.settings, batch, seeds, ended, recorder: None, is_recorded: false }
    }
}

impl Environments {
    /// Makes `len` environments, which must be [reset](Environments::reset) before they step.
    pub fn new(settings: Settings, len: usize) -> Result<Self, Error> {
        for (name, value, max) in [
            ("the number of games", len, MAX_GAMES),
            ("max_moves", settings.max_moves as usize, limits::MOVES),
            ("max_illegal", settings.max_illegal as usize, u32::MAX as usize),
        ] {
            if !(1..=max).contains(&value) {
                return Err(Error::OutOfRange { name, max });
            }
        }
        let limits = Limits { moves: settings.max_moves, blocked: settings.max_illegal };
        let batch = Batch::new(settings.variant, len, limits);
        let batch = if settings.keeps_moves { batch.keeping_moves() } else { batch };
        Ok(Self {
            settings,
            batch,
            seeds: Vec::new(),
            ended: Vec::new(),
            recorder: None,
            is_recorded: false,
        })
    }

    /// What they were made with.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// How many games there are.
    pub fn count(&self) -> usize {
        self.batch.len()
    }

    /// The seed of each game. The list is empty until the first reset.
    pub fn seeds(&self) -> &[u64] {
        &self.seeds
    }

    /// Each game as it stands.
    pub fn games(&self) -> impl Iterator<Item = Game> {
        (0..self.seeds.len()).map(|index| self.batch.game(index))
    }

    /// One game with its moves so far, if they are kept.
    pub fn episode(&self, index: usize) -> Option<Episode> {
        let log = Log::from_moves(
            self.settings.variant,
            *self.seeds.get(index)?,
            self.batch.moves(index)?,
        );
        Some(Episode { log, score: self.batch.score(index) })
    }

    /// Gives each game that ends from now on to `recorder`. An earlier recorder is finished, and hands
    /// over any games that it kept in memory.
    pub fn record(&mut self, mut recorder: Recorder) -> Result<(), Error> {
        if !self.settings.keeps_moves {
            if !self.seeds.is_empty() {
                return Err(Error::MovesNotKept);
            }
            *self = Self::new(Settings { keeps_moves: true, ..self.settings }, self.count())?;
        }
        if let Some(earlier) = &mut self.recorder {
            earlier.finish()?;
            recorder.extend(earlier.take().into_iter());
        }
        (self.recorder, self.is_recorded) = (Some(recorder), false);
        Ok(())
    }

    /// Forgets the games that are waiting to be written, and those under way until they move on. A
    /// forked process does that, since its parent writes them.
    pub fn disown_games(&mut self) {
        self.recorder.iter_mut().for_each(|recorder| drop(recorder.take()));
        self.is_recorded = true;
    }

    /// The recorder, if there is one.
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    /// Starts every game afresh: on these seeds, or else on those of their next episodes. A game that
    /// has a move is recorded as it stands.
    pub fn reset(&mut self, seeds: Option<&[u64]>) -> Result<Observation, Error> {
        let seeds: Vec<u64> = match seeds {
            Some(seeds) => self.check_count("seed", seeds.len()).map(|()| seeds.to_vec())?,
            None if self.seeds.is_empty() => return Err(Error::NotReset),
            None => self.seeds.iter().map(|seed| seed.wrapping_add(EPISODE_STRIDE)).collect(),
        };
        self.record_unfinished();
        let mut seen = self.batch.blank();
        self.restart(&Vec::from_iter(seeds.iter().copied().enumerate()), &mut seen);
        self.ended.clear();
        self.flush().map(|()| seen)
    }

    /// Plays one action in each game. A game that has ended ignores its action.
    pub fn step(&mut self, actions: &[u8]) -> Result<Step, Error> {
        self.check_actions(actions)?;
        let mut seen = self.batch.step(actions);
        self.is_recorded = false;
        self.record_games(&seen.stopped);
        let mut last = None;
        if self.settings.restart == Restart::NextStep {
            self.start_next_episodes(&mut seen);
        }
        self.ended.extend(&seen.stopped);
        let (mut terminated, mut truncated) =
            (vec![false; actions.len()], vec![false; actions.len()]);
        for &index in &self.ended {
            (terminated[index], truncated[index]) = (seen.is_over(index), !seen.is_over(index));
        }
        if self.settings.restart == Restart::SameStep && !self.ended.is_empty() {
            last = Some((seen.clone(), self.seeds.clone()));
            self.start_next_episodes(&mut seen);
        }
        self.flush().map(|()| Step { seen, terminated, truncated, last })
    }

    /// Records the games under way, and finishes the recorder. If that fails, the recorder keeps its
    /// games, and this can be called again.
    pub fn close(&mut self) -> Result<(), Error> {
        self.record_unfinished();
        self.recorder.as_mut().map_or(Ok(()), Recorder::finish)
    }

    fn check_count(&self, thing: &'static str, found: usize) -> Result<(), Error> {
        let games = self.count();
        if found == games { Ok(()) } else { Err(Error::Count { thing, games, found }) }
    }

    fn check_actions(&self, actions: &[u8]) -> Result<(), Error> {
        if self.seeds.is_empty() {
            return Err(Error::NotReset);
        }
        self.check_count("action", actions.len())?;
        if actions.iter().fold(0, |bits, action| bits | action) > 3 {
            return Err(Error::NotAnAction);
        }
        for (index, &action) in actions.iter().enumerate().take_while(|_| self.settings.is_strict) {
            let direction = Direction::ALL[usize::from(action)];
            if !self.batch.can_play(index, direction) && !self.batch.is_stopped(index) {
                return Err(Error::Illegal { seed: self.seeds[index], direction });
            }
        }
        Ok(())
    }

    fn start_next_episodes(&mut self, seen: &mut Observation) {
        let next = |index| (index, u64::wrapping_add(self.seeds[index], EPISODE_STRIDE));
        let games: Vec<_> = self.ended.drain(..).map(next).collect();
        self.restart(&games, seen);
    }

    fn restart(&mut self, games: &[(usize, u64)], seen: &mut Observation) {
        self.seeds.resize(self.count(), 0);
        games.iter().for_each(|&(index, seed)| self.seeds[index] = seed);
        self.batch.restart(games, seen);
    }

    fn record_unfinished(&mut self) {
        if self.recorder.is_some() && !std::mem::replace(&mut self.is_recorded, true) {
            let is_under_way = |&index: &usize| {
                !self.batch.is_stopped(index) && self.batch.game(index).moves() > 0
            };
            self.record_games(&Vec::from_iter((0..self.seeds.len()).filter(is_under_way)));
        }
    }

    fn record_games(&mut self, games: &[usize]) {
        if let Some(mut recorder) = self.recorder.take() {
            recorder.extend(games.iter().filter_map(|&index| self.episode(index)));
            self.recorder = Some(recorder);
        }
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.recorder.as_mut().map_or(Ok(()), Recorder::flush)
    }
}
