//! A reference implementation of tight coding, which follows this folder's `README.md` and makes no
//! attempt to be fast.
//!
//! The tests check the real coding against it, and the benchmark uses it as the baseline. So the
//! two share only the range coder.

use replay2048_core::{Board, Direction, Log, Size, Slide, Spawn};

use super::range::{Decoder, Encoder};

/// The odds of a 2 and of a 4.
const TILE_WEIGHTS: [u32; 2] = [9, 1];

/// Encodes a log's moves. Returns `None` if one is illegal, since this coding has no symbol for
/// that.
pub(crate) fn write_moves(log: &Log) -> Option<Vec<u8>> {
    let (mut coder, mut model, mut game) = (Encoder::new(), Model::new(), log.start());
    while let Some(direction) = log.moves().get(game.moves()) {
        let prediction = model.predict(game.board());
        let spawn = log.step(&mut game)?.ok()?.spawn;
        coder.put_weighted(direction as usize, &prediction.weights);
        if log.spawn_seed().is_none() {
            let slid = prediction.board_after(direction)?;
            coder.put_uniform(
                slid.empty_cells().position(|cell| cell == spawn.cell())? as u32,
                count_empties(slid),
            );
            coder.put_weighted(usize::from(spawn.tile() == 4), &TILE_WEIGHTS);
        }
        model.learn(&prediction, direction);
    }
    Some(coder.finish())
}

pub(crate) fn read_moves(mut log: Log, count: usize, bytes: &[u8]) -> Option<Log> {
    let (mut coder, mut model, mut game) = (Decoder::new(bytes), Model::new(), log.start());
    for _ in 0..count {
        let prediction = model.predict(game.board());
        if prediction.weights == [0; 4] || coder.unread().is_none() {
            return None;
        }
        let direction = Direction::ALL[coder.get_weighted(&prediction.weights)];
        let turn = if log.spawn_seed().is_some() {
            game.play(direction).ok()?
        } else {
            let slid = prediction.board_after(direction)?;
            let cell = slid.empty_cells().nth(coder.get_uniform(count_empties(slid)) as usize)?;
            game.play_listed(direction, Spawn::new(cell, 2 << coder.get_weighted(&TILE_WEIGHTS))?)
                .ok()?
        };
        log.push(direction, turn.spawn);
        model.learn(&prediction, direction);
    }
    (coder.unread() == Some(0)).then_some(log)
}

fn count_empties(board: &Board) -> u32 {
    board.empty_cells().count() as u32
}

const FEATURES: usize = 8;
/// The number of values that a feature can take.
const VALUES: usize = 1024;

/// The inputs to the features that are the same for all four directions.
struct Context<'a> {
    board: &'a Board,
    measures: Measures,
    legal: usize,
    history: [usize; 2],
}

impl<'a> Context<'a> {
    fn new(board: &'a Board, slides: &[Option<Slide>; 4], history: [Direction; 2]) -> Self {
        let legal = slides
            .iter()
            .enumerate()
            .map(|(index, slide)| usize::from(slide.is_some()) << index)
            .sum();
        Self {
            board,
            measures: Measures::of(board),
            legal,
            history: history.map(|direction| direction as usize),
        }
    }
}

/// The four measures of a board. They count tiles by their exponents.
#[derive(Default)]
struct Measures {
    empties: usize,
    /// The sum of the differences between neighbouring tiles.
    roughness: usize,
    /// How far the rows and columns are from only rising or only falling.
    crookedness: usize,
    /// The largest tile that has an equal neighbour.
    largest_pair: usize,
}

