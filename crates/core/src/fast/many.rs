//! Keeping the lanes full while games of any lengths pass through them.

use std::cmp::Reverse;

use fearless_simd::Simd;

use super::lanes::{BLOCK, LANES, Lanes};
use crate::{Game, Moves, Size};

/// With fewer lanes than this at work, one game at a time is faster.
const FEWEST_LANES: u32 = 5;

/// Plays as many whole blocks of each seeded 4x4 game as pays. The games start with no moves made.
#[inline(always)]
pub(super) fn advance<S: Simd>(simd: S, logs: &[Option<&Moves>], games: &mut [Game]) {
    let waiting = logs.iter().enumerate().filter_map(|(index, &moves)| Some((index, moves?)));
    let mut waiting: Vec<(usize, &Moves)> = waiting
        .filter(|&(index, moves)| {
            games[index].board.size() == Size::default() && moves.len() >= BLOCK
        })
        .collect();
    // With the longest first, the lanes run dry at about the same time.
    waiting.sort_unstable_by_key(|(_, moves)| Reverse(moves.len()));
    let mut waiting = waiting.into_iter();
    let mut lanes = Lanes::new();
    // Each lane's game, its moves, and how many of them it has made.
    let mut seats: [Option<(usize, &Moves, usize)>; LANES] = [None; LANES];
    loop {
        let mut busy = 0;
        for (lane, seat) in seats.iter_mut().enumerate() {
            if seat.is_none() {
                *seat = waiting.next().map(|(index, moves)| (index, moves, 0));
                seat.inspect(|&(index, ..)| lanes.load(lane, &games[index]));
            }
            if let Some((_, moves, made)) = *seat {
                lanes.feed(lane, moves, made);
                busy += 1;
            }
        }
        let is_last = busy < FEWEST_LANES;
        let (blocked, played) = if is_last { (0, 0) } else { (lanes.play_block(simd), BLOCK) };
        for (lane, seat) in seats.iter_mut().enumerate() {
            let Some((index, moves, made)) = seat else { continue };
            *made += played;
            if blocked >> lane & 1 == 1 {
                // Its game stays at the start, to be played again up to the fault.
                *seat = None;
            } else if is_last || *made + BLOCK > moves.len() {
                lanes.unload(lane, &mut games[*index], *made);
                *seat = None;
            }
        }
        if is_last {
            return;
        }
    }
}
