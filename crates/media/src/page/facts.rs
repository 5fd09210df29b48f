//! The text that a page shows about its game, besides the verdict.

use replay2048_core::Game;
use replay2048_record::Timestamp;
use replay2048_record::position;
use replay2048_record::seal::{Ending, Seal};
use replay2048_record::text::{clock, counted, grouped, printable};

use super::printable_lines;
use crate::clip::Excerpt;

pub(super) struct PageFacts {
    pub(super) player: Option<String>,
    pub(super) note: Option<String>,
    /// The title of the browser's tab, and of a link's preview in a chat.
    pub(super) title: String,
    pub(super) summary: String,
    /// The final score in words, with which the summary begins.
    pub(super) points: String,
    pub(super) score: String,
    pub(super) moves: String,
    /// How the game ends, in a word or two.
    pub(super) ending: &'static str,
    /// How the game ends, as a sentence.
    pub(super) outcome: String,
    /// Those of the labels `Set-up board`, `Bot` and `Played with help` that apply to the game.
    pub(super) labels: Vec<&'static str>,
    pub(super) rows: Vec<(&'static str, String)>,
    pub(super) started: Option<Timestamp>,
    pub(super) seal: Option<Seal>,
}

impl PageFacts {
    /// `known_as` heads the page in place of the name in the replay.
    pub(super) fn new(
        excerpt: &Excerpt,
        last: &Game,
        seal: Option<&Seal>,
        known_as: Option<&str>,
    ) -> Self {
        let replay = excerpt.timeline.replay();
        let player = known_as.or(replay.player()).map(|name| printable(name).into_owned());
        let points = format!("{} point{}", grouped(last.score()), plural(last.score()));
        let tile = last.board().max_tile();
        let (ending, outcome) = ending(excerpt, seal);
        let is_set_up = !replay.origin().is_whole_game();
        let start = if is_set_up { " from a set-up board" } else { "" };
        let part = if excerpt.is_whole() { "" } else { " (excerpt)" };
        let labels = [
            ("Set-up board", is_set_up),
            ("Bot", replay.is_bot()),
            ("Played with help", replay.is_assisted()),
        ];
        Self {
            title: format!(
                "{}: {points}{start}{part}",
                player.as_deref().unwrap_or("A game of 2048")
            ),
            summary: format!(
                "{points} and the {tile} tile, on {}{start}. {outcome}",
                last.variant()
            ),
            points,
            score: grouped(last.score()),
            moves: grouped(last.moves() as u64),
            player,
            note: replay.note().map(printable_lines),
            ending,
            outcome,
            labels: labels
                .into_iter()
                .filter(|&(_, applies)| applies)
                .map(|(label, _)| label)
                .collect(),
            rows: rows(excerpt, last, seal.is_some()),
            started: replay.started(),
            seal: seal.cloned(),
        }
    }
}

fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn ending(excerpt: &Excerpt, seal: Option<&Seal>) -> (&'static str, String) {
    let timeline = excerpt.timeline;
    let moves = counted(timeline.moves(), "move");
    if !excerpt.is_whole() {
        let [from, to] = [excerpt.from, excerpt.to].map(|at| grouped(at as u64));
        return ("Excerpt", format!("An excerpt, from move {from} to {to} of a game of {moves}."));
    }
    if timeline.moves() < timeline.replay().log().moves().len() {
        return ("Cut short", format!("Cut short after {moves}: the next one is illegal."));
    }
    let (label, words) = match seal.map(|seal| seal.attempt.ending) {
        Some(Ending::Resigned) => ("Resigned", "Resigned"),
        Some(Ending::Target) => ("Target reached", "The race's tile was made"),
        Some(Ending::Closed) => ("Time is up", "The contest closed, or the player’s window did"),
        Some(Ending::Limit) => ("Move limit", "Stopped at the referee's limit"),
        Some(Ending::Stopped) => ("Stopped", "Stopped by the organiser"),
        _ if timeline.reached_target().is_some() => ("Target reached", "The target was made"),
        _ if timeline.end().is_over() => ("Game over", "Game over"),
        _ => ("Unfinished", "Left unfinished"),
    };
    (label, format!("{words} after {moves}."))
}

fn rows(excerpt: &Excerpt, last: &Game, is_sealed: bool) -> Vec<(&'static str, String)> {
    let (timeline, replay) = (excerpt.timeline, excerpt.timeline.replay());
    let tiles = match replay.log().spawn_seed() {
        Some(seed) => format!("from seed {seed}"),
        None if is_sealed => "dealt by a referee".into(),
        None => "from the file".into(),
    };
    let time = timeline.elapsed(excerpt.to) - timeline.elapsed(excerpt.from);
    let rows = [
        ("Player", replay.player().map(|name| printable(name).into())),
        ("Score", Some(grouped(last.score()))),
        ("Largest tile", Some(last.board().max_tile().to_string())),
        ("Time", replay.is_timed().then(|| clock(time))),
        ("Board", Some(last.variant().to_string())),
        ("Set up as", replay.log().set_up_board().map(position::to_rows)),
        ("Target", replay.target().map(|tile| tile.to_string())),
        ("New tiles", Some(tiles)),
        ("Played by", replay.is_bot().then(|| "a program".into())),
        ("Help", replay.is_assisted().then(|| "undo, hints, a ghost or the like".into())),
    ];
    rows.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Formats a date in UTC, so that a page is the same wherever it is made. Its script shows the reader's time.
pub(super) fn date(started: &Timestamp) -> String {
    started.to_string().replace('T', " ").replace('Z', " UTC")
}
