//! A real referee in this process, behind a proxy whose connections tests can delay or cut.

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
struct Proxy {
    is_held: AtomicBool,
    sockets: Mutex<Vec<TcpStream>>,
}

pub(super) struct TestReferee {
    pub(super) organiser: Referee,
    /// The link to the contest `spring`, which is open to anyone and allows two attempts.
    pub(super) link: Link,
    proxy: Arc<Proxy>,
    server: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    _data: TempDir,
}

impl TestReferee {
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

        let (front, proxy) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Proxy>::default());
        let link = format!("http://{}/c/spring", front.local_addr().unwrap()).parse().unwrap();
        let weak = Arc::downgrade(&proxy);
        thread::spawn(move || {
            for player in front.incoming().flatten() {
                let Some(proxy) = weak.upgrade() else { return };
                let Ok(referee) = TcpStream::connect(address) else { return };
                let copy = |socket: &TcpStream| socket.try_clone().unwrap();
                proxy.sockets.lock().unwrap().push(copy(&player));
                relay(copy(&player), copy(&referee), Arc::default());
                relay(referee, player, proxy);
            }
        });
        Self { organiser, link, proxy, server, _data: data }
    }

    /// Delays or releases what the referee sends. The referee still receives what the player sends.
    pub(super) fn hold(&self, is_held: bool) {
        self.proxy.is_held.store(is_held, Ordering::SeqCst);
    }

    /// Ends every connection, and loses whatever was delayed.
    pub(super) fn cut(&self) {
        for socket in self.proxy.sockets.lock().unwrap().drain(..) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for TestReferee {
    fn drop(&mut self) {
        if let Some((stop, server)) = self.server.take() {
            drop(stop);
            let _ = server.join();
        }
    }
}

fn relay(mut from: TcpStream, mut to: TcpStream, proxy: Arc<Proxy>) {
    thread::spawn(move || {
        let (mut bytes, _) = ([0; 4096], to.set_nodelay(true));
        while let Ok(count @ 1..) = from.read(&mut bytes) {
            while proxy.is_held.load(Ordering::SeqCst) {
                thread::sleep(Duration::from_millis(2));
            }
            if to.write_all(&bytes[..count]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
