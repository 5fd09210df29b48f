//! The evidence against looking ahead.

mod replies;

use replay2048_core::{Log, Size, Spawn, Step};

use self::replies::Replies;
use crate::frozen::Network;

/// Fair games on 4x4 reach this [`luck`] about three times in 100,000. For any size, see
/// [`suspicious_luck`].
pub const SUSPICIOUS_LUCK: f64 = 4.0;
/// Games on so few cells are over before looking ahead can show.
const TINY_CELLS: usize = 6;

/// The most cells that a spawn is compared among, which bounds the work on large boards.
const MOST_CELLS: usize = 6;
const MOST_RIVALS: usize = MOST_CELLS * Spawn::ODDS.len();
/// From this many cells on, sliding costs so much that the groups are halved.
const LARGE_BOARD_CELLS: usize = 40;
/// The best reply to a spawn is valued for room, for order and, on 4x4, by the network.
const VIEWS: usize = 3;
/// Keeps the first few moves from deciding which view counts.
const PRIOR_VARIANCE: f64 = 20.0;

/// The [`luck`] from which a game of this size is worth a look.
///
/// `None` on 2x2, 2x3 and 3x2, where luck is no evidence: a few rare spawns decide it, and players
/// who look ahead hardly ever stand out.
pub fn suspicious_luck(size: Size) -> Option<f64> {
    (size.cells() > TINY_CELLS).then_some(SUSPICIOUS_LUCK)
}

/// How kind a game's spawns were, in standard deviations.
///
/// With fair tiles this is close to standard normal, however good the player. Someone who sees the
/// coming spawns, and steers into the kind ones, scores high. It is a reason to look, not proof,
/// and it does not catch going back after a mistake. It covers the moves up to any illegal one.
pub fn luck(log: &Log) -> f64 {
    let rivals = Rivals::maker(log.variant().size());
    let (mut total, mut by_view) = (Tally::default(), [Tally::default(); VIEWS]);
    for rivals in log.steps().map(|step| rivals(&step)) {
        // A cheat shows mostly in the view that is most like their own, so the views that have
        // seen the most luck count for more. Only earlier spawns set the weights, so fair
        // play still averages 0.
        let emphasis =
            by_view.map(|view| 1.0 + view.sum.max(0.0).powi(2) / (view.variance + PRIOR_VARIANCE));
        let scale: f64 = emphasis.iter().sum();
        total.add(rivals.standing(|leads| {
            leads.iter().zip(emphasis).map(|(&lead, weight)| f64::from(lead) * weight).sum::<f64>()
                / scale
        }));
        for (view, tally) in by_view.iter_mut().enumerate() {
            tally.add(rivals.standing(|leads| leads[view].into()));
        }
    }
    if total.variance > 0.0 { total.sum / total.variance.sqrt() } else { 0.0 }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f64,
    variance: f64,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.variance += other.variance;
    }
}

/// The real spawn, and the others that could have come in its place.
#[derive(Default)]
struct Rivals {
    count: usize,
    real: usize,
    odds: [i32; MOST_RIVALS],
    /// In each view, the odds of a worse spawn less those of a better one. That is linear in the
    /// mid-rank, and its mean under fair odds is exactly 0.
    leads: [[i32; VIEWS]; MOST_RIVALS],
}

impl Rivals {
    /// [`Rivals::of`] with the narrowest lines that hold this size.
    fn maker(size: Size) -> fn(&Step) -> Self {
        if size.rows().max(size.columns()) <= 4 {
            Self::of::<4>
        } else {
            Self::of::<{ Size::MAX_SIDE }>
        }
    }

