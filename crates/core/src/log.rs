//! The record of a game's start and moves, and replaying it.

use fearless_simd::Level;

use crate::{
    Board, Direction, Fault, Game, InvalidSetUp, Moves, Origin, Rules, Spawn, Turn, Variant, fast,
};

/// Everything that decides a game: its variant, its start, where its tiles come from, and its moves.
///
/// A log may hold an illegal move. That is found only when the log is played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    variant: Variant,
    source: SpawnSource,
    moves: Moves,
}

/// A game's starting position, and where its spawns come from.
#[derive(Clone, Debug, PartialEq, Eq)]
enum SpawnSource {
    Seed(u64),
    /// `spawns` has one entry for each move.
    Listed {
        start: Vec<Spawn>,
        spawns: Vec<Spawn>,
    },
    /// The board is boxed so that other logs, which come by the million, stay small.
    SetUp {
        board: Box<Board>,
        seed: u64,
    },
    ListedSetUp {
        board: Box<Board>,
        spawns: Vec<Spawn>,
    },
}

/// Why listed spawns did not make a [`Log`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidLog {
    /// There were not one or two starting tiles, each on its own cell of the board.
    #[error("a game starts with one or two tiles, each on its own cell of the board")]
    Start,
    /// The rule set starts with 2s, and a 4 was listed.
    #[error("under the moves rules, the starting tiles are 2s")]
    StartingFour,
}

/// The result of playing a [`Log`] as far as it is legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayOut {
    /// The game after the last legal move.
    pub game: Game,
    /// The illegal move that stopped the game before the log's end, if there was one.
    pub fault: Option<Fault>,
}

impl Log {
    /// A seeded game with no moves yet.
    pub fn seeded(variant: Variant, seed: u64) -> Self {
        Self::from_moves(variant, seed, Moves::new())
    }

    /// A seeded game with these moves.
    pub fn from_moves(variant: Variant, seed: u64, moves: Moves) -> Self {
        Self { variant, source: SpawnSource::Seed(seed), moves }
    }

    /// A game with listed spawns, from its starting tiles and each move with its spawn.
    pub fn listed(
        variant: Variant,
        start: &[Spawn],
        turns: impl IntoIterator<Item = (Direction, Spawn)>,
    ) -> Result<Self, InvalidLog> {
        if !matches!(start.len(), 1 | 2) || starting_board(variant, start).is_none() {
            return Err(InvalidLog::Start);
        }
        if variant.rules() == Rules::Moves && start.iter().any(|spawn| spawn.tile() != 2) {
            return Err(InvalidLog::StartingFour);
        }
        let (mut moves, mut spawns) = (Moves::new(), Vec::new());
        for (direction, spawn) in turns {
            moves.push(direction);
            spawns.push(spawn);
        }
        Ok(Self { variant, source: SpawnSource::Listed { start: start.to_vec(), spawns }, moves })
    }

