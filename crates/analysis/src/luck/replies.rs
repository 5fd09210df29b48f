//! What the best reply to each possible spawn is worth.
//!
//! A spawn alters only its own line of a slide. So each direction is worked out once, and each
//! spawn costs one line more.

use std::hint::select_unpredictable;

use replay2048_core::{Board, Direction, Size};

/// Two views of a board, the higher the better. Room is 2 for each empty cell and 1 for each
/// pair of equal neighbours.
/// Order is minus the differences between neighbours.
pub(super) type Worth = [i64; 2];

/// Tile values from the wall moved towards, padded with zeros.
type Line<const SIDE: usize> = [i32; SIDE];

/// No recorded game gets this far, and a line's differences then still fit 32 bits.
const LARGEST_EXPONENT: u8 = 26;
const DEAD: Worth = [i64::MIN / 4; 2];

pub(super) struct Replies<const SIDE: usize>([Reply<SIDE>; 4]);

impl<const SIDE: usize> Replies<SIDE> {
    /// For the board without its tile at `vacated`.
    pub(super) fn new(board: &Board, vacated: usize) -> Self {
        Self(Direction::ALL.map(|direction| Reply::new(board, vacated, direction)))
    }

    /// The best of each part, over the legal replies.
    pub(super) fn best_after(&self, cell: usize, tile: u64) -> Worth {
        let place = self.0[0].size.locate(cell);
        let worths = self.0.iter().filter_map(|reply| reply.after(place, tile as i32));
        worths.fold(DEAD, |best, worth| [best[0].max(worth[0]), best[1].max(worth[1])])
    }
}

struct Reply<const SIDE: usize> {
    size: Size,
    direction: Direction,
    count: usize,
    length: usize,
    before: [Line<SIDE>; SIDE],
    slid: [Line<SIDE>; SIDE],
    /// The worth of the slid board, leaving out all that touches each line.
    without: [Worth; SIDE],
    moves: bool,
}

impl<const SIDE: usize> Reply<SIDE> {
    fn new(board: &Board, vacated: usize, direction: Direction) -> Self {
        let size = board.size();
        let is_sideways = matches!(direction, Direction::Left | Direction::Right);
        let (count, length) =
            if is_sideways { (size.rows(), size.columns()) } else { (size.columns(), size.rows()) };
        let empty = [[0; SIDE]; SIDE];
        let mut reply = Self {
            size,
            direction,
            count,
            length,
            before: empty,
            slid: empty,
            without: [[0; 2]; SIDE],
            moves: false,
        };
        for (row, exponents) in board.exponents().chunks(size.columns()).enumerate() {
            for (column, &exponent) in exponents.iter().enumerate() {
                let (line, place) = reply.orient((row, column));
                let is_kept = row * size.columns() + column != vacated;
                reply.before[line][place] =
                    i32::from(is_kept) << exponent.min(LARGEST_EXPONENT) & !1;
            }
        }
        reply.slid = reply.before.map(|line| slid(&line));
        reply.moves = reply.slid != reply.before;
        let mut total = [0; 2];
        for line in 0..count {
            let own = along(&reply.slid[line], length);
            let with_next = reply.slid[..count]
                .get(line + 1)
                .map_or([0; 2], |next| across(&reply.slid[line], next));
            total = sum(total, sum(own, with_next));
            reply.without[line] = sum(reply.without[line], sum(own, with_next));
            if line + 1 < count {
                reply.without[line + 1] = with_next;
            }
        }
        reply.without =
            reply.without.map(|touching| [total[0] - touching[0], total[1] - touching[1]]);
        reply
    }

    fn orient(&self, (row, column): (usize, usize)) -> (usize, usize) {
        match self.direction {
            Direction::Up => (column, row),
            Direction::Right => (row, self.length - 1 - column),
            Direction::Down => (column, self.length - 1 - row),
            Direction::Left => (row, column),
        }
    }

    fn after(&self, cell: (usize, usize), tile: i32) -> Option<Worth> {
        let (line, place) = self.orient(cell);
        let spawned: Line<SIDE> = std::array::from_fn(|at| {
            select_unpredictable(at == place, tile, self.before[line][at])
        });
        let changed = slid(&spawned);
        let others_move = || {
            self.moves
                && (0..self.count)
                    .any(|other| other != line && self.slid[other] != self.before[other])
        };
        (changed != spawned || others_move()).then(|| {
            let neighbours = [line.wrapping_sub(1), line + 1]
                .into_iter()
                .filter_map(|other| self.slid[..self.count].get(other));
            neighbours
                .map(|other| across(&changed, other))
                .fold(sum(self.without[line], along(&changed, self.length)), sum)
        })
    }
}

