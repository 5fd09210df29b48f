//! The stepping kernel of [`Batch`](crate::Batch): one move in each of its games, 16 games at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i64x8, mask32x16, u8x16, u32x16, u64x8};

use super::rows::{LANES, Layout, Rows, SIDE, bytes, where_set};
use crate::batch::{Limits, Observation};
use crate::spawner::{FOUR_BELOW, Spawner};
use crate::{Board, Game, Moves, Rules};

/// The moves that a lane of [`Block::recent`] holds.
const RECENT_MOVES: usize = 16;

/// The state of 16 games.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Block {
    rows: [[u32; LANES]; SIDE],
    /// The four words of the generators of the even lanes, and then of the odd ones. Narrowing their
    /// draws then takes no shuffle.
    generators: [[[u64; LANES / 2]; 4]; 2],
    /// A byte for each direction that may be played. A game that has stopped has none.
    playable: [u32; LANES],
    scores: [u32; LANES],
    moves: [u32; LANES],
    /// The illegal moves since the last legal one.
    blocked: [u32; LANES],
    /// The latest moves, two bits each, with the newest highest.
    recent: [u32; LANES],
}

/// Games on a board of up to 4x4.
#[derive(Clone, Debug)]
pub(crate) struct Blocks {
    level: Level,
    layout: Layout,
    rules: Rules,
    blocks: Vec<Block>,
}

impl Blocks {
    /// Room for `len` games, all of which have stopped.
    pub(crate) fn new(level: Level, layout: Layout, rules: Rules, len: usize) -> Self {
        Self { level, layout, rules, blocks: vec![Block::default(); len.div_ceil(LANES)] }
    }

    /// Plays a move in each game. `logs` is empty unless moves are kept, and gets them 16 at a time.
    pub(crate) fn step(
        &mut self,
        directions: &[u8],
        limits: Limits,
        logs: &mut [Moves],
    ) -> Observation {
        dispatch!(self.level, simd => self.step_with(simd, directions, limits, logs))
    }

