//! A player's page: their bests, their progress, their places and their games.

use askama::Template;
use replay2048_contest::club::{PlayedGame, Profile, SizeRecord};

use super::charts::{self, Chart, MEAN_GAMES, TileRate};
use super::layout::{Head, PageContext, Section};
use super::paging::{self, Pages};
use super::series::SeasonPlace;
use super::{filters, words};
use crate::store::places::ContestPlace;
use crate::store::progress::Progress;
use crate::store::uploads::HistoryGame;

pub(crate) const GAMES_PER_PAGE: usize = 20;

pub(crate) struct MemberPage {
    pub(crate) profile: Profile,
    pub(crate) is_own: bool,
    pub(crate) is_guest: bool,
    pub(crate) bests: Vec<Best>,
    /// It is of the one size that the charts show.
    pub(crate) progress: Option<Progress>,
    pub(crate) contests: Vec<ContestPlace>,
    pub(crate) seasons: Vec<SeasonPlace>,
    pub(crate) games: GameList,
    pub(crate) has_history: bool,
    pub(crate) may_add_history: bool,
}

pub(crate) struct Best {
    pub(crate) record: SizeRecord,
    /// The key of the best game.
    pub(crate) game: String,
    /// The rank on the leaderboard of all time.
    pub(crate) rank: Option<usize>,
}

/// A page of games, and one more if there is another page.
pub(crate) enum GameList {
    /// Each game comes with its contest's title.
    Sealed(Vec<(String, PlayedGame)>),
    History(Vec<HistoryGame>),
}

#[derive(Template)]
#[template(path = "member.html")]
struct Page<'a> {
    head: Head,
    data: &'a MemberPage,
    /// The page's own address.
    url: String,
    scores: Option<Chart>,
    ratings: Option<Chart>,
    tile_rates: Vec<TileRate>,
    shows_history: bool,
    sealed: &'a [(String, PlayedGame)],
    history: &'a [HistoryGame],
    pages: Pages,
}

impl MemberPage {
    pub(crate) fn render(&self, page: &PageContext) -> String {
        let link = |list| move |number| format!("?games={list}&page={number}#games");
        let (sealed, history, pages) = match &self.games {
            GameList::Sealed(games) => {
                let (games, pages) =
                    paging::page_of_uncounted(games, GAMES_PER_PAGE, &page.query, link("sealed"));
                (games, &[][..], pages)
            }
            GameList::History(games) => {
                let (games, pages) =
                    paging::page_of_uncounted(games, GAMES_PER_PAGE, &page.query, link("history"));
                (&[][..], games, pages)
            }
        };
        let title = if self.is_guest { "Your games" } else { &self.profile.player };
        let head = page
            .head("../", title, "A player's best scores, ratings and games of 2048.")
            .indexed_if(!self.is_guest);
        let progress = self.progress.as_ref();
        Page {
            head: if self.is_own { head.in_section(Section::You) } else { head },
            data: self,
            url: format!("{}/u/{}", page.url, words::path_segment(&self.profile.player)),
            scores: progress.and_then(|progress| Chart::of_scores(&progress.games)),
            ratings: progress.and_then(Chart::of_ratings),
            tile_rates: progress
                .map(|progress| charts::tile_rates(&progress.games))
                .unwrap_or_default(),
            shows_history: matches!(self.games, GameList::History(_)),
            sealed,
            history,
            pages,
        }
        .to_string()
    }
}