/// The slide rule for one line. With fixed places and no branches, it stays in registers.
#[inline(always)]
fn slid<const SIDE: usize>(line: &Line<SIDE>) -> Line<SIDE> {
    let pulled_if = |is_pulled: bool, line: Line<SIDE>, from: usize| -> Line<SIDE> {
        let next = |place: usize| if place + 1 < SIDE { line[place + 1] } else { 0 };
        std::array::from_fn(|place| {
            select_unpredictable(is_pulled & (place >= from), next(place), line[place])
        })
    };
    let mut line = *line;
    for place in (0..SIDE - 1).rev() {
        line = pulled_if(line[place] == 0, line, place);
    }
    for place in 0..SIDE - 1 {
        let merges = line[place] == line[place + 1];
        line[place] <<= u32::from(merges);
        line = pulled_if(merges, line, place + 1);
    }
    line
}

fn sum(one: Worth, other: Worth) -> Worth {
    [one[0] + other[0], one[1] + other[1]]
}

fn across<const SIDE: usize>(one: &Line<SIDE>, other: &Line<SIDE>) -> Worth {
    let (mut pairs, mut gaps) = (0, 0);
    for (&one, &other) in one.iter().zip(other) {
        pairs += i32::from((one == other) & (one != 0));
        gaps += (one - other).abs();
    }
    [pairs.into(), (-gaps).into()]
}

fn along<const SIDE: usize>(line: &Line<SIDE>, length: usize) -> Worth {
    let (mut room, mut gaps) = (2 * (length as i32 - i32::from(line[0] != 0)), 0);
    for place in 1..SIDE {
        room -= i32::from(line[place] != 0) * (2 - i32::from(line[place] == line[place - 1]));
        gaps += if place < length { (line[place] - line[place - 1]).abs() } else { 0 };
    }
    [room.into(), (-gaps).into()]
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Game, Rules, Variant};

    use super::*;

    fn plain_worth(board: &Board) -> Worth {
        let (tiles, columns): (Vec<u64>, usize) = (board.tiles().collect(), board.size().columns());
        let sideways = (1..tiles.len())
            .filter(|cell| cell % columns != 0)
            .map(|cell| (tiles[cell], tiles[cell - 1]));
        let pairs =
            sideways.chain((columns..tiles.len()).map(|cell| (tiles[cell], tiles[cell - columns])));
        let worths = pairs.map(|(one, other)| {
            [i64::from(one == other && one > 0), -(one.abs_diff(other) as i64)]
        });
        worths.fold([2 * board.empty_cells().count() as i64, 0], sum)
    }

    fn agrees_with_the_plain_rule<const SIDE: usize>() {
        let sizes = (2..=SIDE)
            .flat_map(|rows| (2..=SIDE).filter_map(move |columns| Size::new(rows, columns)));
        for (size, seed) in sizes.flat_map(|size| (0..3).map(move |seed| (size, seed))) {
            let mut game = Game::new(Variant::new(size, Rules::Classic), seed);
            for direction in Direction::ALL.into_iter().cycle().take(300) {
                let Ok(turn) = game.play(direction) else { continue };
                let worths = Direction::ALL
                    .into_iter()
                    .filter_map(|way| game.board().slide(way))
                    .map(|slide| plain_worth(&slide.board));
                let expected =
                    worths.fold(DEAD, |best, worth| [best[0].max(worth[0]), best[1].max(worth[1])]);
                let (cell, tile) = (turn.spawn.cell(), turn.spawn.tile());
                assert_eq!(
                    Replies::<SIDE>::new(game.board(), cell).best_after(cell, tile),
                    expected,
                    "{size}"
                );
            }
        }
    }

    #[test]
    fn narrow_lines_agree_with_sliding_the_whole_board() {
        agrees_with_the_plain_rule::<4>();
    }

    #[test]
    fn wide_lines_agree_with_sliding_the_whole_board() {
        agrees_with_the_plain_rule::<{ Size::MAX_SIDE }>();
    }
}
