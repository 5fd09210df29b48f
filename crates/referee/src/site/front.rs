//! The front page: a game, and under it the contests that are open.

use askama::Template;
use replay2048_contest::Terms;
use replay2048_contest::club::MemberId;
use replay2048_core::Size;

use super::contests::{Cards, ContestCard};
use super::filters;
use super::layout::{Head, PageContext, Section};
use super::play::Play;
use super::study::PracticeBoard;

pub(crate) struct Front {
    pub(crate) size: Size,
    /// It is `None` if the viewer can only practise.
    pub(crate) game: Option<FrontGame>,
    pub(crate) is_signed_in: bool,
    pub(crate) contests: Vec<ContestCard>,
}

/// The free play that the front page starts.
pub(crate) struct FrontGame {
    pub(crate) terms: Terms,
    /// The viewer's id and the name under which they play. A stranger has none yet.
    pub(crate) member: Option<(MemberId, String)>,
    pub(crate) best: u64,
}

#[derive(Template)]
#[template(path = "front.html")]
struct Page<'a> {
    head: Head,
    page: &'a PageContext,
    is_signed_in: bool,
    play: Option<Play<'a>>,
    practice: PracticeBoard,
    cards: Cards<'a>,
}

impl Front {
    pub(crate) fn render(&self, page: &PageContext) -> String {
        let description = "Play 2048 with a referee, so that your scores count. Then see where each game was lost.";
        let is_signed_in = self.is_signed_in;
        let play = self.game.as_ref().map(|FrontGame { terms, member, best }| Play {
            page,
            terms,
            member: member.as_ref(),
            is_signed_in,
            best: Some(*best),
        });
        Page {
            head: page.head("./", "Play 2048", description).in_section(Section::Play),
            page,
            is_signed_in,
            play,
            practice: PracticeBoard { size: self.size, board: None, page: "./" },
            cards: Cards { cards: &self.contests, now: page.now },
        }
        .to_string()
    }
}
