//! 2048 Open Fun Game's JSON: a header object, then an object for each slide and each placement.
//!
//! It is read as a stream, and only directions, placements and times are kept.

use std::io::{BufReader, Read};

use replay2048_core::{Direction, Game, Log, Rules, Size, Spawn, Variant};
use serde::Deserialize;

use super::unsupported;
use crate::forms::bounded::{Bookmarks, Bounded};
use crate::forms::{Form, Opened};
use crate::text::counted;
use crate::{ErrorKind, ReadError, Replay, limits};

const SETTINGS: &str = "the app's settings for chained merges and for slides that move nothing";
const OLD_PLIES: &str = "\"playersMoves\"";
/// Room for the most bookmarks that a game may have.
const LONGEST_HEADER: u64 = 8 << 20;
const MOST_CELLS: usize = Size::MAX_SIDE * Size::MAX_SIDE;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    note: Option<String>,
    start: String,
    final_board: Position,
    #[serde(default)]
    bookmarks: Bookmarks<Position>,
    /// Where older files keep their plies.
    #[serde(default)]
    players_moves: Bounded<Ply, { 2 * limits::MOVES + 2 }>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Position {
    pieces: Bounded<u8, MOST_CELLS>,
    score: u64,
    #[serde(alias = "moveNumber")]
    ply_number: Option<usize>,
    #[serde(default)]
    retries: u32,
}

#[derive(Deserialize)]
struct Ply {
    #[serde(default, alias = "moveEnum")]
    ply: Kind,
    seconds: Option<u32>,
    #[serde(default)]
    retries: u32,
    moves: Placed,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Up,
    Right,
    Down,
    Left,
    Load,
    #[default]
    Place,
}

/// The tile of a ply that changes only one. Slides are worked out afresh, so theirs are not kept.
#[derive(Deserialize)]
#[serde(from = "Bounded<Change, MOST_CELLS>")]
struct Placed(Option<Tile>);

impl From<Bounded<Change, MOST_CELLS>> for Placed {
    fn from(changes: Bounded<Change, MOST_CELLS>) -> Self {
        Self(if let [only] = &changes.0[..] { only.first } else { None })
    }
}

#[derive(Deserialize)]
struct Change {
    first: Option<Tile>,
}

#[derive(Clone, Copy, Deserialize)]
struct Tile {
    piece: u8,
    square: Square,
}

#[derive(Clone, Copy, Deserialize)]
struct Square {
    x: u8,
    y: u8,
}

fn has_key(json: &str, key: &str) -> bool {
    json.match_indices(key)
        .any(|(offset, _)| json[offset + key.len()..].trim_start().starts_with(':'))
}

pub(crate) fn recognises(head: &str) -> bool {
    head.trim_start().starts_with('{')
        && (has_key(head, "\"finalBoard\"") || has_key(head, OLD_PLIES))
}

/// `head` is the start of what `reader` gives.
pub(crate) fn read(reader: impl Read, head: &str) -> Result<Opened, ReadError> {
    let mut reader = BufReader::new(reader.take(if has_key(head, OLD_PLIES) {
        u64::MAX
    } else {
        LONGEST_HEADER
    }));
    let mut header =
        match Header::deserialize(&mut serde_json::Deserializer::from_reader(&mut reader)) {
            Err(error) if error.is_eof() && reader.get_ref().limit() == 0 => {
                return Err(ReadError::new(
                    ErrorKind::Limit,
                    "its header is past the limit of 8 MiB",
                ));
            }
            header => header.map_err(ReadError::from_json)?,
        };
    header.bookmarks.check()?;
    reader.get_mut().set_limit(u64::MAX);
    let json = serde_json::Deserializer::from_reader(reader);
    let cells = header.final_board.pieces.0.len();
    let size = Size::new(cells.isqrt(), cells.isqrt()).filter(|size| size.cells() == cells);
    let size = size.ok_or_else(|| {
        ReadError::malformed(format_args!("a final board of {cells} cells is not square"))
    })?;
    let plies =
        std::mem::take(&mut header.players_moves.0).into_iter().map(Ok).chain(json.into_iter());
    let (mut opened, is_whole) = read_plies(size, plies)?;

    if header.final_board.retries > 0 || opened.replay.is_assisted() {
        opened.replay.set_assisted(true);
        opened.notices.push("moves were taken back in it, so it is marked assisted".into());
    }
    opened.replay.set_note(header.note.as_deref().unwrap_or_default())?;
    let started = header
        .start
        .parse()
        .map_err(|error| ReadError::malformed(format_args!("\"start\": {error}")))?;
    opened.replay.set_started(Some(started));
    read_bookmarks(header.bookmarks.0, &mut opened)?;
    let ending = opened.replay.log().play_out();
    if ending.fault.is_some() {
        opened
            .notices
            .push(format!("{SETTINGS} are not supported, and may explain its illegal move"));
    } else {
        read_claim(&header.final_board, &ending.game, is_whole, &mut opened)?;
    }
    Ok(opened)
}

