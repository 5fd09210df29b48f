//! A minimal referee that misbehaves in one chosen way.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use replay2048_contest::protocol::{Tile, game_path};
use replay2048_core::{Deal, Direction, Game, Log, Spawn, Variant};
use replay2048_record::seal::{Attempt, Ending, Signer};
use replay2048_record::{Coding, Moment};
use serde_json::{Value, json};

pub(crate) const TOKEN: &str = "00112233445566778899aabbccddeeff";
const SECRET: [u8; 32] = [7; 32];
/// The move at which a mid-game fault happens.
const FAULTY_MOVE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    /// The referee sends a message that the client does not know.
    IsNewer,
    /// A proxy gives this status and body to the first request for the sealed game.
    ProxyAnswers(&'static str, &'static str),
    /// A proxy gives this status and body to every request for the contest's listing.
    ProxyHidesListing(&'static str, &'static str),
    /// A proxy drops the Upgrade header, so the WebSocket handshake is refused. The refusal comes
    /// in two packets, as it may through a proxy.
    ProxyDropsUpgrade,
    /// The referee forgets the attempt, as with `Denies`, but its listing announces a restore.
    Restores,
    /// The referee stops the attempt after one move, as with `SealsEarlier`, but announces a
    /// restore.
    RestoresEarlier,
    /// The referee answers the first `start` with `malformed`, after a new offer if `offers` is
    /// set.
    CrossesStart { offers: bool },
    /// One move is refused because the disk is full.
    FullDisk,
    /// A move is recorded, but the connection drops before the reply.
    DropsAnswer,
    /// The game is sealed, but the connection drops before the reply.
    DropsSealed,
    /// The connection drops, and all moves but the first are forgotten.
    LosesMoves,
    /// The `sealed` message gives a path outside the site.
    PointsElsewhere,
    /// The tiles come from a secret that does not match the commitment.
    OtherSecret,
    /// The player's nonce is ignored.
    OtherNonce,
    /// The seal has a different nonce from the player's.
    SealsOtherNonce,
    /// The seal is made with a different key.
    OtherKey,
    /// The seal names a different player.
    OtherPlayer,
    /// One tile is not the one that the secret gives.
    PicksTile,
    /// As `PicksTile`, and then that move is forgotten.
    PicksTileAndLosesIt,
    /// The connection drops, and an earlier tile is changed.
    ChangesTile,
    /// A legal move is refused as blocked.
    BlocksMove,
    /// One reply has the wrong score.
    WrongScore,
    /// The sealed game lacks its last moves.
    SealsFewerMoves,
    /// The sealed game cannot be downloaded.
    Withholds,
    /// The connection drops, and the attempt is forgotten.
    Denies,
    /// The referee drops the connection, and seals only the first move, with this ending.
    SealsEarlier(Ending),
    /// An attempt that was already sealed is offered again.
    OffersSealedAttempt,
    /// The offer's board size differs from the listing's.
    OtherSize,
    /// Every HTTP request is redirected.
    Redirects,
    /// Every reply is malformed.
    Garbles,
    /// An error message quotes the player's token.
    EchoesToken,
}

struct Mock {
    fault: Fault,
    fault_has_happened: bool,
    nonce: [u8; 16],
    log: Option<Log>,
    sealed: Option<Vec<u8>>,
}

/// Starts a mock referee, and returns the link to its contest.
pub(crate) fn start(fault: Fault) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let link = format!("http://{}/base/c/spring#{TOKEN}", listener.local_addr().unwrap());
    let mock = Mock { fault, fault_has_happened: false, nonce: [0; 16], log: None, sealed: None };
    let mock = Arc::new(Mutex::new(mock));
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mock = mock.clone();
            thread::spawn(move || serve(stream, &mock));
        }
    });
    link
}

fn serve(mut stream: TcpStream, mock: &Mutex<Mock>) -> Option<()> {
    let mut start = [0; 18];
    while stream.peek(&mut start).ok().filter(|&count| count > 0)? < start.len() {}
    let drops_upgrade = mock.lock().unwrap().fault == Fault::ProxyDropsUpgrade;
    if &start != b"GET /base/api/play" || drops_upgrade {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let (status, body) = mock.lock().unwrap().get(head[0].split(' ').nth(1)?);
        write!(stream, "HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n", body.len()).ok()?;
        if drops_upgrade {
            thread::sleep(Duration::from_millis(20));
        }
        return stream.write_all(&body).ok();
    }
    stream.set_nodelay(true).ok()?;
    let mut socket = tungstenite::accept(stream).ok()?;
    loop {
        if let tungstenite::Message::Text(text) = socket.read().ok()? {
            let replies = mock.lock().unwrap().answer(&serde_json::from_str(&text).unwrap())?;
            replies.iter().try_for_each(|reply| socket.send(reply.to_string().into()).ok())?;
        }
    }
}

