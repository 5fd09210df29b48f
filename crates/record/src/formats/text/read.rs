//! Reading the text format.

use std::collections::BTreeMap;
use std::error::Error;
use std::str::FromStr;

use replay2048_core::{Direction, Log, Size, Spawn, Variant};

use super::letters::{self, SPAWN_SYNTAX};
use super::{SEAL_LINE, TARGET_LINE};
use crate::formats::Confidence;
use crate::formats::has_share_code;
use crate::limits::{self, LimitError};
use crate::{ReadError, Replay, position, seal};

const KEYS: [&str; 13] = [
    "seed", "start", "size", "rules", "score", "player", "date", "bot", "assisted", "note",
    "board", "spawns", "needs",
];
/// Stored set-up games have this as their `needs`, and give their seed as `spawns`. Any other share
/// code in `needs` marks a file from a newer release.
const NEEDS_SET_UP: &str = "r20480000C000Kbh1zVvt000000shz51";
const BOOKMARK: &str = "bookmark";
/// An optional label before the moves.
const MOVES: &str = "moves";
/// Room for the longest note with every byte escaped.
const MAX_LINE_BYTES: usize = 8 * limits::NOTE_BYTES;

type ValueError = Box<dyn Error>;

/// A `key: value` line. Both parts are trimmed slices of the text.
#[derive(Clone, Copy)]
struct HeaderLine<'a> {
    key: &'a str,
    value: &'a str,
}

/// Takes the next `key: value` line off `rest`, past blank lines and comments.
fn next_line<'a>(rest: &mut &'a str) -> Option<HeaderLine<'a>> {
    loop {
        *rest = rest.trim_start();
        let is_comment = rest.starts_with('#');
        // A longer line will be refused anyway, so the search for its end stops here.
        let reach = if is_comment { rest.len() } else { MAX_LINE_BYTES.min(rest.len()) };
        let end = rest.bytes().take(reach).position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, after) =
            rest.split_at(end.or_else(|| (reach..).find(|&end| rest.is_char_boundary(end)))?);
        if !is_comment {
            let (key, value) = line.split_once(':').filter(|(key, _)| !key.contains('#'))?;
            if key.trim().eq_ignore_ascii_case(MOVES) {
                *rest = &rest[key.len() + 1..];
                return None;
            }
            *rest = after;
            return Some(HeaderLine { key: key.trim(), value: value.trim() });
        }
        *rest = after;
    }
}

pub(crate) fn detect(head: &str) -> Confidence {
    let is_move = |symbol: char| symbol.is_whitespace() || Direction::from_char(symbol).is_some();
    // No other format has a seed or a start, but a message may give a game's seed and then its code.
    if has_key(head, &["seed", "start", "spawns", "board"]) && !has_stray_share_code(head) {
        Confidence::Strong
    } else if has_key(head, &KEYS)
        || head.chars().take(100).all(is_move)
        || head.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("seed"))
    {
        Confidence::Weak
    } else {
        Confidence::Absent
    }
}

/// Whether there is a code outside the places where this format allows free text.
fn has_stray_share_code(text: &str) -> bool {
    let without_comments = |text: String| {
        text.lines().filter_map(|line| line.split('#').next()).collect::<Vec<_>>().join("\n")
    };
    has_share_code(text) && has_share_code(&without_comments(without_free_text(text)))
}

/// The text without the lines in which a text replay holds its user's own words, such as a note.
pub fn without_free_text(text: &str) -> String {
    let is_free_text = |line: &&str| {
        let key = line.split_once(':').map_or("", |(key, _)| key).trim().to_ascii_lowercase();
        matches!(key.as_str(), "note" | "player" | "needs") || key.starts_with(BOOKMARK)
    };
    text.split(['\n', '\r']).filter(|line| !is_free_text(line)).collect::<Vec<_>>().join("\n")
}

fn has_key(mut text: &str, keys: &[&str]) -> bool {
    let mut lines =
        std::iter::from_fn(|| next_line(&mut text)).take(KEYS.len() + limits::BOOKMARKS);
    lines.any(|line| keys.iter().any(|key| line.key.eq_ignore_ascii_case(key)))
}