/// The game, and whether its last slide had its placement.
fn read_plies(
    size: Size,
    plies: impl Iterator<Item = serde_json::Result<Ply>>,
) -> Result<(Opened, bool), ReadError> {
    let (mut start, mut game, mut slide) = (Vec::new(), None, None);
    let (mut clock, mut has_retries) = (0, false);
    let begin = |start: &[Spawn]| {
        let log = Log::listed(Variant::new(size, Rules::Classic), start, [])
            .map_err(ReadError::malformed)?;
        Ok::<_, ReadError>(Replay::new(log)?)
    };
    for ply in plies {
        let ply = ply.map_err(ReadError::from_json)?;
        has_retries |= ply.retries > 0;
        match (ply.ply, slide.take(), &mut game) {
            (Kind::Load, ..) => {
                return Err(unsupported("it loads a position in the middle of the game"));
            }
            (Kind::Place, None, None) if start.len() < 2 => start.push(placement(&ply, size)?),
            (Kind::Place, Some((direction, millis)), Some(game)) => {
                Replay::push(game, direction, placement(&ply, size)?, millis)?
            }
            (Kind::Place, ..) => {
                return Err(unsupported("it places more tiles than the usual rules do"));
            }
            (_, Some(_), _) => return Err(unsupported("it has a slide that no new tile follows")),
            (way, None, game) => {
                if game.is_none() {
                    *game = Some(begin(&start)?);
                }
                let seconds =
                    ply.seconds.and_then(|now| now.checked_sub(std::mem::replace(&mut clock, now)));
                slide = Some((
                    Direction::ALL[way as usize],
                    seconds.map(|seconds| seconds.saturating_mul(1000)),
                ));
            }
        }
    }
    if start.is_empty() {
        return Err(ReadError::new(ErrorKind::Truncated, "cut short after its header"));
    }
    let mut replay = game.map_or_else(|| begin(&start), Ok)?;
    replay.set_assisted(has_retries);
    Ok((Opened::new(replay, Form::OpenFun), slide.is_none()))
}

fn placement(ply: &Ply, size: Size) -> Result<Spawn, ReadError> {
    let spawn = ply.moves.0.and_then(|Tile { piece, square }| {
        Spawn::new(size.cell(square.y.into(), square.x.into())?, 1u64.checked_shl(piece.into())?)
    });
    spawn.ok_or_else(|| ReadError::malformed("a placement is not one 2 or 4 on the board"))
}

/// How many moves come before a position.
fn moves_at(position: &Position, log: &Log) -> Option<usize> {
    Some(position.ply_number?.saturating_sub(log.starting_tiles().len()) / 2)
}

fn read_bookmarks(mut bookmarks: Vec<Position>, opened: &mut Opened) -> Result<(), ReadError> {
    bookmarks.sort_by_key(|position| position.ply_number);
    let (mut game, mut strays) = (opened.replay.log().start(), 0);
    for position in bookmarks {
        let log = opened.replay.log();
        let is_reached =
            moves_at(&position, log).is_some_and(|at| log.advance(&mut game, at).is_ok());
        if is_reached && game.board().exponents() == position.pieces.0 {
            opened.replay.set_bookmark(game.moves(), "")?;
        } else {
            strays += 1;
        }
    }
    if strays > 0 {
        opened.notices.push(format!(
            "{} of positions that the game does not reach cannot be kept",
            counted(strays, "bookmark")
        ));
    }
    Ok(())
}

fn read_claim(
    last: &Position,
    end: &Game,
    is_whole: bool,
    opened: &mut Opened,
) -> Result<(), ReadError> {
    if end.board().exponents() == last.pieces.0 {
        // Older versions of the app scored a merge at half its value.
        let is_halved = last.score > 0 && Some(end.score()) == last.score.checked_mul(2);
        opened.replay.set_claim(Some(if is_halved { end.score() } else { last.score }));
        if is_halved {
            opened
                .notices
                .push(format!("its score of {} is in the app's old half points", last.score));
        }
        return Ok(());
    }
    match moves_at(last, opened.replay.log()) {
        Some(moves) if moves > end.moves() => Err(ReadError::new(
            ErrorKind::Truncated,
            format_args!("cut short after move {} of {moves}", end.moves()),
        )),
        _ if !is_whole => {
            opened.notices.push(
                "its last slide has no new tile, so that slide and the stated score are left out"
                    .into(),
            );
            Ok(())
        }
        _ => Err(ReadError::malformed(format_args!(
            "its moves do not lead to its final board; {SETTINGS} are not supported"
        ))),
    }
}
