//! A policy's attempts in a contest. The session runs on another thread, and the policy on the caller's,
//! where its framework's settings apply.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Sender};

use pyo3::prelude::*;
use replay2048_bot::contest::{self, Host, Note, Plan};
use replay2048_bot::{Ending, Player, Position, Row, env};
use replay2048_contest::Link;
use replay2048_core::{Board, Direction, Size};
use replay2048_record::text::printable;
use replay2048_record::{Library, limits};
use replay2048_referee::client::{Entrant, Receipt, Session};

use crate::errors::{ContestError, IllegalActionError, env_error, os_error, value_error, warn};
use crate::game::Replay;
use crate::{arrays, long_work};

enum Request {
    Choose(Board, Sender<Direction>),
    Warn(String),
}

/// Asks the calling thread for each move.
struct Policy(Sender<Request>);

impl Player for Policy {
    fn choose(&mut self, position: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
        let (reply, answer) = mpsc::channel();
        let asked = self.0.send(Request::Choose(position.board, reply));
        asked.ok().and_then(|()| answer.recv().ok()).ok_or(Ending::Interrupted)
    }
}

struct PolicyHost {
    requests: Sender<Request>,
    sealed: Vec<Replay>,
}

impl Host for PolicyHost {
    type Error = contest::Error;

    fn prepare(&mut self, _: Size) -> Result<(), Self::Error> {
        Ok(())
    }

    fn new_player(&mut self) -> Result<Box<dyn Player>, Self::Error> {
        Ok(Box::new(Policy(self.requests.clone())))
    }

    fn check_start(&self, _: &Ending) -> Result<(), Self::Error> {
        Ok(())
    }

    fn report(
        &mut self,
        _: &Row,
        receipt: Option<&Receipt>,
        _: &Session,
    ) -> Result<(), Self::Error> {
        self.sealed.extend(receipt.map(|receipt| receipt.replay.clone().into()));
        Ok(())
    }

    fn note(&mut self, note: Note<'_>) {
        let _ = self.requests.send(Request::Warn(note.to_string()));
    }
}

/// `choose` takes a batch of one board and its mask, and returns one action.
#[pyfunction]
pub(crate) fn play_contest(
    py: Python,
    choose: Py<PyAny>,
    link: &str,
    attempts: u32,
    max_moves: Option<usize>,
    player: &str,
    record: Option<PathBuf>,
) -> PyResult<Vec<Replay>> {
    let mut entrant = Entrant::new(link.parse::<Link>().map_err(value_error)?).bot().name(player);
    if let Some(folder) = record {
        std::fs::create_dir_all(&folder)
            .map_err(|it| os_error(it.kind(), format_args!("{}: {it}", folder.display())))?;
        entrant = entrant.output(folder);
    }
    let library = Library::locate().map_err(|error| ContestError::new_err(error.to_string()))?;
    let plan = Plan { attempts, max_moves: max_moves.unwrap_or(limits::MOVES), warms_up: true };
    let play = |stop: &_, requests| {
        let mut session = Session::join(&entrant, &library).map_err(contest::Error::Session)?;
        let mut host = PolicyHost { requests, sealed: Vec::new() };
        contest::play(&mut session, plan, &mut host, stop).map(|_| host.sealed)
    };
    let played = long_work::run_serving(py, 1, play, |py, request| match request {
        Request::Choose(board, reply) => ask(py, &choose, &board).map(|it| _ = reply.send(it)),
        Request::Warn(note) => warn(py, note),
    })?;
    played.map_err(|error| ContestError::new_err(printable(&error.to_string()).into_owned()))
}

fn ask(py: Python, choose: &Py<PyAny>, board: &Board) -> PyResult<Direction> {
    let boards = arrays::boards(py, board.size(), board.exponents().to_vec());
    let action: i64 =
        choose.call1(py, (boards, arrays::masks(py, board.legal_mask().into())))?.extract(py)?;
    let direction = usize::try_from(action).ok().and_then(|action| Direction::ALL.get(action));
    let &direction = direction.ok_or_else(|| env_error(env::Error::NotAnAction))?;
    let illegal = || IllegalActionError::new_err(Ending::IllegalMove(direction).to_string());
    board.slide(direction).map(|_| direction).ok_or_else(illegal)
}
