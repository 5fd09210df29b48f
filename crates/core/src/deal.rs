//! The tiles that a referee deals. They are fixed before the game, but the player sees each one
//! only when it spawns.
//!
//! The tiles come from a hash, because xoshiro is not made to hide its state. Every attempt has its
//! own secret, because with shared tiles the first player to finish could tell the rest.

use sha2::{Digest, Sha256};

use crate::spawner::spawn_for;
use crate::{Blocked, Board, Direction, Game, Log, Rules, Spawn, Turn, Variant};

/// The tiles of one refereed game. `docs/formats.md` gives the rule.
///
/// The referee commits to its secret before it sees the player's nonce, so neither side can choose
/// the tiles.
///
/// ```
/// use replay2048_core::{Deal, Direction, Variant};
///
/// let deal = Deal::new([1; 32], [2; 16]);
/// let mut log = deal.start(Variant::default());
/// let mut game = log.start();
/// let turn = deal.play(&mut game, Direction::Left)?;
/// log.push(turn.direction, turn.spawn);
///
/// assert_eq!(deal.first_mismatch(&log), None);
/// assert_eq!(Deal::new([3; 32], [2; 16]).first_mismatch(&log), Some(0));
/// # Ok::<(), replay2048_core::Blocked>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Deal {
    secret: [u8; 32],
    nonce: [u8; 16],
}

const STARTING_TILES: u64 = 2;

impl Deal {
    /// Makes a deal from the referee's secret and the player's nonce.
    pub fn new(secret: [u8; 32], nonce: [u8; 16]) -> Self {
        Self { secret, nonce }
    }

    /// The hash of a secret. The referee shows it before the game, so that it cannot change the
    /// secret afterwards.
    pub fn commitment(secret: &[u8; 32]) -> [u8; 32] {
        Sha256::digest(secret).into()
    }

    fn spawn_on(&self, board: &Board, draw: u64) -> Spawn {
        let hasher = Sha256::new_with_prefix(self.secret).chain_update(self.nonce);
        let digest = hasher.chain_update(draw.to_le_bytes()).finalize();
        spawn_for(u64::from_le_bytes(std::array::from_fn(|byte| digest[byte])), board)
    }

    /// The game with its starting tiles and no moves. Its spawns are listed.
    pub fn start(&self, variant: Variant) -> Log {
        let mut board = Board::empty(variant.size());
        let start = [0, 1].map(|draw| {
            let drawn = self.spawn_on(&board, draw);
            let spawn = if variant.rules() == Rules::Moves { drawn.as_two() } else { drawn };
            board.cells[spawn.cell()] = spawn.exponent();
            spawn
        });
        Log::listed(variant, &start, []).expect("the tiles are on two empty cells")
    }

    /// Slides, and deals the next tile. A blocked move changes nothing, and uses no draw.
    pub fn play(&self, game: &mut Game, direction: Direction) -> Result<Turn, Blocked> {
        let slide = game.board.slide(direction).ok_or(Blocked)?;
        let spawn = self.spawn_on(&slide.board, STARTING_TILES + game.moves as u64);
        Ok(game.apply_turn(direction, &slide, spawn))
    }

    /// The number, counted from 1, of the first move that is illegal or whose tile is not the one
    /// dealt. The answer is 0 if the starting tiles differ or the log lists no spawns, and `None`
    /// if the whole log matches.
    pub fn first_mismatch(&self, log: &Log) -> Option<usize> {
        let start = self.start(log.variant());
        let spawns = log.listed_spawns().filter(|_| log.starting_tiles() == start.starting_tiles());
        let Some(spawns) = spawns else { return Some(0) };
        let mut game = start.start();
        let mut turns = log.moves().iter().zip(spawns);
        let differs = |(direction, &spawn)| {
            self.play(&mut game, direction).map(|turn| turn.spawn) != Ok(spawn)
        };
        turns.position(differs).map(|index| index + 1)
    }
}

/// Leaves out the secret and the nonce.
impl std::fmt::Debug for Deal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Deal").finish_non_exhaustive()
    }
}
