//! The episode logs of the 2048-Framework course: a 4x4 game on each line, such as
//! `slide:place@1000|C1E2#L92#D[8]A1|place@1001`.
//!
//! A line has the player and the environment, the start in Unix milliseconds, the actions, and then
//! the winner and the end. A new tile is its cell in hexadecimal and its exponent. A slide is `#`
//! and a direction, with its reward in square brackets and its milliseconds in round ones, each
//! left out when it is 0.
//!
//! Each reward is checked, and a wrong one is a false claim. Blank lines are skipped and a bad line
//! fails alone, so logs can be joined end to end, or cut with `split -l` to fit the limits.
//!
//! The course (Theory of Computer Games) has used the same syntax for Threes! and other games. So a
//! line is unsupported if it opens with more than two tiles, has a new tile other than 2 or 4, or
//! has a reward that 2048 cannot give.

use std::fmt::{Display, Write};
use std::ops::Range;

use replay2048_core::{Board, Direction, Log, Size, Spawn, Variant};

use super::{from_two_tiles, unsupported};
use crate::formats::{Format, Opened, WriteError, has_share_code};
use crate::limits::{self, LimitError};
use crate::text::{NotUnicode, without_byte_order_mark};
use crate::{ErrorKind, ReadError, Replay, Timestamp};

/// The environment name that is written for a game that no bot played. Any other name marks a game
/// as a bot's.
const NO_BOT_ENVIRONMENT: &str = "replay2048";
const DEFAULT_ENVIRONMENT: &str = "place";
const MAX_TAG_BYTES: usize = 256;
const CELLS: usize = 16;
const MAX_EXPONENT: u32 = CELLS as u32 + 1;

/// The number and byte range of each line that is not blank, without the space around it.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    let lines =
        text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'));
    let trimmed = lines.map(|line| without_byte_order_mark(line).trim());
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty()).map(move |(number, line)| {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        (number, start..start + line.len())
    })
}

/// Whether text is an episode log. The second line is tried too, so that a damaged first line does
/// not fail the whole log.
pub(crate) fn recognises(head: &str) -> bool {
    let mut starts = lines(head).map(|(_, line)| starts_a_game(&head.as_bytes()[line]));
    starts.next() == Some(true) || starts.next() == Some(true) && !has_share_code(head)
}

pub(crate) fn starts_with_whole_game(head: &str) -> bool {
    lines(head).next().is_some_and(|(_, line)| decode_line(&head.as_bytes()[line]).is_ok())
}

fn starts_a_game(line: &[u8]) -> bool {
    let mut cursor = Cursor { line, at: 0 };
    // Our own text format has a space after a key's colon, and `#` before a comment.
    let is_ours = |tag: &[u8]| tag.starts_with(b"#") || tag.windows(2).any(|pair| pair == b": ");
    // An archive's header may come just before a game's line.
    let is_binary = |tag: &[u8]| tag.iter().any(u8::is_ascii_control);
    cursor.tag().is_ok_and(|(tag, _)| !is_ours(tag) && !is_binary(tag)) && cursor.eat(b'|')
}

/// Reads a log of one game.
pub(crate) fn decode(text: &str, not_unicode: Option<NotUnicode>) -> Result<Opened, ReadError> {
    let mut lines = lines(text);
    match (lines.next(), lines.next()) {
        (Some((_, line)), None) => match not_unicode {
            Some(error) => Err(error.into()),
            None => decode_line(&text.as_bytes()[line]),
        },
        _ => Err(several_games()),
    }
}

/// The error for a log of several games that is read as one replay.
pub(crate) fn several_games() -> ReadError {
    ReadError::malformed("this episode log has several games")
}

pub(crate) fn decode_line(line: &[u8]) -> Result<Opened, ReadError> {
    let mut cursor = Cursor { line, at: 0 };
    let (tag, started) = cursor.tag()?;
    cursor.expect(b'|', "| after the time")?;
    let Actions { log, rewards, times } = cursor.actions()?;
    cursor.tag()?;
    if cursor.peek().is_some() {
        return Err(cursor.unexpected("the end of the line"));
    }
    check_rewards(&log, &rewards)?;

    let tag = String::from_utf8_lossy(tag);
    let (player, environment) = tag.rsplit_once(':').unwrap_or((&tag, ""));
    let mut replay = Replay::new(log)?;
    replay.set_player(player)?;
    replay.set_bot(environment != NO_BOT_ENVIRONMENT);
    replay.set_started(Timestamp::from_unix(started / 1000).filter(|_| started > 0));
    replay.set_claim(Some(rewards.iter().copied().map(u64::from).sum()));
    replay.set_times(times)?;
    Ok(Opened::new(replay, Format::Episode))
}

