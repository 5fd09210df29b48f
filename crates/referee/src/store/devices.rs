//! The tokens that sign a member in: one for each device, the organiser's link, and links for
//! another device.

use std::time::Duration;

use replay2048_contest::club::{Account, Device, MemberId};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;
use replay2048_record::text::printable;

use super::members::Member;
use super::tokens::{hash, random_token, seeded_token};
use super::{Database, Transaction, millis_of, moment_of, random};
use crate::{Result, limits};

/// A device's use is stored at most this often.
const USE_PRECISION: Duration = Duration::from_secs(3600);
const MAX_LABEL_CHARS: usize = 60;

/// A device that is signed in, or the organiser's link.
#[derive(Clone, Debug)]
pub(crate) struct MemberDevice {
    pub(crate) id: i64,
    pub(crate) member: Member,
    used: Option<Moment>,
}

impl MemberDevice {
    /// Whether [`Transaction::note_use`] would store anything.
    pub(crate) fn is_use_outdated(&self, now: Moment) -> bool {
        self.used.is_none_or(|used| now.since(used) >= USE_PRECISION)
    }
}

impl Database {
    pub(crate) fn device_with_token(&self, token: &str) -> Result<Option<MemberDevice>> {
        let query = "SELECT id, member, used FROM devices WHERE token_hash = ? AND expires IS NULL";
        let Some((id, member, used)) = self.optional_row(query, [hash(token)])? else {
            return Ok(None);
        };
        let used = Option::map(used, moment_of);
        Ok(self.member(MemberId(member))?.map(|member| MemberDevice { id, member, used }))
    }

    /// The member whom a link's token signs in, whether it is from the organiser or from a device.
    pub(crate) fn member_with_link(&self, token: &str, now: Moment) -> Result<Option<Member>> {
        let query = "SELECT member FROM devices WHERE token_hash = ? AND ifnull(expires > ?, 1)";
        let member = self.optional_value(query, (hash(token), millis_of(now)))?;
        member.map_or(Ok(None), |member| self.member(MemberId(member)))
    }

    /// The token of the organiser's link, unless the member has none or has revoked it.
    pub(crate) fn link_token(&self, signer: &Signer, member: MemberId) -> Result<Option<String>> {
        let query = "SELECT token_seed FROM devices WHERE member = ? AND token_seed IS NOT NULL";
        Ok(self.optional_value(query, [member.0])?.map(|seed| seeded_token(signer, &seed)))
    }

    /// The member's account, as the device with the id `current` sees it.
    pub(crate) fn account(&self, member: &Member, current: i64) -> Result<Account> {
        let query = "SELECT id, label, added, used FROM devices WHERE member = ? AND expires IS NULL ORDER BY id";
        let device = |(id, label, added, used)| Device {
            id,
            label,
            added: moment_of(added),
            used: Option::map(used, moment_of),
            current: id == current,
        };
        Ok(Account {
            member: member.id,
            player: member.name.clone(),
            team: member.team.clone(),
            has_password: self.password_hash(member.id)?.is_some(),
            devices: self.rows(query, [member.id.0])?.into_iter().map(device).collect(),
        })
    }
}

impl Transaction<'_> {
    /// Signs a device in, and returns its id and its token. A member who has too many loses the one that
    /// they have not used for longest.
    pub(crate) fn add_device(
        &self,
        member: MemberId,
        label: &str,
        now: Moment,
    ) -> Result<(i64, String)> {
        let dropped = self.execute(
            "DELETE FROM devices WHERE id IN (
                SELECT id FROM devices WHERE member = ? AND token_seed IS NULL AND expires IS NULL
                ORDER BY used DESC, id DESC LIMIT -1 OFFSET ?
            )",
            (member.0, limits::DEVICES - 1),
        )?;
        if dropped > 0 {
            self.announce_change()?;
        }
        let token = random_token()?;
        let label: String = printable(label.trim()).chars().take(MAX_LABEL_CHARS).collect();
        let id = self.value(
            "INSERT INTO devices (member, token_hash, label, added, used) VALUES (?, ?, ?, ?4, ?4) RETURNING id",
            (member.0, hash(&token), label, millis_of(now)),
        )?;
        Ok((id, token))
    }

    /// Makes the organiser's link for a member who has none, and returns its token.
    pub(crate) fn add_link(
        &self,
        signer: &Signer,
        member: MemberId,
        now: Moment,
    ) -> Result<String> {
        let seed = random()?;
        let token = seeded_token(signer, &seed);
        self.execute(
            "INSERT INTO devices (member, token_hash, token_seed, label, added) VALUES (?, ?, ?, ?, ?)",
            (member.0, hash(&token), seed, "The link from the organiser", millis_of(now)),
        )?;
        Ok(token)
    }

    /// Makes a link for another device, in place of any earlier one, and returns its token.
    pub(crate) fn add_device_link(&self, member: MemberId, now: Moment) -> Result<String> {
        self.drop_device_links(member)?;
        let (token, expires) = (random_token()?, now.after(limits::DEVICE_LINK_LIFE));
        self.execute(
            "INSERT INTO devices (member, token_hash, expires, label, added) VALUES (?, ?, ?, '', ?)",
            (member.0, hash(&token), millis_of(expires), millis_of(now)),
        )?;
        Ok(token)
    }

    fn drop_device_links(&self, member: MemberId) -> Result<()> {
        self.execute("DELETE FROM devices WHERE member = ? AND expires IS NOT NULL", [member.0])
            .map(drop)
    }

    /// Notes that a link has signed someone in. A link for another device is then used up.
    pub(crate) fn use_link(&self, token: &str, now: Moment) -> Result<()> {
        self.execute(
            "DELETE FROM devices WHERE token_hash = ? AND expires IS NOT NULL",
            [hash(token)],
        )?;
        self.execute(
            "UPDATE devices SET used = ? WHERE token_hash = ?",
            (millis_of(now), hash(token)),
        )?;
        Ok(())
    }

    pub(crate) fn note_use(&self, device: &MemberDevice, now: Moment) -> Result<()> {
        if device.is_use_outdated(now) {
            self.execute("UPDATE devices SET used = ? WHERE id = ?", (millis_of(now), device.id))?;
            self.postpone_lapse(device.member.id, now)?;
        }
        Ok(())
    }

    /// Returns false if the member has no such device.
    pub(crate) fn revoke_device(&self, member: MemberId, device: i64) -> Result<bool> {
        let delete = "DELETE FROM devices WHERE member = ? AND id = ?";
        if self.execute(delete, (member.0, device))? == 0 {
            return Ok(false);
        }
        // Whoever had the device could have made one.
        self.drop_device_links(member)?;
        self.announce_change().map(|()| true)
    }

    /// Ends every way in that a member has: their devices, links and password, and the tokens of single
    /// contests that they have attached.
    pub(crate) fn revoke_everything(&self, member: MemberId) -> Result<()> {
        self.execute("DELETE FROM devices WHERE member = ?", [member.0])?;
        self.set_password_hash(member, None)?;
        self.entries_of(member)?.into_iter().try_for_each(|(entry, _)| self.revoke_token(entry))?;
        self.announce_change()
    }
}
