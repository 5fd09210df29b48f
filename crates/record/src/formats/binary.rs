//! The sections of a `.r2048` file. `docs/formats.md` gives every byte.
//!
//! The types `number` and `string` on that page are those of bincode 2's standard configuration.

use bincode::{BorrowDecode, Encode};
use replay2048_core::{Log, Origin, Size, Variant};

use super::envelope::{self, Section, Writer, tag_name};
use crate::coding::{self, Coding, plain, tight};
use crate::formats::Header;
use crate::limits::{self, LimitError};
use crate::replay::Times;
use crate::text::grouped;
use crate::{ReadError, Replay, Timestamp, seal};

const GAME: u8 = b'G';
const SET_UP: u8 = b'B';
const TARGET: u8 = b'g';
const CLAIM: u8 = b'c';
const TIMES: u8 = b't';
const PLAYER: u8 = b'p';
const DATE: u8 = b'd';
const NOTE: u8 = b'n';
const BOOKMARKS: u8 = b'm';
const BOT: u8 = b'b';
const ASSISTED: u8 = b'a';

const PLAIN: u8 = 0;
const TIGHT: u8 = 1;

/// Rows, columns, rules, seed, the number of moves, and their coding.
///
/// bincode cannot read old bytes into a longer tuple, so a new field needs a new section.
type GameHeader = (u8, u8, u8, Option<[u8; 8]>, u64, u8);

impl Replay {
    /// The bytes of a `.r2048` file, which keeps everything.
    pub fn to_binary(&self, coding: Coding) -> Vec<u8> {
        let mut file = Writer::new();
        file.section(GAME, &write_game(self.log(), coding));
        let bookmarks = self.bookmarks().iter().flat_map(|mark| pack((mark.at as u64, &mark.note)));
        let optional = [
            (SET_UP, self.log().set_up_board().map(|board| board.exponents().to_vec())),
            (TARGET, self.target().map(pack)),
            (CLAIM, self.claim().map(pack)),
            (PLAYER, self.player().map(pack)),
            (DATE, self.started().map(|date| pack(date.unix()))),
            (BOT, self.is_bot().then(Vec::new)),
            (ASSISTED, self.is_assisted().then(Vec::new)),
            (NOTE, self.note().map(pack)),
            (BOOKMARKS, (!self.bookmarks().is_empty()).then(|| bookmarks.collect())),
            (seal::TAG, self.seal.clone()),
            (TIMES, self.is_timed().then(|| coding::times::encode(self.times()))),
        ];
        for (tag, contents) in optional {
            if let Some(contents) = contents {
                file.section(tag, &contents);
            }
        }
        for (tag, contents) in &self.unknown_sections {
            file.section(*tag, contents);
        }
        file.finish()
    }
}

/// Reads the header without decoding the moves. Returns `None` for a bad file, since decoding will
/// report the error.
pub(super) fn header(file: &[u8]) -> Option<Header> {
    let sections = envelope::read(file).ok()?;
    let CodedGame { empty, count, .. } = CodedGame::from_sections(&sections).ok()?;
    let is_sealed = sections.iter().any(|&(tag, _)| tag == seal::TAG);
    Some(Header {
        variant: empty.variant(),
        origin: if is_sealed { Origin::Refereed } else { empty.origin() },
        stated_moves: count,
        min_moves: count,
    })
}

pub(crate) fn decode(file: &[u8]) -> Result<Replay, ReadError> {
    let sections = envelope::read(file)?;
    let is_sealed = sections.iter().any(|&(tag, _)| tag == seal::TAG);
    read_sections(sections).map_err(|error| if is_sealed { error.in_sealed_game() } else { error })
}

fn read_sections(sections: Vec<Section>) -> Result<Replay, ReadError> {
    let mut replay = Replay::new(CodedGame::from_sections(&sections)?.decode()?)?;
    for (tag, contents) in sections {
        match tag {
            GAME | SET_UP => {}
            TARGET => {
                replay.set_target(Some(unpack_all(tag, contents)?)).map_err(ReadError::malformed)?
            }
            CLAIM => replay.set_claim(Some(unpack_all(tag, contents)?)),
            PLAYER => replay.set_player(unpack_all(tag, contents)?)?,
            DATE => {
                let date = Timestamp::from_unix(unpack_all(tag, contents)?);
                replay.set_started(Some(date.ok_or_else(|| unreadable(tag))?));
            }
            BOT => replay.set_bot(unpack_all(tag, contents).map(|()| true)?),
            ASSISTED => replay.set_assisted(unpack_all(tag, contents).map(|()| true)?),
            NOTE => replay.set_note(unpack_all(tag, contents)?)?,
            BOOKMARKS => read_bookmarks(contents, &mut replay)?,
            TIMES => replay.times = Times::from_coded(contents, replay.log().moves().len()),
            seal::TAG => replay.seal = Some(seal::from_section(contents)),
            _ => replay.unknown_sections.push((tag, contents.to_vec())),
        }
    }
    Ok(replay)
}

