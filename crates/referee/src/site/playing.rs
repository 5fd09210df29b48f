//! The list of players who are playing now, for the list of contests and a contest's page.

use askama::Template;
use replay2048_core::Game;
use replay2048_record::seal::ContestName;

use super::filters;
use super::paging::Query;

/// How many players are shown. It is small, since each has a board.
const SHOWN: usize = 6;

/// A connected player with an attempt under way, as far as the contest lets others know.
pub(crate) struct Playing {
    pub(crate) contest: ContestName,
    /// Whether its contest is listed.
    pub(crate) is_listed: bool,
    pub(crate) player: String,
    pub(crate) attempt: u32,
    /// The attempt's commitment, or `None` if the game may not be watched.
    pub(crate) commitment: Option<[u8; 32]>,
    /// The game, if it may be watched with no delay.
    pub(crate) game: Option<Game>,
}

#[derive(Template)]
#[template(path = "playing.html")]
pub(super) struct List<'a> {
    players: Vec<&'a Playing>,
    /// The number of players, including those who are not shown.
    count: usize,
    root: &'static str,
    names_contest: bool,
    is_narrowed: bool,
}

impl<'a> List<'a> {
    /// The list for the page of all contests.
    pub(super) fn everywhere(playing: &'a [Playing]) -> Self {
        let listed = playing.iter().filter(|active| active.is_listed);
        let (count, players) = (listed.clone().count(), listed.take(SHOWN).collect());
        Self { players, count, root: "./", names_contest: true, is_narrowed: false }
    }

    /// The list for a contest's page, where a search for a player narrows this list too.
    pub(super) fn in_contest(playing: &'a [Playing], contest: ContestName, query: &Query) -> Self {
        let matching = playing
            .iter()
            .filter(|active| active.contest == contest && query.wants(&active.player));
        let mut players: Vec<_> = matching.collect();
        let count = players.len();
        players.truncate(SHOWN);
        Self { players, count, root: "../", names_contest: false, is_narrowed: query.is_narrowed() }
    }
}
