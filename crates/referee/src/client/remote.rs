//! A contest's address, the roots that vouch for it, and its plain HTTP routes.

use std::sync::Arc;
use std::time::Duration;

use replay2048_record::seal::ContestName;
use rustls::{ClientConfig, RootCertStore};
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::Error;
use crate::{BaseUrl, Link, Listing, StandingRow};

/// For connecting, and for the first answer.
pub(super) const CONNECT_TIME: Duration = Duration::from_secs(10);
/// For a whole answer, however large.
pub(super) const ANSWER_TIME: Duration = Duration::from_secs(60);
/// The `game` of the longest game takes about 14 MB.
pub(super) const MOST_BYTES: usize = 24 << 20;
const MOST_LISTING_BYTES: usize = 64 << 10;

/// What anyone may ask of a contest's referee. It reaches no other host, and follows no redirect.
#[derive(Clone, Debug)]
pub struct Remote {
    base: BaseUrl,
    contest: ContestName,
    agent: ureq::Agent,
    /// `None` for `http`.
    pub(super) tls: Option<Arc<ClientConfig>>,
}

impl Remote {
    /// For `https`, it trusts the system's roots, or those of `SSL_CERT_FILE` or `SSL_CERT_DIR`.
    pub fn new(link: &Link) -> Result<Self, Error> {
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
        if link.base().to_string().starts_with("https:") {
            let (for_requests, for_sockets) = trust_system_roots()?;
            (config, tls) = (config.tls_config(for_requests), Some(for_sockets.into()));
        }
        let (base, contest) = (link.base().clone(), link.contest());
        Ok(Self { base, contest, agent: config.build().new_agent(), tls })
    }

    /// The contest's terms and key, or `None` from a referee that does not list them.
    pub fn listing(&self) -> Result<Option<Listing>, Error> {
        let body = self.get(&format!("/api/contests/{}", self.contest), MOST_LISTING_BYTES)?;
        Ok(body.and_then(|body| serde_json::from_slice(&body).ok()))
    }

    /// The standings. Show their text through [`printable`](replay2048_record::text::printable).
    pub fn standings(&self) -> Result<Vec<StandingRow>, Error> {
        let body = self.get(&format!("/api/contests/{}/standings", self.contest), MOST_BYTES)?;
        let body = body.ok_or_else(|| Error::protocol("it has no standings"))?;
        let mut rows: Vec<serde_json::Map<_, _>> =
            serde_json::from_slice(&body).map_err(Error::protocol)?;
        // The protocol does not oblige a referee to send these.
        for row in &mut rows {
            for list in ["flags", "evidence", "games"] {
                row.entry(list).or_insert(Vec::<String>::new().into());
            }
            row.entry("unreviewed").or_insert(0.into());
        }
        serde_json::from_value(rows.into()).map_err(Error::protocol)
    }

    /// `None` if there is nothing at that path.
    pub(super) fn get(&self, path: &str, most_bytes: usize) -> Result<Option<Vec<u8>>, Error> {
        let failed = |error| match error {
            ureq::Error::BodyExceedsLimit(_) => Error::protocol("its answer is too large"),
            ureq::Error::Io(cause) => match cause.get_ref().and_then(|it| it.downcast_ref()) {
                Some(refusal) => tls_failure(refusal),
                None => Error::unreachable(cause),
            },
            ureq::Error::Rustls(refusal) => tls_failure(&refusal),
            ureq::Error::Timeout(_) => Error::unreachable("it does not answer in time"),
            other => Error::unreachable(other),
        };
        let mut response = self.agent.get(self.uri(path)?).call().map_err(failed)?;
        match response.status().as_u16() {
            200 => {
                let body = response.body_mut().with_config().limit(most_bytes as u64);
                body.read_to_vec().map(Some).map_err(failed)
            }
            code @ (300..400 | 408 | 429 | 500 | 502..) => Err(Error::status(code)),
            _ => Ok(None),
        }
    }

    pub(super) fn uri(&self, path: &str) -> Result<Uri, Error> {
        format!("{}{path}", self.base).parse().map_err(Error::unreachable)
    }
}

/// Whether adding this to a referee's address gives something below that address.
pub(super) fn is_plain_path(path: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~?=&".contains(&byte);
    path.starts_with('/') && !path.contains("..") && path.bytes().all(is_plain)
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