struct Header<'a> {
    text: &'a str,
    values: BTreeMap<&'static str, &'a str>,
    bookmarks: BTreeMap<usize, HeaderLine<'a>>,
}

impl<'a> Header<'a> {
    fn read(text: &'a str) -> Result<(Self, &'a str), ReadError> {
        let (mut header, mut rest) =
            (Self { text, values: BTreeMap::new(), bookmarks: BTreeMap::new() }, text);
        while let Some(line) = next_line(&mut rest) {
            // A line that does not end in a break was too long to be read to its end.
            LimitError::Note.fail_unless(rest.is_empty() || rest.starts_with(['\n', '\r']))?;
            let key = line.key.to_ascii_lowercase();
            if key == "needs" && line.value != NEEDS_SET_UP && has_share_code(line.value) {
                return Err(ReadError::newer("a later text format"));
            }
            let is_repeated = if let Some(known) = KEYS.iter().find(|&&known| known == key) {
                header.values.insert(known, line.value).is_some()
            } else if let Some(at) =
                key.strip_prefix(BOOKMARK).and_then(|at| at.trim().parse().ok())
            {
                LimitError::Bookmarks.fail_unless(header.bookmarks.len() < limits::BOOKMARKS)?;
                header.bookmarks.insert(at, line).is_some()
            } else {
                let message = format!(
                    "unknown key {:?}; the keys are {} and {BOOKMARK} N",
                    line.key,
                    KEYS.join(", ")
                );
                return Err(header.error(line.key, message));
            };
            if is_repeated {
                return Err(header.error(line.key, format!("{key} is given twice")));
            }
        }
        Ok((header, rest))
    }

    /// An error at `part`, which is a slice of the text.
    fn error(&self, part: &str, cause: impl Into<ValueError>) -> ReadError {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let cause = cause.into();
        let kind = cause.downcast_ref::<LimitError>().map(|&limit| ReadError::from(limit).kind());
        let error = ReadError::at(self.text, offset, cause);
        kind.map_or(error.clone(), |kind| ReadError::new(kind, error))
    }

    fn get<T>(
        &self,
        key: &str,
        read: impl FnOnce(&str) -> Result<T, ValueError>,
    ) -> Result<Option<T>, ReadError> {
        self.values
            .get(key)
            .map(|value| read(&unquoted(value)).map_err(|cause| self.error(value, cause)))
            .transpose()
    }
}

pub(crate) fn decode(text: &str) -> Result<Replay, ReadError> {
    let (header, moves) = Header::read(text)?;
    let before_moves = &text[..text.len() - moves.len()];
    // A comment that is too short for a seal, or is not a valid target for this game, is an
    // ordinary comment.
    let digits = comments(before_moves, SEAL_LINE)
        .find(|comment| comment.split(' ').any(|word| word.len() > 64));
    let mut targets =
        comments(before_moves, TARGET_LINE).filter_map(|comment| comment.trim().parse().ok());
    let replay = read_replay(&header, moves).map(|mut replay| {
        let _ = replay.set_target(targets.next());
        replay
    });
    let Some(digits) = digits else { return replay };
    let mut replay = replay.map_err(ReadError::in_sealed_game)?;
    replay.seal = Some(seal::from_hex(digits));
    Ok(replay)
}

/// The rest of each line that starts with `label`, in any case.
fn comments<'a>(text: &'a str, label: &'static str) -> impl Iterator<Item = &'a str> {
    text.split(['\n', '\r']).filter_map(move |line| {
        let (start, rest) = line.trim().split_at_checked(label.len())?;
        start.eq_ignore_ascii_case(label).then_some(rest)
    })
}

