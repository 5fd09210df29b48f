//! The documented interface of a referee: what a client, or an organiser's script, may rely on.
//!
//! `tests/cli/interface` has the rest of the promise, and says what a failure here means.

mod club;
mod commands;
mod messages;
mod routes;
#[path = "../../cli/interface/shape.rs"]
mod shape;

use serde_json::{Value, json};

use self::shape::{ARRAY, NUMBER, TEXT, assert_shape};
use crate::rig::{Server, cup};
use crate::sandbox::Sandbox;

/// A referee with the contest `cup`, in which ada has played one 2x3 game to its end.
struct Played {
    server: Server,
    sandbox: Sandbox,
    token: String,
    /// The referee's `game` and `sealed` messages.
    game: Value,
    sealed: Value,
}

impl Played {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let token = cup(&sandbox, "--size 2x3 --attempts 3 --bots", "ada").remove(0);
        let server = Server::start(&sandbox);
        let (mut ada, game) = server.start_attempt("cup", &token);
        let (_, sealed) = ada.finish();
        Self { server, sandbox, token, game, sealed }
    }

    fn assert_terms(terms: &Value) {
        assert_shape(
            terms,
            json!({
                "name": "cup", "size": "2x3", "rules": "classic", "attempts": 3, "count": "best",
                "opens": null, "closes": null, "open_entry": false, "bots": true, "watch": "live",
            }),
        );
    }

    fn assert_listing(&self, listing: &Value) {
        Self::assert_terms(listing);
        let expected = json!({"phase": "open", "key": self.server.key, "now": TEXT, "reset": null});
        assert_shape(listing, expected);
    }

    fn assert_standings(&self, rows: &Value) {
        assert_shape(
            rows,
            json!([{
                "rank": 1, "player": "ada", "score": self.sealed["score"], "attempts_used": 1,
                "flags": ARRAY, "evidence": ARRAY, "games": [self.sealed["id"]],
                "awaiting_flags": NUMBER, "disqualified": null, "bot": false,
            }]),
        );
    }
}