/// Checks each move's reward. It stops at an illegal move, which verification will report.
fn check_rewards(log: &Log, rewards: &[u32]) -> Result<(), ReadError> {
    let mut game = log.start();
    let (mut before, mut moves, mut first_wrong) = (score_from_twos(game.board()), 0, None);
    let _ = log.advance_with(&mut game, rewards.len(), |board, spawn| {
        // A spawned 4 was not made by a merge, so its 4 points are taken off.
        let after = score_from_twos(board);
        let points = after - before - (spawn.tile() & 4) as u32;
        if points != rewards[moves] {
            first_wrong.get_or_insert((moves, points));
        }
        (before, moves) = (after, moves + 1);
    });
    let Some((index, points)) = first_wrong else { return Ok(()) };
    let cause = format_args!("its reward is {}, but it scores {points}", rewards[index]);
    Err(ReadError::in_move(ErrorKind::FalseClaim, index + 1, cause))
}

/// What a 4x4 game would have scored by this board, if every new tile had been a 2.
#[inline]
fn score_from_twos(board: &Board) -> u32 {
    const BY_EXPONENT: [u32; 256] = {
        let (mut table, mut exponent) = ([0; 256], 2);
        while exponent <= MAX_EXPONENT {
            table[exponent as usize] = (exponent - 1) << exponent;
            exponent += 1;
        }
        table
    };
    board.exponents()[..CELLS].iter().map(|&exponent| BY_EXPONENT[usize::from(exponent)]).sum()
}

struct Actions {
    log: Log,
    rewards: Vec<u32>,
    /// Empty if no slide took any time.
    times: Vec<Option<u32>>,
}

struct Cursor<'a> {
    line: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn peek(&self) -> Option<u8> {
        self.line.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, byte: u8, wanted: &str) -> Result<(), ReadError> {
        if self.eat(byte) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> ReadError {
        match self.peek() {
            Some(_) => {
                ReadError::malformed(format_args!("column {}: expected {wanted}", self.at + 1))
            }
            None => ReadError::new(ErrorKind::Truncated, format_args!("cut short before {wanted}")),
        }
    }

    fn number(&mut self) -> Result<u64, ReadError> {
        let (start, mut number) = (self.at, 0u64);
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            number = number.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
            self.at += 1;
        }
        if self.at == start { Err(self.unexpected("a number")) } else { Ok(number) }
    }

    /// Reads `tag@milliseconds`.
    fn tag(&mut self) -> Result<(&'a [u8], u64), ReadError> {
        let rest = &self.line[self.at..];
        let length =
            rest.iter().take(MAX_TAG_BYTES).take_while(|byte| !b"@|".contains(byte)).count();
        self.at += length;
        self.expect(b'@', "a name and @")?;
        Ok((&rest[..length], self.number()?))
    }

    /// Reads a number in brackets, or returns 0 if there are no brackets.
    #[inline]
    fn bracketed(&mut self, open: u8, close: u8) -> Result<u32, ReadError> {
        if !self.eat(open) {
            return Ok(0);
        }
        let number = self.number()?;
        self.expect(close, "a closing bracket")?;
        Ok(number.try_into().unwrap_or(u32::MAX))
    }

    /// Reads a new tile. Its time is the environment's and not the player's, so it is not kept.
    #[inline]
    fn placement(&mut self) -> Result<Spawn, ReadError> {
        let cell = match self.peek() {
            Some(digit @ b'0'..=b'9') => digit - b'0',
            Some(letter @ b'A'..=b'F') => letter - b'A' + 10,
            _ => return Err(self.unexpected("a new tile's cell, from 0 to F")),
        };
        self.at += 1;
        let tile = match self.peek() {
            Some(b'1') => 2,
            Some(b'2') => 4,
            Some(b'0'..=b'9' | b'A'..=b'Z') => {
                return Err(other_game("a new tile is not a 2 or a 4"));
            }
            _ => return Err(self.unexpected("a new tile, 1 or 2")),
        };
        self.at += 1;
        if self.bracketed(b'[', b']')? != 0 {
            return Err(other_game("a new tile has a reward"));
        }
        self.bracketed(b'(', b')')?;
        Ok(Spawn::new(cell.into(), tile).expect("it is a 2 or a 4 on a 4x4 board"))
    }

    /// Reads the actions, up to and including the line's second `|`.
    fn actions(&mut self) -> Result<Actions, ReadError> {
        let start = [self.placement()?, self.placement()?];
        if self.peek().is_some_and(|next| next.is_ascii_hexdigit()) {
            return Err(other_game("it opens with more than two tiles"));
        }
        let mut log = Log::listed(Variant::default(), &start, []).map_err(ReadError::malformed)?;
        let (mut rewards, mut times) = (Vec::new(), Vec::new());
        while self.eat(b'#') {
            LimitError::Moves.fail_unless(rewards.len() < limits::MOVES)?;
            let direction =
                direction_of(self.peek()).ok_or_else(|| self.unexpected("U, R, D or L"))?;
            self.at += 1;
            let (reward, millis) = (self.bracketed(b'[', b']')?, self.bracketed(b'(', b')')?);
            if reward % 4 != 0 {
                return Err(other_game(format_args!("no slide in 2048 scores {reward}")));
            }
            if millis > 0 {
                times.resize(rewards.len(), Some(0));
                times.push(Some(millis));
            }
            rewards.push(reward);
            log.push(direction, self.placement()?);
        }
        self.expect(b'|', "# and a slide, or | and the winner")?;
        if !times.is_empty() {
            times.resize(rewards.len(), Some(0));
        }
        Ok(Actions { log, rewards, times })
    }
}