    fn of<const SIDE: usize>(step: &Step) -> Self {
        let (board, spawn) = (step.after.board(), step.turn.spawn);
        let cells = board.size().cells();
        let empties =
            || (0..cells).filter(|&cell| board.exponents()[cell] == 0 || cell == spawn.cell());
        // The groups do not depend on where the spawn fell, so within its group each cell was
        // still equally likely.
        let groups = empties().count().div_ceil(if cells < LARGE_BOARD_CELLS {
            MOST_CELLS
        } else {
            MOST_CELLS / 2
        });
        let group = empties().take_while(|&cell| cell < spawn.cell()).count() % groups;

        let replies = Replies::<SIDE>::new(board, spawn.cell());
        let slid = (board.size() == Size::default())
            .then(|| Network::view(&step.before.slide(step.turn.direction)?.board));
        let learned = slid.flatten().map(|slid| (Network::get(), slid));
        let (mut rivals, mut worths) = (Self::default(), [[0; MOST_RIVALS]; VIEWS]);
        for cell in empties().skip(group).step_by(groups) {
            for (tile, odds) in Spawn::ODDS {
                let [room, order] = replies.best_after(cell, tile);
                let points = learned
                    .as_ref()
                    .map_or(0.0, |(network, slid)| network.best_after(*slid, cell, tile));
                for (worths, worth) in worths.iter_mut().zip([room, order, points as i64]) {
                    worths[rivals.count] = worth.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
                }
                rivals.odds[rivals.count] = odds as i32;
                rivals.real = if (cell, tile) == (spawn.cell(), spawn.tile()) {
                    rivals.count
                } else {
                    rivals.real
                };
                rivals.count += 1;
            }
        }
        for (view, worths) in worths.iter().enumerate() {
            // Unused entries have odds of 0. Including them fixes the length, so the loop vectorises.
            for (leads, ours) in rivals.leads[..rivals.count].iter_mut().zip(worths) {
                let signed = |(theirs, odds): (&i32, i32)| {
                    (odds & -i32::from(ours > theirs)) - (odds & -i32::from(ours < theirs))
                };
                leads[view] = worths.iter().zip(rivals.odds).map(signed).sum();
            }
        }
        rivals
    }

    /// The real spawn's lead by some mix of the views, and the variance of that under fair odds.
    fn standing(&self, mix: impl Fn(&[i32; VIEWS]) -> f64) -> Tally {
        let total = f64::from(self.odds.iter().sum::<i32>());
        let squares: f64 = self.leads[..self.count]
            .iter()
            .zip(self.odds)
            .map(|(leads, odds)| mix(leads).powi(2) * f64::from(odds))
            .sum();
        Tally { sum: mix(&self.leads[self.real]) / total, variance: squares / total.powi(3) }
    }
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Direction, Game, Rules, Variant};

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
        for step in ["2x2", "2x4", "3x3", "4x4", "3x5", "5x8"]
            .iter()
            .flat_map(|size| play(size, 1, fairly).steps().step_by(7).collect::<Vec<_>>())
        {
            let slid = step.before.slide(step.turn.direction).unwrap().board;
            let (mut mean, mut excess) = (0.0, 0.0);
            for (cell, (tile, odds)) in
                slid.empty_cells().flat_map(|cell| Spawn::ODDS.map(|spawn| (cell, spawn)))
            {
                let mut other = step.clone();
                other.after = Game::from_board(step.before, Rules::Classic, 0);
                other.turn = other
                    .after
                    .play_listed(step.turn.direction, Spawn::new(cell, tile).unwrap())
                    .unwrap();
                let mix = |leads: &[i32; VIEWS]| f64::from(leads[0] + 2 * leads[1] + 3 * leads[2]);
                let Tally { sum: standing, variance } =
                    Rivals::maker(slid.size())(&other).standing(mix);
                mean += f64::from(odds) * standing;
                excess += f64::from(odds) * (standing * standing - variance);
            }
            assert!(mean.abs() < 1e-9 && excess.abs() < 1e-9, "{step:?}");
        }
    }

    #[test]
    fn luck_is_no_evidence_on_the_smallest_boards() {
        let is_extreme = |seed| luck(&play("2x2", seed, fairly)) >= SUSPICIOUS_LUCK;
        assert!((0..50_000).any(is_extreme), "fair 2x2 games do get that far");
        let thresholds = ["2x2", "2x3", "3x2", "2x4", "3x3", "4x4", "8x8"]
            .map(|size| suspicious_luck(size.parse().unwrap()));
        assert_eq!(thresholds, [None, None, None, Some(4.0), Some(4.0), Some(4.0), Some(4.0)]);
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
