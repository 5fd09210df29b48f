//! Writing the text format.

use std::fmt::Write;

use replay2048_core::{Size, Spawn};

use super::{SEAL_LINE, TARGET_LINE};
use crate::limits::{self, LimitError};
use crate::text::{is_unprintable, json};
use crate::{Replay, position, seal};

const BARE_MOVES_IN_GROUP: usize = 10;
const BARE_MOVES_IN_LINE: usize = 50;
const DETAILED_MOVES_IN_LINE: usize = 8;

impl Replay {
    /// The text format, which a person can read, type and diff. It keeps everything, unless that
    /// would take it past the size limit.
    pub fn to_text(&self) -> Result<String, LimitError> {
        let (log, size) = (self.log(), self.log().variant().size());
        let start = || {
            log.starting_tiles()
                .into_iter()
                .map(|spawn| spawn_text(spawn, size))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let header = [
            ("player", self.player().map(value_text)),
            ("date", self.started().map(|date| date.to_string())),
            ("size", Some(size.to_string())),
            ("rules", Some(log.variant().rules().to_string())),
            ("board", log.set_up_board().map(position::to_rows)),
            ("seed", log.spawn_seed().map(|seed| seed.to_string())),
            ("start", (log.origin().lists_spawns() && log.origin().is_whole_game()).then(start)),
            ("score", self.claim().map(|score| score.to_string())),
            ("bot", self.is_bot().then(|| "yes".into())),
            ("assisted", self.is_assisted().then(|| "yes".into())),
            ("note", self.note().map(value_text)),
        ];
        let header =
            header.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?)));
        let bookmarks = self
            .bookmarks()
            .iter()
            .map(|mark| format!("bookmark {}: {}\n", mark.at, value_text(&mark.note)));
        let seal = seal::to_hex(self).map(|seal| format!("{SEAL_LINE} {seal}\n"));
        let target = self.target().map(|tile| format!("{TARGET_LINE} {tile}\n"));
        let mut text: String = header.chain(bookmarks).chain(target).chain(seal).collect();

        let is_bare = !log.origin().lists_spawns() && !self.is_timed();
        let (group, line) = if is_bare {
            (BARE_MOVES_IN_GROUP, BARE_MOVES_IN_LINE)
        } else {
            (1, DETAILED_MOVES_IN_LINE)
        };
        for (index, direction) in log.moves().iter().enumerate() {
            if index % group == 0 {
                text.push(if index % line == 0 { '\n' } else { ' ' });
            }
            text.push(direction.letter());
            if let Some(spawns) = log.listed_spawns() {
                let _ = write!(text, "={}", spawn_text(spawns[index], size));
            }
            if let Some(millis) = self.time(index) {
                let _ = write!(text, "+{millis}");
            }
        }
        text += if log.moves().is_empty() { "" } else { "\n" };
        limits::check_size(text.len()).map(|()| text)
    }
}

/// The tile, its column as a letter and its row from 1: `2b4`.
fn spawn_text(spawn: Spawn, size: Size) -> String {
    let (row, column) = size.locate(spawn.cell());
    format!("{}{}{}", spawn.tile(), char::from(b'a' + column as u8), row + 1)
}

/// A header value: the text itself if that reads back unchanged, and otherwise a JSON string.
fn value_text(value: &str) -> String {
    if value.is_empty()
        || value.trim() != value
        || value.starts_with('"')
        || value.contains(is_unprintable)
    {
        json(value)
    } else {
        value.to_owned()
    }
}
