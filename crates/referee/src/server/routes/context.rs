//! What a request says about its client, and building a response to suit it (ETag and compression).

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_contest::BaseUrl;
use replay2048_record::text::json;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;

use super::state::AppState;
use crate::limits;
use crate::server::http_error::HttpError;
use crate::site::Query;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const TEXT: &str = "text/plain; charset=utf-8";
pub(super) const JSON: &str = "application/json";
pub(super) const PNG: &str = "image/png";
pub(super) const BINARY: &str = "application/octet-stream";
/// A shorter body fits in one packet without compression.
const MIN_COMPRESSED_BYTES: usize = 1024;
/// How much of a request's header is quoted in an error message.
const MAX_QUOTED_BYTES: usize = 100;

#[derive(Clone)]
pub(super) struct RequestContext {
    pub(super) state: Arc<AppState>,
    pub(super) headers: HeaderMap,
    pub(super) query: Query,
    peer: IpAddr,
}

impl FromRequestParts<Arc<AppState>> for RequestContext {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        state: &Arc<AppState>,
    ) -> Result<Self, Infallible> {
        let peer = parts.extensions.get().copied().unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        let query = Query::parse(parts.uri.query().unwrap_or_default());
        Ok(Self { state: state.clone(), headers: parts.headers.clone(), query, peer })
    }
}

