//! What a request says of its sender, and answering in a way that suits them.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_contest::BaseUrl;
use tokio::sync::OwnedSemaphorePermit;

use super::state::AppState;
use crate::limits;
use crate::server::failure::Failure;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const TEXT: &str = "text/plain; charset=utf-8";
pub(super) const JSON: &str = "application/json";
pub(super) const BINARY: &str = "application/octet-stream";
/// Anything shorter fits in a packet as it is.
const LEAST_COMPRESSED_BYTES: usize = 1024;
/// How much of a visitor's header is repeated in a message.
const MOST_QUOTED_BYTES: usize = 100;

#[derive(Clone)]
pub(super) struct RequestContext {
    pub(super) state: Arc<AppState>,
    headers: HeaderMap,
    peer: IpAddr,
}

impl FromRequestParts<Arc<AppState>> for RequestContext {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        state: &Arc<AppState>,
    ) -> Result<Self, Infallible> {
        let peer = parts.extensions.get().copied().unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        Ok(Self { state: state.clone(), headers: parts.headers.clone(), peer })
    }
}

impl RequestContext {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Where this visitor reaches the site.
    pub(super) fn base(&self) -> BaseUrl {
        let by_host = || format!("http://{}", self.header("host")?).parse().ok();
        self.state.public_url.clone().or_else(by_host).unwrap_or_else(|| self.state.url.clone())
    }

    /// Only a proxy on this machine is believed about whom it speaks for.
    pub(super) fn address(&self) -> IpAddr {
        let mut lists = self.headers.get_all("x-forwarded-for").iter();
        let last = lists.next_back().and_then(|list| list.to_str().ok()?.rsplit(',').next());
        let forwarded = last.and_then(|address| address.trim().parse().ok());
        forwarded.filter(|_| self.peer.to_canonical().is_loopback()).unwrap_or(self.peer)
    }

    /// Refuses what another site's page has had a browser send. Programs name no origin.
    pub(super) fn check_origin(&self) -> Result<(), Failure> {
        let Some(origin) = self.headers.get(header::ORIGIN) else { return Ok(()) };
        let theirs = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        let public = self.state.public_url.as_ref().map(BaseUrl::authority);
        let ours = [public, self.header("host"), self.header("x-forwarded-host")];
        let is_ours = theirs.is_some_and(|(_, theirs)| {
            ours.into_iter().flatten().any(|ours| is_same_authority(ours, theirs))
        });
        if is_ours {
            return Ok(());
        }
        let origin = origin.as_bytes()[..origin.len().min(MOST_QUOTED_BYTES)].escape_ascii();
        let message = format!(
            "a page at \"{origin}\" was refused, since the referee's address is {}; if that page is \
             the referee's own, its organiser must give serve the site's address as --public-url",
            self.state.url
        );
        self.state.warnings.wrong_origin.log(&message);
        Err(Failure::forbidden(&message))
    }

    pub(super) fn takes_gzip(&self) -> bool {
        let is_gzip = |coding: &str| {
            let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
            let weight = weight.trim().strip_prefix("q=").and_then(|it| it.parse::<f32>().ok());
            name.trim().eq_ignore_ascii_case("gzip") && weight > Some(0.0)
        };
        self.header("accept-encoding").is_some_and(|codings| codings.split(',').any(is_gzip))
    }

    /// Answers with a page, compressed off this thread.
    pub(super) async fn page(&self, html: String) -> Result<Response, Failure> {
        self.send(HTML, html.into()).await
    }

    pub(super) async fn send(&self, kind: &'static str, body: Bytes) -> Result<Response, Failure> {
        let context = self.clone();
        let answer = self.state.workers.pages.run(move || context.answer(kind, body));
        answer.await.ok_or_else(Failure::busy)?
    }

    /// The part of [`RequestContext::send`] that blocks. Anything may change, so browsers ask each time.
    pub(super) fn answer(&self, kind: &'static str, body: Bytes) -> Result<Response, Failure> {
        let mut hasher = DefaultHasher::new();
        hasher.write(&body);
        let tag = format!("W/\"{:x}\"", hasher.finish());
        let is_known = self.header("if-none-match").is_some_and(|known| known.contains(&tag));
        let caching = [
            (header::ETAG, tag.as_str()),
            (header::CACHE_CONTROL, "no-cache"),
            (header::VARY, "accept-encoding"),
        ];
        if is_known {
            return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
        }
        let is_text = kind.starts_with("text/") || kind == JSON;
        let compresses = is_text && body.len() >= LEAST_COMPRESSED_BYTES && self.takes_gzip();
        let body = self.counted(if compresses { gzip(&body).into() } else { body })?;
        let coding = compresses.then_some([(header::CONTENT_ENCODING, "gzip")]);
        Ok((caching, coding, [(header::CONTENT_TYPE, kind)], body).into_response())
    }

    /// Those who ask for much and read slowly must not be able to fill the memory.
    pub(super) fn counted(&self, bytes: Bytes) -> Result<Bytes, Failure> {
        struct Counted {
            bytes: Bytes,
            _room: OwnedSemaphorePermit,
        }
        impl AsRef<[u8]> for Counted {
            fn as_ref(&self) -> &[u8] {
                &self.bytes
            }
        }

        // An answer that is larger than the whole allowance can still go, alone.
        let length = bytes.len().min(limits::OUTGOING_BYTES - limits::OUTGOING_RESERVE);
        let reserve =
            if length > limits::SMALL_ANSWER_BYTES { limits::OUTGOING_RESERVE } else { 0 };
        if self.state.permits.outgoing.available_permits() < length + reserve {
            return Err(Failure::busy());
        }
        let room = self.state.permits.outgoing.clone().try_acquire_many_owned(length as u32);
        Ok(Bytes::from_owner(Counted { bytes, _room: room.map_err(|_| Failure::busy())? }))
    }
}

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any bytes")
}

/// A browser leaves out the usual port.
fn is_same_authority(one: &str, other: &str) -> bool {
    fn short(authority: &str) -> &str {
        [":80", ":443"].iter().find_map(|port| authority.strip_suffix(port)).unwrap_or(authority)
    }
    short(one).eq_ignore_ascii_case(short(other))
}
