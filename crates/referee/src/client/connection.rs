//! One WebSocket connection to a referee. Every operation on it has a timeout.

use std::io::{self, ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use replay2048_contest::protocol::Request;
use rustls::pki_types::ServerName;
use rustls::{ClientConnection, StreamOwned};
use tungstenite::handshake::client::Response;
use tungstenite::http::StatusCode;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{ClientRequestBuilder, HandshakeError, Message, WebSocket};

use super::Error;
use super::http::{Http, MAX_RESPONSE_BYTES, response_error};
use super::tcp::Tcp;

const PATH: &str = "/api/play";
/// The client sends a ping after this much silence.
const PING_AFTER: Duration = Duration::from_secs(3);
/// The connection is considered dead if nothing arrives this long after a ping.
const PONG_TIMEOUT: Duration = Duration::from_secs(7);

pub(super) struct Connection {
    socket: WebSocket<Stream>,
    pinged: Option<Instant>,
}

impl Connection {
    pub(super) fn open(http: &Http, member_token: Option<&str>) -> Result<Self, Error> {
        let uri = http.uri(PATH)?;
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
            .max_message_size(Some(MAX_RESPONSE_BYTES))
            .max_frame_size(Some(MAX_RESPONSE_BYTES));
        let address = uri.to_string().replacen("http", "ws", 1);
        let mut request = ClientRequestBuilder::new(address.parse().map_err(Error::unreachable)?);
        if let Some(token) = member_token {
            request = request.with_header("authorization", format!("Bearer {token}"));
        }
        match tungstenite::client::client_with_config(request, stream, Some(config)) {
            Ok((socket, _)) => Ok(Self { socket, pinged: None }),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(refused_handshake(http, &response))
            }
            Err(HandshakeError::Failure(error)) => Err(websocket_error(error)),
            Err(HandshakeError::Interrupted(_)) => Err(timed_out()),
        }
    }

    pub(super) fn send(&mut self, request: &Request) -> Result<(), Error> {
        self.socket
            .send(Message::text(replay2048_record::text::json(request)))
            .map_err(websocket_error)
    }

    /// Returns the next message, if one arrives by the deadline. It also sends and answers pings.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<Option<String>, Error> {
        self.socket.get_mut().tcp().set_read_deadline(deadline.min(Instant::now() + PING_AFTER));
        loop {
            match self.socket.read() {
                Ok(Message::Text(text)) => return Ok(Some(text.as_str().to_owned())),
                Ok(Message::Close(_)) => return Err(closed()),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                    return self.check_alive().map(|()| None);
                }
                Err(error) => return Err(websocket_error(error)),
            }
        }
    }

    fn check_alive(&mut self) -> Result<(), Error> {
        let last_received = self.socket.get_mut().tcp().last_received();
        match self.pinged.filter(|&pinged| last_received < pinged) {
            Some(pinged) if pinged.elapsed() >= PONG_TIMEOUT => Err(timed_out()),
            None if last_received.elapsed() >= PING_AFTER => {
                self.pinged = Some(Instant::now());
                self.socket.send(Message::Ping(Default::default())).map_err(websocket_error)
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn timed_out() -> Error {
    Error::unreachable("it does not answer in time")
}

fn closed() -> Error {
    Error::unreachable("the connection was closed")
}

/// The error for a refused WebSocket handshake. It is always one that will be retried, since the
/// organiser may fix the proxy during the game.
fn refused_handshake(http: &Http, response: &Response) -> Error {
    let body = response.body().as_deref().unwrap_or_default();
    let mut error = response_error(response.status().as_u16(), body);
    // tungstenite keeps only as much of the body as came with the headers. If a proxy has dropped
    // the `Upgrade` header, a plain request gets the same answer, and is read to its end.
    if error.refusal().is_none() && response.status() == StatusCode::BAD_REQUEST {
        error = http.get_body(PATH).err().unwrap_or(error);
    }
    match error {
        Error::Refused(refusal) => Error::unreachable(refusal),
        other => other,
    }
}

fn websocket_error(error: tungstenite::Error) -> Error {
    use tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
    match error {
        tungstenite::Error::Capacity(_) => Error::protocol("its message is too large"),
        tungstenite::Error::Utf8(_) => Error::protocol("its message is not UTF-8"),
        tungstenite::Error::Protocol(ResetWithoutClosingHandshake) => closed(),
        tungstenite::Error::Io(cause) if cause.kind() == ErrorKind::UnexpectedEof => closed(),
        tungstenite::Error::Io(cause) => Error::unreachable(cause),
        other => Error::unreachable(other),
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
