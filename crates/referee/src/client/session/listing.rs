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
        // A referee with another key must not get the player's token, and its answers are not held
        // against the referee that the player joined.
        if listing.key != self.listing.key {
            return Err(Error::unreachable("a referee with another key answers in its place"));
        }
        let (old, new) = (&self.listing.terms, &listing.terms);
        if (old.variant(), old.count) != (new.variant(), new.count) {
            self.note(Notice::TermsChanged(new.clone().into()));
        }
        (self.listing, self.listed) = (listing, Instant::now());
        Ok(())
    }

    /// Holds an offer or a game to the listing. False if it is to be ignored, since a new
    /// connection is on its way.
    pub(super) fn check_terms(&mut self, info: &AttemptInfo) -> Result<bool, Mismatch> {
        let fits = self.listing.terms.variant() == Variant::new(info.size, info.rules);
        // The terms may change between a listing and the answer to `hello`. Each connection
        // fetches the listing again, so only two mismatches in a row are held against the referee.
        let is_second = std::mem::replace(&mut self.had_other_terms, !fits);
        if fits {
            return Ok(true);
        }
        require(!is_second, Mismatch::Terms)?;
        self.reconnect();
        Ok(false)
    }
}