    #[inline(always)]
    fn step_with<S: Simd>(
        &mut self,
        simd: S,
        directions: &[u8],
        limits: Limits,
        logs: &mut [Moves],
    ) -> Observation {
        let (layout, cells) = (self.layout, self.layout.size.cells());
        // The last block is written whole, and its spare lanes are cut off afterwards.
        let mut seen = Observation::blank(self.blocks.len() * LANES, SIDE * SIDE);
        let (whole, rest) = directions.as_chunks::<LANES>();
        let mut last = [0; LANES];
        last[..rest.len()].copy_from_slice(rest);
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let first = number * LANES;
            let (low, high) = u8x16::load_array(simd, *whole.get(number).unwrap_or(&last)).widen();
            let (low, high) = low.combine(high).widen();
            let step = block.step(simd, &layout, self.rules, low.combine(high), limits);

            let boards = seen.cells[first * cells..].first_chunk_mut().expect("there is room");
            layout.store(simd, &step.rows, boards);
            bytes(step.legal).store_slice(&mut seen.legal[4 * first..][..4 * LANES]);
            step.points.store_slice(&mut seen.points[first..][..LANES]);
            seen.scores[first..][..LANES].copy_from_slice(&block.scores);
            seen.stopped.extend(lanes_of(step.stopped).map(|lane| first + lane));
            if !logs.is_empty() {
                for lane in lanes_of(step.filled_recent) {
                    logs[first + lane].push_word(block.recent[lane], RECENT_MOVES);
                }
            }
        }
        seen.truncate(directions.len(), cells);
        seen
    }

    /// Starts each of these games on its seed, and shows it in `seen`.
    pub(crate) fn restart(&mut self, games: &[(usize, u64)], seen: &mut Observation) {
        let cells = self.layout.size.cells();
        for games in games.chunks(LANES) {
            let mut fresh = Block::default();
            for (lane, &(_, seed)) in games.iter().enumerate() {
                fresh.set_generator(lane, Spawner::new(seed).state());
            }
            dispatch!(self.level, simd => fresh.deal(simd, &self.layout, self.rules));
            for (from, &(index, _)) in games.iter().enumerate() {
                let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
                block.set_rows(lane, fresh.rows(from));
                block.set_generator(lane, fresh.generator(from));
                block.playable[lane] = fresh.playable[from];
                (block.scores[lane], block.moves[lane], block.blocked[lane]) = (0, 0, 0);
                self.layout.cells_of(fresh.rows(from), &mut seen.cells[index * cells..][..cells]);
                seen.legal[4 * index..][..4].copy_from_slice(&fresh.playable[from].to_le_bytes());
                seen.scores[index] = 0;
            }
        }
    }

    /// A game, and its illegal moves since the last legal one.
    pub(crate) fn get(&self, index: usize) -> (Game, u32) {
        let (block, lane) = (&self.blocks[index / LANES], index % LANES);
        let mut board = Board::empty(self.layout.size);
        self.layout.cells_of(block.rows(lane), &mut board.cells[..SIDE * SIDE]);
        let game = Game {
            board,
            rules: self.rules,
            score: block.scores[lane].into(),
            moves: block.moves[lane] as usize,
            spawner: Spawner::from_state(block.generator(lane)),
        };
        (game, block.blocked[lane])
    }

    /// The inverse of [`Blocks::get`]. The latest of `moves` go from there to the game's lane.
    pub(crate) fn set(&mut self, index: usize, game: &Game, blocked: u32, moves: &mut Moves) {
        let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
        block.set_rows(lane, self.layout.rows_of(game.board.exponents()));
        block.set_generator(lane, game.spawner.state());
        block.playable[lane] = u32::from_le_bytes(game.board.legal_mask());
        block.scores[lane] = game.score as u32;
        block.moves[lane] = game.moves as u32;
        block.blocked[lane] = blocked;
        let whole_words = moves.len() - moves.len() % RECENT_MOVES;
        let recent = moves.iter().skip(whole_words);
        block.recent[lane] = recent.fold(0, |word, direction| word >> 2 | (direction as u32) << 30);
        moves.truncate(whole_words);
    }

    pub(crate) fn score(&self, index: usize) -> u32 {
        self.blocks[index / LANES].scores[index % LANES]
    }

    pub(crate) fn stop(&mut self, index: usize) {
        self.blocks[index / LANES].playable[index % LANES] = 0;
    }

    pub(crate) fn is_stopped(&self, index: usize) -> bool {
        self.playable(index) == [0; 4]
    }

    pub(crate) fn playable(&self, index: usize) -> [u8; 4] {
        self.blocks[index / LANES].playable[index % LANES].to_le_bytes()
    }

    /// A game's moves: those that [`Blocks::step`] has logged, and then the rest.
    pub(crate) fn all_moves(&self, index: usize, logged: &Moves) -> Moves {
        let (block, lane) = (&self.blocks[index / LANES], index % LANES);
        let rest = block.moves[lane] as usize % RECENT_MOVES;
        let mut moves = logged.clone_with_room();
        moves.push_word(block.recent[lane].unbounded_shr(32 - 2 * rest as u32), rest);
        moves
    }
}

/// What one move did in each lane.
struct BlockStep<S: Simd> {
    rows: Rows<S>,
    legal: u32x16<S>,
    points: u32x16<S>,
    stopped: mask32x16<S>,
    /// The lanes whose recent moves now make a whole word.
    filled_recent: mask32x16<S>,
}

impl Block {
    fn rows(&self, lane: usize) -> [u32; SIDE] {
        std::array::from_fn(|row| self.rows[row][lane])
    }

    fn set_rows(&mut self, lane: usize, rows: [u32; SIDE]) {
        self.rows.iter_mut().zip(rows).for_each(|(lanes, row)| lanes[lane] = row);
    }

    fn generator(&self, lane: usize) -> [u64; 4] {
        std::array::from_fn(|word| self.generators[lane % 2][word][lane / 2])
    }

    fn set_generator(&mut self, lane: usize, state: [u64; 4]) {
        let words = self.generators[lane % 2].iter_mut();
        words.zip(state).for_each(|(lanes, word)| lanes[lane / 2] = word);
    }

