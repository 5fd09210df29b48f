//! The options that set a contest's terms, which contests and series share.

use std::num::NonZeroU32;

use replay2048_contest::{Count, Measure, Terms, Watching};
use replay2048_core::{Rules, Size};

use super::schedule;

#[derive(clap::Args)]
pub(crate) struct TermArgs {
    /// What the site calls it, in place of its name
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Some words about it, for its page
    #[arg(long, value_name = "TEXT")]
    about: Option<String>,

    /// The board's rows and columns, each from 2 to 8
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,

    /// How a game is scored: classic adds up merged tiles, and moves counts moves
    #[arg(long, value_name = "classic|moves")]
    rules: Option<Rules>,

    /// How many attempts each player has
    #[arg(long, value_name = "N")]
    attempts: Option<NonZeroU32>,

    /// How players are ranked: by their best game; by the mean of their best K games; by the sum of their best
    /// K, where each weighs RATIO times the one before; or by their fastest time to reach TILE
    #[arg(long, value_name = "best|mean:K|weighted:K:RATIO|race:TILE")]
    count: Option<Count>,

    /// What a game is worth: its score, or the sum of its tiles at the end
    #[arg(long, value_name = "score|sum")]
    measure: Option<Measure>,

    /// Give each player this long to play, from the start of their first attempt
    #[arg(long, value_name = "DURATION", value_parser = schedule::parse_seconds)]
    window: Option<NonZeroU32>,

    /// Rank the members' teams too, each by the sum of its best K members
    #[arg(long, value_name = "K")]
    teams: Option<NonZeroU32>,

    /// Let any member enter, without an invitation
    #[arg(long)]
    members: bool,

    /// Let anyone join without an invitation. One person can then join under several names
    #[arg(long)]
    open_entry: bool,

    /// Show it, and its games, only to those who may enter. Its games count for no leaderboard
    #[arg(long)]
    private: bool,

    /// List it on the site even if it is by invitation
    #[arg(long)]
    listed: bool,

    /// Keep it off the site's lists, and out of search engines
    #[arg(long, conflicts_with = "listed")]
    unlisted: bool,

    /// Let programs play
    #[arg(long)]
    bots: bool,

    /// How games in progress are shown on the site: live, some seconds behind, or not at all
    #[arg(long, value_name = "live|delay:SECONDS|off")]
    watch: Option<Watching>,
}

impl TermArgs {
    /// Sets each term whose option was given. Empty text removes a title or a description.
    pub(crate) fn apply_to(&self, terms: &mut Terms) {
        for (new, old) in [(&self.title, &mut terms.title), (&self.about, &mut terms.about)] {
            if let Some(text) = new {
                *old = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
            }
        }
        terms.size = self.size.unwrap_or(terms.size);
        terms.rules = self.rules.unwrap_or(terms.rules);
        terms.attempts = self.attempts.or(terms.attempts);
        terms.count = self.count.unwrap_or(terms.count);
        terms.measure = self.measure.unwrap_or(terms.measure);
        terms.window = self.window.or(terms.window);
        terms.teams = self.teams.or(terms.teams);
        terms.members |= self.members;
        terms.open_entry |= self.open_entry;
        terms.private |= self.private;
        if self.listed || self.unlisted {
            terms.listed = Some(self.listed);
        }
        terms.bots |= self.bots;
        terms.watch = self.watch.unwrap_or(terms.watch);
    }

    /// Adds to the options' help the defaults that [`Terms::new`] gives them.
    pub(crate) fn with_default(arg: clap::Arg) -> clap::Arg {
        let default = match arg.get_id().as_str() {
            "size" => "4x4",
            "rules" => "classic",
            "attempts" => "no limit",
            "count" => "best",
            "measure" => "score",
            "watch" => "live",
            _ => return arg,
        };
        let help = format!("{} [default: {default}]", arg.get_help().cloned().unwrap_or_default());
        arg.help(help)
    }
}
