//! A real referee in this process, behind a line that tests can hold up or cut.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use replay2048_contest::{Link, Terms};
use replay2048_referee::Referee;
use replay2048_referee::server::Server;
use tempfile::TempDir;

#[derive(Default)]
struct Line {
    is_held: AtomicBool,
    ends: Mutex<Vec<TcpStream>>,
}

pub(super) struct Venue {
    pub(super) organiser: Referee,
    /// To the contest `spring`, which is open to anyone and allows two attempts.
    pub(super) link: Link,
    line: Arc<Line>,
    server: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    _data: TempDir,
}

impl Venue {
    pub(super) fn open(change: impl FnOnce(&mut Terms)) -> Self {
        let data = tempfile::tempdir().unwrap();
        let open = || Referee::open(&data.path().join("referee")).unwrap();
        let (organiser, mut terms) = (open(), Terms::new("spring".parse().unwrap()));
        (terms.open_entry, terms.attempts) = (true, 2.try_into().ok());
        change(&mut terms);
        organiser.create(&terms).unwrap();
        let server = Server::bind(open(), "127.0.0.1:0", None).unwrap();
        let (address, (stop, stopped)) = (server.address(), mpsc::channel());
        let wait = move || stopped.recv().unwrap_or_default();
        let server = Some((stop, thread::spawn(|| server.run(wait).unwrap())));

        let (front, line) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Line>::default());
        let link = format!("http://{}/c/spring", front.local_addr().unwrap()).parse().unwrap();
        let weak = Arc::downgrade(&line);
        thread::spawn(move || {
            for player in front.incoming().flatten() {
                let Some(line) = weak.upgrade() else { return };
                let Ok(referee) = TcpStream::connect(address) else { return };
                let copy = |end: &TcpStream| end.try_clone().unwrap();
                line.ends.lock().unwrap().push(copy(&player));
                relay(copy(&player), copy(&referee), Arc::default());
                relay(referee, player, line);
            }
        });
        Self { organiser, link, line, server, _data: data }
    }

    /// Holds up what the referee says. It still hears the player.
    pub(super) fn hold(&self, is_held: bool) {
        self.line.is_held.store(is_held, Ordering::SeqCst);
    }

    /// Ends every connection, losing whatever is held up.
    pub(super) fn cut(&self) {
        for end in self.line.ends.lock().unwrap().drain(..) {
            let _ = end.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Venue {
    fn drop(&mut self) {
        if let Some((stop, server)) = self.server.take() {
            drop(stop);
            let _ = server.join();
        }
    }
}

fn relay(mut from: TcpStream, mut to: TcpStream, line: Arc<Line>) {
    thread::spawn(move || {
        let (mut bytes, _) = ([0; 4096], to.set_nodelay(true));
        while let Ok(count @ 1..) = from.read(&mut bytes) {
            while line.is_held.load(Ordering::SeqCst) {
                thread::sleep(Duration::from_millis(2));
            }
            if to.write_all(&bytes[..count]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
