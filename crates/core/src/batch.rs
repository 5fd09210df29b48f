//! Many seeded games that each make one move at a time, as reinforcement learning plays them.

use fearless_simd::Level;

use crate::fast::{Blocks, Layout};
use crate::{Direction, Game, Moves, Variant};

/// Games of one variant that move in step. Boards of up to 4x4 are played in SIMD.
///
/// A game *stops* when it is over or reaches a [limit](Limits). It then ignores its moves until it is
/// restarted.
///
/// ```
/// use replay2048_core::{Batch, Direction, Game, Limits, Variant};
///
/// let mut batch = Batch::new(Variant::default(), 2, Limits::default());
/// let mut seen = batch.blank();
/// batch.restart(&[(0, 42), (1, 43)], &mut seen);
/// let seen = batch.step(&[Direction::Left as u8, Direction::Down as u8]);
///
/// let mut game = Game::new(Variant::default(), 42);
/// game.play(Direction::Left)?;
/// assert_eq!((&seen.cells[..16], batch.game(0)), (game.board().exponents(), game.clone()));
/// # Ok::<(), replay2048_core::Blocked>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    variant: Variant,
    len: usize,
    limits: Limits,
    games: Games,
    /// Each game's moves, or nothing unless they are kept. [`Blocks`] holds the latest few itself.
    logs: Vec<Moves>,
}

#[derive(Clone, Debug)]
enum Games {
    Small(Blocks),
    Large(Vec<Slot>),
}

/// A game that is played by the plain rule.
#[derive(Clone, Debug)]
struct Slot {
    game: Game,
    blocked: u32,
    is_stopped: bool,
}

/// When a [`Batch`] stops a game that is not over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// After this many moves, which is taken as at most [`Limits::MAX_MOVES`].
    pub moves: u32,
    /// After this many illegal moves in a row.
    pub blocked: u32,
}

impl Limits {
    /// No game of this many moves can overflow a score of 32 bits.
    pub const MAX_MOVES: u32 = 1 << 24;

    fn stop(self, game: &Game, blocked: u32) -> bool {
        game.moves() >= self.moves as usize
            || blocked >= self.blocked
            || game.board().legal_mask() == [0; 4]
    }
}

/// The highest limits.
impl Default for Limits {
    fn default() -> Self {
        Self { moves: Self::MAX_MOVES, blocked: u32::MAX }
    }
}

/// What the players of a [`Batch`] see, game after game in each list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observation {
    /// The [exponents](crate::Board::exponents) of each board.
    pub cells: Vec<u8>,
    /// For each game and each of [`Direction::ALL`], 1 if that would change the board, or else 0.
    pub legal: Vec<u8>,
    /// The points of each game's move, or 0 if it made none.
    pub points: Vec<u32>,
    /// Each game's score.
    pub scores: Vec<u32>,
    /// The games that this step stopped, in order.
    pub stopped: Vec<usize>,
}

impl Observation {
    pub(crate) fn blank(games: usize, cells: usize) -> Self {
        Self {
            cells: vec![0; games * cells],
            legal: vec![0; 4 * games],
            points: vec![0; games],
            scores: vec![0; games],
            stopped: Vec::with_capacity(games / 32),
        }
    }

    pub(crate) fn truncate(&mut self, games: usize, cells: usize) {
        self.cells.truncate(games * cells);
        self.legal.truncate(4 * games);
        self.points.truncate(games);
        self.scores.truncate(games);
    }

    /// Whether a game has no move left.
    pub fn is_over(&self, index: usize) -> bool {
        self.legal[4 * index..][..4] == [0; 4]
    }

    fn show(&mut self, index: usize, game: &Game) {
        let cells = game.board().exponents();
        self.cells[index * cells.len()..][..cells.len()].copy_from_slice(cells);
        self.legal[4 * index..][..4].copy_from_slice(&game.board().legal_mask());
        self.scores[index] = game.score() as u32;
    }
}

impl Batch {
    /// Room for `len` games. Each has an empty board and has stopped, until it is
    /// [restarted](Batch::restart).
    pub fn new(variant: Variant, len: usize, limits: Limits) -> Self {
        Self::with_level(Some(Level::new()), variant, len, limits)
    }

    /// With no level, every size is played by the plain rule.
    pub(crate) fn with_level(
        level: Option<Level>,
        variant: Variant,
        len: usize,
        limits: Limits,
    ) -> Self {
        let games = match level.zip(Layout::of(variant.size())) {
            Some((level, layout)) => Games::Small(Blocks::new(level, layout, variant.rules(), len)),
            None => {
                let game =
                    Game::from_board(crate::Board::empty(variant.size()), variant.rules(), 0);
                Games::Large(vec![Slot { game, blocked: 0, is_stopped: true }; len])
            }
        };
        let limits = Limits { moves: limits.moves.min(Limits::MAX_MOVES), ..limits };
        Self { variant, len, limits, games, logs: Vec::new() }
    }

