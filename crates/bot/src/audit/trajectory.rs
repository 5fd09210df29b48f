//! One game's boards and actions, checked step by step.

use replay2048_core::{Board, Direction, Log, Rules, Spawn, Variant};
use replay2048_record::Replay;
use replay2048_record::text::counted;

use super::{Fault, Rule};

const WINNING_TILE: u64 = 2048;

/// The boards that an environment showed, and the actions between them.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Trajectory<'a> {
    boards: &'a [Board],
    actions: &'a [u8],
    order: [Direction; 4],
    is_terminated: Option<bool>,
}

impl<'a> Trajectory<'a> {
    /// `boards` has the start, and then the board after each action.
    pub fn new(boards: &'a [Board], actions: &'a [u8]) -> Self {
        Self { boards, actions, order: Direction::ALL, is_terminated: None }
    }

    /// The directions of the actions 0 to 3, if they are not those of [`Direction::ALL`].
    pub fn order(self, order: [Direction; 4]) -> Self {
        Self { order, ..self }
    }

    /// Whether the environment said that the game was over. Without that, a game with a move left is
    /// at fault only if it stops at its first illegal action, or as it makes 2048.
    pub fn terminated(self, is_terminated: Option<bool>) -> Self {
        Self { is_terminated, ..self }
    }

    /// Gives a replay with listed spawns, which leaves out the actions that changed nothing.
    pub fn audit(&self) -> Result<Replay, Fault> {
        let form = |message: String| Fault::new(None, Rule::Form, message);
        if self.boards.len() != self.actions.len() + 1 {
            return Err(form(format!(
                "there are {} for {}; give the first board, and the one after each action",
                counted(self.boards.len(), "board"),
                counted(self.actions.len(), "action")
            )));
        }
        if let Some(step) = self.actions.iter().position(|&action| action > 3) {
            return Err(Fault::new(Some(step), Rule::Form, "an action is from 0 to 3"));
        }
        let start = starting_tiles(&self.boards[0])?;
        let turns = self.turns().map_err(|fault| self.root_cause(fault))?;
        self.check_end(turns.len())?;
        let variant = Variant::new(self.boards[0].size(), Rules::Classic);
        let log = Log::listed(variant, &start, turns).map_err(|error| form(error.to_string()))?;
        let mut replay = Replay::new(log).map_err(|error| form(error.to_string()))?;
        replay.set_bot(true);
        Ok(replay)
    }

    fn turns(&self) -> Result<Vec<(Direction, Spawn)>, Fault> {
        let mut turns = Vec::new();
        for (step, (boards, &action)) in self.boards.windows(2).zip(self.actions).enumerate() {
            let (before, after, direction) = (&boards[0], &boards[1], self.order[action as usize]);
            let spawn = spawn_between(before, direction, after).map_err(|(rule, cause)| {
                let boards = format!("Before it:\n{before}\nAfter it:\n{after}");
                Fault::new(
                    Some(step),
                    rule,
                    format!("action {action} ({direction}) {cause}\n{boards}"),
                )
            })?;
            turns.extend(spawn.map(|spawn| (direction, spawn)));
        }
        Ok(turns)
    }

    fn root_cause(&self, fault: Fault) -> Fault {
        // An environment that stops at 2048 may not spawn the last tile either.
        let is_last = fault.step == self.actions.len().checked_sub(1);
        if is_last && fault.rule == Rule::NoSpawn && self.ends_at_2048() {
            let message =
                "the game ends as it makes 2048, where a tile should spawn and it should go on";
            return Fault::new(fault.step, Rule::EndAt2048, message);
        }
        self.wrong_order(&fault).unwrap_or(fault)
    }

    fn ends_at_2048(&self) -> bool {
        let [.., before, last] = self.boards else { return false };
        before.max_tile() < WINNING_TILE && last.max_tile() == WINNING_TILE
    }

