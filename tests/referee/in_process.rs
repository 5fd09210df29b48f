//! Test helpers: a server in this process, on a clock that the test moves.

use std::ops::Deref;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use replay2048_record::Moment;
use replay2048_referee::Referee;
use replay2048_referee::server::Clock;

use crate::rig::Site;
use crate::sandbox::Sandbox;

pub(crate) const MINUTE: Duration = Duration::from_secs(60);
pub(crate) const DAY: Duration = Duration::from_secs(86_400);

/// A clock that moves only when a test moves it.
#[derive(Clone, Debug)]
pub(crate) struct TestClock(Arc<Mutex<(Moment, Duration)>>);

impl TestClock {
    pub(crate) fn at(time: Moment) -> Self {
        Self(Arc::new(Mutex::new((time, Duration::ZERO))))
    }

    /// Lets time pass.
    pub(crate) fn advance(&self, by: Duration) {
        let (time, uptime) = &mut *self.0.lock().unwrap();
        (*time, *uptime) = (time.after(by), *uptime + by);
    }

    /// Sets the time of day, as an administrator would.
    pub(crate) fn set(&self, time: Moment) {
        self.0.lock().unwrap().0 = time;
    }
}

impl Clock for TestClock {
    fn now(&self) -> Moment {
        self.0.lock().unwrap().0
    }

    fn uptime(&self) -> Duration {
        self.0.lock().unwrap().1
    }
}

/// A server in this process, on a test's clock.
pub(crate) struct InProcess {
    site: Site,
    running: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl InProcess {
    pub(crate) fn start(sandbox: &Sandbox, clock: &TestClock) -> Self {
        let referee = Referee::open(&sandbox.path("home/referee")).unwrap();
        let server = replay2048_referee::server::Server::bind(referee, "127.0.0.1:0", None);
        let (server, (stop, stopped)) =
            (server.unwrap().with_clock(clock.clone()), mpsc::channel());
        let address = server.address().to_string();
        let thread = thread::spawn(|| server.run(move || _ = stopped.recv()).unwrap());
        Self { site: Site { address }, running: Some((stop, thread)) }
    }
}

impl Deref for InProcess {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

impl Drop for InProcess {
    fn drop(&mut self) {
        let (stop, thread) = self.running.take().unwrap();
        drop(stop);
        thread.join().unwrap();
    }
}
