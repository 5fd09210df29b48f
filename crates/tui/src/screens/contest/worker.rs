//! The thread that talks to the referee, so that no key or frame waits for the network.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use replay2048_core::Direction;
use replay2048_referee::client::{Error, Event, Session};

use crate::background::task::Waker;

/// While an answer is due, the thread waits on the line, and looks for keys this often.
const KEY_CHECK: Duration = Duration::from_millis(5);
/// Otherwise it waits on the keys, and looks at the line this often.
const LINE_CHECK: Duration = Duration::from_millis(100);
/// On leaving, how long each answer is waited for, and all of them.
const LAST_ANSWER: Duration = Duration::from_secs(2);
const LAST_ANSWERS: Duration = Duration::from_secs(20);

pub(super) enum Order {
    Start,
    Play(Direction),
    Resign,
}

/// An error is the last.
pub(super) type News = Result<Event, Error>;

pub(super) struct Worker {
    orders: Option<Sender<Order>>,
    news: Mutex<Receiver<News>>,
}

impl Worker {
    pub(super) fn start(session: Session, waker: Option<Waker>) -> Self {
        let ((orders, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            work(session, &inbox, |news| {
                let is_heard = outbox.send(news).is_ok();
                waker.iter().for_each(|wake| wake());
                is_heard
            });
        });
        Self { orders: Some(orders), news: news.into() }
    }

    pub(super) fn order(&self, order: Order) {
        // If the thread has ended, its last news says why.
        let _ = self.orders.as_ref().map(|orders| orders.send(order));
    }

    pub(super) fn news(&mut self) -> Vec<News> {
        self.news.get_mut().try_iter().collect()
    }

    /// Lets the moves that are on their way go through, and gives what came of them.
    pub(super) fn finish(&mut self) -> Vec<News> {
        self.orders = None;
        let (news, began) = (self.news.get_mut(), Instant::now());
        let next =
            || (began.elapsed() < LAST_ANSWERS).then(|| news.recv_timeout(LAST_ANSWER).ok())?;
        std::iter::from_fn(next).collect()
    }
}

fn work(mut session: Session, orders: &Receiver<Order>, tell: impl Fn(News) -> bool) {
    let mut is_interrupted = false;
    loop {
        let mut patience = if session.is_busy() { Duration::ZERO } else { LINE_CHECK };
        let is_leaving = loop {
            match orders.recv_timeout(std::mem::take(&mut patience)) {
                Ok(Order::Start) => session.start(),
                Ok(Order::Play(direction)) => session.play(direction),
                Ok(Order::Resign) => session.resign(),
                Err(error) => break error == RecvTimeoutError::Disconnected,
            }
        };
        if is_leaving && (is_interrupted || !session.is_busy()) {
            return;
        }
        let wait = match session.is_busy() {
            true if is_interrupted => LINE_CHECK,
            true => KEY_CHECK,
            false => Duration::ZERO,
        };
        let Some(news) = session.next_event(wait).transpose() else { continue };
        let is_last = news.is_err() || is_leaving && matches!(news, Ok(Event::Sealed(_)));
        match news {
            Ok(Event::Interrupted(_)) => is_interrupted = true,
            Ok(Event::Restored) => is_interrupted = false,
            _ => {}
        }
        if !tell(news) || is_last {
            return;
        }
    }
}
