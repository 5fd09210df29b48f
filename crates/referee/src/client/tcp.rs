//! A TCP connection whose reads end at a deadline.
//!
//! The socket is non-blocking, and waiting is done by polling. A socket's own read timeout will not
//! do: once that has expired, Windows leaves the connection in an undefined state.

use std::io::{self, ErrorKind, Read, Write};
use std::net::ToSocketAddrs;
use std::time::Instant;

use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};

use super::http::CONNECT_TIMEOUT;

/// One token is enough, since each connection has its own `Poll`.
const TOKEN: Token = Token(0);

/// A TCP stream with a read deadline. Past the deadline, a read fails with `WouldBlock` even if
/// bytes keep trickling in, and the connection stays usable.
pub(super) struct Tcp {
    stream: TcpStream,
    poll: Poll,
    events: Events,
    deadline: Instant,
    /// Whether there has been a read since the deadline was set. The first read is allowed even
    /// after the deadline, to take the bytes that have already arrived.
    has_read: bool,
    last_received: Instant,
}

impl Tcp {
    pub(super) fn connect(host: &str, port: u16) -> io::Result<Self> {
        let mut outcome = Err(io::Error::other("its host has no address"));
        for address in (host, port).to_socket_addrs()? {
            outcome = outcome
                .or_else(|_| std::net::TcpStream::connect_timeout(&address, CONNECT_TIMEOUT / 2));
        }
        let stream = outcome?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let (mut stream, poll, now) = (TcpStream::from_std(stream), Poll::new()?, Instant::now());
        poll.registry().register(&mut stream, TOKEN, Interest::READABLE)?;
        Ok(Self {
            stream,
            poll,
            events: Events::with_capacity(1),
            deadline: now + CONNECT_TIMEOUT,
            has_read: false,
            last_received: now,
        })
    }

    pub(super) fn set_read_deadline(&mut self, deadline: Instant) {
        (self.deadline, self.has_read) = (deadline, false);
    }

    /// When bytes last arrived.
    pub(super) fn last_received(&self) -> Instant {
        self.last_received
    }

    /// Repeats an operation until it does not block. Returns `None` if the deadline comes first.
    fn retry_until(
        &mut self,
        deadline: Instant,
        interest: Interest,
        mut operation: impl FnMut(&mut TcpStream) -> io::Result<usize>,
    ) -> io::Result<Option<usize>> {
        loop {
            match operation(&mut self.stream) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome.map(Some),
            }
            let time_left = deadline.saturating_duration_since(Instant::now());
            if time_left.is_zero() {
                return Ok(None);
            }
            self.poll.registry().reregister(&mut self.stream, TOKEN, interest)?;
            match self.poll.poll(&mut self.events, Some(time_left)) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => outcome?,
            }
        }
    }
}

impl Read for Tcp {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::replace(&mut self.has_read, true) && Instant::now() >= self.deadline {
            return Err(ErrorKind::WouldBlock.into());
        }
        let count = self
            .retry_until(self.deadline, Interest::READABLE, |stream| stream.read(buffer))?
            .ok_or(ErrorKind::WouldBlock)?;
        self.last_received = Instant::now();
        Ok(count)
    }
}

impl Write for Tcp {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let deadline = Instant::now() + CONNECT_TIMEOUT;
        // A blocked write means that the connection is dead. It is not reported as `WouldBlock`,
        // which callers take to mean that no message has arrived.
        self.retry_until(deadline, Interest::WRITABLE, |stream| stream.write(bytes))?
            .ok_or_else(|| ErrorKind::TimedOut.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_connection_outlives_its_deadlines_with_no_socket_timeout() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut tcp = Tcp::connect("127.0.0.1", listener.local_addr().unwrap().port()).unwrap();
        let (mut peer, _) = listener.accept().unwrap();
        let mut byte = [0];
        for sent in 0..3 {
            tcp.set_read_deadline(Instant::now() + Duration::from_millis(sent.into()));
            assert_eq!(tcp.read(&mut byte).unwrap_err().kind(), ErrorKind::WouldBlock);
            peer.write_all(&[sent]).unwrap();
            tcp.set_read_deadline(Instant::now() + CONNECT_TIMEOUT);
            tcp.read_exact(&mut byte).unwrap();
            assert_eq!(byte, [sent]);
        }
        let socket = std::net::TcpStream::from(tcp.stream);
        assert_eq!((socket.read_timeout().unwrap(), socket.write_timeout().unwrap()), (None, None));
    }
}
