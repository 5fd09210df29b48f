//! Computing standings and seasons, and any flags that they still lack, on one thread of lower priority
//! than play.
//!
//! That thread never writes to the database: at its priority, it could hold the write lock for a
//! long time.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use parking_lot::Mutex;
use replay2048_contest::series::SeasonRow;
use replay2048_contest::standings::{self, Standing};
use replay2048_contest::teams::{self, TeamRow};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;
use replay2048_record::text::json;
use tokio::sync::oneshot;

use super::Setup;
use crate::Result;
use crate::engines::Engines;
use crate::server::http_error::HttpError;
use crate::server::worker::{Priority, spawn_thread};
use crate::server::writer::WriterHandle;
use crate::site::{self, LinkedStanding, Query};
use crate::store::contests::Contest;
use crate::store::results::{Selection, StandingsPage};
use crate::store::series::StoredSeries;
use crate::store::{Counters, Database};

/// How long a request for standings may spend checking games for flags.
const FLAG_TIME_LIMIT: Duration = Duration::from_millis(500);
/// Whole standings read every entry. After that they rest this many times as long, so that asking non-stop
/// cannot take a core from the players.
const REST_FACTOR: u32 = 4;
/// A season's tables need every result of every round. If there are this many, they are kept for
/// `SEASON_CACHE_TIME`.
const MANY_RESULTS: usize = 5000;
const SEASON_CACHE_TIME: Duration = Duration::from_secs(10);

type Answer = Arc<dyn Any + Send + Sync>;
type Work = Box<dyn FnOnce(&mut Ranker) -> Result<Answer> + Send>;

struct Request {
    /// Requests with the same key that wait together share one answer.
    key: String,
    work: Work,
    reply: oneshot::Sender<Answer>,
}

/// A page of a contest's standings, and its teams.
pub(crate) struct ContestTables {
    pub(crate) players: StandingsPage<LinkedStanding>,
    pub(crate) teams: Vec<TeamRow>,
}

pub(crate) struct SeasonTables {
    /// The numbers of the rounds that they come from.
    pub(crate) rounds: Vec<u32>,
    pub(crate) players: Vec<SeasonRow>,
    pub(crate) teams: Vec<SeasonRow>,
}

pub(crate) struct Standings {
    /// The thread and its queue. It is `None` once the thread has been stopped.
    thread: Mutex<Option<(Sender<Request>, JoinHandle<()>)>>,
    /// No whole standings are worked out before this.
    rests_until: Arc<Mutex<Instant>>,
}

impl Standings {
    /// `to_review` takes the ids of attempts that the standings lack an accuracy for.
    pub(super) fn start(setup: &Setup, to_review: tokio::sync::mpsc::Sender<i64>) -> Result<Self> {
        let ranker = Ranker {
            db: setup.folder.connect_for_server()?,
            signer: setup.folder.signer.clone(),
            writer: setup.writer.clone(),
            engines: setup.folder.engines.clone(),
            to_review,
            seasons: HashMap::new(),
        };
        let (requests, queue) = mpsc::channel();
        let thread = spawn_thread("standings", move || {
            Priority::Reading.apply();
            ranker.work(&queue);
        })?;
        Ok(Self {
            thread: Mutex::new(Some((requests, thread))),
            rests_until: Mutex::new(Instant::now()).into(),
        })
    }

    /// Stops the thread, and waits until it has closed its database connection.
    pub(crate) fn stop(&self) {
        let Some((requests, thread)) = self.thread.lock().take() else { return };
        drop(requests);
        let _ = thread.join();
    }

    async fn compute<T: Clone + Send + Sync + 'static>(
        &self,
        key: String,
        work: impl FnOnce(&mut Ranker) -> Result<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        let (reply, answer) = oneshot::channel();
        let work = Box::new(|ranker: &mut Ranker| Ok(Arc::new(work(ranker)?) as Answer));
        if let Some((requests, _)) = &*self.thread.lock() {
            let _ = requests.send(Request { key, work, reply });
        } else {
            return Err(HttpError::unavailable());
        }
        let answer = answer.await.ok().and_then(|answer| answer.downcast_ref().cloned());
        answer.ok_or_else(HttpError::unavailable)
    }

    /// The rows as a JSON array: all of them, or one page with `per_page`.
    pub(crate) async fn json(
        &self,
        contest: Contest,
        page: Option<(usize, usize)>,
        now: Moment,
    ) -> Result<Bytes, HttpError> {
        let rests_until = self.rests_until.clone();
        if page.is_none() {
            let until = *rests_until.lock();
            tokio::time::sleep_until(until.into()).await;
        }
        self.compute(key("json", &contest, now, page), move |ranker| {
            let started = Instant::now();
            let (db, signer) = (&ranker.db, &ranker.signer);
            let mut rows = match page {
                None => db.standings(signer, &contest, now)?,
                Some((page, per_page)) => {
                    let found = db.standings_page(
                        signer,
                        &contest,
                        &Selection { wants: None, page, per_page },
                        now,
                    )?;
                    if (page - 1) * per_page < found.entrants { found.rows } else { Vec::new() }
                }
            };
            if page.is_none() {
                *rests_until.lock() = Instant::now() + started.elapsed() * REST_FACTOR;
            }
            ranker.examine(&contest, &mut rows)?;
            Ok(Bytes::from(json(&standings::rows(&rows))))
        })
        .await
    }

    pub(crate) async fn teams(
        &self,
        contest: Contest,
        now: Moment,
    ) -> Result<Arc<[TeamRow]>, HttpError> {
        self.compute(key("teams", &contest, now, ()), move |ranker| {
            Ok(ranker.teams(&contest, now)?.into())
        })
        .await
    }

    /// What a contest's page shows for a query.
    pub(crate) async fn page(
        &self,
        contest: Contest,
        query: Query,
        now: Moment,
    ) -> Result<Arc<ContestTables>, HttpError> {
        self.compute(key("page", &contest, now, &query), move |ranker| {
            let wants = |name: &str| query.wants(name);
            let wants = query.is_narrowed().then_some(&wants as &dyn Fn(&str) -> bool);
            let selection =
                Selection { wants, page: query.page, per_page: site::STANDINGS_PER_PAGE };
            let StandingsPage { mut rows, entrants, found } =
                ranker.db.standings_page(&ranker.signer, &contest, &selection, now)?;
            ranker.examine(&contest, &mut rows)?;
            let rows =
                rows.into_iter().map(|row| ranker.linked(&contest, row)).collect::<Result<_>>()?;
            let players = StandingsPage { rows, entrants, found };
            Ok(Arc::new(ContestTables { players, teams: ranker.teams(&contest, now)? }))
        })
        .await
    }

    pub(crate) async fn season(
        &self,
        series: StoredSeries,
        now: Moment,
    ) -> Result<Arc<SeasonTables>, HttpError> {
        self.compute(format!("season {}", series.id), move |ranker| ranker.season(&series, now))
            .await
    }
}

