//! The evidence against looking ahead.

mod replies;

use replay2048_core::{Log, Size, Step};

use self::replies::{Replies, Worth};

/// Fair games reach this [`luck`] about three times in 100,000.
pub const SUSPICIOUS_LUCK: f64 = 4.0;

/// The tiles that spawn, and their odds.
const SPAWNS: [(u64, i64); 2] = [(2, 9), (4, 1)];
/// The most cells that a spawn is compared among, which bounds the work on large boards.
const MOST_CELLS: usize = 8;
/// From this many cells on, sliding costs so much that the groups are halved.
const VAST_CELLS: usize = 40;
/// How much each part of a [`Worth`] counts. Those who peek for room and those who peek for order
/// each show mostly in their own part, and the second kind shows less.
const EMPHASIS: [i64; 2] = [2, 3];

/// How kind a game's spawns were, in standard deviations.
///
/// With fair tiles this is close to standard normal, however good the player. Someone who sees the
/// coming spawns, and steers into the kind ones, scores high. It is a reason to look, not proof,
/// and it does not catch going back after a mistake. It covers the moves up to any illegal one.
pub fn luck(log: &Log) -> f64 {
    let size = log.variant().size();
    let standing = if size.rows().max(size.columns()) <= 4 {
        standing::<4>
    } else {
        standing::<{ Size::MAX_SIDE }>
    };
    let (mut sum, mut variance) = (0.0, 0.0);
    for (standing, spread) in log.steps().map(|step| standing(&step)) {
        sum += standing;
        variance += spread;
    }
    if variance > 0.0 { sum / variance.sqrt() } else { 0.0 }
}

/// How far the real spawn ranks above the middle of those that could have come, and the variance of
/// that under fair odds. Its mean under fair odds is exactly 0.
fn standing<const SIDE: usize>(step: &Step) -> (f64, f64) {
    let (board, spawn) = (step.after.board(), step.turn.spawn);
    let empties = || {
        (0..board.size().cells())
            .filter(|&cell| board.exponents()[cell] == 0 || cell == spawn.cell())
    };
    // The cells are dealt into groups with no regard to the spawn, which is then as fair within its
    // own group as among them all.
    let groups = empties().count().div_ceil(if board.size().cells() < VAST_CELLS {
        MOST_CELLS
    } else {
        MOST_CELLS / 2
    });
    let group = empties().take_while(|&cell| cell < spawn.cell()).count() % groups;

    let replies = Replies::<SIDE>::new(board, spawn.cell());
    let (mut worths, mut odds) = ([Worth::default(); 2 * MOST_CELLS], [0; 2 * MOST_CELLS]);
    let (mut count, mut real) = (0, 0);
    for cell in empties().skip(group).step_by(groups) {
        for (tile, chance) in SPAWNS {
            (worths[count], odds[count]) = (replies.best_after(cell, tile), chance);
            real = if (cell, tile) == (spawn.cell(), spawn.tile()) { count } else { real };
            count += 1;
        }
    }
    // The odds of a worse spawn less those of a better one, which is linear in the mid-rank.
    let mut leads = [0; 2 * MOST_CELLS];
    for one in 0..count {
        for other in 0..one {
            let over =
                |part: usize| EMPHASIS[part] * worths[one][part].cmp(&worths[other][part]) as i64;
            let lead = over(0) + over(1);
            leads[one] += lead * odds[other];
            leads[other] -= lead * odds[one];
        }
    }
    let total = odds.iter().sum::<i64>() as f64;
    let squares: i64 = leads.iter().zip(odds).map(|(lead, odds)| lead * lead * odds).sum();
    (leads[real] as f64 / total, squares as f64 / total.powi(3))
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Direction, Game, Rules, Spawn, Variant};

    use super::*;

    fn play(size: &str, seed: u64, choose: impl Fn(&Game) -> Option<Direction>) -> Log {
        let variant = Variant::new(size.parse().unwrap(), Rules::Classic);
        let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
        while let Some(direction) = choose(&game).filter(|_| game.moves() < 500) {
            log.push(direction, game.play(direction).unwrap().spawn);
        }
        log
    }

    fn fairly(game: &Game) -> Option<Direction> {
        Direction::ALL
            .into_iter()
            .cycle()
            .skip(game.moves() % 4)
            .take(4)
            .find(|&way| game.board().slide(way).is_some())
    }

    fn peeking(game: &Game, depth: u32) -> Option<(usize, Direction)> {
        let room = |way: Direction| {
            let mut next = game.clone();
            next.play(way).ok()?;
            Some((
                if depth == 1 {
                    next.board().empty_cells().count()
                } else {
                    peeking(&next, depth - 1)?.0
                },
                way,
            ))
        };
        Direction::ALL.into_iter().filter_map(room).max()
    }

    #[test]
    fn over_every_possible_spawn_the_mean_is_zero_and_the_variance_is_as_stated() {
        for step in ["2x4", "4x4", "5x8"]
            .iter()
            .flat_map(|size| play(size, 1, fairly).steps().step_by(7).collect::<Vec<_>>())
        {
            let slid = step.before.slide(step.turn.direction).unwrap().board;
            let (mut mean, mut excess) = (0.0, 0.0);
            for (cell, (tile, odds)) in
                slid.empty_cells().flat_map(|cell| SPAWNS.map(|spawn| (cell, spawn)))
            {
                let mut other = step.clone();
                other.after = Game::from_board(step.before, Rules::Classic, 0);
                other.turn = other
                    .after
                    .play_listed(step.turn.direction, Spawn::new(cell, tile).unwrap())
                    .unwrap();
                let (standing, variance) = standing::<8>(&other);
                mean += odds as f64 * standing;
                excess += odds as f64 * (standing * standing - variance);
            }
            assert!(mean.abs() < 1e-9 && excess.abs() < 1e-9, "{step:?}");
        }
    }

    #[test]
    fn peeking_shows_and_fair_play_does_not() {
        for (size, seed) in
            ["4x4", "5x5"].into_iter().flat_map(|size| (0..5).map(move |seed| (size, seed)))
        {
            assert!(luck(&play(size, seed, fairly)).abs() < SUSPICIOUS_LUCK);
            assert!(
                luck(&play(size, seed, |game| peeking(game, 3).map(|best| best.1)))
                    >= SUSPICIOUS_LUCK
            );
        }
        assert_eq!(luck(&Log::seeded(Variant::default(), 1)), 0.0);
    }
}
