//! The limits on joining and signing in, and the queue for passwords.

use std::net::IpAddr;
use std::sync::Arc;

use axum::http::StatusCode;
use governor::Quota;
use replay2048_contest::club::MemberId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::passwords;
use crate::server::http_error::HttpError;
use crate::server::rate_limit::{Key, RateLimit};
use crate::server::warnings::Warning;
use crate::server::worker::{Priority, Worker};
use crate::{Result, limits};

/// How many passwords may wait to be hashed.
const QUEUED_PASSWORDS: usize = 64;

pub(crate) struct Accounts {
    guests: Guard,
    joins: Guard,
    requests: Guard,
    passwords_by_address: Guard,
    passwords_by_member: Guard,
    /// A hash takes 19 MiB, so there is only ever one under way.
    hasher: Worker,
    archives: Arc<Semaphore>,
}

/// A rate limit whose refusals are logged.
struct Guard {
    limit: RateLimit,
    /// What there were too many of.
    what: &'static str,
    warning: Warning,
}

impl Guard {
    fn new(each: Quota, overall: Option<Quota>, what: &'static str) -> Self {
        Self { limit: RateLimit::new(each, overall), what, warning: Warning::default() }
    }

    fn admit(&self, key: Key, from: IpAddr) -> Result<(), HttpError> {
        if self.limit.allow(key) {
            return Ok(());
        }
        self.warning.log(format_args!("{from} was refused: too many {}", self.what));
        let message = format!("there have been too many {}; try again in a few minutes", self.what);
        Err(HttpError::over_limit(StatusCode::TOO_MANY_REQUESTS, message))
    }
}

impl Accounts {
    pub(super) fn start() -> Result<Self> {
        let [joins, all_joins] =
            [limits::JOINS_PER_ADDRESS, limits::JOINS_IN_ALL].map(Quota::per_hour);
        let [guests, all_guests] =
            [limits::GUESTS_PER_ADDRESS, limits::GUESTS_IN_ALL].map(Quota::per_hour);
        let requests = Quota::per_minute(limits::ACCOUNT_REQUESTS_PER_ADDRESS);
        let [by_address, by_member] =
            [limits::PASSWORDS_PER_ADDRESS, limits::PASSWORDS_PER_MEMBER].map(Quota::per_hour);
        Ok(Self {
            guests: Guard::new(guests, Some(all_guests), "new guests"),
            joins: Guard::new(joins, Some(all_joins), "new players"),
            requests: Guard::new(requests, None, "requests about accounts"),
            passwords_by_address: Guard::new(by_address, None, "passwords from this address"),
            passwords_by_member: Guard::new(by_member, None, "passwords for this name"),
            hasher: Worker::start("passwords", Priority::Low, QUEUED_PASSWORDS)?,
            archives: Semaphore::new(limits::ARCHIVES_AT_ONCE).into(),
        })
    }

    pub(crate) fn admit_guest(&self, from: IpAddr) -> Result<(), HttpError> {
        self.guests.admit(from.into(), from)
    }

    /// Admits a new name.
    pub(crate) fn admit_join(&self, from: IpAddr) -> Result<(), HttpError> {
        self.joins.admit(from.into(), from)
    }

    pub(crate) fn admit_request(&self, from: IpAddr) -> Result<(), HttpError> {
        self.requests.admit(from.into(), from)
    }

    /// Admits a download of all a member's games, which lasts until the permit is dropped.
    pub(crate) fn admit_archive(&self) -> Result<OwnedSemaphorePermit, HttpError> {
        self.archives.clone().try_acquire_owned().map_err(|_| HttpError::busy())
    }

    pub(crate) async fn hash_password(
        &self,
        password: &str,
        from: IpAddr,
    ) -> Result<String, HttpError> {
        if !limits::PASSWORD_CHARS.contains(&password.chars().count()) {
            let (least, most) = limits::PASSWORD_CHARS.into_inner();
            return Err(HttpError::malformed(format!(
                "a password has {least} to {most} characters"
            )));
        }
        self.passwords_by_address.admit(from.into(), from)?;
        let password = password.to_owned();
        let hash = move || passwords::hash(&password);
        self.hasher.run(hash).await.flatten().ok_or_else(HttpError::busy)
    }

    /// Whether this is the password of the member who has this hash. `stored` is `None` if the name that
    /// was given has no password.
    pub(crate) async fn check_password(
        &self,
        password: &str,
        stored: Option<(MemberId, String)>,
        from: IpAddr,
    ) -> Result<bool, HttpError> {
        self.passwords_by_address.admit(from.into(), from)?;
        let Some((member, hash)) = stored else { return Ok(false) };
        self.passwords_by_member.admit(Key::Member(member.0), from)?;
        let password = password.to_owned();
        let check = move || passwords::matches(&password, &hash);
        self.hasher.run(check).await.ok_or_else(HttpError::busy)
    }
}