    /// A game that starts from any board with a score of 0, and draws its spawns from `seed`.
    ///
    /// ```
    /// use replay2048_core::{Board, Log, Rules, Size};
    ///
    /// let board = Board::from_tiles(Size::new(2, 2).unwrap(), &[8, 8, 0, 2])?;
    /// let log = Log::set_up(board, Rules::Classic, 42)?.with_moves("L".parse()?).unwrap();
    /// assert_eq!(log.play_out().game.score(), 16);
    /// // It has no `seed`, so that it cannot be mistaken for a whole game on seed 42.
    /// assert_eq!((log.seed(), log.spawn_seed()), (None, Some(42)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_up(board: Board, rules: Rules, seed: u64) -> Result<Self, InvalidSetUp> {
        board.check_set_up()?;
        let (variant, board) = (Variant::new(board.size(), rules), board.into());
        Ok(Self { variant, source: SpawnSource::SetUp { board, seed }, moves: Moves::new() })
    }

    /// A game that starts from any board with a score of 0, and lists the spawn of each move that
    /// is [pushed](Log::push).
    pub fn listed_set_up(board: Board, rules: Rules) -> Result<Self, InvalidSetUp> {
        board.check_set_up()?;
        let variant = Variant::new(board.size(), rules);
        let source = SpawnSource::ListedSetUp { board: board.into(), spawns: Vec::new() };
        Ok(Self { variant, source, moves: Moves::new() })
    }

    /// The same start with these moves in place of its own. `None` if the spawns are listed, since
    /// each move then needs one.
    pub fn with_moves(&self, moves: Moves) -> Option<Self> {
        self.spawn_seed().map(|_| Self {
            variant: self.variant,
            source: self.source.clone(),
            moves,
        })
    }

    /// The size and rule set.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Where the tiles come from.
    #[inline]
    pub fn origin(&self) -> Origin {
        match self.source {
            SpawnSource::Seed(seed) => Origin::Seed(seed),
            SpawnSource::Listed { .. } => Origin::Listed,
            SpawnSource::SetUp { .. } => Origin::SetUp,
            SpawnSource::ListedSetUp { .. } => Origin::ListedSetUp,
        }
    }

    /// The seed that gives every tile. `None` if the spawns are listed or the board was set up.
    pub fn seed(&self) -> Option<u64> {
        self.origin().seed()
    }

    /// The seed that each move's spawn is drawn from, in a set-up game too. `None` if they are listed.
    #[inline]
    pub fn spawn_seed(&self) -> Option<u64> {
        match self.source {
            SpawnSource::Seed(seed) | SpawnSource::SetUp { seed, .. } => Some(seed),
            SpawnSource::Listed { .. } | SpawnSource::ListedSetUp { .. } => None,
        }
    }

    /// The board that the game was set up from, or `None` for a whole game.
    pub fn set_up_board(&self) -> Option<&Board> {
        match &self.source {
            SpawnSource::SetUp { board, .. } | SpawnSource::ListedSetUp { board, .. } => {
                Some(board)
            }
            SpawnSource::Seed(_) | SpawnSource::Listed { .. } => None,
        }
    }

    /// The directions played.
    #[inline]
    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    /// The one or two tiles that the game starts with, whether seeded or listed. The list is empty
    /// for a set-up game, which starts from [a board](Log::set_up_board).
    pub fn starting_tiles(&self) -> Vec<Spawn> {
        match &self.source {
            SpawnSource::Seed(seed) => Game::with_start(self.variant, *seed).1.to_vec(),
            SpawnSource::Listed { start, .. } => start.clone(),
            SpawnSource::SetUp { .. } | SpawnSource::ListedSetUp { .. } => Vec::new(),
        }
    }

    /// The spawn after each move, or `None` if they are drawn from a seed.
    pub fn listed_spawns(&self) -> Option<&[Spawn]> {
        match &self.source {
            SpawnSource::Seed(_) | SpawnSource::SetUp { .. } => None,
            SpawnSource::Listed { spawns, .. } | SpawnSource::ListedSetUp { spawns, .. } => {
                Some(spawns)
            }
        }
    }

    /// Adds a move. Unless its spawns are listed, a log keeps only the direction.
    #[inline]
    pub fn push(&mut self, direction: Direction, spawn: Spawn) {
        self.moves.push(direction);
        if let SpawnSource::Listed { spawns, .. } | SpawnSource::ListedSetUp { spawns, .. } =
            &mut self.source
        {
            spawns.push(spawn);
        }
    }

    /// Keeps only the first `len` moves.
    pub fn truncate(&mut self, len: usize) {
        self.moves.truncate(len);
        if let SpawnSource::Listed { spawns, .. } | SpawnSource::ListedSetUp { spawns, .. } =
            &mut self.source
        {
            spawns.truncate(len);
        }
    }

    /// The game before its first move.
    ///
    /// A log with listed spawns has no seed. To continue such a game with [`Game::play`], call
    /// [`Game::reseed`] first.
    pub fn start(&self) -> Game {
        match &self.source {
            SpawnSource::Seed(seed) => Game::new(self.variant, *seed),
            SpawnSource::Listed { start, .. } => {
                let board =
                    starting_board(self.variant, start).expect("`listed` checked the start");
                Game::from_board(board, self.variant.rules(), 0)
            }
            SpawnSource::SetUp { board, seed } => {
                Game::from_board(**board, self.variant.rules(), *seed)
            }
            SpawnSource::ListedSetUp { board, .. } => {
                Game::from_board(**board, self.variant.rules(), 0)
            }
        }
    }

    /// Plays the next move on a game that came from [`Log::start`]. `None` at the log's end.
    #[inline]
    pub fn step(&self, game: &mut Game) -> Option<Result<Turn, Fault>> {
        let direction = self.moves.get(game.moves)?;
        let number = game.moves + 1;
        let blocked = Fault::Blocked { number, direction };
        Some(match &self.source {
            SpawnSource::Seed(_) | SpawnSource::SetUp { .. } => {
                game.play(direction).map_err(|_| blocked)
            }
            SpawnSource::Listed { spawns, .. } | SpawnSource::ListedSetUp { spawns, .. } => {
                game.play_listed(direction, spawns[game.moves])
            }
        })
    }

    /// Plays the log's next moves on `game`, until it has made `moves` in all or the log ends. The
    /// game must have come from [`Log::start`]. If a move is illegal, the game stops just before
    /// it.
    pub fn advance(&self, game: &mut Game, moves: usize) -> Result<(), Fault> {
        self.advance_visiting(game, moves, |_, _| {})
    }

    /// Like [`Log::advance`], but calls `visit` after each move with the new board and the tile
    /// that spawned on it. It uses the same fast paths, which [`Log::steps`] cannot.
    pub fn advance_with(
        &self,
        game: &mut Game,
        moves: usize,
        mut visit: impl FnMut(&Board, Spawn),
    ) -> Result<(), Fault> {
        self.advance_with_dyn(game, moves, &mut visit)
    }

    /// Each copy of the SIMD kernels takes seconds to compile, so all visitors share this one.
    #[inline(never)]
    fn advance_with_dyn(
        &self,
        game: &mut Game,
        moves: usize,
        visit: &mut dyn FnMut(&Board, Spawn),
    ) -> Result<(), Fault> {
        self.advance_visiting(game, moves, visit)
    }

    fn advance_visiting(
        &self,
        game: &mut Game,
        moves: usize,
        mut visit: impl FnMut(&Board, Spawn),
    ) -> Result<(), Fault> {
        fast::advance(Level::new(), &self.moves, self.listed_spawns(), game, moves, &mut visit);
        while game.moves < moves {
            let Some(turn) = self.step(game) else { break };
            visit(&game.board, turn?.spawn);
        }
        Ok(())
    }

    /// Plays the whole log.
    pub fn play_out(&self) -> PlayOut {
        self.play_out_from(self.start())
    }

    fn play_out_from(&self, mut game: Game) -> PlayOut {
        let fault = self.advance(&mut game, self.moves.len()).err();
        PlayOut { game, fault }
    }

    /// Each move with the state before and after it, up to the log's end or its first illegal move.
    pub fn steps(&self) -> Steps<'_> {
        self.steps_from(self.start())
    }

    /// Like [`Log::steps`], but continues from `game`, which must be a state of this log's game.
    pub fn steps_from(&self, game: Game) -> Steps<'_> {
        Steps { log: self, game }
    }
}

