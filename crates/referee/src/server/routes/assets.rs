//! Scripts and styles. Their folder's name changes when they do, so browsers keep them for good.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::context::{RequestContext, gzip};
use crate::server::failure::Failure;
use crate::site::assets;

/// Each one as it is, and compressed.
static FILES: LazyLock<HashMap<&str, [Bytes; 2]>> = LazyLock::new(|| {
    assets::all().map(|(name, bytes)| (name, [bytes.into(), gzip(bytes).into()])).collect()
});

pub(super) async fn file(
    context: RequestContext,
    Path((digest, name)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let is_current = assets::folder() == format!("assets/{digest}/");
    let file = FILES.get(name.as_str()).filter(|_| is_current);
    let [plain, compressed] = file.ok_or_else(|| Failure::not_found("there is no such file"))?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
    ];
    Ok(match context.takes_gzip() {
        true => (headers, [(header::CONTENT_ENCODING, "gzip")], compressed.clone()).into_response(),
        false => (headers, plain.clone()).into_response(),
    })
}
