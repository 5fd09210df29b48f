//! Schedules games of any length onto the kernel in `lanes`, and refills each lane as its game
//! ends.

use std::cmp::Reverse;

use fearless_simd::Simd;

use super::lanes::{BLOCK, Directions, Lanes, MAX_LANES};
use crate::{Game, Moves, Size};

/// With fewer busy lanes than this, it is faster to play one game at a time.
const MIN_BUSY_LANES: u32 = 5;

/// A game in a lane.
#[derive(Clone, Copy)]
struct Slot<'a> {
    game: usize,
    blocks: &'a [Directions],
    played: usize,
}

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
    let mut waiting = waiting.into_iter().map(|(game, moves)| {
        let blocks = &moves.as_packed().as_chunks().0[..moves.len() / BLOCK];
        Slot { game, blocks, played: 0 }
    });
    let mut lanes = Lanes::new(simd);
    let mut slots = [None::<Slot>; MAX_LANES];
    let slots = &mut slots[..Lanes::<S>::COUNT];
    loop {
        let (mut busy, mut ahead) = (0u64, [&[][..]; MAX_LANES]);
        for (lane, slot) in slots.iter_mut().enumerate() {
            if slot.is_none() {
                *slot = waiting.next().inspect(|slot| lanes.load(lane, &games[slot.game]));
            }
            if let Some(slot) = slot {
                ahead[lane] = &slot.blocks[slot.played..];
                busy |= 1 << lane;
            }
        }
        let is_last = busy.count_ones() < MIN_BUSY_LANES;
        let (played, blocked) =
            if is_last { (0, 0) } else { play_until_one_stops(simd, &mut lanes, &ahead, busy) };
        for (lane, place) in slots.iter_mut().enumerate() {
            let Some(slot) = place else { continue };
            slot.played += played;
            if blocked >> lane & 1 == 1 {
                // The game stays at its start, and the caller replays it up to the illegal move.
                *place = None;
            } else if is_last || slot.played == slot.blocks.len() {
                lanes.unload(lane, &mut games[slot.game], slot.played * BLOCK);
                *place = None;
            }
        }
        if is_last {
            return;
        }
    }
}

/// Plays until a busy lane is blocked or has no block left. It gives the number of blocks played, and
/// a bit for each blocked lane.
#[inline(always)]
fn play_until_one_stops<S: Simd>(
    simd: S,
    lanes: &mut Lanes<S>,
    ahead: &[&[Directions]; MAX_LANES],
    busy: u64,
) -> (usize, u64) {
    let ahead = &ahead[..Lanes::<S>::COUNT];
    let shortest = ahead.iter().map(|blocks| blocks.len()).filter(|&count| count > 0).min();
    let (mut directions, mut played, mut blocked) = ([Directions::default(); MAX_LANES], 0, 0);
    while blocked == 0 && Some(played) < shortest {
        for (directions, blocks) in directions.iter_mut().zip(ahead) {
            if let Some(block) = blocks.get(played) {
                *directions = *block;
            }
        }
        blocked = lanes.play_block(simd, &directions) & busy;
        played += 1;
    }
    (played, blocked)
}
