//! Reading the JSON format.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use replay2048_core::{Log, Variant};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::move_list::MoveList;
use super::{FORMAT, JsonBookmark, LATEST_VERSION, Tile};
use crate::formats::Confidence;
use crate::formats::bounded::{Bookmarks, Bounded};
use crate::limits::{self, LimitError};
use crate::{ErrorKind, ReadError, Replay, position, seal};

/// JavaScript rounds numbers above this, so a larger one may not be the seed that was meant.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    format: Option<String>,
    version: Option<u64>,
    size: Option<String>,
    rules: Option<String>,
    #[serde(borrow)]
    seed: Option<&'a RawValue>,
    score: Option<u64>,
    #[serde(borrow)]
    player: Option<Text<'a>>,
    date: Option<String>,
    bot: Option<bool>,
    assisted: Option<bool>,
    #[serde(borrow)]
    note: Option<Text<'a>>,
    bookmarks: Option<Bookmarks<JsonBookmark>>,
    start: Option<Bounded<Tile, 2>>,
    #[serde(borrow)]
    board: Option<Text<'a>>,
    target: Option<u64>,
    #[serde(borrow)]
    seal: Option<Text<'a>>,
    moves: MoveList,
}

/// A string that is borrowed if possible, so that one far past its limit is never copied.
#[derive(Default, Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// The format and version, which can be read even if the document's other keys are unknown.
#[derive(Deserialize)]
struct FormatVersion {
    format: Option<String>,
    version: Option<u64>,
}

impl FormatVersion {
    fn check(self) -> Result<(), ReadError> {
        match (self.format, self.version) {
            (Some(format), _) if !format.eq_ignore_ascii_case(FORMAT) => {
                Err(ReadError::not_a_replay())
            }
            (_, Some(version)) if version > LATEST_VERSION => {
                Err(ReadError::newer(format_args!("JSON version {version}")))
            }
            _ => Ok(()),
        }
    }
}

/// How much text looks like this format. An object with no `moves` or `bookmarks` is only a weak
/// match, since it may be a chat's export with share codes in it.
pub(crate) fn detect(head: &str) -> Confidence {
    if !head.starts_with('{') || head.starts_with("{\\rtf") {
        return Confidence::Absent;
    }
    let holds_a_list = |key: &str| {
        let mut keys = head.match_indices('"').filter_map(|(quote, _)| {
            let (word, rest) = head[quote + 1..].split_at_checked(key.len())?;
            word.eq_ignore_ascii_case(key).then_some(rest.strip_prefix('"')?.trim_start())
        });
        keys.any(|rest| {
            rest.strip_prefix(':').is_some_and(|value| value.trim_start().starts_with(['[', '"']))
        })
    };
    if holds_a_list("moves") || holds_a_list("bookmarks") {
        Confidence::Strong
    } else {
        Confidence::Weak
    }
}

pub(crate) fn decode(json: &str) -> Result<Replay, ReadError> {
    // Each move object has this key, so counting the keys refuses an overlong game faster than
    // parsing would.
    let key = "\"direction\"";
    LimitError::Moves.fail_unless(
        json.len() <= limits::MOVES * key.len() || json.matches(key).nth(limits::MOVES).is_none(),
    )?;
    let lowered;
    let result = match serde_json::from_str(json) {
        Err(error) if error.is_data() => {
            lowered = with_lower_case_keys(json);
            match &lowered {
                Cow::Owned(lowered) => serde_json::from_str(lowered),
                Cow::Borrowed(_) => Err(error),
            }
        }
        parsed => parsed,
    };
    let document: Document = result.or_else(|error| {
        let error = ReadError::from(error);
        if error.kind() == ErrorKind::Malformed {
            serde_json::from_str(json).map_or(Ok(()), FormatVersion::check)?;
        }
        let is_ours = ["\"moves\"", "\"seed\"", FORMAT].iter().any(|word| json.contains(word));
        Err(if is_ours { error } else { ReadError::not_a_replay() })
    })?;
    FormatVersion { format: document.format.clone(), version: document.version }.check()?;
    LimitError::Moves.fail_unless(!document.moves.is_past_limit)?;
    document.bookmarks.as_ref().map_or(Ok(()), Bookmarks::check)?;
    let is_sealed = document.seal.is_some();
    read_replay(document).map_err(|error| if is_sealed { error.in_sealed_game() } else { error })
}

fn read_replay(document: Document) -> Result<Replay, ReadError> {
    let mut replay = Replay::new(read_log(&document)?)?;
    check_steps(replay.log(), &document.moves)?;
    replay.set_times(document.moves.times)?;
    replay.seal = document.seal.map(|digits| seal::from_hex(&digits.0));
    replay.set_target(document.target).map_err(|error| in_key("target", error))?;
    replay.set_claim(document.score);
    replay.set_player(&document.player.unwrap_or_default().0)?;
    replay.set_started(parsed("date", &document.date)?);
    replay.set_bot(document.bot.unwrap_or(false));
    replay.set_assisted(document.assisted.unwrap_or(false));
    replay.set_note(&document.note.unwrap_or_default().0)?;
    for mark in document.bookmarks.unwrap_or_default().0 {
        if replay.bookmark(mark.at).is_some() {
            return Err(ReadError::malformed(format_args!("move {} has two bookmarks", mark.at)));
        }
        replay.set_bookmark(mark.at, &mark.note)?;
    }
    Ok(replay)
}