    /// The order under which the game keeps the rules for far longer, if there is one.
    fn wrong_order(&self, fault: &Fault) -> Option<Fault> {
        /// So many steps do not fit a wrong order by chance.
        const CONVINCING_STEPS: usize = 20;
        let orders = (0..256).map(|bits| [0, 2, 4, 6].map(|at| Direction::ALL[bits >> at & 3]));
        let orders = orders.filter(|order| Direction::ALL.iter().all(|it| order.contains(it)));
        let fit = |order| self.order(order).turns().err().map_or(Some(usize::MAX), |it| it.step);
        let (order, fit) = orders.map(|order| (order, fit(order))).max_by_key(|&(_, fit)| fit)?;
        let letters = |order: [Direction; 4]| String::from_iter(order.map(Direction::letter));
        let (found, stated) = (letters(order), letters(self.order));
        (fit? > fault.step? + CONVINCING_STEPS).then(|| {
            let message = format!(
                "the actions 0 to 3 do not run {stated}, but the boards fit {found}; \
                 if that is intended, give the order as \"{found}\""
            );
            Fault::new(fault.step, Rule::ActionOrder, message)
        })
    }

    fn check_end(&self, moves: usize) -> Result<(), Fault> {
        let (last, before) = (self.boards[self.actions.len()], self.boards.iter().nth_back(1));
        if last.is_over() || self.is_terminated == Some(false) {
            return Ok(());
        }
        let is_sure = self.is_terminated == Some(true);
        let (rule, how) = match before {
            Some(before) if *before == last && (is_sure || moves + 1 == self.actions.len()) => {
                (Rule::EndOnIllegal, "on an illegal action, which should only change nothing")
            }
            _ if self.ends_at_2048() => {
                (Rule::EndAt2048, "as it makes 2048, where it should go on")
            }
            _ if is_sure => (Rule::EarlyEnd, "with a move left"),
            _ => return Ok(()),
        };
        let hint =
            if is_sure { "" } else { "; if you cut it short, say that it was not terminated" };
        Err(Fault::new(
            self.actions.len().checked_sub(1),
            rule,
            format!("the game ends {how}{hint}"),
        ))
    }
}

/// The cell and the value of each tile that `board` has and `other` lacks.
fn differences(board: &Board, other: &Board) -> Vec<(usize, u64)> {
    let cells = board.tiles().zip(other.tiles()).enumerate();
    cells.filter(|(_, (tile, other))| tile != other).map(|(cell, (tile, _))| (cell, tile)).collect()
}

fn starting_tiles(board: &Board) -> Result<Vec<Spawn>, Fault> {
    let tiles = differences(board, &Board::empty(board.size()));
    let spawns: Option<Vec<_>> = tiles.iter().map(|&(cell, tile)| Spawn::new(cell, tile)).collect();
    let found = match spawns {
        Some(spawns) if spawns.len() == 2 => return Ok(spawns),
        None if tiles.len() == 2 => format!("a {} and a {}", tiles[0].1, tiles[1].1),
        _ => counted(tiles.len(), "tile"),
    };
    let message = format!("a game starts with two tiles, each a 2 or a 4, but this has {found}");
    Err(Fault::new(Some(0), Rule::Start, message))
}

/// The tile that a step added, or `None` if its action changed nothing.
fn spawn_between(
    before: &Board,
    direction: Direction,
    after: &Board,
) -> Result<Option<Spawn>, (Rule, String)> {
    let slide = before.slide(direction);
    let slid = slide.map_or(*before, |slide| slide.board);
    let added = differences(after, &slid);
    if added.iter().any(|&(cell, _)| slid.exponents().get(cell) != Some(&0)) {
        return Err((
            Rule::Slide,
            format!("moved the tiles wrongly. They should slide to:\n{slid}"),
        ));
    }
    let (rule, cause) = match (slide, &added[..]) {
        (None, []) => return Ok(None),
        (None, _) => (Rule::SpawnAfterIllegal, "changes nothing, yet a tile spawned.".into()),
        (Some(_), []) if before.empty_cells().next().is_none() => {
            (Rule::NoSpawn, "merged tiles on a full board, yet no tile spawned.".into())
        }
        (Some(_), []) => (Rule::NoSpawn, "moved tiles, yet no tile spawned.".into()),
        (Some(_), &[(cell, tile)]) => match Spawn::new(cell, tile) {
            Some(spawn) => return Ok(Some(spawn)),
            None => (Rule::WrongSpawn, format!("spawned a {tile}, where only 2s and 4s spawn.")),
        },
        (Some(_), _) => (Rule::WrongSpawn, format!("spawned {} tiles, and not one.", added.len())),
    };
    Err((rule, cause))
}