/// A key changes at a close, so that earlier standings are never shown as final.
fn key(kind: &str, contest: &Contest, now: Moment, detail: impl std::fmt::Debug) -> String {
    format!("{kind} {} {} {detail:?}", contest.id, contest.phase(now))
}

struct Ranker {
    db: Database,
    signer: Arc<Signer>,
    writer: WriterHandle,
    engines: Engines,
    to_review: tokio::sync::mpsc::Sender<i64>,
    /// The large seasons by id, each with when it was computed. Any change by the organiser outdates them.
    seasons: HashMap<i64, (Instant, Counters, Arc<SeasonTables>)>,
}

impl Ranker {
    fn work(mut self, queue: &Receiver<Request>) {
        let mut was_failing = false;
        while let Ok(first) = queue.recv() {
            let waiting: Vec<Request> = [first].into_iter().chain(queue.try_iter()).collect();
            let mut answers = HashMap::new();
            for Request { key, work, reply } in
                waiting.into_iter().filter(|it| !it.reply.is_closed())
            {
                let answer = answers.entry(key).or_insert_with(|| work(&mut self));
                match &*answer {
                    Ok(answer) => _ = reply.send(Arc::clone(answer)),
                    Err(error) if !was_failing => {
                        tracing::error!("standings cannot be worked out: {error}")
                    }
                    Err(_) => {}
                }
                was_failing = answer.is_err();
            }
        }
    }

    /// Checks the rows' games for flags, as far as there is time, and asks for their reviews.
    fn examine(&self, contest: &Contest, rows: &mut [Standing]) -> Result<()> {
        // A table that is not loaded yet is left to the background check, which can wait for it.
        if let Some(engine) = self.engines.loaded(contest.terms.size) {
            let checked =
                self.db.check_flags(contest, rows, &engine, Instant::now() + FLAG_TIME_LIMIT)?;
            if !checked.is_empty() {
                // Waiting for the write keeps a game from being checked twice. If it fails, the
                // game is just checked again.
                let _ = self.writer.write_blocking(move |tx| tx.store_flags(&checked));
            }
        }
        for attempt in self.db.unreviewed_attempts(contest, rows).take(self.to_review.capacity()) {
            let _ = self.to_review.try_send(attempt?);
        }
        Ok(())
    }

    /// Adds the links to a player's games, relative to the contest's page.
    fn linked(&self, contest: &Contest, standing: Standing) -> Result<LinkedStanding> {
        let contestant = &standing.contestant;
        let pages = contestant.games.iter().map(|game| {
            let attempt = self.db.attempt_id(contest, &contestant.entrant.name, game.attempt)?;
            Ok(format!("..{}", self.db.attempt_page_path(attempt)?))
        });
        Ok(LinkedStanding { pages: pages.collect::<Result<_>>()?, standing })
    }

    fn teams(&self, contest: &Contest, now: Moment) -> Result<Vec<TeamRow>> {
        if contest.terms.teams.is_none() {
            return Ok(Vec::new());
        }
        Ok(teams::rank(&self.db.placings(&self.signer, contest, now)?, &contest.terms))
    }

    fn season(&mut self, stored: &StoredSeries, now: Moment) -> Result<Arc<SeasonTables>> {
        let (series, counters) = (&stored.listing.series, self.db.counters()?);
        self.seasons
            .retain(|_, (made, then, _)| made.elapsed() < SEASON_CACHE_TIME && *then == counters);
        if let Some((.., tables)) = self.seasons.get(&stored.id) {
            return Ok(tables.clone());
        }
        let rounds = self.db.round_results(&self.signer, self.db.rounds(stored.id)?, now)?;
        let tables = Arc::new(SeasonTables {
            rounds: rounds.iter().map(|round| round.number).collect(),
            players: series.standings(&rounds),
            teams: series.team_standings(&rounds),
        });
        if rounds.iter().map(|round| round.placings.len()).sum::<usize>() >= MANY_RESULTS {
            self.seasons.insert(stored.id, (Instant::now(), counters, tables.clone()));
        }
        Ok(tables)
    }
}
