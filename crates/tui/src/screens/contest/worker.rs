//! The thread that talks to the referee, so that no key or frame waits for the network.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use replay2048_core::Direction;
use replay2048_referee::client::{Error, Event, Session};

use crate::background::task::Waker;

/// While an answer is due, the thread blocks on the connection, and checks for commands this often.
const COMMAND_POLL: Duration = Duration::from_millis(5);
/// Otherwise the thread blocks on commands, and checks the connection this often.
const CONNECTION_POLL: Duration = Duration::from_millis(100);
/// When the player leaves, the screen waits this long for each outstanding answer.
const FINAL_ANSWER_TIMEOUT: Duration = Duration::from_secs(2);
/// It waits no longer than this for all of them.
const FINISH_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) enum Command {
    Start,
    Play(Direction),
    Resign,
}

/// What the thread sends to the screen. After an error, it sends nothing more.
pub(super) type WorkerEvent = Result<Event, Error>;

pub(super) struct Worker {
    commands: Option<Sender<Command>>,
    events: Mutex<Receiver<WorkerEvent>>,
}

impl Worker {
    pub(super) fn start(session: Session, waker: Option<Waker>) -> Self {
        let ((commands, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            work(session, &inbox, |event| {
                let is_received = outbox.send(event).is_ok();
                waker.iter().for_each(|wake| wake());
                is_received
            });
        });
        Self { commands: Some(commands), events: events.into() }
    }

    pub(super) fn send(&self, command: Command) {
        // If the thread has ended, its last event says why.
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
    }

    pub(super) fn events(&mut self) -> Vec<WorkerEvent> {
        self.events.get_mut().try_iter().collect()
    }

    /// Waits for the answers to the moves that were already sent, and returns the remaining events.
    pub(super) fn finish(&mut self) -> Vec<WorkerEvent> {
        self.commands = None;
        let (events, began) = (self.events.get_mut(), Instant::now());
        let next = || {
            if began.elapsed() < FINISH_TIMEOUT {
                events.recv_timeout(FINAL_ANSWER_TIMEOUT).ok()
            } else {
                None
            }
        };
        std::iter::from_fn(next).collect()
    }
}

fn work(mut session: Session, commands: &Receiver<Command>, send: impl Fn(WorkerEvent) -> bool) {
    let mut is_interrupted = false;
    loop {
        let mut timeout = if session.is_busy() { Duration::ZERO } else { CONNECTION_POLL };
        let is_leaving = loop {
            match commands.recv_timeout(std::mem::take(&mut timeout)) {
                Ok(Command::Start) => session.start(),
                Ok(Command::Play(direction)) => session.play(direction),
                Ok(Command::Resign) => session.resign(),
                Err(error) => break error == RecvTimeoutError::Disconnected,
            }
        };
        if is_leaving && (is_interrupted || !session.is_busy()) {
            return;
        }
        let wait = match session.is_busy() {
            true if is_interrupted => CONNECTION_POLL,
            true => COMMAND_POLL,
            false => Duration::ZERO,
        };
        let Some(event) = session.next_event(wait).transpose() else { continue };
        let is_last = event.is_err() || is_leaving && matches!(event, Ok(Event::Sealed(_)));
        match event {
            Ok(Event::Interrupted(_)) => is_interrupted = true,
            Ok(Event::Restored) => is_interrupted = false,
            _ => {}
        }
        if !send(event) || is_last {
            return;
        }
    }
}
