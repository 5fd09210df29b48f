//! Our client, while the organiser restores, voids, edits and deletes. It must not take any of that
//! for a dishonest referee.

use std::time::Duration;

use replay2048_contest::ResetCause;
use replay2048_contest::protocol::{AttemptInfo, RefusalKind};
use replay2048_core::Direction;
use replay2048_record::Library;
use replay2048_record::seal::Ending;
use replay2048_referee::client::{Entrant, Error, Event, Loss, Notice, Receipt, Session};
use rustix::process::Signal;

use crate::rig::{Server, cup, eventually};
use crate::sandbox::Sandbox;

struct Client(Session);

impl Client {
    /// Joins as ada. `path` is what follows `/c/` in the link.
    fn join(sandbox: &Sandbox, server: &Server, path: &str) -> Self {
        let link = format!("http://{}/c/{path}", server.address).parse().unwrap();
        let library = Library::at(sandbox.path("player"));
        Self(Session::join(&Entrant::new(link).name("ada"), &library).unwrap())
    }

    /// Returns the next event. It skips interruptions, whose number depends on timing.
    fn next(&mut self) -> Result<Event, Error> {
        eventually(|| match self.0.next_event(Duration::from_millis(50)) {
            Ok(Some(Event::Interrupted(_) | Event::Restored)) => None,
            other => other.transpose(),
        })
    }

    #[track_caller]
    fn offer(&mut self) -> AttemptInfo {
        match self.next() {
            Ok(Event::Offer(info)) => *info,
            other => panic!("no offer: {other:?}"),
        }
    }

    #[track_caller]
    fn notice(&mut self) -> Notice {
        match self.next() {
            Ok(Event::Notice(notice)) => notice,
            other => panic!("no notice: {other:?}"),
        }
    }

    /// Expects a notice of a loss. Returns it with the number of moves in the player's own record.
    #[track_caller]
    fn loss(&mut self) -> (Loss, usize) {
        let Notice::Lost(loss) = self.notice() else { panic!("no loss") };
        let moves = replay2048_record::open(&loss.file).unwrap().replay.log().moves().len();
        (*loss, moves)
    }

    #[track_caller]
    fn receipt(&mut self) -> Receipt {
        match self.next() {
            Ok(Event::Sealed(receipt)) => *receipt,
            other => panic!("no receipt: {other:?}"),
        }
    }

    fn start(&mut self) -> &mut Self {
        self.0.start();
        assert!(matches!(self.next(), Ok(Event::Game(_))));
        self
    }

    fn play(&mut self, moves: usize) {
        for _ in 0..moves {
            let board = *self.0.turn().unwrap().board();
            self.0.play(
                Direction::ALL
                    .into_iter()
                    .find(|&direction| board.slide(direction).is_some())
                    .unwrap(),
            );
            assert!(matches!(self.next(), Ok(Event::Dealt(_))));
        }
    }

    fn resign(&mut self) -> Receipt {
        self.0.resign();
        self.receipt()
    }
}

/// Starts a server, and a client for ada that has an offer in the contest `cup`.
fn invited(options: &str) -> (Sandbox, Server, Client) {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = cup(&sandbox, options, "ada").remove(0);
    let mut client = Client::join(&sandbox, &server, &format!("cup#{token}"));
    client.offer();
    (sandbox, server, client)
}

fn restore(sandbox: &Sandbox, server: Server) -> Server {
    let address = server.address.clone();
    server.stop(Signal::TERM);
    sandbox.run("restore saved").exits(0);
    Server::start_at(sandbox, &address)
}

#[test]
fn a_restore_leaves_a_shorter_receipt_and_the_players_own_record() {
    let (sandbox, server, mut client) = invited("");
    client.start().play(2);
    sandbox.run("backup saved").exits(0);
    client.play(3);
    let _server = restore(&sandbox, server);

    let (loss, moves) = client.loss();
    assert_eq!((loss.cause, loss.sealed_moves, moves), (ResetCause::Restore, Some(2), 5));
    assert_eq!(client.receipt().seal.attempt.ending, Ending::Stopped);
    assert_eq!(client.offer().attempt, 2);
    client.start().resign();
}

#[test]
fn an_attempt_that_a_restore_lost_is_offered_again_and_earlier_receipts_stay() {
    let (sandbox, server, mut client) = invited("");
    sandbox.run("backup saved").exits(0);
    let first = client.start().resign();
    client.offer();
    client.start().play(3);
    let _server = restore(&sandbox, server);

    let (loss, moves) = client.loss();
    assert_eq!((loss.attempt, loss.sealed_moves, moves), (2, None, 3));
    assert_eq!(client.offer().attempt, 1);
    let second = client.start().resign();
    assert!(first.file != second.file && first.file.is_file());
}

#[test]
fn a_player_whom_a_restore_lost_joins_again_or_is_told_to_ask_for_a_link() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    sandbox.run("contest new cup").exits(0);
    sandbox.run("backup saved").exits(0);
    let link = sandbox.run("contest invite cup ada --json").exits(0).row();
    let paths = [format!("cup#{}", link["token"].as_str().unwrap()), "lobby".into()];
    let [mut invited, mut entrant] = paths.map(|path| Client::join(&sandbox, &server, &path));
    for client in [&mut invited, &mut entrant] {
        client.offer();
        client.start().play(1);
    }
    drop(entrant);
    let server = restore(&sandbox, server);

    assert_eq!(invited.loss().1, 1);
    assert!(invited.next().unwrap_err().to_string().ends_with("ask the organiser for a new link"));
    let mut entrant = Client::join(&sandbox, &server, "lobby");
    assert_eq!((entrant.loss().1, entrant.notice()), (1, Notice::JoinedAgain));
    assert_eq!(entrant.offer().player, "ada");
    drop(entrant);
    Client::join(&sandbox, &server, "lobby").offer();
}

