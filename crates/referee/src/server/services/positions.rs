//! The engine's view of single boards, for the viewer, for hints and for puzzles.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use governor::Quota;
use replay2048_analysis::json::{ExplanationRow, PositionRow};
use replay2048_analysis::{Engine, Judgement};
use replay2048_core::{Board, Direction};
use serde::Serialize;

use super::tables::Tables;
use crate::limits;
use crate::server::http_error::HttpError;
use crate::server::rate_limit::RateLimit;
use crate::server::worker::{Priority, Worker};

const QUEUED_BOARDS: usize = 64;
/// A table that only has to be opened is ready within this time.
const TABLE_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Positions {
    tables: Arc<Tables>,
    worker: Worker,
    rate_limit: RateLimit,
}

/// A board as `analyze --board --json` prints it, and why a move was bad there.
#[derive(Serialize)]
pub(crate) struct PositionView {
    #[serde(flatten)]
    position: PositionRow,
    why: Option<ExplanationRow>,
    #[serde(skip)]
    pub(crate) judgement: Option<Judgement>,
}

/// What is said while the size's table is being built.
#[derive(Serialize)]
pub(crate) struct Solving {
    /// The share that is done.
    solving: f32,
}

impl Positions {
    pub(super) fn start(tables: Arc<Tables>) -> crate::Result<Self> {
        let worker = Worker::start("positions", Priority::Low, QUEUED_BOARDS)?;
        let [each, overall] =
            [limits::POSITIONS_PER_ADDRESS, limits::POSITIONS_IN_ALL].map(Quota::per_minute);
        let rate_limit = RateLimit::new(each, Some(overall));
        Ok(Self { tables, worker, rate_limit })
    }

    pub(crate) async fn assess(
        &self,
        board: Board,
        played: Option<Direction>,
        from: IpAddr,
    ) -> Result<Result<PositionView, Solving>, HttpError> {
        if !self.rate_limit.allow(from) {
            let message = "too many boards have come in a short time; try again in a minute";
            return Err(HttpError::over_limit(StatusCode::TOO_MANY_REQUESTS, message));
        }
        let size = board.size();
        let Ok(engine) = tokio::time::timeout(TABLE_PATIENCE, self.tables.engine(size)).await
        else {
            return Ok(Err(Solving { solving: self.tables.built(size).unwrap_or(0.0) }));
        };
        self.worker.run(move || Ok(view(engine, &board, played))).await.ok_or_else(HttpError::busy)
    }
}

fn view(mut engine: Engine, board: &Board, played: Option<Direction>) -> PositionView {
    let assessment = engine.assess(board);
    let judgement = played.and_then(|played| Judgement::new(assessment, played));
    let why = judgement.and_then(|judgement| engine.explain(board, &judgement));
    PositionView {
        position: PositionRow::new(board, &assessment, &[]),
        why: why.as_ref().map(ExplanationRow::new),
        judgement,
    }
}