    /// Puts the two first tiles on each board, which must be empty.
    #[inline(always)]
    fn deal<S: Simd>(&mut self, simd: S, layout: &Layout, rules: Rules) {
        let mut rows = [u32x16::splat(simd, 0); SIDE];
        for _ in 0..2 {
            let (high, drawn) = self.draw(simd, mask32x16::splat(simd, true));
            let exponent = match rules {
                Rules::Classic => drawn,
                Rules::Moves => u32x16::splat(simd, 1),
            };
            layout.spawn(simd, &mut rows, high, exponent);
        }
        self.playable = layout.legal(simd, &rows).to_array();
        for (stored, row) in self.rows.iter_mut().zip(rows) {
            *stored = row.to_array();
        }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        rules: Rules,
        directions: u32x16<S>,
        limits: Limits,
    ) -> BlockStep<S> {
        let playable = u32x16::load_array(simd, self.playable);
        let directions = directions & 3;
        let moved = playable >> (directions << 3) & 1;
        let (is_moved, was_live) = (moved.simd_eq(1), playable.simd_ne(0));

        let mut before = [playable; SIDE];
        for (row, stored) in before.iter_mut().zip(&self.rows) {
            *row = u32x16::load_array(simd, *stored);
        }
        let mut rows = before;
        let merged = layout.slide(simd, &mut rows, directions);
        let (high, exponent) = self.draw(simd, is_moved);
        layout.spawn(simd, &mut rows, high, exponent);
        for index in 0..SIDE {
            rows[index] = is_moved.select(rows[index], before[index]);
            self.rows[index] = rows[index].to_array();
        }

        let points = match rules {
            Rules::Classic => where_set(simd, is_moved, merged),
            Rules::Moves => moved,
        };
        let moves = u32x16::load_array(simd, self.moves) + moved;
        let blocked = u32x16::load_array(simd, self.blocked) + playable.min(1);
        let blocked = where_set(simd, !is_moved, blocked);
        let recent = u32x16::load_array(simd, self.recent);
        let legal = layout.legal(simd, &rows);
        let may_go_on = moves.simd_lt(limits.moves) & blocked.simd_lt(limits.blocked);
        let playable = where_set(simd, was_live & may_go_on, legal);
        self.scores = (u32x16::load_array(simd, self.scores) + points).to_array();
        self.recent = is_moved.select(recent >> 2 | directions << 30, recent).to_array();
        (self.moves, self.blocked) = (moves.to_array(), blocked.to_array());
        self.playable = playable.to_array();
        BlockStep {
            rows,
            legal,
            points,
            stopped: was_live & playable.simd_eq(0),
            filled_recent: is_moved & (moves & (RECENT_MOVES as u32 - 1)).simd_eq(0),
        }
    }

    /// The top half of each lane's next draw, and the exponent of its tile. Only the generators in
    /// `is_used` move on.
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, is_used: mask32x16<S>) -> (u32x16<S>, u32x16<S>) {
        const LOW: u64 = u32::MAX as u64;
        let pairs: i64x8<S> = is_used.to_vector().bitcast();
        let even = xoshiro(simd, &mut self.generators[0], pairs << 32);
        let odd = xoshiro(simd, &mut self.generators[1], pairs);
        let low: u32x16<S> = (even & LOW | odd << 32).bitcast();
        ((even >> 32 | odd & !LOW).bitcast(), where_set(simd, low.simd_lt(FOUR_BELOW), 1) + 1)
    }
}

/// xoshiro256++. A generator moves on only where `signs` is negative.
#[inline(always)]
fn xoshiro<S: Simd>(simd: S, state: &mut [[u64; LANES / 2]; 4], signs: i64x8<S>) -> u64x8<S> {
    let (a, b) = (u64x8::load_array(simd, state[0]), u64x8::load_array(simd, state[1]));
    let (c, d) = (u64x8::load_array(simd, state[2]), u64x8::load_array(simd, state[3]));
    let (sum, ac, bd, is_used) = (a + d, a ^ c, b ^ d, signs.simd_lt(0));
    state[0] = is_used.select(a ^ bd, a).to_array();
    state[1] = is_used.select(b ^ ac, b).to_array();
    state[2] = is_used.select(ac ^ b << 17, c).to_array();
    state[3] = is_used.select(bd << 45 | bd >> 19, d).to_array();
    (sum << 23 | sum >> 41) + a
}

#[inline(always)]
fn lanes_of<S: Simd>(mask: mask32x16<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
