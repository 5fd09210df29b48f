//! Building a game from RPL1's records, without the moves that were taken back.

use replay2048_core::{Board, Direction, Log, Rules, Size, Spawn, Variant};

use super::history::History;
use super::records::{self, Checkpoint, Header, Record, Records};
use crate::formats::foreign::{tiles_as_spawns, unsupported};
use crate::limits::{self, LimitError};
use crate::{ErrorKind, ReadError, Replay, Timestamp};

/// What the records say of the game as a whole.
#[derive(Default)]
struct Overview<'a> {
    seed: Option<u64>,
    is_assisted: bool,
    /// The last checkpoint before any move.
    opening: Option<Checkpoint<'a>>,
}

pub(super) fn replay(body: &[u8]) -> Result<Replay, ReadError> {
    let (header, records) = records::split(body)?;
    let overview = overview(records.clone(), header.size)?;
    let start = start(&header, overview.opening.as_ref())?;
    let (history, times) = play(start, records, header.tiles.is_empty())?;
    let mut replay = Replay::new(log(start, &header, history.turns(), &overview)?)?;
    replay.set_times(times)?;
    replay.set_started(header.started.and_then(Timestamp::from_unix));
    replay.set_assisted(overview.is_assisted);
    Ok(replay)
}

/// Makes a first pass over the records. The mode may be named last, and it must be known before any
/// move is checked against our rules.
fn overview(mut records: Records<'_>, size: Size) -> Result<Overview<'_>, ReadError> {
    let (mut overview, mut moves) = (Overview::default(), 0);
    while let Some(record) = records.read()? {
        match record {
            Record::Move { .. } => {
                moves += 1;
                LimitError::Moves.fail_unless(moves <= limits::MOVES)?;
            }
            Record::Checkpoint(board) if moves == 0 => overview.opening = Some(board),
            Record::Checkpoint(_) => {}
            Record::Undo { .. } | Record::Extension { kind: records::AI_WAS_USED, .. } => {
                overview.is_assisted = true;
            }
            Record::Extension { kind: records::SEED, payload } => {
                overview.seed = str::from_utf8(payload).ok().and_then(|seed| seed.parse().ok());
            }
            Record::Extension { kind, payload } => check_extension(kind, payload, size)?,
        }
    }
    Ok(overview)
}

fn check_extension(kind: u64, payload: &[u8], size: Size) -> Result<(), ReadError> {
    const MAX_NAME_BYTES: usize = 100;
    let name = || String::from_utf8_lossy(&payload[..payload.len().min(MAX_NAME_BYTES)]);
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

/// Whether a mode has the usual rules. Only its name shows obstacles or capped tiles, so an unknown
/// name may mean other rules.
fn is_plain_mode(name: &str, size: Size) -> bool {
    let Some(("standard" | "classic" | "board", rest)) = name.split_once('_') else { return false };
    let Some((sides, "pow2_undo" | "pow2_no_undo")) = rest.split_once('_') else { return false };
    sides.parse().is_ok_and(|named: Size| {
        named == size || (named.columns(), named.rows()) == (size.rows(), size.columns())
    })
}

fn start(header: &Header, opening: Option<&Checkpoint>) -> Result<Board, ReadError> {
    let size = header.size;
    let board = match opening {
        Some(checkpoint) if header.tiles.is_empty() => {
            let tile = |exponent: u8| if exponent == 0 { 0 } else { 1 << exponent };
            let tiles: Vec<u64> = checkpoint.exponents(size).map(tile).collect();
            Board::from_tiles(size, &tiles).map_err(ReadError::malformed)?
        }
        _ => (header.tiles.iter())
            .try_fold(Board::empty(size), |board, &tile| board.with_spawn(tile))
            .ok_or_else(|| {
                ReadError::malformed("a starting tile is on another, or off the board")
            })?,
    };
    board.check_set_up().map_err(unsupported_start)?;
    Ok(board)
}

fn unsupported_start(cause: impl std::fmt::Display) -> ReadError {
    unsupported(format_args!("a 2048next game from a set-up board ({cause})"))
}

/// Plays the records, and returns the moves with their times. Time spent on moves that were taken
/// back is added to the next move, so that the total is right.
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
                let count = usize::try_from(count).ok().filter(|count| (1..=moves).contains(count));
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
                let differs = |board: &Board| {
                    stated.exponents(board.size()).ne(board.exponents().iter().copied())
                };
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

/// Builds the log. A seed is kept only if it gives exactly these tiles by our rules, as it does in
/// a file that we wrote.
fn log(
    start: Board,
    header: &Header,
    turns: &[(Direction, Spawn)],
    overview: &Overview,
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
    let has_starting_tiles = matches!(header.tiles.len(), 1 | 2);
    // Only a set-up game of ours has starting tiles, an opening checkpoint and no checkpoint flag.
    // 2048next flags its checkpoints, and 2048EndgameTablebase's trainer states no tiles.
    let is_set_up = has_starting_tiles && overview.opening.is_some() && !header.has_checkpoint_flag;
    let whole = overview.seed.filter(|_| has_starting_tiles).map(|seed| Log::seeded(variant, seed));
    let from_board = overview
        .seed
        .filter(|_| !has_starting_tiles || overview.opening.is_some())
        .and_then(set_up);
    let seeded = from_board.into_iter().chain(whole).filter(has_start);
    if let Some(log) = seeded.map(with_turns).find(gives_turns) {
        return Ok(log);
    }
    let tiles = if has_starting_tiles { header.tiles.clone() } else { tiles_as_spawns(&start) };
    let listed = Log::listed(variant, &tiles, []).ok().filter(|log| !is_set_up && has_start(log));
    let empty = listed.map_or_else(|| Log::listed_set_up(start, Rules::Classic), Ok);
    empty.map(with_turns).map_err(unsupported_start)
}
