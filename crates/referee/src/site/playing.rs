//! Who is playing now.

use askama::Template;
use replay2048_core::Game;
use replay2048_record::seal::ContestName;

use super::filters;
use super::paging::Query;

/// Only the first few, since each has a board.
const SHOWN: usize = 6;

/// A connected player with an attempt under way, as far as the contest lets others know.
pub(crate) struct Playing {
    pub(crate) contest: ContestName,
    pub(crate) player: String,
    pub(crate) attempt: u32,
    /// Unless the game may not be watched.
    pub(crate) commitment: Option<[u8; 32]>,
    /// Only if it may be watched with no delay.
    pub(crate) game: Option<Game>,
}

#[derive(Template)]
#[template(path = "playing.html")]
pub(super) struct List<'a> {
    players: Vec<&'a Playing>,
    /// With those who are not shown.
    count: usize,
    root: &'static str,
    names_contest: bool,
    is_narrowed: bool,
}

impl<'a> List<'a> {
    /// For the front page.
    pub(super) fn everywhere(playing: &'a [Playing]) -> Self {
        let players = playing.iter().take(SHOWN).collect();
        Self { players, count: playing.len(), root: "./", names_contest: true, is_narrowed: false }
    }

    /// For a contest's page, where a search for a player narrows this list too.
    pub(super) fn in_contest(playing: &'a [Playing], contest: ContestName, query: &Query) -> Self {
        let there = playing.iter().filter(|it| it.contest == contest && query.wants(&it.player));
        let mut players: Vec<_> = there.collect();
        let count = players.len();
        players.truncate(SHOWN);
        Self { players, count, root: "../", names_contest: false, is_narrowed: query.is_narrowed() }
    }
}
