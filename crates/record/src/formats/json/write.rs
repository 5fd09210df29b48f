//! Writing the JSON format.

use serde::Serialize;

use super::{FORMAT, JsonBookmark, Letter, Move, Tile};
use crate::limits::{self, LimitError};
use crate::{Replay, position, seal};

fn compact(value: impl Serialize) -> String {
    crate::text::json(&value)
}

/// The lowest version that can hold the replay: `seal` needs version 2, and `board` and `target`
/// need version 3.
fn version(replay: &Replay) -> u64 {
    if replay.log().set_up_board().is_some() || replay.target().is_some() {
        3
    } else if replay.is_sealed() {
        2
    } else {
        1
    }
}

impl Replay {
    /// The JSON format, which keeps everything and adds each move's spawn and score.
    ///
    /// Each key and each move has a line of its own, for `grep` and `diff`. At about 90 bytes a
    /// move, a game of some millions of moves is past the size limit.
    pub fn to_json(&self) -> Result<String, LimitError> {
        let (log, size) = (self.log(), self.log().variant().size());
        let marks = self
            .bookmarks()
            .iter()
            .map(|mark| JsonBookmark { at: mark.at, note: mark.note.clone() });
        let start = log.starting_tiles().into_iter().map(|spawn| Tile::of(spawn, size));
        let header = [
            ("format", compact(FORMAT)),
            ("version", compact(version(self))),
            ("size", compact(size.to_string())),
            ("rules", compact(log.variant().rules().to_string())),
            ("seed", compact(log.spawn_seed().map(|seed| seed.to_string()))),
            ("score", compact(self.claim())),
            ("player", compact(self.player())),
            ("date", compact(self.started().map(|date| date.to_string()))),
            ("bot", compact(self.is_bot())),
            ("assisted", compact(self.is_assisted())),
            ("note", compact(self.note())),
            ("bookmarks", compact(marks.collect::<Vec<_>>())),
            match log.set_up_board() {
                Some(board) => ("board", compact(position::to_rows(board))),
                None => ("start", compact(start.collect::<Vec<_>>())),
            },
        ];
        let mut json = String::from("{\n");
        json.extend(header.map(|(key, value)| format!("  \"{key}\": {value},\n")));
        json.extend(self.target().map(|tile| format!("  \"target\": {tile},\n")));
        json.extend(seal::to_hex(self).map(|seal| format!("  \"seal\": \"{seal}\",\n")));
        json += "  \"moves\": [";
        let mut steps = log.steps();
        for (index, direction) in log.moves().iter().enumerate() {
            // From an illegal move on there is no step, and so no score.
            let step = steps.next();
            let spawn = log
                .listed_spawns()
                .map(|spawns| spawns[index])
                .or(step.as_ref().map(|step| step.turn.spawn));
            json += if index == 0 { "\n    " } else { ",\n    " };
            json += &compact(Move {
                direction: Letter(direction),
                spawn: spawn.map(|spawn| Tile::of(spawn, size)),
                score: step.map(|step| step.after.score()),
                ms: self.time(index),
            });
            limits::check_size(json.len())?;
        }
        json += "\n  ]\n}\n";
        limits::check_size(json.len()).map(|()| json)
    }
}
