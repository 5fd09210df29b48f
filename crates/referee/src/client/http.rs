//! HTTP requests to one server, with time and size limits, and the TLS configuration for them.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use replay2048_contest::BaseUrl;
use replay2048_contest::protocol::Reply;
use rustls::{ClientConfig, RootCertStore};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::Body;
pub(super) use ureq::http::Method;
use ureq::http::{Request, Response, Uri, request};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::Error;
use super::error::short_line;

/// The timeout for connecting, and for receiving a response's headers.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The timeout for a whole response, however large it is.
pub(super) const RESPONSE_TIMEOUT: Duration = Duration::from_secs(60);
/// The size limit of a response or message. The `game` message of the longest game takes about 14
/// MB.
pub(super) const MAX_RESPONSE_BYTES: usize = 24 << 20;
/// The size limit of an error response. A referee's `error` message is always smaller.
const MAX_REFUSAL_BYTES: usize = 16 << 10;
/// A larger body is sent with `Expect: 100-continue`. Otherwise the server's refusal could be lost
/// in a broken pipe.
const MAX_BYTES_WITHOUT_EXPECT: usize = 64 << 10;

/// An HTTP client for one server. It contacts no other host, and follows no redirect.
#[derive(Clone)]
pub(super) struct Http {
    base: BaseUrl,
    /// The token that goes with each request.
    token: Option<String>,
    agent: ureq::Agent,
    /// The TLS configuration for WebSockets. It is `None` for plain `http`.
    pub(super) tls: Option<Arc<ClientConfig>>,
}

impl Http {
    pub(super) fn new(base: &BaseUrl) -> Result<Self, Error> {
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .max_idle_connections(0)
            .user_agent(concat!("replay2048/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_recv_response(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(RESPONSE_TIMEOUT));
        let mut tls = None;
        if base.to_string().starts_with("https:") {
            let (for_requests, for_sockets) = trust_system_roots()?;
            (config, tls) = (config.tls_config(for_requests), Some(for_sockets.into()));
        }
        Ok(Self { base: base.clone(), token: None, agent: config.build().new_agent(), tls })
    }

    /// A client that sends this token. Use it only once the referee's key is known to be the token's.
    pub(super) fn with_token(&self, token: &str) -> Self {
        Self { token: Some(token.into()), ..self.clone() }
    }

    pub(super) fn base(&self) -> &BaseUrl {
        &self.base
    }

    pub(super) fn uri(&self, path: &str) -> Result<Uri, Error> {
        format!("{}{path}", self.base).parse().map_err(Error::unreachable)
    }

    fn request(&self, method: Method, path: &str) -> Result<request::Builder, Error> {
        let request = Request::builder().method(method).uri(self.uri(path)?);
        Ok(match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        })
    }

    pub(super) fn get(&self, path: &str) -> Result<Response<Body>, Error> {
        // A stale response from a proxy's cache could make an honest referee seem to contradict
        // itself.
        let request = self.request(Method::GET, path)?.header("cache-control", "no-cache");
        self.agent.run(request.body(()).map_err(Error::unreachable)?).map_err(request_error)
    }

    /// Returns the body of a successful response. Any other response becomes a [`response_error`].
    pub(super) fn get_body(&self, path: &str) -> Result<Vec<u8>, Error> {
        successful_body(self.get(path)?)
    }

    /// `what` names the expected answer, for an error.
    pub(super) fn get_json<T: DeserializeOwned>(&self, path: &str, what: &str) -> Result<T, Error> {
        serde_json::from_slice(&self.get_body(path)?).map_err(|_| Error::unexpected_content(what))
    }

    /// Sends a body. The response's headers have no timeout of their own, since the server may work
    /// for a while before it answers.
    pub(super) fn send(
        &self,
        method: Method,
        path: &str,
        body: &[u8],
    ) -> Result<Response<Body>, Error> {
        let mut request =
            self.request(method, path)?.header("content-type", "application/octet-stream");
        if body.len() > MAX_BYTES_WITHOUT_EXPECT {
            request = request.header("expect", "100-continue");
        }
        let request = self.agent.configure_request(request.body(body).map_err(Error::unreachable)?);
        self.agent.run(request.timeout_recv_response(None).build()).map_err(request_error)
    }

    /// An answer with no body is read as `null`.
    pub(super) fn send_json<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, Error> {
        let answer = successful_body(self.send(
            method,
            path,
            replay2048_record::text::json(body).as_bytes(),
        )?)?;
        let answer = serde_json::from_slice(if answer.is_empty() { b"null" } else { &answer });
        answer.map_err(|_| Error::unexpected_content("the referee's answer"))
    }
}

/// Leaves out the token.
impl fmt::Debug for Http {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Http({})", self.base)
    }
}

fn successful_body(mut response: Response<Body>) -> Result<Vec<u8>, Error> {
    if response.status().is_success() {
        return read_body(&mut response, MAX_RESPONSE_BYTES);
    }
    let body = read_body(&mut response, MAX_REFUSAL_BYTES).unwrap_or_default();
    Err(response_error(response.status().as_u16(), &body))
}

/// The error for an unsuccessful response. It counts as the referee's refusal only if its body is
/// the protocol's `error` message.
pub(super) fn response_error(status: u16, body: &[u8]) -> Error {
    match serde_json::from_slice(body) {
        Ok(Reply::Error(refusal)) => {
            Error::Refused(refusal.kind.saying(short_line(refusal.message)))
        }
        _ => Error::status(status),
    }
}

pub(super) fn read_body(response: &mut Response<Body>, max_bytes: usize) -> Result<Vec<u8>, Error> {
    response.body_mut().with_config().limit(max_bytes as u64).read_to_vec().map_err(request_error)
}

fn request_error(error: ureq::Error) -> Error {
    match error {
        ureq::Error::BodyExceedsLimit(_) => Error::protocol("its answer is too large"),
        ureq::Error::Io(cause) => match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(error) => tls_error(error),
            None => Error::unreachable(cause),
        },
        ureq::Error::Rustls(error) => tls_error(&error),
        ureq::Error::Timeout(_) => Error::unreachable("it does not answer in time"),
        other => Error::unreachable(other),
    }
}

fn tls_error(error: &rustls::Error) -> Error {
    let advice = match error {
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => {
            "; to trust a private authority, name its certificate's file in SSL_CERT_FILE"
        }
        rustls::Error::InvalidMessage(_) => "; it may speak http, and not https",
        _ => "",
    };
    Error::unreachable(format_args!("{error}{advice}"))
}

fn trust_system_roots() -> Result<(TlsConfig, ClientConfig), Error> {
    let found = rustls_native_certs::load_native_certs();
    if found.certs.is_empty() {
        let cause = found.errors.first().map_or("none was found".into(), ToString::to_string);
        return Err(Error::Local(format!("https needs root certificates: {cause}")));
    }
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is far lighter to build"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let roots = found.certs.iter().map(|root| Certificate::from_der(root).to_owned());
    let for_requests = TlsConfig::builder()
        .root_certs(RootCerts::Specific(Arc::new(roots.collect())))
        .unversioned_rustls_crypto_provider(provider.clone())
        .build();
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(found.certs);
    let for_sockets = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::Local(error.to_string()))?
        .with_root_certificates(store)
        .with_no_client_auth();
    Ok((for_requests, for_sockets))
}
