//! The front, contest and watch pages.

use axum::extract::Path;
use axum::response::Response;

use super::visit::Visit;
use crate::server::failed::Failed;
use crate::site;

pub(super) async fn front(visit: Visit) -> Result<Response, Failed> {
    let words = format!("{} playing", visit.shared.playing().await?.len());
    visit.page(site::problem("./", "replay2048", &words)).await
}

pub(super) async fn contest(visit: Visit, Path(name): Path<String>) -> Result<Response, Failed> {
    let terms = visit.shared.contest(&name).await?.terms;
    visit.page(site::problem("../", terms.name.as_str(), &terms.count.in_words())).await
}

pub(super) async fn watch(
    visit: Visit,
    Path(commitment): Path<String>,
) -> Result<Response, Failed> {
    visit.page(site::problem("../", "Watch", &commitment)).await
}
