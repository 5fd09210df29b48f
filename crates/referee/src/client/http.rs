//! Requests to one address, with limits on time and size, and the roots that vouch for it.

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

/// For connecting, and for the first answer.
pub(super) const CONNECT_TIME: Duration = Duration::from_secs(10);
/// For a whole answer, however large.
pub(super) const ANSWER_TIME: Duration = Duration::from_secs(60);
/// The `game` of the longest game takes about 14 MB.
pub(super) const MOST_BYTES: usize = 24 << 20;
/// More than any `error` of a referee takes.
pub(super) const MOST_REFUSAL_BYTES: usize = 16 << 10;
/// A larger body waits for the server's consent, or a refusal could be lost in a broken pipe.
const MOST_UNANNOUNCED_BYTES: usize = 64 << 10;

/// It reaches no other host, and follows no redirect.
#[derive(Clone, Debug)]
pub(super) struct Http {
    base: BaseUrl,
    agent: ureq::Agent,
    /// `None` for `http`.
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
            .timeout_resolve(Some(CONNECT_TIME))
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_recv_response(Some(CONNECT_TIME))
            .timeout_global(Some(ANSWER_TIME));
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
        self.agent.get(self.uri(path)?).call().map_err(failed)
    }

    /// The body of a successful answer. Any other answer is a [`failure`].
    pub(super) fn ask(&self, path: &str, most_bytes: usize) -> Result<Vec<u8>, Error> {
        // The referee must not be held to an old answer from a proxy's cache.
        let request = self.agent.get(self.uri(path)?).header("cache-control", "no-cache");
        let mut response = request.call().map_err(failed)?;
        match response.status().as_u16() {
            200 => read_body(&mut response, most_bytes),
            status => {
                let body = read_body(&mut response, MOST_REFUSAL_BYTES).unwrap_or_default();
                Err(failure(status, &body))
            }
        }
    }

    /// The server may work for a while before it answers.
    pub(super) fn post(&self, path: &str, body: &[u8]) -> Result<Response<Body>, Error> {
        let mut request = self.agent.post(self.uri(path)?).content_type("application/octet-stream");
        if body.len() > MOST_UNANNOUNCED_BYTES {
            request = request.header("expect", "100-continue");
        }
        request.config().timeout_recv_response(None).build().send(body).map_err(failed)
    }
}

/// An unsuccessful answer is the referee's own only if its body is the protocol's `error`.
pub(super) fn failure(status: u16, body: &[u8]) -> Error {
    match serde_json::from_slice(body) {
        Ok(Reply::Error(refusal)) => {
            Error::Refused(refusal.kind.saying(short_line(refusal.message)))
        }
        _ => Error::status(status),
    }
}

pub(super) fn read_body(
    response: &mut Response<Body>,
    most_bytes: usize,
) -> Result<Vec<u8>, Error> {
    response.body_mut().with_config().limit(most_bytes as u64).read_to_vec().map_err(failed)
}

fn failed(error: ureq::Error) -> Error {
    match error {
        ureq::Error::BodyExceedsLimit(_) => Error::protocol("its answer is too large"),
        ureq::Error::Io(cause) => match cause.get_ref().and_then(|it| it.downcast_ref()) {
            Some(refusal) => tls_failure(refusal),
            None => Error::unreachable(cause),
        },
        ureq::Error::Rustls(refusal) => tls_failure(&refusal),
        ureq::Error::Timeout(_) => Error::unreachable("it does not answer in time"),
        other => Error::unreachable(other),
    }
}

fn tls_failure(error: &rustls::Error) -> Error {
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
