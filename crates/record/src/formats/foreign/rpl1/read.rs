//! From RPL1's records to the game that they leave standing.

use replay2048_core::{Board, Direction, Log, Rules, Size, Spawn, Variant};

use super::history::History;
use super::records::{self, Checkpoint, Header, Record, Records};
use crate::formats::foreign::{tiles_as_spawns, unsupported};
use crate::limits::{self, LimitError};
use crate::{ErrorKind, ReadError, Replay, Timestamp};

/// What the records say of the game as a whole.
#[derive(Default)]
struct Survey<'a> {
    seed: Option<u64>,
    is_assisted: bool,
    /// The last checkpoint before any move.
    opening: Option<Checkpoint<'a>>,
}

pub(super) fn replay(body: &[u8]) -> Result<Replay, ReadError> {
    let (header, records) = records::split(body)?;
    let survey = survey(records.clone(), header.size)?;
    let start = start(&header, survey.opening.as_ref())?;
    let (history, times) = play(start, records, header.tiles.is_empty())?;
    let mut replay = Replay::new(log(start, &header, history.turns(), &survey)?)?;
    replay.set_times(times)?;
    replay.set_started(header.started.and_then(Timestamp::from_unix));
    replay.set_assisted(survey.is_assisted);
    Ok(replay)
}

