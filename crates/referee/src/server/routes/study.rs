//! Study: reviews, the engine's view of a board, and the pages for practice, puzzles and opening a replay.

use axum::extract::Path;
use axum::response::Response;
use replay2048_core::{Board, Direction};
use replay2048_record::position;
use replay2048_record::text::json;

use super::context::{JSON, RequestContext};
use crate::server::http_error::HttpError;
use crate::server::services::reviews::ReviewStatus;
use crate::site;
use crate::store::contests::Contest;

/// Refuses a viewer who has a contest in play.
pub(super) fn admit_study(in_play: Option<Contest>) -> Result<(), HttpError> {
    match in_play {
        Some(contest) => Err(HttpError::forbidden(&site::study_is_closed(&contest.terms))),
        None => Ok(()),
    }
}

pub(super) async fn review(
    context: RequestContext,
    Path(key): Path<String>,
) -> Result<Response, HttpError> {
    let game = context.game(&key).await?;
    admit_study(context.contest_in_play_for(&game).await?)?;
    match context.state.services.reviews.request(game).await? {
        // The bytes are counted now, because each request has its own copy, which may wait a long
        // time to be compressed.
        ReviewStatus::Ready(review) => context.send(JSON, context.counted(review.into())?).await,
        ReviewStatus::Waiting(progress) => context.still_working(&progress),
    }
}

/// Reads a board as people write or paste it.
fn read_board(text: &str) -> Result<Board, String> {
    Ok(position::read(text).map_err(|error| error.to_string())?.board)
}

/// `GET /api/positions?board=ROWS&played=LETTER`.
pub(super) async fn position(context: RequestContext) -> Result<Response, HttpError> {
    let board =
        read_board(context.query.get("board").unwrap_or_default()).map_err(HttpError::malformed)?;
    let played =
        context.query.get("played").map(|letter| legal_move(&board, letter)).transpose()?;
    admit_study(context.contest_in_play(Some(board.size())).await?)?;
    match context.state.services.positions.assess(board, played, context.address()).await? {
        Ok(view) => context.render(JSON, move |_| json(&view)).await,
        Err(solving) => context.still_working(&solving),
    }
}

pub(super) fn legal_move(board: &Board, letter: &str) -> Result<Direction, HttpError> {
    let direction = letter.parse().ok().and_then(Direction::from_char);
    let direction = direction.ok_or_else(|| HttpError::malformed("a move is U, R, D or L"))?;
    board
        .slide(direction)
        .map(|_| direction)
        .ok_or_else(|| HttpError::malformed("that move changes nothing"))
}

pub(super) async fn practice(context: RequestContext) -> Result<Response, HttpError> {
    let size = context.query.size().map_err(HttpError::malformed)?;
    let board = context.query.get("board").filter(|text| !text.trim().is_empty()).map(read_board);
    let size = board.as_ref().and_then(|board| board.as_ref().ok()).map_or(size, Board::size);
    if let Some(contest) = context.contest_in_play(Some(size)).await? {
        return context.page(move |page| site::closed_study(page, &contest)).await;
    }
    context.page(move |page| site::practice(page, size, board)).await
}

pub(super) async fn puzzles(context: RequestContext) -> Result<Response, HttpError> {
    if let Some(contest) = context.contest_in_play(None).await? {
        return context.page(move |page| site::closed_study(page, &contest)).await;
    }
    let is_signed_in = context.device().await?.is_some();
    context.page(move |page| site::puzzles(page, is_signed_in)).await
}

pub(super) async fn open(context: RequestContext) -> Result<Response, HttpError> {
    let takes_uploads = context.takes_uploads().await?;
    context.page(move |page| site::open(page, takes_uploads)).await
}
