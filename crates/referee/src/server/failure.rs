//! A request that could not be met.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply};
use replay2048_record::text::json;

use crate::Error;

/// It is answered with the protocol's `error`, which `routes` turns into a page for a browser.
#[derive(Clone)]
pub(crate) struct Failure {
    pub(crate) status: StatusCode,
    pub(crate) refusal: Refusal,
}

impl Failure {
    pub(crate) fn new(status: StatusCode, kind: RefusalKind, words: impl Into<String>) -> Self {
        Self { status, refusal: kind.saying(words) }
    }

    pub(crate) fn no_contest() -> Self {
        Self::new(StatusCode::NOT_FOUND, RefusalKind::NoContest, "there is no such contest")
    }

    pub(crate) fn no_game() -> Self {
        Self::not_found(
            "there is no such game here; it may have been removed, or its link cut short",
        )
    }

    pub(crate) fn no_page() -> Self {
        Self::not_found("there is no such page")
    }

    pub(crate) fn not_found(words: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, RefusalKind::NotFound, words)
    }

    pub(crate) fn forbidden(words: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, RefusalKind::Forbidden, words)
    }

    pub(crate) fn over_limit(status: StatusCode, words: impl Into<String>) -> Self {
        Self::new(status, RefusalKind::Limit, words)
    }

    pub(crate) fn unavailable() -> Self {
        Self::over_limit(
            StatusCode::SERVICE_UNAVAILABLE,
            "the referee cannot reach its records now",
        )
    }

    pub(crate) fn full() -> Self {
        let words = "the referee has too many connections; try again soon";
        Self::over_limit(StatusCode::SERVICE_UNAVAILABLE, words)
    }

    pub(crate) fn busy() -> Self {
        Self::over_limit(StatusCode::SERVICE_UNAVAILABLE, "the site is busy; try again soon")
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NoContest(_) => Self::no_contest(),
            _ => Self::unavailable(),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let body = json(&Reply::Error(self.refusal.clone()));
        let kind = [(header::CONTENT_TYPE, "application/json")];
        (self.status, kind, axum::Extension(self), body).into_response()
    }
}
