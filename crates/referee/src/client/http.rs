//! HTTP requests to one server, with time and size limits, and the TLS configuration for them.

use std::sync::Arc;
use std::time::Duration;

use replay2048_contest::BaseUrl;
use replay2048_contest::protocol::Reply;
use rustls::{ClientConfig, RootCertStore};
use ureq::Body;
use ureq::http::{Response, Uri};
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
pub(super) const MAX_REFUSAL_BYTES: usize = 16 << 10;
/// A larger body is sent with `Expect: 100-continue`. Otherwise the server's refusal could be lost
/// in a broken pipe.
const MAX_BYTES_WITHOUT_EXPECT: usize = 64 << 10;

/// An HTTP client for one server. It contacts no other host, and follows no redirect.
#[derive(Clone, Debug)]
pub(super) struct Http {
    base: BaseUrl,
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
        Ok(Self { base: base.clone(), agent: config.build().new_agent(), tls })
    }

    pub(super) fn uri(&self, path: &str) -> Result<Uri, Error> {
        format!("{}{path}", self.base).parse().map_err(Error::unreachable)
    }

    pub(super) fn get(&self, path: &str) -> Result<Response<Body>, Error> {
        self.agent.get(self.uri(path)?).call().map_err(request_error)
    }

    /// Returns the body of a successful response. Any other response becomes a [`response_error`].
    pub(super) fn get_body(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, Error> {
        // A stale response from a proxy's cache could make an honest referee seem to contradict
        // itself.
        let request = self.agent.get(self.uri(path)?).header("cache-control", "no-cache");
        let mut response = request.call().map_err(request_error)?;
        match response.status().as_u16() {
            200 => read_body(&mut response, max_bytes),
            status => {
                let body = read_body(&mut response, MAX_REFUSAL_BYTES).unwrap_or_default();
                Err(response_error(status, &body))
            }
        }
    }

    /// Posts a body. The response's headers have no timeout of their own, since the server may work
    /// for a while before it answers.
    pub(super) fn post(&self, path: &str, body: &[u8]) -> Result<Response<Body>, Error> {
        let mut request = self.agent.post(self.uri(path)?).content_type("application/octet-stream");
        if body.len() > MAX_BYTES_WITHOUT_EXPECT {
            request = request.header("expect", "100-continue");
        }
        request.config().timeout_recv_response(None).build().send(body).map_err(request_error)
    }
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
