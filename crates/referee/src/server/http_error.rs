//! The error that a handler returns, and its HTTP response.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply};
use replay2048_record::text::json;

use crate::Error;

/// An HTTP status with a refusal. Its body is the protocol's `error` message, which `routes` turns
/// into a page for a browser.
#[derive(Clone)]
pub(crate) struct HttpError {
    pub(crate) status: StatusCode,
    pub(crate) refusal: Refusal,
}

impl HttpError {
    pub(crate) fn new(status: StatusCode, kind: RefusalKind, message: impl Into<String>) -> Self {
        Self { status, refusal: kind.saying(message) }
    }

    pub(crate) fn no_contest() -> Self {
        Self::new(StatusCode::NOT_FOUND, RefusalKind::NoContest, "there is no such contest")
    }

    pub(crate) fn no_series() -> Self {
        Self::not_found("there is no such series")
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, RefusalKind::Malformed, message)
    }

    pub(crate) fn conflict(message: &str) -> Self {
        Self::new(StatusCode::CONFLICT, RefusalKind::Malformed, message)
    }

    pub(crate) fn signed_out() -> Self {
        Self::new(StatusCode::UNAUTHORIZED, RefusalKind::BadToken, "this device is not signed in")
    }

    pub(crate) fn no_game() -> Self {
        Self::not_found(
            "there is no such game here; it may have been removed, or its link cut short",
        )
    }

    pub(crate) fn no_page() -> Self {
        Self::not_found("there is no such page")
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, RefusalKind::NotFound, message)
    }

    pub(crate) fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, RefusalKind::Forbidden, message)
    }

    pub(crate) fn over_limit(status: StatusCode, message: impl Into<String>) -> Self {
        Self::new(status, RefusalKind::Limit, message)
    }

    pub(crate) fn unavailable() -> Self {
        Self::over_limit(
            StatusCode::SERVICE_UNAVAILABLE,
            "the referee cannot reach its records now",
        )
    }

    pub(crate) fn full() -> Self {
        let message = "the referee has too many connections; try again soon";
        Self::over_limit(StatusCode::SERVICE_UNAVAILABLE, message)
    }

    pub(crate) fn busy() -> Self {
        Self::over_limit(StatusCode::SERVICE_UNAVAILABLE, "the site is busy; try again soon")
    }
}

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        match error {
            Error::NoContest(_) => Self::no_contest(),
            Error::NoSeries(_) => Self::no_series(),
            Error::NameTaken { .. } => {
                Self::new(StatusCode::CONFLICT, RefusalKind::NameTaken, error.to_string())
            }
            Error::Name(_) | Error::EmailAddress(_) | Error::ReservedName(_) => {
                Self::malformed(error.to_string())
            }
            _ => Self::unavailable(),
        }
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let body = json(&Reply::Error(self.refusal.clone()));
        let kind = [(header::CONTENT_TYPE, "application/json")];
        (self.status, kind, axum::Extension(self), body).into_response()
    }
}
