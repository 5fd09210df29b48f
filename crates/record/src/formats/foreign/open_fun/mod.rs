//! 2048 Open Fun Game's JSON: a header object, then an object for each slide and each placement.
//!
//! The file is read as a stream, keeping little more than the directions, placements and times. The
//! app calls each slide or placement a ply.
//!
//! The final board must be the one that the moves reach. A game with retries is marked `assisted`.
//! A bookmark on a position that the game does not reach is reported and left out. Where two
//! dropped tiles could have come in either order, one order is picked, and the score is the same.
//! The handling of retries follows the app's source.
//!
//! A score that some version of the app would give is not a false claim, but the usual score is the
//! one shown. The app's oldest layout, with `playersMoves`, is read too.
//!
//! These are refused as unsupported: loading a position in mid-game, and the app's settings for
//! chained merges and for slides that move nothing.

mod placements;
mod plies;
mod schema;
mod scoring;

use std::io::{BufReader, Read};

use replay2048_core::{Game, Log, Size};
use serde::Deserialize;

use self::schema::{Header, Position};
use self::scoring::Scoring;
use crate::formats::Opened;
use crate::text::counted;
use crate::{ErrorKind, ReadError};

const UNSUPPORTED_SETTINGS: &str =
    "the app's settings for chained merges and for slides that move nothing";
const OLD_PLIES_KEY: &str = "\"playersMoves\"";
/// The largest header, which has room for the most bookmarks that a game may have.
const MAX_HEADER_BYTES: u64 = 8 << 20;

fn has_key(json: &str, key: &str) -> bool {
    json.match_indices(key)
        .any(|(offset, _)| json[offset + key.len()..].trim_start().starts_with(':'))
}

pub(crate) fn recognises(head: &str) -> bool {
    head.trim_start().starts_with('{')
        && (has_key(head, "\"finalBoard\"") || has_key(head, OLD_PLIES_KEY))
}

/// Reads a game. `head` is the start of the text that `reader` yields.
pub(crate) fn read(reader: impl Read, head: &str) -> Result<Opened, ReadError> {
    let mut reader = BufReader::new(reader.take(if has_key(head, OLD_PLIES_KEY) {
        u64::MAX
    } else {
        MAX_HEADER_BYTES
    }));
    let mut header =
        match Header::deserialize(&mut serde_json::Deserializer::from_reader(&mut reader)) {
            Err(error) if error.is_eof() && reader.get_ref().limit() == 0 => {
                return Err(ReadError::new(
                    ErrorKind::Limit,
                    "its header is past the limit of 8 MiB",
                ));
            }
            header => header?,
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
    let (mut opened, is_whole) = plies::read(size, plies, &header.final_board.pieces.0)?;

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
        opened.notices.push(format!(
            "{UNSUPPORTED_SETTINGS} are not supported, and may explain its illegal move"
        ));
    } else {
        read_claim(&header.final_board, &ending.game, is_whole, &mut opened)?;
    }
    Ok(opened)
}

/// How many moves come before a position.
fn moves_at(position: &Position, log: &Log) -> Option<usize> {
    Some(position.ply_number?.saturating_sub(log.starting_tiles().len()) / 2)
}

fn tile_sum(exponents: &[u8]) -> u64 {
    let tiles = exponents.iter().filter(|&&exponent| exponent > 0);
    tiles.map(|&exponent| 2u64.saturating_pow(exponent.into())).fold(0, u64::saturating_add)
}

/// Finds each bookmarked position in the game by the sum of its tiles, which grows with every move.
/// Its `plyNumber` is unreliable once placements have been dropped.
fn read_bookmarks(mut bookmarks: Vec<Position>, opened: &mut Opened) -> Result<(), ReadError> {
    bookmarks.sort_by_cached_key(|position| tile_sum(&position.pieces.0));
    let (mut game, mut unreached) = (opened.replay.log().start(), 0);
    for position in bookmarks {
        let (log, sum) = (opened.replay.log(), tile_sum(&position.pieces.0));
        while tile_sum(game.board().exponents()) < sum
            && log.step(&mut game).is_some_and(|turn| turn.is_ok())
        {}
        if game.board().exponents() == position.pieces.0 {
            opened.replay.set_bookmark(game.moves(), "")?;
        } else {
            unreached += 1;
        }
    }
    if unreached > 0 {
        opened.notices.push(format!(
            "{} of positions that the game does not reach cannot be kept",
            counted(unreached, "bookmark")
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
        let is_usual = last.score == end.score();
        let scoring = if is_usual { None } else { Scoring::of(last.score, opened.replay.log()) };
        opened.replay.set_claim(Some(if scoring.is_some() { end.score() } else { last.score }));
        opened
            .notices
            .extend(scoring.map(|scoring| format!("its score of {} {scoring}", last.score)));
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
            "its moves do not lead to its final board; {UNSUPPORTED_SETTINGS} are not supported"
        ))),
    }
}