fn write_game(log: &Log, coding: Coding) -> Vec<u8> {
    let mut moves = Vec::new();
    plain::write_moves(log, &mut moves);
    let wants_tight =
        coding == Coding::Tight || (coding == Coding::Usual && log.origin().lists_spawns());
    let mut code = PLAIN;
    if wants_tight
        && let Some(tight) = tight::write_moves(log)
        && tight.len() < moves.len()
    {
        (code, moves) = (TIGHT, tight);
    }
    let size = log.variant().size();
    let header: GameHeader = (
        size.rows() as u8,
        size.columns() as u8,
        coding::rules_code(log.variant().rules()),
        log.spawn_seed().map(u64::to_le_bytes),
        log.moves().len() as u64,
        code,
    );
    let mut section = pack(header);
    if log.origin().lists_spawns() && log.origin().is_whole_game() {
        plain::write_start(log, &mut section);
    }
    section.extend(moves);
    section
}

/// The game section, read up to its moves.
struct CodedGame<'a> {
    /// The game with no moves yet.
    empty: Log,
    count: usize,
    coding: u8,
    moves: &'a [u8],
}

impl<'a> CodedGame<'a> {
    fn from_sections(sections: &[Section<'a>]) -> Result<Self, ReadError> {
        let is_unknown = |tag| !matches!(tag, GAME | SET_UP) && !envelope::is_optional(tag);
        if let Some(&(tag, _)) = sections.iter().find(|&&(tag, _)| is_unknown(tag)) {
            return Err(ReadError::newer(tag_name(tag)));
        }
        let find = |wanted| {
            sections.iter().find(|&&(tag, _)| tag == wanted).map(|&(_, contents)| contents)
        };
        let mut section =
            find(GAME).ok_or_else(|| ReadError::malformed("the game section is missing"))?;
        let (rows, columns, rules, seed, count, coding): GameHeader = unpack(GAME, &mut section)?;
        let size = Size::new(rows.into(), columns.into()).ok_or_else(|| {
            ReadError::malformed(format_args!("{rows}x{columns} is not a board size"))
        })?;
        let rules = coding::rules_from_code(rules)
            .ok_or_else(|| ReadError::newer(format_args!("rule set {rules}")))?;
        LimitError::Moves.fail_unless(count <= limits::MOVES as u64)?;
        // Plain moves may go on past an illegal one. Tight ones are all legal.
        if coding == TIGHT && count >= size.move_bound() {
            let moves = grouped(count);
            let cause = format!("it states {moves} moves, more than a {size} board can hold");
            return Err(ReadError::malformed(cause));
        }
        let variant = Variant::new(size, rules);
        let (empty, moves) = match (seed.map(u64::from_le_bytes), find(SET_UP)) {
            (Some(seed), None) => (Log::seeded(variant, seed), section),
            (Some(seed), Some(exponents)) => {
                let board = plain::read_board(size, exponents)?;
                (Log::set_up(board, rules, seed).map_err(ReadError::malformed)?, section)
            }
            (None, Some(exponents)) => {
                let board = plain::read_board(size, exponents)?;
                (Log::listed_set_up(board, rules).map_err(ReadError::malformed)?, section)
            }
            (None, None) => {
                let (start, moves) = plain::read_start(section)?;
                (Log::listed(variant, &start, []).map_err(ReadError::malformed)?, moves)
            }
        };
        Ok(Self { empty, count: count as usize, coding, moves })
    }

    fn decode(self) -> Result<Log, ReadError> {
        match self.coding {
            PLAIN => plain::read_moves(&self.empty, self.count, self.moves),
            TIGHT => tight::read_moves(&self.empty, self.count, self.moves),
            code => Err(ReadError::newer(format_args!("move coding {code}"))),
        }
    }
}

/// Reads bookmarks to the end of the section. The list stores no count, since bincode would
/// allocate for a false one.
fn read_bookmarks(mut section: &[u8], replay: &mut Replay) -> Result<(), ReadError> {
    while !section.is_empty() {
        let (at, note): (usize, &str) = unpack(BOOKMARKS, &mut section)?;
        if replay.bookmarks().last().is_some_and(|last| last.at >= at) {
            return Err(ReadError::malformed("the bookmarks are repeated or out of order"));
        }
        replay.set_bookmark(at, note)?;
    }
    Ok(())
}

fn pack(value: impl Encode) -> Vec<u8> {
    bincode::encode_to_vec(value, bincode::config::standard()).expect("plain data encodes")
}

/// Takes one value off the front of `bytes`. Strings are borrowed, so a false length allocates
/// nothing.
fn unpack<'a, T: BorrowDecode<'a, ()>>(tag: u8, bytes: &mut &'a [u8]) -> Result<T, ReadError> {
    let decoded = bincode::borrow_decode_from_slice(bytes, bincode::config::standard());
    let (value, used) = decoded.map_err(|_| unreadable(tag))?;
    *bytes = &bytes[used..];
    Ok(value)
}

fn unpack_all<'a, T: BorrowDecode<'a, ()>>(tag: u8, mut bytes: &'a [u8]) -> Result<T, ReadError> {
    let value = unpack(tag, &mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err(unreadable(tag)) }
}

fn unreadable(tag: u8) -> ReadError {
    ReadError::malformed(format_args!(
        "{} does not hold what its tag and length say",
        tag_name(tag)
    ))
}