/// The game before its first move.
fn read_start(header: &Header, moves: &str) -> Result<Log, ReadError> {
    let stated_size = header.get("size", parsed)?;
    let size = stated_size.unwrap_or_default();
    let variant = Variant::new(size, header.get("rules", parsed)?.unwrap_or_default());
    let listed = header
        .get("start", |tiles| Ok(Log::listed(variant, &starting_tiles(tiles, size)?, [])?))?;
    let takes_spawns = header.values.contains_key("board") && !header.values.contains_key("seed");
    if let Some(spawns) = header.values.get("spawns").filter(|_| !takes_spawns) {
        return Err(header.error(spawns, "spawns goes with a board, in place of a seed"));
    }
    match (header.get("seed", number)?.or(header.get("spawns", number)?), listed) {
        (Some(seed), None) => {
            let set_up = header.get("board", |rows| {
                let board = position::read(rows)?.of_size(stated_size)?;
                Ok(Log::set_up(board, variant.rules(), seed)?)
            })?;
            Ok(set_up.unwrap_or_else(|| Log::seeded(variant, seed)))
        }
        (None, Some(log)) => match header.values.get("board") {
            Some(rows) => Err(header.error(rows, "a game has a board or a start, not both")),
            None => Ok(log),
        },
        (Some(_), Some(_)) => {
            Err(header.error(header.values["start"], "a game has a seed or a start, not both"))
        }
        (None, None) => {
            let set_up = header.get("board", |rows| {
                let board = position::read(rows)?.of_size(stated_size)?;
                Ok(Log::listed_set_up(board, variant.rules())?)
            })?;
            set_up.ok_or_else(|| {
                header.error(moves, "a line such as `seed: 42` must come before the moves")
            })
        }
    }
}

fn read_replay(header: &Header, moves: &str) -> Result<Replay, ReadError> {
    let mut log = read_start(header, moves)?;
    let (size, is_listed) = (log.variant().size(), log.origin().lists_spawns());
    let letters = letters::read(header.text, moves, size, is_listed)?;
    let turns = letters.moves.iter().zip(letters.spawns);
    turns.for_each(|(direction, spawn)| log.push(direction, spawn));

    let mut replay = Replay::new(log.with_moves(letters.moves).unwrap_or(log))?;
    replay.set_times(letters.times)?;
    replay.set_claim(header.get("score", number)?);
    replay.set_started(header.get("date", parsed)?);
    replay.set_bot(header.get("bot", yes_or_no)?.unwrap_or(false));
    replay.set_assisted(header.get("assisted", yes_or_no)?.unwrap_or(false));
    header.get("player", |name| Ok(replay.set_player(name)?))?;
    header.get("note", |note| Ok(replay.set_note(note)?))?;
    for (&at, line) in &header.bookmarks {
        replay
            .set_bookmark(at, &unquoted(line.value))
            .map_err(|limit| header.error(line.key, limit))?;
    }
    Ok(replay)
}

fn unquoted(value: &str) -> String {
    serde_json::from_str(value).unwrap_or_else(|_| value.to_owned())
}

fn parsed<T: FromStr<Err: Error + 'static>>(value: &str) -> Result<T, ValueError> {
    Ok(value.parse()?)
}

/// Parses a number, which may have thousands separators, as in our own output.
fn number(value: &str) -> Result<u64, ValueError> {
    let groups: Vec<&str> = value.split([',', '_', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped_well = groups[1..].iter().all(|group| group.len() == 3)
        && (groups.len() == 1 || matches!(groups[0].len(), 1..=3));
    let number = groups.concat().parse().ok().filter(|_| is_grouped_well);
    Ok(number.ok_or_else(|| format!("{value:?} is not a whole number from 0 to {}", u64::MAX))?)
}

fn yes_or_no(value: &str) -> Result<bool, ValueError> {
    match value.to_ascii_lowercase().as_str() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => Err(format!("{value:?} is not yes or no").into()),
    }
}

fn starting_tiles(value: &str, size: Size) -> Result<Vec<Spawn>, ValueError> {
    let tiles = value.split([' ', '\t', ',']).filter(|tile| !tile.is_empty());
    let spawns = tiles.map(|tile| {
        letters::read_spawn(tile, size).filter(|(_, rest)| rest.is_empty()).map(|(spawn, _)| spawn)
    });
    Ok(spawns.collect::<Option<_>>().ok_or(SPAWN_SYNTAX)?)
}