impl RequestContext {
    /// Drops the request's headers, which a WebSocket would otherwise hold for as long as it is open.
    pub(super) fn into_state(self) -> Arc<AppState> {
        self.state
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The URL at which this client reaches the site.
    pub(super) fn base(&self) -> BaseUrl {
        let by_host = || format!("http://{}", self.header("host")?).parse().ok();
        self.state.public_url.clone().or_else(by_host).unwrap_or_else(|| self.state.url.clone())
    }

    /// The client's IP address. `X-Forwarded-For` is trusted only from a proxy on this machine.
    pub(super) fn address(&self) -> IpAddr {
        let mut lists = self.headers.get_all("x-forwarded-for").iter();
        let last = lists.next_back().and_then(|list| list.to_str().ok()?.rsplit(',').next());
        let forwarded = last.and_then(|address| address.trim().parse().ok());
        if self.peer.to_canonical().is_loopback() {
            forwarded.unwrap_or(self.peer)
        } else {
            self.peer
        }
    }

    /// Whether a browser is asking for a page to show.
    pub(super) fn wants_page(&self) -> bool {
        wants_page(&self.headers)
    }

    /// Whether the request is not from another site's page. Programs send no `Origin`.
    pub(super) fn is_own_origin(&self) -> bool {
        let Some(origin) = self.headers.get(header::ORIGIN) else { return true };
        let theirs = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        let public = self.state.public_url.as_ref().map(BaseUrl::authority);
        let ours = [public, self.header("host"), self.header("x-forwarded-host")];
        theirs.is_some_and(|(_, theirs)| {
            ours.into_iter().flatten().any(|ours| is_same_authority(ours, theirs))
        })
    }

    /// Refuses a request that a browser sent from another site's page.
    pub(super) fn check_origin(&self) -> Result<(), HttpError> {
        let Some(origin) = self.headers.get(header::ORIGIN).filter(|_| !self.is_own_origin())
        else {
            return Ok(());
        };
        let origin = origin.as_bytes()[..origin.len().min(MAX_QUOTED_BYTES)].escape_ascii();
        let message = format!(
            "a page at \"{origin}\" was refused, since the referee's address is {}; if that page is \
             the referee's own, its organiser must give serve the site's address as --public-url",
            self.state.url
        );
        self.state.warnings.wrong_origin.log(&message);
        Err(HttpError::forbidden(&message))
    }

    pub(super) fn accepts_gzip(&self) -> bool {
        let is_gzip = |coding: &str| {
            let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
            let weight =
                weight.trim().strip_prefix("q=").and_then(|weight| weight.parse::<f32>().ok());
            name.trim().eq_ignore_ascii_case("gzip") && weight > Some(0.0)
        };
        self.header("accept-encoding").is_some_and(|codings| codings.split(',').any(is_gzip))
    }

    /// Makes and compresses a response on a worker thread, since the players' sockets need the runtime's.
    pub(super) async fn render<B: Into<Bytes>>(
        &self,
        content_type: &'static str,
        body: impl FnOnce(&Self) -> B + Send + 'static,
    ) -> Result<Response, HttpError> {
        let context = self.clone();
        let answer = self
            .state
            .workers
            .pages
            .run(move || context.respond(content_type, body(&context).into()));
        answer.await.ok_or_else(HttpError::busy)?
    }

    pub(super) async fn send(
        &self,
        content_type: &'static str,
        body: Bytes,
    ) -> Result<Response, HttpError> {
        self.render(content_type, |_| body).await
    }

    /// The blocking part of [`RequestContext::send`]. Any response may change, so browsers must
    /// revalidate it each time.
    pub(super) fn respond(
        &self,
        content_type: &'static str,
        body: Bytes,
    ) -> Result<Response, HttpError> {
        let mut hasher = DefaultHasher::new();
        hasher.write(&body);
        let tag = format!("W/\"{:x}\"", hasher.finish());
        let is_cached = self.header("if-none-match").is_some_and(|tags| tags.contains(&tag));
        let caching = [
            (header::ETAG, tag.as_str()),
            (header::CACHE_CONTROL, "no-cache"),
            (header::VARY, "accept-encoding"),
        ];
        if is_cached {
            return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
        }
        let is_text = content_type.starts_with("text/") || content_type == JSON;
        let compresses = is_text && body.len() >= MIN_COMPRESSED_BYTES && self.accepts_gzip();
        let body = self.counted(if compresses { gzip(&body).into() } else { body })?;
        let coding = compresses.then_some([(header::CONTENT_ENCODING, "gzip")]);
        Ok((caching, coding, [(header::CONTENT_TYPE, content_type)], body).into_response())
    }

    /// The answer that something is still being worked out, with how far that has come.
    pub(super) fn still_working(&self, progress: &impl Serialize) -> Result<Response, HttpError> {
        let headers = [(header::CONTENT_TYPE, JSON), (header::CACHE_CONTROL, "no-store")];
        Ok((StatusCode::ACCEPTED, headers, self.counted(json(progress).into())?).into_response())
    }

    /// Counts the bytes against the limit on unsent responses, until they are dropped. This keeps
    /// clients that request much and read slowly from filling the memory.
    pub(super) fn counted(&self, bytes: Bytes) -> Result<Bytes, HttpError> {
        struct Counted {
            bytes: Bytes,
            _permit: OwnedSemaphorePermit,
        }
        impl AsRef<[u8]> for Counted {
            fn as_ref(&self) -> &[u8] {
                &self.bytes
            }
        }

        // A response that is larger than the whole limit can still be sent, but only alone.
        let length = bytes.len().min(limits::OUTGOING_BYTES - limits::OUTGOING_RESERVE);
        let reserve =
            if length > limits::SMALL_RESPONSE_BYTES { limits::OUTGOING_RESERVE } else { 0 };
        if self.state.permits.outgoing.available_permits() < length + reserve {
            return Err(HttpError::busy());
        }
        let permit = self.state.permits.outgoing.clone().try_acquire_many_owned(length as u32);
        Ok(Bytes::from_owner(Counted { bytes, _permit: permit.map_err(|_| HttpError::busy())? }))
    }
}

pub(super) fn wants_page(headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    accepted.is_some_and(|types| types.contains("text/html"))
}

/// A response that is too small to be worth compressing.
pub(super) fn json_response(status: StatusCode, value: &impl Serialize) -> Response {
    (status, [(header::CONTENT_TYPE, JSON)], json(value)).into_response()
}

/// Reads a request's body, which is a small JSON object. An empty body is one with no keys.
pub(super) async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T, HttpError> {
    read_json_up_to(body, limits::MESSAGE_BYTES).await
}

pub(super) async fn read_json_up_to<T: DeserializeOwned>(
    body: Body,
    max_bytes: usize,
) -> Result<T, HttpError> {
    let bytes = tokio::time::timeout(limits::HELLO_TIMEOUT, to_bytes(body, max_bytes)).await;
    let too_long =
        || HttpError::malformed(format!("the request is cut short, or has over {max_bytes} bytes"));
    let bytes = bytes.ok().and_then(Result::ok).ok_or_else(too_long)?;
    serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes })
        .map_err(|error| HttpError::malformed(format!("the request cannot be read: {error}")))
}

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any bytes")
}

/// Compares two hosts with their ports. A browser leaves out the default port.
fn is_same_authority(one: &str, other: &str) -> bool {
    fn without_default_port(authority: &str) -> &str {
        [":80", ":443"].iter().find_map(|port| authority.strip_suffix(port)).unwrap_or(authority)
    }
    without_default_port(one).eq_ignore_ascii_case(without_default_port(other))
}
