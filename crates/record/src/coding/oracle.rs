//! Tight coding just as the `README.md` here words it, with no thought for speed.
//!
//! It is the oracle of the tests and the yardstick of the benchmark, so it shares nothing with the
//! real coding but the range coder.

use replay2048_core::{Board, Direction, Log, Size, Slide, Spawn};

use super::range::{Decoder, Encoder};

/// The odds of a 2 and of a 4.
const TILE_WEIGHTS: [u32; 2] = [9, 1];

/// `None` if the log has an illegal move, which this coding has no symbol for.
pub(crate) fn write_moves(log: &Log) -> Option<Vec<u8>> {
    let (mut coder, mut model, mut game) = (Encoder::new(), Model::new(), log.start());
    while let Some(direction) = log.moves().get(game.moves()) {
        let forecast = model.forecast(game.board());
        let spawn = log.step(&mut game)?.ok()?.spawn;
        coder.put_weighted(direction as usize, &forecast.weights);
        if log.spawn_seed().is_none() {
            let slid = forecast.board_after(direction)?;
            coder.put_uniform(
                slid.empty_cells().position(|cell| cell == spawn.cell())? as u32,
                count_empties(slid),
            );
            coder.put_weighted(usize::from(spawn.tile() == 4), &TILE_WEIGHTS);
        }
        model.learn(&forecast, direction);
    }
    Some(coder.finish())
}

pub(crate) fn read_moves(mut log: Log, count: usize, bytes: &[u8]) -> Option<Log> {
    let (mut coder, mut model, mut game) = (Decoder::new(bytes), Model::new(), log.start());
    for _ in 0..count {
        let forecast = model.forecast(game.board());
        if forecast.weights == [0; 4] || coder.unread().is_none() {
            return None;
        }
        let direction = Direction::ALL[coder.get_weighted(&forecast.weights)];
        let turn = if log.spawn_seed().is_some() {
            game.play(direction).ok()?
        } else {
            let slid = forecast.board_after(direction)?;
            let cell = slid.empty_cells().nth(coder.get_uniform(count_empties(slid)) as usize)?;
            game.play_listed(direction, Spawn::new(cell, 2 << coder.get_weighted(&TILE_WEIGHTS))?)
                .ok()?
        };
        log.push(direction, turn.spawn);
        model.learn(&forecast, direction);
    }
    (coder.unread() == Some(0)).then_some(log)
}

fn count_empties(board: &Board) -> u32 {
    board.empty_cells().count() as u32
}

const FEATURES: usize = 8;
/// Every feature is below this.
const VALUES: usize = 1024;

/// What is the same for all four directions.
struct Look<'a> {
    board: &'a Board,
    shape: Shape,
    legal: usize,
    history: [usize; 2],
}

impl<'a> Look<'a> {
    fn new(board: &'a Board, slides: &[Option<Slide>; 4], history: [Direction; 2]) -> Self {
        let legal =
            slides.iter().enumerate().map(|(way, slide)| usize::from(slide.is_some()) << way).sum();
        Self {
            board,
            shape: Shape::of(board),
            legal,
            history: history.map(|direction| direction as usize),
        }
    }
}

/// How tidy a board is, in exponents.
#[derive(Default)]
struct Shape {
    empties: usize,
    /// The differences between neighbouring tiles.
    roughness: usize,
    /// How far the rows and columns are from only rising or only falling.
    crookedness: usize,
    /// The largest tile that has an equal neighbour.
    largest_pair: usize,
}

impl Shape {
    fn of(board: &Board) -> Self {
        let (cells, size): (&[u8], Size) = (board.exponents(), board.size());
        let mut shape = Self { empties: board.empty_cells().count(), ..Self::default() };
        for row in cells.chunks(size.columns()) {
            shape.add_line(row, 1);
        }
        for column in 0..size.columns() {
            shape.add_line(&cells[column..], size.columns());
        }
        shape
    }

    fn add_line(&mut self, cells: &[u8], stride: usize) {
        let (mut rises, mut falls) = (0, 0);
        for cell in (stride..cells.len()).step_by(stride) {
            let (one, next) = (usize::from(cells[cell - stride]), usize::from(cells[cell]));
            rises += next.saturating_sub(one);
            falls += one.saturating_sub(next);
            self.roughness += if one.min(next) > 0 { one.abs_diff(next) } else { 0 };
            self.largest_pair = self.largest_pair.max(if one == next { one } else { 0 });
        }
        self.crookedness += rises.min(falls);
    }
}

/// `after - before`, held within `most` either way and then raised by `most`.
fn change(before: usize, after: usize, most: usize) -> usize {
    (after + most).saturating_sub(before).min(2 * most)
}