fn tile(spawn: Spawn) -> Value {
    json!(Tile::of(spawn, Default::default()))
}

fn other_tile(spawn: Spawn) -> Spawn {
    Spawn::new(spawn.cell(), 6 - spawn.tile()).unwrap()
}

fn error(kind: &str, message: &str) -> Value {
    json!({"type": "error", "kind": kind, "message": message})
}

impl Mock {
    fn get(&mut self, path: &str) -> (&'static str, Vec<u8>) {
        let is_restored = self.fault_has_happened
            && matches!(self.fault, Fault::Restores | Fault::RestoresEarlier);
        let reset = is_restored.then(|| json!({"at": "2026-12-25T18:30:00Z", "cause": "restore"}));
        let size = if self.fault == Fault::OtherSize { "3x3" } else { "4x4" };
        let listing = json!({
            "name": "spring", "size": size, "rules": "classic", "attempts": 1, "count": "best",
            "opens": null, "closes": null, "open_entry": false, "bots": true, "phase": "open",
            "key": Signer::new(&[1; 32]).key().to_string(), "now": Moment::now().to_string(),
            "reset": reset,
        });
        let standings = json!([{
            "rank": 1, "player": "ada", "score": 4, "attempts_used": 1, "flags": [], "evidence": [],
            "games": [], "awaiting_flags": 0, "disqualified": null, "bot": false,
        }]);
        let is_game = path == format!("/base{}", game_path(&Deal::commitment(&SECRET)));
        let refusal = |kind, message| error(kind, message).to_string().into();
        match (path, self.fault, &self.sealed) {
            (_, Fault::Redirects, _) => ("302 Found\r\nlocation: /moved", Vec::new()),
            ("/base/api/play", ..) => {
                ("400 Bad Request", refusal("malformed", "the proxy must pass Upgrade"))
            }
            ("/base/api/contests/spring", Fault::ProxyHidesListing(status, body), _) => {
                (status, body.into())
            }
            ("/base/api/contests/spring", ..) => ("200 OK", listing.to_string().into()),
            ("/base/api/contests/spring/standings", ..) => ("200 OK", standings.to_string().into()),
            (_, Fault::ProxyAnswers(status, body), _) => {
                self.fault = Fault::IsNewer;
                (status, body.into())
            }
            (_, fault, Some(game)) if is_game && fault != Fault::Withholds => {
                ("200 OK", game.clone())
            }
            _ => ("404 Not Found", refusal("not_found", "there is no such sealed game")),
        }
    }

    /// The replies to a message. `None` drops the connection.
    fn answer(&mut self, request: &Value) -> Option<Vec<Value>> {
        Some(vec![match (request["type"].as_str()?, self.fault) {
            (_, Fault::Garbles) => json!({"type": "offer", "attempt": "\x1b[2J"}),
            (_, Fault::EchoesToken) => error("bad_token", &format!("\x1b[2Jnot {TOKEN}")),
            ("hello", Fault::OffersSealedAttempt) => self.attempt_message("offer"),
            ("hello", _) if self.sealed.is_some() => error("no_attempts", "none is left"),
            ("hello", _) if self.log.is_some() => self.game(),
            ("hello", Fault::IsNewer) => {
                return Some(vec![json!({"type": "motd"}), self.attempt_message("offer")]);
            }
            ("hello", _) => self.attempt_message("offer"),
            ("start", Fault::CrossesStart { offers }) if !self.fault_has_happened => {
                self.fault_has_happened = true;
                let offer = offers.then(|| self.attempt_message("offer"));
                return Some(offer.into_iter().chain([error("malformed", "new terms")]).collect());
            }
            ("start", fault) => {
                if fault != Fault::OtherNonce {
                    hex::decode_to_slice(request["nonce"].as_str()?, &mut self.nonce).ok()?;
                }
                self.log = Some(self.deal().start(Variant::default()));
                self.game()
            }
            ("move", _) => self.play(Direction::from_name(request["direction"].as_str()?)?)?,
            _ => self.seal()?,
        }])
    }

    fn secret(&self) -> [u8; 32] {
        if self.fault == Fault::OtherSecret { [8; 32] } else { SECRET }
    }

    fn deal(&self) -> Deal {
        Deal::new(self.secret(), self.nonce)
    }

