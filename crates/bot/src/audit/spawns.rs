//! Tests of whether new tiles come with the right odds.
//!
//! Each test counts the spawns of some kind, and sets that against the sum of their chances. Freedman's
//! inequality bounds the chance of so large a gap, whatever the policy and however few the games.

use replay2048_core::{Board, Direction, Log, Size, Spawn};
use replay2048_record::text::grouped;

use super::{Fault, Rule};

/// The chance that fair games, on different seeds, fail any of the tests, each time that they are checked.
const FALSE_ALARMS: f64 = 1e-6;

/// The spawns of any number of games of one size.
#[derive(Clone, Debug)]
pub struct Spawns {
    size: Size,
    fours: Count,
    /// The spawns on the first and the last empty cell, in reading order.
    ends: [Count; 2],
    /// For each cell: the spawns there after each direction, and then all of them.
    cells: Vec<[Count; 5]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    trials: u64,
    seen: u64,
    expected: f64,
    variance: f64,
}

impl Count {
    fn add(&mut self, is_seen: bool, chance: f64) {
        self.trials += 1;
        self.seen += u64::from(is_seen);
        self.expected += chance;
        self.variance += chance * (1.0 - chance);
    }

    /// Minus the logarithm of the bound on the chance of this gap.
    fn surprise(&self) -> f64 {
        let gap = (self.seen as f64 - self.expected).abs();
        if gap == 0.0 { 0.0 } else { gap * gap / (2.0 * (self.variance + gap / 3.0)) - 2f64.ln() }
    }
}

impl Spawns {
    /// No spawns yet.
    pub fn new(size: Size) -> Self {
        let (fours, ends) = Default::default();
        Self { size, fours, ends, cells: vec![Default::default(); size.cells()] }
    }

    /// Adds a game's starting tiles and its spawns. Only their values count if it has another size.
    pub fn add(&mut self, log: &Log) {
        let start = log.starting_tiles();
        start.iter().for_each(|tile| self.add_value(*tile));
        // The order of the starting tiles is not known, so each cell has the chance of either.
        for (cell, counts) in self.cells.iter_mut().enumerate().filter(|_| !start.is_empty()) {
            let chance = start.len() as f64 / self.size.cells() as f64;
            counts[4].add(start.iter().any(|tile| tile.cell() == cell), chance);
        }
        for step in log.steps() {
            self.add_value(step.turn.spawn);
            if step.before.size() == self.size {
                self.add_place(step.after.board(), step.turn.direction, step.turn.spawn.cell());
            }
        }
    }

    fn add_value(&mut self, spawn: Spawn) {
        self.fours.add(spawn.tile() == 4, Spawn::CHANCES[1].1.into());
    }

    fn add_place(&mut self, after: &Board, direction: Direction, spawned: usize) {
        let free = || after.empty_cells().chain([spawned]);
        let chance = 1.0 / free().count() as f64;
        self.ends[0].add(free().min() == Some(spawned), chance);
        self.ends[1].add(free().max() == Some(spawned), chance);
        for cell in free() {
            self.cells[cell][direction as usize].add(cell == spawned, chance);
            self.cells[cell][4].add(cell == spawned, chance);
        }
    }

    /// Fails if the share of 4s, or where the tiles fell, is too unlikely.
    pub fn check(&self) -> Result<(), Fault> {
        const CAVEAT: &str = "That is a fault unless the games share a seed";
        let tests = 3 + 5 * self.cells.len();
        let fails = |count: &Count| count.surprise() > (tests as f64 / FALSE_ALARMS).ln();
        if fails(&self.fours) {
            let Count { seen, trials, expected, .. } = self.fours;
            let [found, due] = [seen as f64, expected].map(|count| 100.0 * count / trials as f64);
            let tiles = grouped(trials);
            let message = format!(
                "{found:.1}% of {tiles} new tiles are 4s, where {due:.0}% should be. {CAVEAT}"
            );
            return Err(Fault::new(None, Rule::ShareOfFours, message));
        }
        let ends = ["first", "last"].map(|end| format!("on the {end} empty cell"));
        let cells = self.cells.iter().enumerate().flat_map(|(cell, counts)| {
            let (row, column) = self.size.locate(cell);
            counts.iter().enumerate().map(move |(index, count)| {
                let when = Direction::ALL.get(index).map(|way| format!(" after a move {way}"));
                let when = when.unwrap_or_default();
                (count, format!("in row {}, column {}{when}", row + 1, column + 1))
            })
        });
        let failed = self.ends.iter().zip(ends).chain(cells).filter(|(count, _)| fails(count));
        let worst = failed.max_by(|one, other| one.0.surprise().total_cmp(&other.0.surprise()));
        let Some((count, place)) = worst else { return Ok(()) };
        let (seen, expected) = (grouped(count.seen), grouped(count.expected.round() as u64));
        let message =
            format!("{seen} new tiles fell {place}, where about {expected} should have. {CAVEAT}");
        Err(Fault::new(None, Rule::SpawnPlace, message))
    }
}
