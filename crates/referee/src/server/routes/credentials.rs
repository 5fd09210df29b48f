//! The tokens that come with a request, and the one cookie that holds a browser's.
//!
//! The cookie has the token of the browser's device, and of any private contests that it has been let into.
//! Scripts cannot read it. Safari purges their storage after a week without a visit, but not such a cookie.

use axum::http::{HeaderValue, header};
use axum::response::Response;

use super::context::RequestContext;

/// Browsers keep no cookie for longer than this. Each visit to the account starts it again.
const COOKIE_SECONDS: u32 = 400 * 24 * 60 * 60;
const MAX_TOKENS: usize = 12;

fn is_token(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl RequestContext {
    /// Browsers share a host's cookies among its ports and paths, so the name has part of the referee's key.
    fn cookie_name(&self) -> String {
        format!("replay2048_{:.8}", self.state.signer.key().to_string())
    }

    /// The tokens in the cookie, unless another site's page made the request.
    pub(super) fn cookie_tokens(&self) -> Vec<String> {
        let headers = self.headers.get_all(header::COOKIE).iter().filter(|_| self.is_own_origin());
        let cookies = headers.flat_map(|header| header.as_bytes().split(|&byte| byte == b';'));
        let cookies =
            cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='));
        let values =
            cookies.filter(|(name, _)| *name == self.cookie_name()).map(|(_, value)| value);
        let tokens = values.flat_map(|value| value.split('.')).filter(|token| is_token(token));
        tokens.take(MAX_TOKENS).map(str::to_owned).collect()
    }

    /// The token in `Authorization: Bearer`, if any, and then those in the cookie.
    pub(super) fn tokens(&self) -> Vec<String> {
        let bearer = self.header("authorization").and_then(|value| value.split_once(' '));
        let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        bearer.map(|(_, token)| token.to_owned()).into_iter().chain(self.cookie_tokens()).collect()
    }

    /// Makes the response set the cookie to these tokens, or delete it if there are none.
    pub(super) fn with_cookie(&self, mut response: Response, tokens: &[String]) -> Response {
        let tokens = tokens.iter().map(|token| token.trim()).filter(|token| is_token(token));
        let value = tokens.take(MAX_TOKENS).collect::<Vec<_>>().join(".");
        let (base, seconds) = (self.base(), if value.is_empty() { 0 } else { COOKIE_SECONDS });
        // A page on plain HTTP, such as the server's own address behind its proxy, cannot set a secure cookie.
        let is_secure = self.header("origin").unwrap_or(&base.to_string()).starts_with("https:");
        let cookie = format!(
            "{}={value}; Path={}/; Max-Age={seconds}; HttpOnly; SameSite=Lax{}",
            self.cookie_name(),
            base.path(),
            if is_secure { "; Secure" } else { "" },
        );
        let cookie = HeaderValue::try_from(cookie).expect("tokens and paths are plain text");
        response.headers_mut().insert(header::SET_COOKIE, cookie);
        response
    }

    /// Makes the response set the cookie again, so that it lasts from now.
    pub(super) fn renewing_cookie(&self, response: Response) -> Response {
        let tokens = self.cookie_tokens();
        if tokens.is_empty() { response } else { self.with_cookie(response, &tokens) }
    }
}
