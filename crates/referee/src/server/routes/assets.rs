//! Serving scripts, styles and icons. Their folder's name changes when they do, so browsers may cache them
//! for ever.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::context::{PNG, RequestContext, gzip};
use crate::server::http_error::HttpError;
use crate::site::assets;

/// Each file by name, both plain and gzipped.
static FILES: LazyLock<HashMap<&str, [Bytes; 2]>> = LazyLock::new(|| {
    assets::all().map(|(name, bytes)| (name, [bytes.into(), gzip(bytes).into()])).collect()
});

pub(super) async fn file(
    context: RequestContext,
    Path((digest, name)): Path<(String, String)>,
) -> Result<Response, HttpError> {
    let is_current = assets::folder() == format!("assets/{digest}/");
    let file = FILES.get(name.as_str()).filter(|_| is_current);
    let [plain, compressed] = file.ok_or_else(|| HttpError::not_found("there is no such file"))?;
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("png") => PNG,
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
    ];
    if context.accepts_gzip() {
        Ok((headers, [(header::CONTENT_ENCODING, "gzip")], compressed.clone()).into_response())
    } else {
        Ok((headers, plain.clone()).into_response())
    }
}
