//! Members' puzzles: marked moves from their own games, each asked again at growing intervals.

use std::time::Duration;

use replay2048_contest::club::MemberId;
use replay2048_core::{Board, Direction};
use replay2048_record::{Moment, position};

use super::{Database, Transaction, millis_of, moment_of};
use crate::{Error, Result, limits};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// The days until a puzzle comes back, after each right answer in a row. One more retires it.
const INTERVALS: [u32; 3] = [1, 3, 7];
/// How soon a puzzle comes back after a wrong answer.
const RETRY: Duration = Duration::from_secs(10 * 60);

pub(crate) struct Puzzle {
    /// What the link of its game ends with.
    pub(crate) game: String,
    /// The move's number, from 1.
    pub(crate) number: u32,
    pub(crate) board: Board,
    pub(crate) played: Direction,
}

const PUZZLES: &str = "SELECT id, game, move, board, played FROM puzzles WHERE member = ?";

fn read(
    (id, game, number, board, played): (i64, String, u32, String, String),
) -> Result<(i64, Puzzle)> {
    let board = position::read(&board).map_err(Error::damaged)?.board;
    let played = played.chars().next().and_then(Direction::from_char);
    let played = played.ok_or_else(|| Error::damaged("a puzzle has no move"))?;
    Ok((id, Puzzle { game, number, board, played }))
}

impl Database {
    /// The puzzle that has been due the longest, with its id.
    pub(crate) fn due_puzzle(
        &self,
        member: MemberId,
        now: Moment,
    ) -> Result<Option<(i64, Puzzle)>> {
        let query = format!("{PUZZLES} AND due <= ? ORDER BY due, id LIMIT 1");
        self.optional_row(&query, (member.0, millis_of(now)))?.map(read).transpose()
    }

    pub(crate) fn puzzle(&self, member: MemberId, id: i64) -> Result<Option<Puzzle>> {
        let row = self.optional_row(&format!("{PUZZLES} AND id = ?"), (member.0, id))?;
        Ok(row.map(read).transpose()?.map(|(_, puzzle)| puzzle))
    }

    /// When the next of a member's puzzles is due, if they have any.
    pub(crate) fn next_puzzle_time(&self, member: MemberId) -> Result<Option<Moment>> {
        let due: Option<i64> =
            self.value("SELECT min(due) FROM puzzles WHERE member = ?", [member.0])?;
        Ok(due.map(moment_of))
    }

    /// The keys of the games that a member's puzzles may come from: their latest sealed games, and the
    /// latest of their history.
    fn puzzle_sources(&self, member: MemberId) -> Result<Vec<String>> {
        let params = (member.0, limits::PUZZLE_GAMES);
        let sealed = self.values(
            "SELECT id FROM attempts WHERE member = ? AND NOT is_bot ORDER BY ended DESC LIMIT ?",
            params,
        )?;
        let history: Vec<String> = self.values(
            "SELECT key FROM uploads WHERE member = ? AND history_size IS NOT NULL ORDER BY history_date DESC LIMIT ?",
            params,
        )?;
        sealed
            .into_iter()
            .map(|attempt| self.game_key(attempt))
            .chain(history.into_iter().map(Ok))
            .collect()
    }

    /// The key of the latest such game whose puzzles have not been taken.
    pub(crate) fn next_puzzle_source(&self, member: MemberId) -> Result<Option<String>> {
        let taken: Vec<String> =
            self.values("SELECT game FROM puzzle_games WHERE member = ?", [member.0])?;
        Ok(self.puzzle_sources(member)?.into_iter().find(|game| !taken.contains(game)))
    }
}

impl Transaction<'_> {
    /// Stores a game's puzzles, unless that has been done. If there are then too many, the oldest go.
    pub(crate) fn add_puzzles(
        &self,
        member: MemberId,
        game: &str,
        puzzles: &[Puzzle],
        now: Moment,
    ) -> Result<()> {
        if self.execute("INSERT OR IGNORE INTO puzzle_games VALUES (?, ?)", (member.0, game))? == 0
        {
            return Ok(());
        }
        for Puzzle { game, number, board, played } in puzzles {
            self.execute(
                "INSERT INTO puzzles (member, game, move, board, played, due) VALUES (?, ?, ?, ?, ?, ?)",
                (member.0, game, number, position::to_rows(board), played.letter().to_string(), millis_of(now)),
            )?;
        }
        self.execute(
            "DELETE FROM puzzles WHERE id IN (SELECT id FROM puzzles WHERE member = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (member.0, limits::PUZZLES),
        )?;
        self.execute(
            "DELETE FROM puzzle_games WHERE member = ? AND game NOT IN (SELECT value FROM json_each(?))",
            (member.0, replay2048_record::text::json(&self.puzzle_sources(member)?)),
        )
        .map(drop)
    }

    /// Records an answer, and returns when the puzzle comes back, if it does. An answer to a puzzle that
    /// is not due changes nothing, so one that is sent twice counts once.
    pub(crate) fn answer_puzzle(
        &self,
        id: i64,
        is_right: bool,
        now: Moment,
    ) -> Result<Option<Moment>> {
        let row: Option<(u32, i64)> =
            self.optional_row("SELECT solved, due FROM puzzles WHERE id = ?", [id])?;
        let Some((solved, _)) = row.filter(|&(_, due)| due <= millis_of(now)) else {
            return Ok(row.map(|(_, due)| moment_of(due)));
        };
        let (solved, wait) = match INTERVALS.get(solved as usize) {
            _ if !is_right => (0, RETRY),
            Some(&days) => (solved + 1, DAY * days),
            None => return self.execute("DELETE FROM puzzles WHERE id = ?", [id]).map(|_| None),
        };
        let due = now.after(wait);
        self.execute(
            "UPDATE puzzles SET solved = ?, due = ? WHERE id = ?",
            (solved, millis_of(due), id),
        )?;
        Ok(Some(due))
    }
}