/// Looks a letter up in a table, since a branch on it would be mispredicted more often than not.
#[inline]
fn direction_of(letter: Option<u8>) -> Option<Direction> {
    const BY_LETTER: [Option<Direction>; 256] = {
        let mut table = [None; 256];
        table[b'U' as usize] = Some(Direction::Up);
        table[b'R' as usize] = Some(Direction::Right);
        table[b'D' as usize] = Some(Direction::Down);
        table[b'L' as usize] = Some(Direction::Left);
        table
    };
    BY_LETTER[usize::from(letter?)]
}

#[cold]
fn other_game(evidence: impl Display) -> ReadError {
    unsupported(format_args!("an episode of Threes! or another game ({evidence})"))
}

/// The player's name in characters that cannot break a line, or make it pass for another format.
fn tag_of(player: &str) -> String {
    let is_safe = |symbol: char| symbol.is_ascii_alphanumeric() || " -_.,".contains(symbol);
    player.trim().replace(|symbol| !is_safe(symbol), "_")
}

pub(crate) fn changes_player(replay: &Replay) -> bool {
    replay.player().is_some_and(|player| tag_of(player) != player)
}

pub(crate) fn encode(replay: &Replay) -> Result<Vec<u8>, WriteError> {
    let log = replay.log();
    if log.variant().size() != Size::default() {
        return Err(WriteError::Unfit("the episode format cannot hold a game that is not 4x4"));
    }
    if log.set_up_board().is_some() {
        return Err(WriteError::Unfit(
            "the episode format cannot hold a game that starts from a set-up board",
        ));
    }
    log.play_out().fault.map_or(Ok(()), |fault| Err(WriteError::Illegal(fault)))?;
    let (start, steps) = from_two_tiles(log)
        .ok_or(WriteError::Unfit("the episode format cannot hold a game that has only one tile"))?;

    let environment = if replay.is_bot() { DEFAULT_ENVIRONMENT } else { NO_BOT_ENVIRONMENT };
    let mut now = replay.started().map_or(0, |started| started.unix() * 1000);
    let mut line = format!("{}:{environment}@{now}|", tag_of(replay.player().unwrap_or_default()));
    let placement = |spawn: Spawn| format!("{:X}{}", spawn.cell(), spawn.tile() / 2);
    line.extend(start.into_iter().map(placement));
    for step in steps {
        let (direction, spawn) = (step.turn.direction, step.turn.spawn);
        // Rewards are classic points, whatever the rule set.
        let reward = step.before.slide(direction).map_or(0, |slide| slide.merged);
        let millis = u64::from(replay.time(step.after.moves() - 1).unwrap_or(0));
        line.extend(['#', direction.letter()]);
        for (open, number, close) in [('[', reward, ']'), ('(', millis, ')')] {
            if number > 0 {
                write!(line, "{open}{number}{close}").expect("a string takes anything");
            }
        }
        line += &placement(spawn);
        now += millis;
    }
    Ok(format!("{line}|{environment}@{now}\n").into_bytes())
}