    /// Keeps the moves of each game that is started from now on, for [`Batch::moves`].
    #[must_use]
    pub fn keeping_moves(self) -> Self {
        Self { logs: vec![Moves::new(); self.len], ..self }
    }

    /// The size and rule set of every game.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no games.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Plays one move in each game, given by the lowest two bits as its place in [`Direction::ALL`].
    /// An illegal move changes nothing and takes no draw.
    ///
    /// # Panics
    ///
    /// If there is not one direction for each game.
    pub fn step(&mut self, directions: &[u8]) -> Observation {
        assert_eq!(directions.len(), self.len, "each game needs a direction");
        let slots = match &mut self.games {
            Games::Small(blocks) => return blocks.step(directions, self.limits, &mut self.logs),
            Games::Large(slots) => slots,
        };
        let mut seen = Observation::blank(self.len, self.variant.size().cells());
        for (index, (slot, code)) in slots.iter_mut().zip(directions).enumerate() {
            if !slot.is_stopped {
                let turn = slot.game.play(Direction::ALL[usize::from(code & 3)]).ok();
                if let Some((turn, log)) = turn.zip(self.logs.get_mut(index)) {
                    log.push(turn.direction);
                }
                seen.points[index] = turn.map_or(0, |turn| turn.points as u32);
                slot.blocked = turn.map_or(slot.blocked + 1, |_| 0);
                slot.is_stopped = self.limits.stop(&slot.game, slot.blocked);
                seen.stopped.extend(slot.is_stopped.then_some(index));
            }
            seen.show(index, &slot.game);
        }
        seen
    }

    /// Starts each of these games afresh on its seed. Their boards, legal moves and scores replace
    /// those in `seen`, which must have come from this batch.
    pub fn restart(&mut self, games: &[(usize, u64)], seen: &mut Observation) {
        for &(index, _) in games {
            self.logs.get_mut(index).into_iter().for_each(|log| log.truncate(0));
        }
        match &mut self.games {
            Games::Small(blocks) => blocks.restart(games, seen),
            Games::Large(slots) => {
                for &(index, seed) in games {
                    let game = Game::new(self.variant, seed);
                    seen.show(index, &game);
                    slots[index] = Slot { game, blocked: 0, is_stopped: false };
                }
            }
        }
    }

    /// An observation of empty boards, for a first [restart](Batch::restart) to fill.
    pub fn blank(&self) -> Observation {
        Observation::blank(self.len, self.variant.size().cells())
    }

    /// One game's score.
    pub fn score(&self, index: usize) -> u64 {
        match &self.games {
            Games::Small(blocks) => blocks.score(index).into(),
            Games::Large(slots) => slots[index].game.score(),
        }
    }

    /// A copy of one game.
    pub fn game(&self, index: usize) -> Game {
        self.get(index).0
    }

    /// The illegal moves that a game has been given since its last legal one.
    pub fn blocked(&self, index: usize) -> u32 {
        self.get(index).1
    }

    fn get(&self, index: usize) -> (Game, u32) {
        match &self.games {
            Games::Small(blocks) => blocks.get(index),
            Games::Large(slots) => (slots[index].game.clone(), slots[index].blocked),
        }
    }

    /// Whether a game ignores its moves.
    pub fn is_stopped(&self, index: usize) -> bool {
        match &self.games {
            Games::Small(blocks) => blocks.is_stopped(index),
            Games::Large(slots) => slots[index].is_stopped,
        }
    }

    /// Whether a game would make this move.
    pub fn can_play(&self, index: usize, direction: Direction) -> bool {
        match &self.games {
            Games::Small(blocks) => blocks.playable(index)[direction as usize] == 1,
            Games::Large(slots) => {
                !slots[index].is_stopped && slots[index].game.board().slide(direction).is_some()
            }
        }
    }

    /// A game's moves, if they are [kept](Batch::keeping_moves).
    pub fn moves(&self, index: usize) -> Option<Moves> {
        let logged = self.logs.get(index)?;
        Some(match &self.games {
            Games::Small(blocks) => blocks.all_moves(index, logged),
            Games::Large(_) => logged.clone(),
        })
    }

    /// Puts back a game that was taken from a batch of this variant, with its
    /// [illegal moves](Batch::blocked). `moves` is ignored unless moves are kept.
    pub fn restore(&mut self, index: usize, game: &Game, blocked: u32, mut moves: Moves) {
        let is_stopped = self.limits.stop(game, blocked);
        match &mut self.games {
            Games::Small(blocks) => {
                blocks.set(index, game, blocked, &mut moves);
                if is_stopped {
                    blocks.stop(index);
                }
            }
            Games::Large(slots) => slots[index] = Slot { game: game.clone(), blocked, is_stopped },
        }
        if let Some(log) = self.logs.get_mut(index) {
            *log = moves;
        }
    }
}
