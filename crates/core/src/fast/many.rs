//! Schedules games of any length onto the kernel in `lanes`, and refills each lane as its game
//! ends.

use std::cmp::Reverse;

use fearless_simd::Simd;

use super::lanes::{BLOCK, Lanes, MAX_LANES};
use crate::{Game, Moves, Size};

/// With fewer busy lanes than this, it is faster to play one game at a time.
const MIN_BUSY_LANES: u32 = 5;

/// Plays whole blocks of each seeded 4x4 game, for as long as enough lanes are busy. The games must
/// have made no moves yet.
#[inline(always)]
pub(super) fn advance<S: Simd>(simd: S, logs: &[Option<&Moves>], games: &mut [Game]) {
    let waiting = logs.iter().enumerate().filter_map(|(index, &moves)| Some((index, moves?)));
    let mut waiting: Vec<(usize, &Moves)> = waiting
        .filter(|&(index, moves)| {
            games[index].board.size() == Size::default() && moves.len() >= BLOCK
        })
        .collect();
    // The longest games go first, so that all the lanes finish at about the same time.
    waiting.sort_unstable_by_key(|(_, moves)| Reverse(moves.len()));
    let mut waiting = waiting.into_iter();
    let mut lanes = Lanes::new(simd);
    // Each lane's game, its moves, and how many of them it has made.
    let mut slots: [Option<(usize, &Moves, usize)>; MAX_LANES] = [None; _];
    let slots = &mut slots[..Lanes::<S>::COUNT];
    loop {
        let mut busy = 0;
        for (lane, slot) in slots.iter_mut().enumerate() {
            if slot.is_none() {
                *slot = waiting.next().map(|(index, moves)| (index, moves, 0));
                slot.inspect(|&(index, ..)| lanes.load(lane, &games[index]));
            }
            if let Some((_, moves, made)) = *slot {
                lanes.set_moves(lane, moves, made);
                busy += 1;
            }
        }
        let is_last = busy < MIN_BUSY_LANES;
        let (blocked, played) = if is_last { (0, 0) } else { (lanes.play_block(simd), BLOCK) };
        for (lane, slot) in slots.iter_mut().enumerate() {
            let Some((index, moves, made)) = slot else { continue };
            *made += played;
            if blocked >> lane & 1 == 1 {
                // The game stays at its start, and the caller replays it up to the illegal move.
                *slot = None;
            } else if is_last || *made + BLOCK > moves.len() {
                lanes.unload(lane, &mut games[*index], *made);
                *slot = None;
            }
        }
        if is_last {
            return;
        }
    }
}
