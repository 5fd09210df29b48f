//! The load: players who each wait for one answer before the next move, and start again at the end.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use replay2048_contest::protocol::{Dealt, Reply};
use replay2048_core::{Board, Direction};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, Utf8Bytes};

/// A move that is not answered in this time is lost.
const MOVE_TIMEOUT: Duration = Duration::from_secs(10);
/// The moves in order of preference. They push tiles into a corner, so a game lasts about 200
/// moves.
const MOVES: [(Direction, &str); 4] = [
    (Direction::Left, r#"{"type":"move","direction":"L"}"#),
    (Direction::Down, r#"{"type":"move","direction":"D"}"#),
    (Direction::Right, r#"{"type":"move","direction":"R"}"#),
    (Direction::Up, r#"{"type":"move","direction":"U"}"#),
];

struct Player {
    socket: WebSocketStream<TcpStream>,
    /// The board and the number of moves. It is `None` for a connection to the echo server.
    game: Option<(Board, usize)>,
    commitment: [u8; 32],
}

impl Player {
    async fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let config = Some(WebSocketConfig::default().read_buffer_size(1 << 10));
        let opening = tokio_tungstenite::client_async_with_config(
            format!("ws://{address}/api/play"),
            stream,
            config,
        );
        Self { socket: opening.await.unwrap().0, game: None, commitment: [0; 32] }
    }

    async fn send(&mut self, text: impl Into<Utf8Bytes>) {
        self.socket.send(Message::text(text)).await.unwrap();
    }

    async fn receive(&mut self) -> Option<Utf8Bytes> {
        loop {
            if let Message::Text(text) = self.socket.next().await?.ok()? {
                return Some(text);
            }
        }
    }

    /// Reads until the next `game` message, and accepts any offer on the way.
    async fn await_game(&mut self) {
        loop {
            match serde_json::from_str(&self.receive().await.unwrap()).unwrap() {
                Reply::Offer(_) => {
                    self.send(format!(r#"{{"type":"start","nonce":"{:032}"}}"#, 0)).await
                }
                Reply::Sealed(_) => {}
                Reply::Game(game) => {
                    let board = Board::from_tiles(game.info.size, &game.board.concat()).unwrap();
                    self.commitment = game.info.commitment;
                    return self.game = Some((board, game.moves.len()));
                }
                _ => panic!("the referee refused"),
            }
        }
    }

    /// Makes a move, and returns the time until its answer, or `None` if the move was lost.
    async fn make_move(&mut self) -> Option<Duration> {
        let legal = |(direction, text): (Direction, &'static str)| {
            Some((self.game?.0.slide(direction)?.board, text))
        };
        let (slid, text) = MOVES.into_iter().find_map(legal).unzip();
        let sent = Instant::now();
        self.send(Utf8Bytes::from_static(text.unwrap_or(MOVES[0].1))).await;
        let answer = timeout(MOVE_TIMEOUT, self.receive()).await.ok()??;
        let time = sent.elapsed();
        if let (Some(slid), Some((_, moves))) = (slid, self.game) {
            let dealt =
                Dealt::deserialize(&mut serde_json::Deserializer::from_str(&answer)).ok()?;
            assert_eq!(dealt.number, moves + 1);
            self.game = Some((slid.with_spawn(dealt.spawn.spawn(slid.size())?)?, dealt.number));
            if dealt.over {
                self.await_game().await;
            }
        }
        Some(time)
    }
}

pub(crate) struct Players(Vec<Player>);

pub(crate) struct Measurement {
    /// The response times, sorted.
    times: Vec<Duration>,
    span: Duration,
    pub(crate) lost: usize,
}

impl Measurement {
    pub(crate) fn per_second(&self) -> f64 {
        self.times.len() as f64 / self.span.as_secs_f64()
    }

    pub(crate) fn percentile(&self, share: f64) -> Duration {
        self.times[((self.times.len() - 1) as f64 * share) as usize]
    }
}

impl Players {
    pub(crate) async fn echoed(address: &str, count: usize) -> Self {
        let mut players = Vec::new();
        for _ in 0..count {
            players.push(Player::connect(address).await);
        }
        Self(players)
    }

    pub(crate) async fn refereed(address: &str, tokens: &[String]) -> Self {
        let mut players = Self::echoed(address, tokens.len()).await;
        let enter = |index: usize, mut player: Player| {
            let hello = format!(
                r#"{{"type":"hello","version":1,"contest":"cup","token":"{}"}}"#,
                tokens[index]
            );
            async move {
                player.send(hello).await;
                player.await_game().await;
                (player, ())
            }
        };
        players.each(enter).await;
        players
    }

    async fn each<T, F>(&mut self, work: impl Fn(usize, Player) -> F) -> Vec<T>
    where
        F: Future<Output = (Player, T)> + Send + 'static,
        T: Send + 'static,
    {
        let tasks: Vec<_> = self
            .0
            .drain(..)
            .enumerate()
            .map(|(index, player)| tokio::spawn(work(index, player)))
            .collect();
        let outcomes;
        (self.0, outcomes) =
            futures_util::future::join_all(tasks).await.into_iter().map(Result::unwrap).unzip();
        outcomes
    }

    /// Plays for `span`. Each player moves once per `pace`, staggered evenly. With no `pace`, each
    /// moves as soon as it is answered.
    pub(crate) async fn play(&mut self, pace: Option<Duration>, span: Duration) -> Measurement {
        let (started, count) = (Instant::now(), self.0.len() as u32);
        let play = |index: usize, mut player: Player| async move {
            let (mut times, mut due) =
                (Vec::new(), started + pace.unwrap_or_default() * index as u32 / count);
            while due < started + span {
                if pace.is_some() {
                    sleep_until(due).await;
                }
                times.push(player.make_move().await);
                due = pace.map_or_else(Instant::now, |pace| due + pace);
            }
            (player, times)
        };
        let all = self.each(play).await.concat();
        let (span, mut times): (_, Vec<_>) =
            (started.elapsed(), all.iter().flatten().copied().collect());
        times.sort_unstable();
        Measurement { lost: all.len() - times.len(), times, span }
    }

    /// Adds that many sealed games for each player.
    pub(crate) async fn resign_each(&mut self, games: usize) {
        let resign = |_, mut player: Player| async move {
            for _ in 0..games {
                player.send(r#"{"type":"resign"}"#).await;
                player.await_game().await;
            }
            (player, ())
        };
        self.each(resign).await;
    }

    /// The commitments of the attempts under way.
    pub(crate) fn commitments(&self) -> impl Iterator<Item = [u8; 32]> {
        self.0.iter().map(|player| player.commitment)
    }

    pub(crate) fn count_differing(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).filter(|(one, other)| one.game != other.game).count()
    }
}
