//! Reading and writing on behalf of whoever made a request.
//!
//! What a viewer may not see gets the same answer as what does not exist.

use axum::response::Response;
use replay2048_contest::club::Uploaders;
use replay2048_core::Size;
use replay2048_record::Moment;

use super::context::{HTML, RequestContext};
use crate::Result;
use crate::server::http_error::HttpError;
use crate::site::PageContext;
use crate::store::access::Viewer;
use crate::store::attempts::WatchedAttempt;
use crate::store::contests::Contest;
use crate::store::devices::MemberDevice;
use crate::store::games::{FoundGame, GameKey};
use crate::store::members::Member;
use crate::store::series::StoredSeries;
use crate::store::{Database, Transaction};

impl RequestContext {
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Database, &Viewer) -> Result<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        let tokens = self.tokens();
        self.state.reader.read(move |db| db.snapshot(|db| query(db, &db.viewer(&tokens)?))).await
    }

    /// Checks the origin and the rate limit of a request that changes an account.
    pub(super) fn admit_change(&self) -> Result<(), HttpError> {
        self.check_origin()?;
        self.state.services.accounts.admit_request(self.address())
    }

    /// Makes a change. The viewer is looked up in its transaction, so no device acts once it is revoked.
    /// A refusal must come before anything is stored.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Transaction, &Viewer, Moment) -> Result<Result<T, HttpError>>
        + Send
        + 'static,
    ) -> Result<T, HttpError> {
        self.check_origin()?;
        let (tokens, now) = (self.tokens(), self.state.clock.now());
        let outcome =
            self.state.writer.write(move |tx| change(tx, &tx.viewer(&tokens)?, now)).await?;
        outcome.map_err(|error| self.refuse(error))
    }

    /// As [`Self::write`], for a member or a guest who must be signed in.
    pub(super) async fn write_as_member<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Transaction, &MemberDevice, Moment) -> Result<Result<T, HttpError>>
        + Send
        + 'static,
    ) -> Result<T, HttpError> {
        self.write(|tx, viewer, now| match &viewer.device {
            Some(device) => change(tx, device, now),
            None => Ok(Err(HttpError::signed_out())),
        })
        .await
    }

    /// Logs a refusal, if it is one for the lack of a right.
    pub(super) fn refuse(&self, error: HttpError) -> HttpError {
        self.state.warnings.log_refusal(self.address(), &error.refusal);
        error
    }

    /// The device that is signed in, whose use is noted.
    pub(super) async fn device(&self) -> Result<Option<MemberDevice>, HttpError> {
        let (device, now) =
            (self.read(|_, viewer| Ok(viewer.device.clone())).await?, self.state.clock.now());
        if let Some(device) = device.clone().filter(|device| device.is_use_outdated(now)) {
            // A full disk need not keep anyone out.
            let _ = self.state.writer.write(move |tx| tx.note_use(&device, now)).await;
        }
        Ok(device)
    }

    /// A contest in which the viewer has a ranked game under way, which closes the study of its size. With
    /// no `size`, any size counts.
    pub(super) async fn contest_in_play(
        &self,
        size: Option<Size>,
    ) -> Result<Option<Contest>, HttpError> {
        Ok(contest_that_bars_study(size, self.contests_in_play().await?))
    }

    /// As [`Self::contest_in_play`], for a game's size. The game is read only if some contest is in play.
    pub(super) async fn contest_in_play_for(
        &self,
        game: &FoundGame,
    ) -> Result<Option<Contest>, HttpError> {
        let contests = self.contests_in_play().await?;
        if contests.is_empty() {
            return Ok(None);
        }
        let load = self.state.reader.game(game.clone());
        let replay = self.state.workers.games.load_and_run(load, |game| game.replay()).await??;
        Ok(contest_that_bars_study(Some(replay.log().variant().size()), contests))
    }

    async fn contests_in_play(&self) -> Result<Vec<Contest>, HttpError> {
        if self.tokens().is_empty() {
            return Ok(Vec::new());
        }
        self.read(|db, viewer| {
            viewer.member().map_or(Ok(Vec::new()), |it| db.contests_in_play(it.id))
        })
        .await
    }

    /// Whether the site takes a replay from anyone at all.
    pub(super) async fn takes_uploads(&self) -> Result<bool, HttpError> {
        let club = self.state.reader.read(|db| db.club()).await?;
        Ok(self.state.services.uploads.is_on() && club.uploads != Uploaders::Off)
    }

    /// Renders a page of the site.
    pub(super) async fn page(
        &self,
        render: impl FnOnce(&PageContext) -> String + Send + 'static,
    ) -> Result<Response, HttpError> {
        let (url, query, now) = (self.base(), self.query.clone(), self.state.clock.now());
        let page = self.read(move |db, viewer| {
            Ok(PageContext { club: db.club()?, daily: db.daily(viewer, now)?, url, query, now })
        });
        let page = page.await?;
        self.render(HTML, move |_| render(&page)).await
    }

    pub(super) async fn contest(&self, name: &str) -> Result<Contest, HttpError> {
        let name = name.parse().map_err(|_| HttpError::no_contest())?;
        let contest = self.read(move |db, viewer| {
            let contest = db.contest(name)?;
            Ok(db.may_see(viewer, &contest)?.then_some(contest))
        });
        contest.await?.ok_or_else(HttpError::no_contest)
    }

    pub(super) async fn series(&self, name: &str) -> Result<StoredSeries, HttpError> {
        let name = name.parse().map_err(|_| HttpError::no_series())?;
        let series = self.read(move |db, viewer| {
            Ok(Some(db.series(name)?)
                .filter(|stored| viewer.may_see_series(&stored.listing.series)))
        });
        series.await?.ok_or_else(HttpError::no_series)
    }

    pub(super) async fn member(&self, name: String) -> Result<Member, HttpError> {
        let member = self.state.reader.read(move |db| db.member_called(&name)).await?;
        member.ok_or_else(|| HttpError::not_found("there is no such member"))
    }

    pub(super) async fn game(&self, key: &str) -> Result<FoundGame, HttpError> {
        let previews = &self.state.services.previews;
        if previews.is_key(key) {
            let message = "a replay that has no link is shown only in the browser that opened it, which must \
                take cookies, and only for a few hours; open its file again";
            let found = previews.find(key, &self.tokens(), self.state.clock.now());
            return found.ok_or_else(|| HttpError::not_found(message));
        }
        let key = GameKey::parse(key).ok_or_else(HttpError::no_game)?;
        self.read(move |db, viewer| db.find_game(key, viewer)).await?.ok_or_else(HttpError::no_game)
    }

    pub(super) async fn attempt(
        &self,
        commitment: &str,
    ) -> Result<([u8; 32], WatchedAttempt), HttpError> {
        let commitment = hex::FromHex::from_hex(commitment).map_err(|_| HttpError::no_game())?;
        let attempt = self.read(move |db, viewer| match db.watched_attempt(&commitment)? {
            Some(attempt) if db.may_see(viewer, &attempt.contest)? => Ok(Some(attempt)),
            _ => Ok(None),
        });
        Ok((commitment, attempt.await?.ok_or_else(HttpError::no_game)?))
    }
}

/// The contest to name as the reason why a size cannot be studied.
fn contest_that_bars_study(size: Option<Size>, mut in_play: Vec<Contest>) -> Option<Contest> {
    // A board that is turned on its side is the same game.
    in_play.retain(|it| size.is_none_or(|size| size.landscape() == it.terms.size.landscape()));
    // Free play comes last, so that no one gives up a game only to be refused for another.
    in_play.into_iter().min_by_key(Contest::is_on_front_page)
}
