//! Fetching, checking and storing an attempt's sealed game.

use replay2048_contest::ResetCause;
use replay2048_core::Game;
use replay2048_library::Evidence;
use replay2048_record::Replay;
use replay2048_record::seal::{Ending, Seal};

use super::Session;
use crate::client::seen_attempt::{SeenAttempt, require};
use crate::client::{Error, Event, Loss, Mismatch, Notice, Receipt};

impl Session {
    pub(super) fn handle_sealed(&mut self) -> Result<(), Error> {
        self.was_told_sealed = true;
        // This connection would get a refusal for each move that was sent after the game ended,
        // while a new one is only offered the next attempt.
        self.disconnect();
        self.collect_sealed_game(None)
    }

    /// Downloads, checks and stores the sealed game of the attempt that was under way, if there was
    /// one. `current` is the number of the attempt that the referee now offers or plays.
    pub(super) fn collect_sealed_game(&mut self, current: Option<u32>) -> Result<(), Error> {
        let Some(attempt) = self.attempt.clone() else { return Ok(()) };
        let download = self.api.sealed_game(&attempt.info.commitment)?;
        // The listing is fetched after the download, so that it includes any restore or deletion
        // that affected this game.
        self.refresh_listing()?;
        let outcome = match &download {
            Some(download) => self.check_sealed_game(&attempt, &download.replay, current).map(Some),
            None => self.handle_missing_game(&attempt, current).map(|()| None),
        };
        let outcome = match (outcome, download) {
            (Ok(Some((seal, game))), Some(download)) => {
                let (replay, may_be_stored) = (download.replay, !self.was_told_sealed);
                let file = self.files.store_sealed(&attempt, (&replay, &seal), may_be_stored)?;
                self.events.push_back(Event::Sealed(Receipt { replay, seal, game, file }.into()));
                self.failures = 0;
                Ok(())
            }
            (Ok(_), _) => Ok(()),
            (Err(error), download) => {
                let bytes = download.map(|download| download.bytes).unwrap_or_default();
                match self.with_evidence(error, Evidence::SealedGame(&bytes)) {
                    mismatch @ Error::Mismatch { .. } => Err(mismatch),
                    // The attempt's file is kept, so that the next session can collect the game.
                    other => return Err(other),
                }
            }
        };
        self.files.forget(&attempt);
        (self.attempt, self.was_told_sealed, self.is_resigning) = (None, false, false);
        self.waiting.clear();
        outcome
    }

    /// Decides what it means that the referee has no sealed game for an attempt.
    fn handle_missing_game(
        &mut self,
        attempt: &SeenAttempt,
        current: Option<u32>,
    ) -> Result<(), Error> {
        let number = attempt.info.attempt;
        let is_offered_again = current.is_some_and(|current| current <= number);
        match (attempt.game(), attempt.reset_since(&self.listing)) {
            (Some(_), Some(cause)) => self.report_loss(attempt, cause, None)?,
            _ if self.was_told_sealed => return Err(Mismatch::Withheld.into()),
            (Some(_), None) if is_offered_again => return Err(Mismatch::Denied(number).into()),
            // The `start` was refused or never arrived. The refusal already explains that to the
            // player.
            (None, _) if current.is_none() => {}
            (None, reset) if is_offered_again || reset.is_some() => self.notify(Notice::NotStarted),
            _ => self.notify(Notice::NoReceipt(number)),
        }
        Ok(())
    }

    fn check_sealed_game(
        &mut self,
        attempt: &SeenAttempt,
        replay: &Replay,
        current: Option<u32>,
    ) -> Result<(Seal, Game), Error> {
        let (seal, game) = attempt.check_sealed(replay, self.contest, self.listing.key)?;
        let reset = attempt.reset_since(&self.listing);
        let is_offered_again = current.is_some_and(|current| current <= seal.attempt.number);
        require(!is_offered_again || reset.is_some(), Mismatch::Denied(seal.attempt.number))?;
        let Some(seen) = attempt.game() else { return Ok((seal, game)) };
        let (ending, is_shorter) = (seal.attempt.ending, game.moves() < seen.moves());
        let length_mismatch = Mismatch::Move(seen.moves().min(game.moves()) + 1);
        match reset {
            Some(cause) if is_shorter => self.report_loss(attempt, cause, Some(game.moves()))?,
            // The game was sealed while we were connected, so nothing was lost and no one else was
            // playing.
            _ if self.was_told_sealed => {
                require(seen.moves() == game.moves(), length_mismatch)?;
                require(ending != Ending::Resigned || self.is_resigning, Mismatch::Ending)?;
            }
            _ => {
                // A move is on disk before its tile is sent, so only a reset can undo it.
                require(!is_shorter, length_mismatch)?;
                self.reconcile(seen.clone(), replay.log());
            }
        }
        Ok((seal, game))
    }

    /// Stores the player's own record of an attempt that the referee has lost, and says so.
    pub(super) fn report_loss(
        &mut self,
        attempt: &SeenAttempt,
        cause: ResetCause,
        sealed_moves: Option<usize>,
    ) -> Result<(), Error> {
        let Some((replay, game)) = attempt.replay().zip(attempt.game().cloned()) else {
            return Ok(());
        };
        let file = self.files.save_lost(attempt, &replay)?;
        let loss = Loss { attempt: attempt.info.attempt, cause, sealed_moves, game, file };
        self.notify(Notice::Lost(loss.into()));
        Ok(())
    }

    /// If the error is a mismatch with no evidence yet, this saves the evidence and adds its path.
    pub(super) fn with_evidence(&self, error: Error, sent: Evidence) -> Error {
        match (error, &self.attempt) {
            (Error::Mismatch { mismatch, evidence: None }, Some(attempt)) => {
                Error::Mismatch { mismatch, evidence: self.files.save_evidence(attempt, sent).ok() }
            }
            (error, _) => error,
        }
    }
}