/// Gives [`Log::play_out`] of each log. For many seeded 4x4 games, this is several times faster
/// than playing them one by one.
pub fn play_out_all(logs: &[&Log]) -> Vec<PlayOut> {
    let mut games: Vec<Game> = logs.iter().map(|log| log.start()).collect();
    let moves: Vec<_> = logs.iter().map(|log| log.spawn_seed().map(|_| log.moves())).collect();
    fast::advance_many(Level::new(), &moves, &mut games);
    logs.iter().zip(games).map(|(log, game)| log.play_out_from(game)).collect()
}

/// The board that holds these tiles, or `None` if one is off the board or two share a cell.
fn starting_board(variant: Variant, start: &[Spawn]) -> Option<Board> {
    start.iter().try_fold(Board::empty(variant.size()), |board, &spawn| board.with_spawn(spawn))
}

/// One move of a [`Log`], with what came before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The board that the player saw.
    pub before: Board,
    /// The move.
    pub turn: Turn,
    /// The game after the move and its spawn.
    pub after: Game,
}

/// The iterator of [`Log::steps`].
#[derive(Clone, Debug)]
pub struct Steps<'a> {
    log: &'a Log,
    game: Game,
}

impl Iterator for Steps<'_> {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        let before = self.game.board;
        let turn = self.log.step(&mut self.game)?.ok()?;
        Some(Step { before, turn, after: self.game.clone() })
    }
}
