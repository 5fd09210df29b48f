//! Keeping up with the contest's listing, which the organiser can change.

use std::time::Instant;

use replay2048_contest::protocol::AttemptInfo;
use replay2048_core::Variant;

use super::Session;
use crate::client::seen_attempt::require;
use crate::client::{Error, Mismatch, Notice};

impl Session {
    pub(super) fn refresh_listing(&mut self) -> Result<(), Error> {
        let listing = self.api.listing()?;
        // A referee with another key must not get the player's token. Its answers also prove
        // nothing against the referee that the player joined.
        if listing.key != self.listing.key {
            return Err(Error::other_referee());
        }
        let (old, new) = (&self.listing.terms, &listing.terms);
        if (old.variant(), old.count, old.measure) != (new.variant(), new.count, new.measure) {
            self.notify(Notice::TermsChanged(new.clone().into()));
        }
        (self.listing, self.listed_at) = (listing, Instant::now());
        Ok(())
    }

    /// Checks an offer or a game against the listing's terms. Returns false if the message must be
    /// ignored, because the session is reconnecting.
    pub(super) fn check_terms(&mut self, info: &AttemptInfo) -> Result<bool, Mismatch> {
        let fits = self.listing.terms.variant() == Variant::new(info.size, info.rules);
        // The terms may change between fetching the listing and the answer to `hello`. Each
        // connection fetches the listing again, so only two mismatches in a row count as the
        // referee's fault.
        let is_second = std::mem::replace(&mut self.had_other_terms, !fits);
        if fits {
            return Ok(true);
        }
        require(!is_second, Mismatch::Terms)?;
        self.reconnect();
        Ok(false)
    }
}