fn features(look: &Look, direction: Direction, slide: &Slide) -> [usize; FEATURES] {
    let (way, [last, earlier]) = (direction as usize, look.history);
    let (before, after) = (&look.shape, Shape::of(&slide.board));
    let is_sideways = matches!(direction, Direction::Left | Direction::Right);
    let columns = look.board.size().columns();
    let (mut changed_lines, mut largest_displaced) = (0, 0);
    for (row, (old, new)) in look
        .board
        .exponents()
        .chunks(columns)
        .zip(slide.board.exponents().chunks(columns))
        .enumerate()
    {
        for (column, (&old, &new)) in old.iter().zip(new).enumerate() {
            changed_lines |= usize::from(old != new) << if is_sideways { row } else { column };
            largest_displaced = largest_displaced.max(if new == old || new == old + 1 {
                0
            } else {
                usize::from(old)
            });
        }
    }
    let merged = (slide.merged.max(1).ilog2() as usize).min(7);
    [
        way + 4 * last + 16 * earlier,
        way + 4 * last + 16 * look.legal,
        way + 4 * changed_lines,
        (after.empties - before.empties).min(3) + 4 * before.empties.min(7),
        merged + 8 * after.largest_pair.min(7),
        merged + 8 * largest_displaced.min(15),
        change(before.roughness, after.roughness, 8),
        change(before.crookedness, after.crookedness, 6),
    ]
}

/// For each legal direction, the board after its slide and its features.
pub(crate) fn options(
    board: &Board,
    history: [Direction; 2],
) -> [Option<(Board, [usize; FEATURES])>; 4] {
    let slides = Direction::ALL.map(|direction| board.slide(direction));
    let look = Look::new(board, &slides, history);
    Direction::ALL
        .map(|way| slides[way as usize].map(|slide| (slide.board, features(&look, way, &slide))))
}

/// Scores are binary logarithms of odds, in units of 1/`ONE`.
const ONE: i64 = 4096;
/// The likeliest move has this weight, before all gain 1 so that none is impossible.
const TOP_WEIGHT: i64 = 8192;
const STEP: i64 = 900;
/// Keeps the first few errors from counting for too much.
const PRIOR_EVIDENCE: u64 = 1 << 25;

#[derive(Clone, Copy, Default)]
struct Opinion {
    score: i64,
    /// The squared errors so far. The more there were, the less the next one changes the score.
    evidence: u64,
}

struct Model {
    opinions: Vec<[Opinion; VALUES]>,
    /// The last move, and the one before.
    history: [Direction; 2],
}

struct Forecast {
    /// By direction; 0 for an illegal move.
    weights: [u32; 4],
    options: [Option<(Board, [usize; FEATURES])>; 4],
}

impl Forecast {
    fn board_after(&self, direction: Direction) -> Option<&Board> {
        self.options[direction as usize].as_ref().map(|(board, _)| board)
    }
}

impl Model {
    fn new() -> Self {
        Self { opinions: vec![[Opinion::default(); VALUES]; FEATURES], history: [Direction::Up; 2] }
    }

    fn forecast(&self, board: &Board) -> Forecast {
        let options = options(board, self.history);
        let score = |values: &[usize; FEATURES]| {
            self.opinions
                .iter()
                .zip(values)
                .map(|(opinions, &value)| opinions[value].score)
                .sum::<i64>()
        };
        let scores =
            options.each_ref().map(|option| option.as_ref().map(|(_, values)| score(values)));
        let best = scores.into_iter().flatten().max().unwrap_or(0);
        Forecast {
            weights: scores.map(|score| score.map_or(0, |score| weight(best - score))),
            options,
        }
    }

    fn learn(&mut self, forecast: &Forecast, played: Direction) {
        self.history = [played, self.history[0]];
        let total: u32 = forecast.weights.iter().sum();
        for (direction, option) in Direction::ALL.into_iter().zip(&forecast.options) {
            let Some((_, values)) = option else { continue };
            let expected = i64::from(forecast.weights[direction as usize]) * ONE / i64::from(total);
            let error = if direction == played { ONE } else { 0 } - expected;
            for (opinions, &value) in self.opinions.iter_mut().zip(values) {
                let opinion = &mut opinions[value];
                opinion.evidence += error.unsigned_abs().pow(2);
                opinion.score += STEP * error / (opinion.evidence + PRIOR_EVIDENCE).isqrt() as i64;
            }
        }
    }
}

/// About `TOP_WEIGHT` halved `behind / ONE` times, on straight lines between whole halvings.
fn weight(behind: i64) -> u32 {
    let (whole, part) = (behind / ONE, behind % ONE);
    ((TOP_WEIGHT - part) >> whole.min(14)) as u32 + 1
}