impl Measures {
    fn of(board: &Board) -> Self {
        let (cells, size): (&[u8], Size) = (board.exponents(), board.size());
        let mut measures = Self { empties: board.empty_cells().count(), ..Self::default() };
        for row in cells.chunks(size.columns()) {
            measures.add_line(row, 1);
        }
        for column in 0..size.columns() {
            measures.add_line(&cells[column..], size.columns());
        }
        measures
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

/// `after - before`, clamped to `-limit..=limit`, plus `limit` so that it is never negative.
fn clamped_change(before: usize, after: usize, limit: usize) -> usize {
    (after + limit).saturating_sub(before).min(2 * limit)
}

fn features(context: &Context, direction: Direction, slide: &Slide) -> [usize; FEATURES] {
    let (index, [last, earlier]) = (direction as usize, context.history);
    let (before, after) = (&context.measures, Measures::of(&slide.board));
    let is_sideways = matches!(direction, Direction::Left | Direction::Right);
    let columns = context.board.size().columns();
    let (mut changed_lines, mut largest_displaced) = (0, 0);
    for (row, (old, new)) in context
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
        index + 4 * last + 16 * earlier,
        index + 4 * last + 16 * context.legal,
        index + 4 * changed_lines,
        (after.empties - before.empties).min(3) + 4 * before.empties.min(7),
        merged + 8 * after.largest_pair.min(7),
        merged + 8 * largest_displaced.min(15),
        clamped_change(before.roughness, after.roughness, 8),
        clamped_change(before.crookedness, after.crookedness, 6),
    ]
}

/// For each legal direction, the board after its slide and its features.
pub(crate) fn options(
    board: &Board,
    history: [Direction; 2],
) -> [Option<(Board, [usize; FEATURES])>; 4] {
    let slides = Direction::ALL.map(|direction| board.slide(direction));
    let context = Context::new(board, &slides, history);
    Direction::ALL.map(|direction| {
        slides[direction as usize].map(|slide| (slide.board, features(&context, direction, &slide)))
    })
}

/// Scores are base-2 logarithms of odds, in units of 1/`ONE`.
const ONE: i64 = 4096;
/// The weight of the likeliest move. Every legal move then gains 1, so that none has a weight of 0.
const TOP_WEIGHT: i64 = 8192;
const LEARNING_RATE: i64 = 900;
/// The evidence that a parameter starts with, so that the first few errors do not count for too
/// much.
const PRIOR_EVIDENCE: u64 = 1 << 25;

/// What the model has learned about one value of one feature.
#[derive(Clone, Copy, Default)]
struct Parameter {
    score: i64,
    /// The sum of the squared errors so far. The larger it is, the less the next error changes the
    /// score.
    evidence: u64,
}

struct Model {
    parameters: Vec<[Parameter; VALUES]>,
    /// The last move, and the one before.
    history: [Direction; 2],
}

/// The model's prediction of the next move.
struct Prediction {
    /// The weight of each direction, which is 0 for an illegal move.
    weights: [u32; 4],
    options: [Option<(Board, [usize; FEATURES])>; 4],
}

impl Prediction {
    fn board_after(&self, direction: Direction) -> Option<&Board> {
        self.options[direction as usize].as_ref().map(|(board, _)| board)
    }
}

impl Model {
    fn new() -> Self {
        Self {
            parameters: vec![[Parameter::default(); VALUES]; FEATURES],
            history: [Direction::Up; 2],
        }
    }

    fn predict(&self, board: &Board) -> Prediction {
        let options = options(board, self.history);
        let score = |values: &[usize; FEATURES]| {
            self.parameters
                .iter()
                .zip(values)
                .map(|(parameters, &value)| parameters[value].score)
                .sum::<i64>()
        };
        let scores =
            options.each_ref().map(|option| option.as_ref().map(|(_, values)| score(values)));
        let best = scores.into_iter().flatten().max().unwrap_or(0);
        Prediction {
            weights: scores.map(|score| score.map_or(0, |score| weight(best - score))),
            options,
        }
    }

    fn learn(&mut self, prediction: &Prediction, played: Direction) {
        self.history = [played, self.history[0]];
        let total: u32 = prediction.weights.iter().sum();
        for (direction, option) in Direction::ALL.into_iter().zip(&prediction.options) {
            let Some((_, values)) = option else { continue };
            let expected =
                i64::from(prediction.weights[direction as usize]) * ONE / i64::from(total);
            let error = if direction == played { ONE } else { 0 } - expected;
            for (parameters, &value) in self.parameters.iter_mut().zip(values) {
                let parameter = &mut parameters[value];
                parameter.evidence += error.unsigned_abs().pow(2);
                parameter.score +=
                    LEARNING_RATE * error / (parameter.evidence + PRIOR_EVIDENCE).isqrt() as i64;
            }
        }
    }
}

/// Approximates `TOP_WEIGHT / 2^(behind / ONE)`, by linear interpolation between powers of two.
fn weight(behind: i64) -> u32 {
    let (whole, part) = (behind / ONE, behind % ONE);
    ((TOP_WEIGHT - part) >> whole.min(14)) as u32 + 1
}