/// The mode may be named last, and must be known before any move is judged by our rules.
fn survey(mut records: Records<'_>, size: Size) -> Result<Survey<'_>, ReadError> {
    let (mut survey, mut moves) = (Survey::default(), 0);
    while let Some(record) = records.read()? {
        match record {
            Record::Move { .. } => {
                moves += 1;
                LimitError::Moves.unless(moves <= limits::MOVES)?;
            }
            Record::Checkpoint(board) if moves == 0 => survey.opening = Some(board),
            Record::Checkpoint(_) => {}
            Record::Undo { .. } | Record::Extension { kind: records::AI_WAS_USED, .. } => {
                survey.is_assisted = true;
            }
            Record::Extension { kind: records::SEED, payload } => {
                survey.seed = str::from_utf8(payload).ok().and_then(|seed| seed.parse().ok());
            }
            Record::Extension { kind, payload } => check_extension(kind, payload, size)?,
        }
    }
    Ok(survey)
}

fn check_extension(kind: u64, payload: &[u8], size: Size) -> Result<(), ReadError> {
    const LONGEST_NAME: usize = 100;
    let name = || String::from_utf8_lossy(&payload[..payload.len().min(LONGEST_NAME)]);
    let feature = match (kind, payload) {
        (records::MODE, _) if !is_plain_mode(&name(), size) => format!("in the mode {}", name()),
        (records::RULE_SET, _) if name() != records::USUAL_RULE_SET => {
            format!("under the {} rules", name())
        }
        (records::LARGE_SPAWN, [tile]) => format!("with a new tile of {tile}"),
        (records::LARGE_SPAWN, _) => "with a new tile larger than 4".to_owned(),
        _ => return Ok(()),
    };
    Err(unsupported(format_args!("a 2048next game {feature}")))
}

/// Obstacles and capped tiles are told by the name alone, so any other name may mean other rules.
fn is_plain_mode(name: &str, size: Size) -> bool {
    let Some(("standard" | "classic" | "board", rest)) = name.split_once('_') else { return false };
    let Some((sides, "pow2_undo" | "pow2_no_undo")) = rest.split_once('_') else { return false };
    sides.parse().is_ok_and(|named: Size| {
        named == size || (named.columns(), named.rows()) == (size.rows(), size.columns())
    })
}

fn start(header: &Header, opening: Option<&Checkpoint>) -> Result<Board, ReadError> {
    let size = header.size;
    let board = match opening.filter(|_| header.tiles.is_empty()) {
        Some(checkpoint) => {
            let tile = |exponent: u8| if exponent == 0 { 0 } else { 1 << exponent };
            let tiles: Vec<u64> = checkpoint.exponents(size).map(tile).collect();
            Board::from_tiles(size, &tiles).map_err(ReadError::malformed)?
        }
        None => (header.tiles.iter())
            .try_fold(Board::empty(size), |board, &tile| board.with_spawn(tile))
            .ok_or_else(|| {
                ReadError::malformed("a starting tile is on another, or off the board")
            })?,
    };
    board.check_set_up().map_err(unfit_start)?;
    Ok(board)
}

fn unfit_start(cause: impl std::fmt::Display) -> ReadError {
    unsupported(format_args!("a 2048next game from a set-up board ({cause})"))
}

/// The time spent on moves that were taken back goes to the next move, so the clock loses nothing.
fn play(
    start: Board,
    mut records: Records,
    mut is_opening: bool,
) -> Result<(History, Vec<Option<u32>>), ReadError> {
    let (mut history, mut times, mut undone) = (History::new(start), Vec::new(), 0u32);
    while let Some(record) = records.read()? {
        let moves = history.turns().len();
        match record {
            Record::Move { direction, spawn, millis } => {
                history.push(direction, spawn);
                times.push(millis.map(|millis| millis.saturating_add(undone)));
                (undone, is_opening) = (0, false);
            }
            Record::Undo { moves: count, millis } => {
                let count = usize::try_from(count).ok().filter(|it| (1..=moves).contains(it));
                let left = moves
                    - count.ok_or_else(|| {
                        ReadError::malformed("an undo takes back no move, or more than were made")
                    })?;
                history.truncate(left).map_err(|fault| {
                    let mut error = ReadError::new(ErrorKind::IllegalMove, fault);
                    error.move_number = Some(fault.number());
                    error
                })?;
                let spent = times.drain(left..).chain([millis]).flatten();
                undone = spent.fold(undone, u32::saturating_add);
            }
            Record::Checkpoint(stated) if !is_opening => {
                let differs =
                    |it: &Board| stated.exponents(it.size()).ne(it.exponents().iter().copied());
                if history.board().is_ok_and(differs) {
                    let cause = "the checkpoint after it is not the board that the moves reach";
                    return Err(ReadError::in_move(ErrorKind::Malformed, moves, cause));
                }
            }
            Record::Checkpoint(_) | Record::Extension { .. } => {}
        }
    }
    Ok((history, times))
}

/// A seed is kept only if it gives these very tiles here, as it does in a file that we wrote.
fn log(
    start: Board,
    header: &Header,
    turns: &[(Direction, Spawn)],
    survey: &Survey,
) -> Result<Log, ReadError> {
    let variant = Variant::new(start.size(), Rules::Classic);
    let set_up = |seed| Log::set_up(start, Rules::Classic, seed).ok();
    let with_turns = |mut log: Log| {
        turns.iter().for_each(|&(direction, spawn)| log.push(direction, spawn));
        log
    };
    let has_start = |log: &Log| *log.start().board() == start;
    let gives_turns = |log: &Log| {
        log.steps().map(|step| (step.turn.direction, step.turn.spawn)).eq(turns.iter().copied())
    };
    let is_stated = matches!(header.tiles.len(), 1 | 2);
    // Only a set-up game of ours has starting tiles, an opening checkpoint and no checkpoint flag.
    // 2048next flags its checkpoints, and 2048EndgameTablebase's trainer states no tiles.
    let is_set_up = is_stated && survey.opening.is_some() && !header.has_checkpoint_flag;
    let whole = survey.seed.filter(|_| is_stated).map(|seed| Log::seeded(variant, seed));
    let from_board =
        survey.seed.filter(|_| !is_stated || survey.opening.is_some()).and_then(set_up);
    let seeded = from_board.into_iter().chain(whole).filter(has_start);
    if let Some(log) = seeded.map(with_turns).find(gives_turns) {
        return Ok(log);
    }
    let tiles = if is_stated { header.tiles.clone() } else { tiles_as_spawns(&start) };
    let listed = Log::listed(variant, &tiles, []).ok().filter(|log| !is_set_up && has_start(log));
    // A position with no moves has no spawns to list.
    let empty = listed.or_else(|| set_up(0).filter(|_| turns.is_empty()));
    let empty = empty.map_or_else(|| Log::listed_set_up(start, Rules::Classic), Ok);
    empty.map(with_turns).map_err(unfit_start)
}