#[test]
fn a_voided_attempt_is_stopped_and_another_is_offered() {
    let (sandbox, _server, mut client) = invited("--attempts 1");
    client.start().play(2);
    sandbox.run("contest void cup ada 1 --why drill").exits(0);
    let receipt = client.receipt();
    assert_eq!((receipt.seal.attempt.ending, receipt.game.moves()), (Ending::Stopped, 2));
    let offer = client.offer();
    assert_eq!((offer.attempt, offer.attempts), (2, 2.try_into().ok()));
}

#[test]
fn a_player_who_is_uninvited_in_mid_game_gets_the_receipt_and_stays_out() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let mut client = Client::join(&sandbox, &server, "lobby");
    client.offer();
    client.start().play(2);
    sandbox.run("contest uninvite lobby ada").exits(0);
    assert_eq!(client.receipt().seal.attempt.ending, Ending::Stopped);
    assert_eq!(client.next().unwrap_err().refusal(), Some(RefusalKind::BadToken));

    let entrant = Entrant::new(format!("http://{}/c/lobby", server.address).parse().unwrap());
    let refusal = Session::join(&entrant, &Library::at(sandbox.path("player"))).unwrap_err();
    assert!(refusal.to_string().ends_with("ask the organiser for a new link"), "{refusal}");
}

#[test]
fn a_player_who_is_uninvited_before_playing_does_not_join_again_by_name() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    Client::join(&sandbox, &server, "lobby").offer();
    sandbox.run("contest uninvite lobby ada").exits(0);

    let entrant = Entrant::new(format!("http://{}/c/lobby", server.address).parse().unwrap());
    let refusal = Session::join(&entrant, &Library::at(sandbox.path("player"))).unwrap_err();
    assert_eq!(refusal.refusal(), Some(RefusalKind::BadToken));
}

#[test]
fn a_change_of_size_stops_a_game_and_cancels_a_start_on_the_old_offer() {
    let (sandbox, _server, mut client) = invited("");
    let resize = |size| sandbox.run(&format!("contest edit cup --size {size} --force")).exits(0);
    client.start().play(2);
    resize("3x3");
    assert!(client.notice().to_string().contains("changed the contest to 3x3"));
    assert_eq!(client.receipt().seal.attempt.ending, Ending::Stopped);
    assert_eq!(client.offer().size.to_string(), "3x3");

    resize("2x3");
    client.0.start();
    assert!(matches!(client.notice(), Notice::TermsChanged(_)));
    assert_eq!(client.notice(), Notice::NotStarted);
    client.offer();
    assert_eq!(client.start().resign().game.variant().size().to_string(), "2x3");
}

#[test]
fn a_start_refused_by_a_lowered_attempt_limit_is_not_recorded_as_an_attempt() {
    let (sandbox, _server, mut client) = invited("--attempts 2");
    client.start().resign();
    client.offer();
    sandbox.run("contest edit cup --attempts 1").exits(0);
    client.0.start();
    assert_eq!(client.next().unwrap_err().refusal(), Some(RefusalKind::NoAttempts));
}

#[test]
fn a_reopened_contest_gives_the_next_attempt() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let path = format!("cup#{}", cup(&sandbox, "", "ada")[0]);
    let mut client = Client::join(&sandbox, &server, &path);
    client.offer();
    client.start().play(2);
    drop(client);
    sandbox.run("contest close cup").exits(0);
    sandbox.run("contest reopen cup").exits(0);

    let mut client = Client::join(&sandbox, &server, &path);
    assert_eq!(client.receipt().seal.attempt.ending, Ending::Closed);
    assert_eq!(client.offer().attempt, 2);
    client.start().resign();
}

#[test]
fn a_deleted_contest_leaves_the_players_record_and_its_successor_starts_afresh() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    sandbox.run("contest new cup --open-entry").exits(0);
    let mut client = Client::join(&sandbox, &server, "cup");
    client.offer();
    client.start().play(2);
    sandbox.run("contest delete cup --force").exits(0);
    let (loss, moves) = client.loss();
    assert_eq!((loss.cause, moves), (ResetCause::Delete, 2));
    assert_eq!(client.next().unwrap_err().refusal(), Some(RefusalKind::NoContest));
    drop(client);

    sandbox.run("contest new cup --open-entry --size 3x3").exits(0);
    let mut client = Client::join(&sandbox, &server, "cup");
    assert_eq!((client.loss().0, client.notice()), (loss, Notice::JoinedAgain));
    assert_eq!(client.offer().attempt, 1);
}

#[test]
fn another_referee_at_the_same_address_gets_no_token_and_costs_no_attempt() {
    let (sandbox, server, mut client) = invited("");
    client.start().play(2);
    let address = server.address.clone();
    server.stop(Signal::TERM);
    let elsewhere = Sandbox::new();
    let other_referee = Server::start_at(&elsewhere, &address);
    cup(&elsewhere, "", "bo");
    let is_noticed = |event| matches!(event, Event::Interrupted(cause) if cause.to_string().contains("another key"));
    eventually(|| {
        client
            .0
            .next_event(Duration::from_millis(50))
            .unwrap()
            .filter(|event| is_noticed(event.clone()))
    });
    other_referee.stop(Signal::TERM);

    let _server = Server::start_at(&sandbox, &address);
    assert!(matches!(client.next(), Ok(Event::Game(game)) if game.log.moves().len() == 2));
}