fn parsed<T: FromStr<Err: Display>>(
    key: &str,
    value: &Option<String>,
) -> Result<Option<T>, ReadError> {
    value.as_deref().map(str::parse).transpose().map_err(|error| in_key(key, error))
}

fn in_key(key: &str, error: impl Display) -> ReadError {
    ReadError::malformed(format_args!("\"{key}\": {error}"))
}

fn read_seed(json: &str) -> Result<u64, ReadError> {
    let seed = match json.strip_prefix('"') {
        Some(string) => string.trim_end_matches('"').parse().ok(),
        None => json.parse().ok().filter(|&seed| seed <= MAX_SAFE_INTEGER),
    };
    seed.ok_or_else(|| {
        ReadError::malformed(
            "\"seed\": a seed is a whole number of 64 bits, in quotes if past 2^53",
        )
    })
}

fn read_log(document: &Document) -> Result<Log, ReadError> {
    if let Some(rows) = &document.board {
        return read_set_up(document, &rows.0);
    }
    let size = parsed("size", &document.size)?.unwrap_or_default();
    let variant = Variant::new(size, parsed("rules", &document.rules)?.unwrap_or_default());
    let start = document.start.as_ref().map(|tiles| {
        let start: Option<Vec<_>> = tiles.0.iter().map(|tile| tile.spawn(size)).collect();
        start.ok_or_else(|| ReadError::malformed("\"start\": each tile is a 2 or a 4 on the board"))
    });
    let moves = &document.moves;
    match (document.seed.map(|seed| read_seed(seed.get())).transpose()?, start.transpose()?) {
        (Some(seed), start) => {
            let log = Log::from_moves(variant, seed, moves.directions.clone());
            let agrees = start.is_none_or(|start| start == log.starting_tiles());
            if agrees {
                Ok(log)
            } else {
                Err(ReadError::malformed("\"start\" is not what the seed gives"))
            }
        }
        (None, Some(start)) => with_listed_moves(
            Log::listed(variant, &start, []).map_err(ReadError::malformed)?,
            moves,
        ),
        (None, None) => Err(ReadError::malformed("it has neither a \"seed\" nor a \"start\"")),
    }
}

fn with_listed_moves(mut log: Log, moves: &MoveList) -> Result<Log, ReadError> {
    let size = log.variant().size();
    for (index, direction) in moves.directions.iter().enumerate() {
        let spawn = moves.spawns.get(index).and_then(|tile| tile.as_ref()?.spawn(size));
        let cause = "with no seed, its spawn must be a 2 or a 4 on the board";
        let unlisted = || ReadError::in_move(ErrorKind::Malformed, index + 1, cause);
        log.push(direction, spawn.ok_or_else(unlisted)?);
    }
    Ok(log)
}

fn read_set_up(document: &Document, rows: &str) -> Result<Log, ReadError> {
    if document.start.is_some() {
        return Err(in_key("board", "a game has a board or a \"start\", not both"));
    }
    let (size, rules) = (parsed("size", &document.size)?, parsed("rules", &document.rules)?);
    let board = position::read(rows).and_then(|position| position.of_size(size));
    let board = board.map_err(|error| in_key("board", error))?;
    let rules = rules.unwrap_or_default();
    let Some(seed) = document.seed else {
        let log = Log::listed_set_up(board, rules).map_err(|error| in_key("board", error))?;
        return with_listed_moves(log, &document.moves);
    };
    let log = Log::set_up(board, rules, read_seed(seed.get())?);
    let log = log.map_err(|error| in_key("board", error))?;
    Ok(log.with_moves(document.moves.directions.clone()).expect("its spawns are drawn"))
}

/// Checks the spawn and score that each move states against those that playing it gives.
fn check_steps(log: &Log, stated: &MoveList) -> Result<(), ReadError> {
    let size = log.variant().size();
    let scored_moves = stated.scores.last().map_or(0, |(index, _)| index + 1);
    let mut scores = stated.scores.iter().peekable();
    for (index, step) in log.steps().take(stated.spawns.len().max(scored_moves)).enumerate() {
        let (real @ Tile { row, column, tile }, score) =
            (Tile::of(step.turn.spawn, size), step.after.score());
        if stated.spawns.get(index).copied().flatten().is_some_and(|tile| tile != real) {
            let cause = format!(
                "its spawn is not the seed's, which is a {tile} at row {row}, column {column}"
            );
            return Err(ReadError::in_move(ErrorKind::Malformed, index + 1, cause));
        }
        if let Some(&(_, claimed)) = scores.next_if(|&&(at, _)| at == index)
            && claimed != score
        {
            let cause = format!("it claims a score of {claimed}, but the score is {score}");
            return Err(ReadError::in_move(ErrorKind::FalseClaim, index + 1, cause));
        }
    }
    Ok(())
}

/// Lowers the case of every key. Offsets stay the same, so errors still point at the right place.
fn with_lower_case_keys(json: &str) -> Cow<'_, str> {
    let (bytes, mut lowered, mut opening, mut offset) =
        (json.as_bytes(), Cow::Borrowed(json), None, 0);
    while let Some(&byte) = bytes.get(offset) {
        match (byte, opening) {
            (b'\\', _) => offset += 1,
            (b'"', None) => opening = Some(offset),
            (b'"', Some(start)) => {
                opening = None;
                if bytes[offset + 1..].trim_ascii_start().starts_with(b":")
                    && bytes[start..offset].iter().any(u8::is_ascii_uppercase)
                {
                    lowered.to_mut()[start..offset].make_ascii_lowercase();
                }
            }
            _ => {}
        }
        offset += 1;
    }
    lowered
}
