//! Printing members' links.

use replay2048_contest::club::MemberId;
use replay2048_contest::{BaseUrl, MemberLink};
use replay2048_record::text::csv::{self, Cell, Column, Dialect};
use replay2048_referee::{MemberWithLink, Referee};
use serde::Serialize;

use crate::args::links;
use crate::failure::Outcome;
use crate::output;
use crate::output::table::{Table, or_empty};

#[derive(clap::Args)]
#[group(id = "member_links")]
pub(super) struct LinkArgs {
    #[command(flatten)]
    shared: links::LinkArgs,

    /// Print the links as CSV for a spreadsheet, as for a mail merge
    #[arg(long, conflicts_with_all = ["json", "qr"])]
    csv: bool,
}

impl LinkArgs {
    pub(super) fn base(&self, referee: &Referee) -> Outcome<BaseUrl> {
        self.shared.base(referee)
    }
}

#[derive(Serialize)]
pub(super) struct LinkRow {
    player: String,
    token: String,
    link: String,
    member: MemberId,
    team: Option<String>,
}

impl LinkRow {
    /// Returns `None` unless the member comes with a token.
    pub(super) fn of(
        MemberWithLink { player, member, team, token, .. }: MemberWithLink,
        base: &BaseUrl,
    ) -> Option<Self> {
        let token = token?;
        let link = MemberLink { base: base.clone(), token: token.clone() }.to_string();
        Some(Self { player, token, link, member, team })
    }
}

pub(super) fn print(referee: &Referee, rows: &[LinkRow], args: &LinkArgs) -> Outcome<()> {
    if args.shared.json || rows.is_empty() {
        return rows.iter().map(output::json).try_for_each(output::line);
    } else if args.csv {
        let columns: &[Column<LinkRow>] = &[
            ("player", |row| Cell::Text(row.player.clone())),
            ("team", |row| Cell::text(row.team.as_ref())),
            ("link", |row| Cell::Text(row.link.clone())),
        ];
        output::bytes(csv::write(columns, rows, Dialect::Excel).as_bytes())?;
    } else if args.shared.qr {
        rows.iter().try_for_each(|row| links::print_qr_code(&row.player, &row.link))?;
    } else {
        let mut table = Table::new(["Player", "Team", "Token", "Link"]);
        for LinkRow { player, token, link, team, .. } in rows {
            table.push([player.clone(), or_empty(team.as_ref()), token.clone(), link.clone()]);
        }
        output::line(table)?;
    }
    links::warn_if_local(&args.base(referee)?, "run `member links`");
    output::message("A link signs in a browser, or a terminal with replay2048 sign-in LINK.");
    output::message("Send each member their own link, in private.");
    Ok(())
}

pub(super) fn print_again(referee: &Referee, names: &[String], args: &LinkArgs) -> Outcome<()> {
    let (base, mut rows) = (args.base(referee)?, Vec::new());
    let all = if names.is_empty() { referee.members()? } else { Vec::new() };
    for name in names.iter().chain(all.iter().map(|member| &member.player)) {
        let member = referee.member_link(name)?;
        if member.token.is_none() {
            output::message(format_args!(
                "note: {} has no link from you; `member relink` makes one",
                member.player
            ));
        }
        rows.extend(LinkRow::of(member, &base));
    }
    print(referee, &rows, args)
}
