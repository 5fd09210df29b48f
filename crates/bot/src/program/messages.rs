//! The lines that a bot is sent, and those that it answers with.

use std::io::{BufRead, BufReader, Read};

use replay2048_core::Direction;
use serde::Serialize;

use crate::{Ending, Position};

/// A line of this many bytes is too long to be an answer.
const MAX_ANSWER_BYTES: u64 = 256;

/// One line of JSON for the bot.
#[derive(Debug, Serialize)]
pub(super) struct Message {
    size: String,
    rules: String,
    #[serde(rename = "move")]
    moves: usize,
    score: u64,
    legal: String,
    board: Vec<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<&'static str>,
}

impl Message {
    /// The message that asks for a move.
    pub(super) fn question(position: &Position) -> Self {
        Self {
            size: position.board.size().to_string(),
            rules: position.rules.to_string(),
            moves: position.moves,
            score: position.score,
            legal: position.legal().map(Direction::letter).collect(),
            board: position.board.rows(),
            ending: None,
        }
    }

    /// The message that ends a game. It has all the keys of a question, so that a bot can parse
    /// both into one type.
    pub(super) fn last(position: &Position, ending: &Ending) -> Self {
        Self { legal: String::new(), ending: Some(ending.name()), ..Self::question(position) }
    }

    pub(super) fn line(&self) -> String {
        serde_json::to_string(self).expect("it holds only strings and numbers") + "\n"
    }
}

/// Reads one line, and parses it as a move. `None` if the bot has closed its output.
pub(super) fn read_answer(output: &mut BufReader<impl Read>) -> Option<Result<Direction, Ending>> {
    let mut line = Vec::new();
    let length = output
        .take(MAX_ANSWER_BYTES)
        .read_until(b'\n', &mut line)
        .ok()
        .filter(|&length| length > 0)?;
    let answer = String::from_utf8_lossy(&line);
    Some(match Direction::from_name(answer.trim()) {
        _ if length as u64 == MAX_ANSWER_BYTES => Err(Ending::Flooded),
        Some(_) if !output.buffer().is_empty() => Err(Ending::Flooded),
        Some(direction) => Ok(direction),
        None => Err(Ending::BadAnswer(answer.trim().chars().take(40).collect())),
    })
}
