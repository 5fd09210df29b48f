//! Which player is on which connection. This is not in the database, so changes to it are logged,
//! and undone if a commit fails.

use std::collections::HashMap;

use replay2048_contest::Count;
use replay2048_core::Variant;
use tokio::sync::watch;

use super::Connection;
use crate::store::players::Player;

/// A player's one connection.
#[derive(Clone)]
pub(super) struct PlayerSession {
    pub(super) connection: Connection,
    pub(super) contest: i64,
    pub(super) player: Player,
    /// The name for the seal of the attempt that is offered or under way. A rename does not change it,
    /// since the client holds the referee to what it was told.
    pub(super) played_as: String,
    pub(super) is_bot: bool,
    pub(super) stage: Stage,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// An attempt has been offered. Nothing is stored until the player starts it.
    Offered {
        number: u32,
        secret: [u8; 32],
        /// The game that the player was offered. The organiser may change it before they start.
        game: (Variant, Count),
    },
    Playing {
        attempt: i64,
    },
    /// The contest has closed, or no attempt is left.
    Done,
}

#[derive(Default)]
pub(super) struct Sessions {
    by_player: HashMap<i64, PlayerSession>,
    /// Connection id to player id. Stale once the player has reconnected.
    players: HashMap<u64, i64>,
    /// The undo log: each player's session as it was before each uncommitted change.
    undo_log: Vec<(i64, Option<PlayerSession>)>,
    /// For each player who is watched, whether they have a session.
    presence: HashMap<i64, watch::Sender<bool>>,
}

impl Sessions {
    pub(super) fn of_connection(&self, connection: u64) -> Option<&PlayerSession> {
        self.by_player
            .get(self.players.get(&connection)?)
            .filter(|session| session.connection.id == connection)
    }

    pub(super) fn of_player(&self, player: i64) -> Option<&PlayerSession> {
        self.by_player.get(&player)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &PlayerSession> {
        self.by_player.values()
    }

    pub(super) fn put(&mut self, session: PlayerSession) {
        let player = session.player.id;
        self.players.insert(session.connection.id, player);
        self.undo_log.push((player, self.by_player.insert(player, session)));
    }

    pub(super) fn remove(&mut self, player: i64) {
        self.undo_log.push((player, self.by_player.remove(&player)));
    }

    pub(super) fn keep_changes(&mut self) {
        while let Some((player, _)) = self.undo_log.pop() {
            self.update_presence(player);
        }
    }

    pub(super) fn undo_changes(&mut self) {
        while let Some((player, session)) = self.undo_log.pop() {
            match session {
                Some(session) => self.by_player.insert(player, session),
                None => self.by_player.remove(&player),
            };
        }
    }

    pub(super) fn leave(&mut self, connection: u64) {
        if let Some(player) = self.of_connection(connection).map(|session| session.player.id) {
            self.by_player.remove(&player);
            self.update_presence(player);
        }
        self.players.remove(&connection);
    }

    /// Subscribes to whether a player is connected.
    pub(super) fn presence(&mut self, player: i64) -> watch::Receiver<bool> {
        self.presence.retain(|_, presence| !presence.is_closed());
        let is_connected = self.by_player.contains_key(&player);
        self.presence.entry(player).or_insert_with(|| watch::Sender::new(is_connected)).subscribe()
    }

    fn update_presence(&self, player: i64) {
        if let Some(presence) = self.presence.get(&player) {
            presence.send_replace(self.by_player.contains_key(&player));
        }
    }
}
