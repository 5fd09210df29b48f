//! `/api/me/puzzles`: a member's own marked moves, to try again.

use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use replay2048_core::{Board, Direction, Size};
use replay2048_record::Moment;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_with::{As, DisplayFromStr};

use super::context::{RequestContext, json_response, read_json};
use super::study::{admit_study, legal_move};
use crate::limits;
use crate::server::http_error::HttpError;
use crate::server::services::positions::PositionView;
use crate::server::services::reviews::{Progress, ReviewStatus};
use crate::store::puzzles::Puzzle;

/// As much of a review's JSON as puzzles are made from.
#[derive(Deserialize)]
struct Review {
    marks: Vec<Mark>,
    table_missing: bool,
}

#[derive(Deserialize)]
struct Mark {
    #[serde(rename = "move")]
    number: u32,
    played: char,
    share_lost: f32,
    /// The costliest marks have one.
    why: Option<Why>,
}

#[derive(Deserialize)]
struct Why {
    board: Vec<Vec<u64>>,
}

impl Review {
    fn into_puzzles(mut self, game: &str) -> Vec<Puzzle> {
        // Answers are judged by the table, which may not agree with an estimate.
        self.marks.retain(|_| !self.table_missing);
        self.marks.sort_by(|one, other| other.share_lost.total_cmp(&one.share_lost));
        let puzzle = |Mark { number, played, why, .. }| {
            let rows = why?.board;
            let board =
                Board::from_tiles(Size::new(rows.len(), rows.first()?.len())?, &rows.concat())
                    .ok()?;
            Some(Puzzle { game: game.into(), number, board, played: Direction::from_char(played)? })
        };
        self.marks.into_iter().filter_map(puzzle).take(limits::PUZZLES_PER_GAME).collect()
    }
}

/// Gives the puzzle that is due. If none is, it takes more from the member's latest games, and answers 202
/// while one of those is being reviewed.
pub(super) async fn next(context: RequestContext) -> Result<Response, HttpError> {
    context.admit_change()?;
    let member = context.device().await?.ok_or_else(HttpError::signed_out)?.member.id;
    admit_study(context.contest_in_play(None).await?)?;
    loop {
        let now = context.state.clock.now();
        let found = context.state.reader.read(move |db| {
            Ok((
                db.due_puzzle(member, now)?,
                db.next_puzzle_source(member)?,
                db.next_puzzle_time(member)?,
            ))
        });
        let answer = match found.await? {
            (Some((id, Puzzle { game, number, board, played })), ..) => json!({
                "puzzle": {"id": id, "game": game, "move": number, "board": board.rows(), "played": played.letter()},
            }),
            (None, Some(game), _) => match take_puzzles(&context, game).await? {
                Some(progress) => return context.still_working(&progress),
                None => continue,
            },
            (None, None, next) => {
                json!({"puzzle": null, "next": next.map(|next| next.to_string())})
            }
        };
        return Ok(json_response(StatusCode::OK, &answer));
    }
}

/// Stores a game's puzzles, or returns how far its review has come.
async fn take_puzzles(
    context: &RequestContext,
    game: String,
) -> Result<Option<Progress>, HttpError> {
    let status = async { context.state.services.reviews.request(context.game(&game).await?).await };
    let puzzles = match status.await {
        Ok(ReviewStatus::Waiting(progress)) => return Ok(Some(progress)),
        Ok(ReviewStatus::Ready(review)) => {
            let game = game.clone();
            let read = move || {
                serde_json::from_str(&review).map(|review: Review| review.into_puzzles(&game))
            };
            context
                .state
                .workers
                .games
                .run(read)
                .await
                .ok_or_else(HttpError::busy)?
                .unwrap_or_default()
        }
        // The game is too long, or its contest has become private.
        Err(error) if error.status.is_client_error() => Vec::new(),
        Err(error) => return Err(error),
    };
    let store = context.write_as_member(move |tx, device, now| {
        tx.add_puzzles(device.member.id, &game, &puzzles, now).map(Ok)
    });
    store.await.map(|()| None)
}

#[derive(Deserialize)]
struct Answer {
    direction: String,
}

#[derive(Serialize)]
struct Verdict {
    right: bool,
    /// When the puzzle comes back, unless it has been learned.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    due: Option<Moment>,
    /// Its `why` explains the move that was made in the game.
    position: PositionView,
}

pub(super) async fn answer(
    context: RequestContext,
    Path(id): Path<i64>,
    body: Body,
) -> Result<Response, HttpError> {
    context.admit_change()?;
    let Answer { direction } = read_json(body).await?;
    let member = context.device().await?.ok_or_else(HttpError::signed_out)?.member.id;
    admit_study(context.contest_in_play(None).await?)?;
    let puzzle = context.state.reader.read(move |db| db.puzzle(member, id)).await?;
    let Puzzle { board, played, .. } =
        puzzle.ok_or_else(|| HttpError::not_found("you have no such puzzle"))?;
    let answer = legal_move(&board, &direction)?;
    let position = match context
        .state
        .services
        .positions
        .assess(board, Some(played), context.address())
        .await?
    {
        Ok(position) => position,
        Err(solving) => return context.still_working(&solving),
    };
    let right = position.judgement.is_some_and(|mistake| mistake.is_mended_by(answer));
    let due =
        context.write_as_member(move |tx, _, now| tx.answer_puzzle(id, right, now).map(Ok)).await?;
    Ok(json_response(StatusCode::OK, &Verdict { right, due, position }))
}
