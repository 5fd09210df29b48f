//! Who is asking, and what they may see and enter.

use replay2048_contest::club::Uploaders;
use replay2048_contest::series::{Series, SeriesListing};

use super::Database;
use super::contests::Contest;
use super::devices::MemberDevice;
use super::members::Member;
use super::tokens::hash;
use crate::Result;

/// Whom a request's tokens stand for. The default is a stranger.
#[derive(Clone, Debug, Default)]
pub(crate) struct Viewer {
    pub(crate) device: Option<MemberDevice>,
    /// The ids of the contests to which they hold a token of its own.
    contests: Vec<i64>,
}

impl Viewer {
    /// The member or guest who is signed in.
    pub(crate) fn member(&self) -> Option<&Member> {
        self.device.as_ref().map(|device| &device.member)
    }

    /// Whether they are signed in, and not as a guest.
    pub(crate) fn has_name(&self) -> bool {
        self.member().is_some_and(|member| !member.is_guest())
    }

    /// A private series is for members.
    pub(crate) fn may_see_series(&self, series: &Series) -> bool {
        !series.terms.private || self.has_name()
    }

    pub(crate) fn may_upload(&self, uploaders: Uploaders) -> bool {
        uploaders == Uploaders::Anyone || uploaders == Uploaders::Members && self.has_name()
    }
}

impl Database {
    /// A token that is unknown counts for nothing. If several sign a member in, the first does.
    pub(crate) fn viewer(&self, tokens: &[String]) -> Result<Viewer> {
        let mut viewer = Viewer::default();
        for token in tokens {
            let device = self.device_with_token(token)?;
            viewer.device = viewer.device.or(device);
            let query = "SELECT contest FROM players WHERE token_hash = ?";
            viewer.contests.extend(self.optional_value::<i64>(query, [hash(token)])?);
        }
        Ok(viewer)
    }

    /// Whether a member has an entry in the contest, or could make one while it is open.
    pub(crate) fn may_enter(&self, member: &Member, contest: &Contest) -> Result<bool> {
        let query = "SELECT NOT is_withdrawn FROM players WHERE member = ? AND contest = ?";
        let by_entry = self.optional_value(query, (member.id.0, contest.id))?;
        let terms = &contest.terms;
        Ok(by_entry.unwrap_or(terms.open_entry || terms.members && !member.is_guest()))
    }

    /// Whether the viewer is a member who may enter the contest, or holds a token for it.
    pub(crate) fn is_admitted(&self, viewer: &Viewer, contest: &Contest) -> Result<bool> {
        let as_member = viewer.member().map_or(Ok(false), |member| self.may_enter(member, contest));
        Ok(as_member? || viewer.contests.contains(&contest.id))
    }

    pub(crate) fn may_see(&self, viewer: &Viewer, contest: &Contest) -> Result<bool> {
        Ok(!contest.terms.private || self.is_admitted(viewer, contest)?)
    }

    /// The name under which a member would go on playing in a contest, if they may enter it.
    pub(crate) fn playing_name(
        &self,
        member: &Member,
        contest: &Contest,
    ) -> Result<Option<String>> {
        if !self.may_enter(member, contest)? {
            return Ok(None);
        }
        let Some((entry, name)) = self.entry_of(member.id, contest)? else {
            return Ok(Some(member.shown_name()));
        };
        Ok(Some(
            self.attempt_under_way(contest, entry)?.map_or(name, |stored| stored.attempt.player),
        ))
    }

    /// The listed contests, and any others that are meant for this viewer, the oldest first.
    pub(crate) fn contests_for(&self, viewer: &Viewer) -> Result<Vec<Contest>> {
        self.shown_to(viewer, self.contests()?)
    }

    /// Those of the contests that are listed, or are meant for this viewer.
    pub(crate) fn shown_to(&self, viewer: &Viewer, contests: Vec<Contest>) -> Result<Vec<Contest>> {
        let mut shown = Vec::new();
        for contest in contests {
            // That anyone may enter an unlisted contest is no reason to show it to everyone.
            if contest.terms.is_listed()
                || !contest.terms.open_entry && self.is_admitted(viewer, &contest)?
            {
                shown.push(contest);
            }
        }
        Ok(shown)
    }

    /// The listed series, and for a member those that are for members, the oldest first.
    pub(crate) fn series_for(&self, viewer: &Viewer) -> Result<Vec<SeriesListing>> {
        let is_shown = |SeriesListing { series: Series { terms, .. }, .. }: &SeriesListing| {
            terms.is_listed() || !terms.open_entry && viewer.has_name()
        };
        Ok(self.all_series()?.into_iter().map(|stored| stored.listing).filter(is_shown).collect())
    }
}
