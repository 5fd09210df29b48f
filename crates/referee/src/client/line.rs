//! One WebSocket to a referee, on which nothing waits for ever.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use rustls::pki_types::ServerName;
use rustls::{ClientConnection, StreamOwned};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{HandshakeError, Message, WebSocket};

use super::Error;
use super::http::{CONNECT_TIME, Http, MOST_BYTES};
use crate::protocol::Request;

/// After this long with nothing heard, the line is tested with a ping.
const QUIET: Duration = Duration::from_secs(3);
/// With no answer to that in this time, it is dead.
const PING_TIME: Duration = Duration::from_secs(7);

pub(super) struct Line {
    socket: WebSocket<Stream>,
    pinged: Option<Instant>,
}

impl Line {
    pub(super) fn open(http: &Http) -> Result<Self, Error> {
        let uri = http.uri("/api/play")?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let port = uri.port_u16().unwrap_or(if http.tls.is_some() { 443 } else { 80 });
        let tcp = Tcp::connect(host, port).map_err(Error::unreachable)?;
        let stream = match &http.tls {
            Some(config) => {
                let name = ServerName::try_from(host.to_owned()).map_err(Error::unreachable)?;
                let tls =
                    ClientConnection::new(config.clone(), name).map_err(Error::unreachable)?;
                Stream::Tls(StreamOwned::new(tls, tcp).into())
            }
            None => Stream::Plain(tcp),
        };
        let config = WebSocketConfig::default()
            .read_buffer_size(16 << 10)
            .max_message_size(Some(MOST_BYTES))
            .max_frame_size(Some(MOST_BYTES));
        let address = uri.to_string().replacen("http", "ws", 1);
        match tungstenite::client::client_with_config(address, stream, Some(config)) {
            Ok((socket, _)) => Ok(Self { socket, pinged: None }),
            Err(HandshakeError::Failure(error)) => Err(failed(error)),
            Err(HandshakeError::Interrupted(_)) => Err(silent()),
        }
    }

    pub(super) fn send(&mut self, request: &Request) -> Result<(), Error> {
        self.socket.send(Message::text(replay2048_report::json(request))).map_err(failed)
    }

    /// The next message, if one comes by the deadline. It also answers pings, and sends them.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<Option<String>, Error> {
        let tcp = self.socket.get_mut().tcp();
        (tcp.deadline, tcp.has_looked) = (deadline.min(Instant::now() + QUIET), false);
        loop {
            match self.socket.read() {
                Ok(Message::Text(text)) => return Ok(Some(text.as_str().to_owned())),
                Ok(Message::Close(_)) => return Err(dropped()),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                    return self.check_alive().map(|()| None);
                }
                Err(error) => return Err(failed(error)),
            }
        }
    }

    fn check_alive(&mut self) -> Result<(), Error> {
        let heard = self.socket.get_mut().tcp().heard;
        match self.pinged.filter(|&pinged| heard < pinged) {
            Some(pinged) if pinged.elapsed() >= PING_TIME => Err(silent()),
            None if heard.elapsed() >= QUIET => {
                self.pinged = Some(Instant::now());
                self.socket.send(Message::Ping(Default::default())).map_err(failed)
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn silent() -> Error {
    Error::unreachable("it does not answer in time")
}

fn dropped() -> Error {
    Error::unreachable("the connection was closed")
}

fn failed(error: tungstenite::Error) -> Error {
    use tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
    match error {
        tungstenite::Error::Http(response) => Error::status(response.status().as_u16()),
        tungstenite::Error::Capacity(_) => Error::protocol("its message is too large"),
        tungstenite::Error::Utf8(_) => Error::protocol("its message is not UTF-8"),
        tungstenite::Error::Protocol(ResetWithoutClosingHandshake) => dropped(),
        tungstenite::Error::Io(cause) if cause.kind() == ErrorKind::UnexpectedEof => dropped(),
        tungstenite::Error::Io(cause) => Error::unreachable(cause),
        other => Error::unreachable(other),
    }
}

/// A connection whose reads end at a deadline, even if bytes keep trickling in.
struct Tcp {
    stream: TcpStream,
    deadline: Instant,
    /// One read is allowed after the deadline, to take what has already come.
    has_looked: bool,
    heard: Instant,
}

impl Tcp {
    fn connect(host: &str, port: u16) -> io::Result<Self> {
        let mut outcome = Err(io::Error::other("its host has no address"));
        for address in (host, port).to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIME / 2));
        }
        let (stream, now) = (outcome?, Instant::now());
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(CONNECT_TIME))?;
        Ok(Self { stream, deadline: now + CONNECT_TIME, has_looked: false, heard: now })
    }

    fn read_in_time(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let has_looked = std::mem::replace(&mut self.has_looked, true);
        let left = self.deadline.saturating_duration_since(Instant::now());
        if !left.is_zero() {
            self.stream.set_read_timeout(Some(left))?;
            self.stream.read(buffer)
        } else if has_looked {
            Err(ErrorKind::WouldBlock.into())
        } else {
            self.stream.set_nonblocking(true)?;
            let outcome = self.stream.read(buffer);
            self.stream.set_nonblocking(false).and(outcome)
        }
    }
}

impl Read for Tcp {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.read_in_time(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                // This is how Windows says it.
                Err(error) if error.kind() == ErrorKind::TimedOut => {
                    return Err(ErrorKind::WouldBlock.into());
                }
                outcome => return outcome.inspect(|_| self.heard = Instant::now()),
            }
        }
    }
}

impl Write for Tcp {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A referee that takes nothing is dead, and must not look like one with nothing to say.
        self.stream.write(bytes).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::TimedOut.into(),
            _ => error,
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Stream {
    Plain(Tcp),
    Tls(Box<StreamOwned<ClientConnection, Tcp>>),
}

impl Stream {
    fn tcp(&mut self) -> &mut Tcp {
        match self {
            Self::Plain(tcp) => tcp,
            Self::Tls(tls) => &mut tls.sock,
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(tcp) => tcp.read(buffer),
            Self::Tls(tls) => tls.read(buffer),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(tcp) => tcp.write(bytes),
            Self::Tls(tls) => tls.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(tcp) => tcp.flush(),
            Self::Tls(tls) => tls.flush(),
        }
    }
}