    fn attempt_message(&self, kind: &str) -> Value {
        let commitment = hex::encode(Deal::commitment(&SECRET));
        json!({"type": kind, "player": "ada", "size": "4x4", "rules": "classic", "attempt": 1, "commitment": commitment})
    }

    fn game(&self) -> Value {
        let (log, mut game) = (self.log.as_ref().unwrap(), self.attempt_message("game"));
        let (end, turns) = (log.play_out().game, log.steps().map(|step| step.turn));
        game["elapsed"] = 0.into();
        game["nonce"] = hex::encode(self.nonce).into();
        game["start"] = log.starting_tiles().into_iter().map(tile).collect();
        game["moves"] = turns
            .map(|turn| json!({"direction": turn.direction.letter(), "spawn": tile(turn.spawn)}))
            .collect();
        (game["board"], game["score"]) = (end.board().rows().into(), end.score().into());
        game
    }

    fn play(&mut self, direction: Direction) -> Option<Value> {
        let (deal, log) = (self.deal(), self.log.as_mut()?);
        let mut game: Game = log.play_out().game;
        let mut spawn = deal.play(&mut game, direction).ok()?.spawn;
        let (number, mut score) = (game.moves(), game.score());
        let is_fault_due =
            number == FAULTY_MOVE && !std::mem::replace(&mut self.fault_has_happened, true);
        let fault = if is_fault_due { Some(self.fault) } else { None };
        match fault {
            Some(Fault::FullDisk) => return Some(error("limit", "the disk is full")),
            Some(Fault::BlocksMove) => return Some(json!({"type": "blocked"})),
            Some(Fault::WrongScore) => score += 4,
            Some(Fault::PicksTile | Fault::PicksTileAndLosesIt) => spawn = other_tile(spawn),
            Some(Fault::DropsAnswer) => {
                log.push(direction, spawn);
                return None;
            }
            Some(Fault::LosesMoves) => {
                log.truncate(1);
                return None;
            }
            Some(Fault::ChangesTile) => {
                let last = log.steps().last()?.turn;
                log.truncate(FAULTY_MOVE - 2);
                log.push(last.direction, other_tile(last.spawn));
                return None;
            }
            Some(Fault::SealsEarlier(_) | Fault::RestoresEarlier) => {
                log.truncate(1);
                self.seal();
                return None;
            }
            Some(Fault::Denies | Fault::Restores) => {
                self.log = None;
                return None;
            }
            _ => {}
        }
        if self.fault == Fault::PicksTileAndLosesIt && deal.first_mismatch(log).is_some() {
            log.truncate(FAULTY_MOVE - 1);
            return None;
        }
        log.push(direction, spawn);
        let letter = direction.letter();
        Some(
            json!({"type": "dealt", "move": number, "direction": letter, "spawn": tile(spawn), "score": score, "over": false}),
        )
    }

    fn seal(&mut self) -> Option<Value> {
        let (fault, moves) = (self.fault, self.log.as_ref()?.moves());
        let player = if fault == Fault::OtherPlayer { "bob" } else { "ada" };
        let nonce = if fault == Fault::SealsOtherNonce { [0; 16] } else { self.nonce };
        let kept = match fault {
            Fault::SealsOtherNonce => 0,
            Fault::PicksTile => FAULTY_MOVE,
            Fault::SealsFewerMoves => FAULTY_MOVE - 1,
            _ => moves.len(),
        };
        let contest = "spring".parse().ok()?;
        let mut attempt =
            Attempt::new(contest, player.into(), 1, (self.secret(), nonce), Moment::now());
        match fault {
            Fault::SealsEarlier(ending) => attempt.ending = ending,
            Fault::RestoresEarlier => attempt.ending = Ending::Stopped,
            _ => {}
        }
        let signer = Signer::new(&[1 + u8::from(fault == Fault::OtherKey); 32]);
        let moves = moves.iter().take(kept).map(|direction| (direction, 0));
        let game = signer.seal(attempt, Variant::default(), moves).unwrap();
        self.sealed = Some(game.to_binary(Coding::Plain));
        let file = match fault {
            Fault::PointsElsewhere => "/../outside".into(),
            _ => game_path(&Deal::commitment(&SECRET)),
        };
        let id = game.id().to_string();
        (!matches!(fault, Fault::DropsSealed | Fault::OffersSealedAttempt)).then(|| json!({"type": "sealed", "ending": "resigned", "score": game.claim(), "id": id, "file": file, "page": format!("/g/{id}")}))
    }
}
