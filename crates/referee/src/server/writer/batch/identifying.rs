//! Finding out who has said `hello`: the holder of a contest's token, a member, or a newcomer.

use replay2048_contest::Phase;
use replay2048_contest::names::search_key;
use replay2048_contest::protocol::{Hello, RefusalKind};

use super::{Batch, RequestError, closed};
use crate::server::writer::Connection;
use crate::store::contests::Contest;
use crate::store::devices::MemberDevice;
use crate::store::members::Member;
use crate::store::players::Player;
use crate::store::{names, tokens};
use crate::{Error, Result, limits};

fn bad_token(message: &str) -> RequestError {
    RefusalKind::BadToken.saying(message).into()
}

impl Batch<'_> {
    /// Finds or adds the player. It also returns their token if they have just joined by name.
    pub(super) fn identify(
        &mut self,
        connection: &Connection,
        contest: &Contest,
        hello: &Hello,
    ) -> Result<(Player, Option<String>), RequestError> {
        let signed_in = self.tx.viewer(&connection.tokens)?.device;
        let player = match (&hello.token, &hello.player, signed_in) {
            (Some(token), _, signed_in) => match self.tx.player_with_token(contest, token)? {
                Some(player) => {
                    // Several people may use one device, so its sign-in alone takes no one else's entry.
                    let is_meant = |member: &Member| {
                        search_key(&member.shown_name()) == search_key(&player.name)
                    };
                    let member = signed_in
                        .map(|device| device.member)
                        .filter(|member| !hello.bot && !member.is_guest());
                    match member.filter(is_meant) {
                        Some(member) => self.attach(contest, player, &member)?,
                        None => player,
                    }
                }
                None => {
                    let device = self.tx.device_with_token(token)?;
                    let message =
                        "that token is not for this contest, or has been replaced or signed out";
                    self.enter(contest, &device.ok_or_else(|| bad_token(message))?, hello.bot)?
                }
            },
            (None, Some(name), _) if contest.terms.open_entry => {
                self.check_open(contest, hello.bot)?;
                let (player, token) = self.join(contest, name, hello.join_key.as_deref())?;
                return Ok((player, Some(token)));
            }
            (None, None, Some(device)) => self.enter(contest, &device, hello.bot)?,
            _ if contest.terms.open_entry => {
                return Err(bad_token("give a token, or a player's name to join under"));
            }
            _ if contest.terms.members => {
                return Err(bad_token("this contest is for members; sign in with your link"));
            }
            _ => return Err(bad_token("this contest is by invitation, and needs a token")),
        };
        // A bot may finish its game even if the organiser has since banned bots.
        let starts_as_bot = hello.bot
            && !self
                .tx
                .attempt_under_way(contest, player.id)?
                .is_some_and(|stored| stored.attempt.is_bot);
        self.check_open(contest, starts_as_bot).map(|()| (player, None))
    }

    pub(super) fn check_open(&self, contest: &Contest, is_bot: bool) -> Result<(), RequestError> {
        let not_open = |message: String| Err(RefusalKind::NotOpen.saying(message).into());
        match contest.phase(self.now) {
            Phase::Closed => Err(closed().into()),
            Phase::NotOpen => not_open(format!(
                "the contest opens at {}",
                contest.terms.opens.unwrap_or_default()
            )),
            Phase::Open if is_bot && !contest.terms.bots => {
                not_open("this contest is not open to bots".into())
            }
            Phase::Open => Ok(()),
        }
    }

    /// Makes a token's entry the member's who presented it, if it can be theirs.
    fn attach(&mut self, contest: &Contest, player: Player, member: &Member) -> Result<Player> {
        let Ok(replaced) = self.tx.claim_entry(member, contest, player.id)? else {
            return Ok(player);
        };
        if let Some(session) = replaced.and_then(|entry| self.sessions.of_player(entry)).cloned() {
            self.dismiss(&session, super::replaced());
        }
        Ok(self.tx.readmit(contest, &player)?.unwrap_or(player))
    }

    /// Finds a member's entry, or makes it.
    fn enter(
        &self,
        contest: &Contest,
        device: &MemberDevice,
        is_bot: bool,
    ) -> Result<Player, RequestError> {
        let (tx, member) = (self.tx, &device.member);
        let entry = tx.entry_of(member.id, contest)?;
        if !tx.may_enter(member, contest)? {
            let message = match entry {
                Some(_) => "the organiser has withdrawn your entry to this contest",
                None if contest.terms.members => "this contest is for members; take a name first",
                None => "this contest is by invitation; open the link that you were sent for it",
            };
            return Err(RefusalKind::Forbidden.saying(message).into());
        }
        if entry.is_none() {
            self.check_open(contest, is_bot)?;
            tx.enter(member, contest, self.now)?;
        }
        tx.note_use(device, self.now)?;
        let player = || {
            tx.player_with_device(contest, device.id)?
                .ok_or_else(|| Error::damaged("an entry is gone"))
        };
        // They took their name while the contest was closed, and it has been reopened.
        if let Some(name) = &member.name
            && contest.phase(self.now) == Phase::Open
            && let Player { id, is_guest: true, .. } = player()?
        {
            tx.rename_entry(contest, id, name)?;
            tx.refresh_entry(contest, id)?;
        }
        Ok(player()?)
    }

    fn join(
        &self,
        contest: &Contest,
        typed: &str,
        join_key: Option<&str>,
    ) -> Result<(Player, String), RequestError> {
        let name = names::checked(typed)
            .map_err(|error| RefusalKind::Malformed.saying(error.to_string()))?;
        let token = match join_key.map(hex::FromHex::from_hex) {
            Some(Ok(key)) => tokens::derived_token(contest.id, typed.trim(), &key),
            Some(Err(_)) => {
                let message = "a join_key is 32 hexadecimal digits";
                return Err(RefusalKind::Malformed.saying(message).into());
            }
            None => tokens::random_token()?,
        };
        // An earlier offer, and the token in it, may have been lost on the way.
        let earlier = self.tx.player_with_token(contest, &token)?;
        if let Some(player) = &earlier
            && self.tx.attempts_started(player.id)? == 0
        {
            return Ok((player.clone(), token));
        }
        let name_taken = |message: &str| Err(RefusalKind::NameTaken.saying(message).into());
        if !self.tx.members_like(&name)?.is_empty() {
            return name_taken(
                "a member has that name, or one that looks like it; if that is you, sign in",
            );
        }
        self.make_room(contest, &name)?;
        if earlier.is_some() || !self.tx.look_alikes(contest, &name)?.is_empty() {
            return name_taken("someone here has that name, or one that looks like it");
        }
        if self.is_crowded(contest)? || self.is_full(contest)? {
            return Err(RefusalKind::Limit
                .saying("the contest has no room for more players")
                .into());
        }
        Ok((self.tx.add_uninvited_player(contest, &name, &token, self.now)?, token))
    }

    fn is_crowded(&self, contest: &Contest) -> Result<bool> {
        Ok(self.tx.count_uninvited_players(contest)? >= limits::OPEN_ENTRANTS)
    }

    /// Deletes the unused names that are in a newcomer's way.
    fn make_room(&self, contest: &Contest, name: &str) -> Result<()> {
        let (alike, is_crowded) = (self.tx.look_alikes(contest, name)?, self.is_crowded(contest)?);
        if alike.is_empty() && !is_crowded {
            return Ok(());
        }
        let is_in_the_way =
            |entry: &i64| is_crowded || alike.iter().any(|(other, _)| other == entry);
        let lapsed = self.tx.lapsed_entries(contest, self.now)?.into_iter().filter(is_in_the_way);
        let mut away = lapsed.filter(|&entry| self.sessions.of_player(entry).is_none());
        away.try_for_each(|entry| self.tx.delete_entry(entry))
    }
}
