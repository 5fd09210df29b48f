//! The table of standings, for a contest's page and for an export.

use askama::Template;
use replay2048_contest::standings::{GameResult, Standing};
use replay2048_contest::teams::TeamRow;
use replay2048_contest::{Count, Measure, Terms};

use super::paging::Query;
use super::{filters, words};

/// The most games in a brief row, so that a page stays small whatever the terms.
const BRIEF_GAMES: usize = 5;

/// A player's standing, with the link to each game that counts.
pub(crate) struct LinkedStanding {
    pub(crate) standing: Standing,
    pub(crate) pages: Vec<String>,
}

#[derive(Template)]
#[template(path = "standings.html")]
pub(super) struct Table<'a> {
    pub(super) terms: &'a Terms,
    pub(super) rows: Vec<&'a LinkedStanding>,
    /// Whether a long row is cut short, with a link to all of it.
    pub(super) is_brief: bool,
    /// Whether a member's name links to their page, which an export does not have.
    pub(super) links_members: bool,
    /// The name in the viewer's own row.
    pub(super) you: Option<&'a str>,
}

/// The table of a contest's teams.
#[derive(Template)]
#[template(path = "teams.html")]
pub(super) struct Teams<'a> {
    pub(super) terms: &'a Terms,
    pub(super) rows: &'a [TeamRow],
    /// Whether a team's name links to its page, which an export does not have.
    pub(super) links_teams: bool,
}

impl Table<'_> {
    fn score_label(&self) -> &'static str {
        match self.terms.count {
            Count::Race(_) => "Time",
            Count::Mean(_) if self.lists_games() => "Mean",
            _ if self.lists_games() => "Total",
            _ if self.terms.measure == Measure::Sum => "Board sum",
            _ => "Score",
        }
    }

    /// The exponent of the tile whose colour marks each of the top three ranks.
    fn medal(rank: &usize) -> Option<u8> {
        [11, 1, 3].get(rank - 1).copied()
    }

    /// Whether a row lists several games. Otherwise one game counts, and the score links to it.
    fn lists_games(&self) -> bool {
        self.terms.count.games() > 1
    }

    fn games<'r>(
        &self,
        row: &'r LinkedStanding,
    ) -> impl Iterator<Item = (&'r GameResult, &'r String)> {
        let max = if self.is_brief { BRIEF_GAMES } else { usize::MAX };
        row.standing.contestant.games.iter().zip(&row.pages).take(max)
    }

    fn reason(&self, row: &LinkedStanding) -> Option<String> {
        Some(words::reason(row.standing.contestant.disqualified.as_ref()?, self.is_brief))
    }

    fn link_to_all(&self, row: &LinkedStanding) -> Option<String> {
        let contestant = &row.standing.contestant;
        let is_cut = self.games(row).count() < contestant.games.len()
            || self.is_brief
                && contestant.disqualified.as_deref().and_then(words::cut_in_reason).is_some();
        is_cut.then(|| Query::link_to_player(&contestant.entrant.name))
    }

    fn has_flags(&self) -> bool {
        self.rows.iter().any(|row| !row.standing.contestant.flags().is_empty())
    }

    /// The number of games on this page that have not been checked for flags yet.
    fn unchecked(&self) -> usize {
        self.rows.iter().map(|row| row.standing.contestant.awaiting_flags()).sum()
    }
}
