//! The game on the front page, and on a contest's page.

use askama::Template;
use replay2048_contest::Terms;
use replay2048_contest::club::{Joining, MemberId, SIZES};

use super::filters;
use super::layout::PageContext;
use crate::store::contests::Contest;

#[derive(Template)]
#[template(path = "play.html")]
pub(super) struct Play<'a> {
    pub(super) page: &'a PageContext,
    pub(super) terms: &'a Terms,
    /// The viewer's id and the name under which they play, if they are signed in and may enter.
    pub(super) member: Option<&'a (MemberId, String)>,
    pub(super) is_signed_in: bool,
    /// On the front page, the viewer's best score. It is `None` on a contest's page.
    pub(super) best: Option<u64>,
}

impl Play<'_> {
    fn is_front(&self) -> bool {
        self.best.is_some()
    }

    /// Whether the viewer can become a guest, and play as one. In the club's own contests that takes the
    /// place of asking for a name.
    fn takes_guests(&self) -> bool {
        let Terms { open_entry, members, .. } = *self.terms;
        open_entry
            && (members || self.is_front())
            && !self.is_signed_in
            && self.page.club.joining == Joining::Open
    }
}

/// The path, from the front page, of the page on which a contest is played.
pub(crate) fn path_to_play(contest: &Contest) -> String {
    let Terms { name, size, .. } = contest.terms;
    if contest.is_on_front_page() { format!("?size={size}") } else { format!("c/{name}") }
}
