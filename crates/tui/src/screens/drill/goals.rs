//! Choosing another goal with the arrows.

use replay2048_core::Direction;
use replay2048_library::{Drill, Goal};

const MOVES_TO_SURVIVE: [usize; 12] = [5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 500, 1000];

pub(super) struct GoalChoice {
    /// The two lists of goals, tiles to make and moves to survive, each with its selected index.
    kinds: [(Vec<Goal>, usize); 2],
    kind: usize,
}

impl GoalChoice {
    pub(super) fn new(drill: &Drill) -> Self {
        let (mut moves, mut tile, mut survive) =
            (MOVES_TO_SURVIVE.to_vec(), 2 * drill.board().max_tile(), 30);
        match drill.goal() {
            Goal::Tile(goal) => tile = goal,
            Goal::Survive(goal) => survive = goal,
        }
        let index = moves.binary_search(&survive).unwrap_or_else(|index| {
            moves.insert(index, survive);
            index
        });
        let tiles: Vec<u64> = Drill::goal_tiles(drill.board()).collect();
        let tile = tiles.iter().rposition(|&goal| goal <= tile).unwrap_or(0);
        let kinds = [
            (tiles.into_iter().map(Goal::Tile).collect(), tile),
            (moves.into_iter().map(Goal::Survive).collect(), index),
        ];
        Self { kinds, kind: usize::from(matches!(drill.goal(), Goal::Survive(_))) }
    }

    pub(super) fn goal(&self) -> Goal {
        let (goals, index) = &self.kinds[self.kind];
        goals[*index]
    }

    pub(super) fn step(&mut self, arrow: Direction) {
        let (goals, index) = &mut self.kinds[self.kind];
        match arrow {
            Direction::Left => *index = index.saturating_sub(1),
            Direction::Right => *index = (*index + 1).min(goals.len() - 1),
            Direction::Up | Direction::Down => self.kind = 1 - self.kind,
        }
    }
}
