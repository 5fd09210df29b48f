//! The site's work that outlasts one request: caches, queues and background tasks.
//!
//! A service holds the handles that it needs, and knows neither the routes nor the other services.

mod accounts;
mod accuracy;
mod active_players;
mod flagging;
mod housekeeping;
mod passwords;
pub(crate) mod positions;
mod previews;
pub(crate) mod reviews;
pub(crate) mod spectators;
pub(crate) mod standings;
mod tables;
pub(crate) mod uploads;

use std::sync::Arc;

use self::accounts::Accounts;
use self::active_players::ActivePlayers;
use self::housekeeping::Housekeeping;
use self::positions::Positions;
use self::previews::Previews;
use self::reviews::Reviews;
use self::spectators::Spectators;
use self::standings::Standings;
use self::tables::Tables;
use self::uploads::Uploads;
use super::clock::StableClock;
use super::reader::Reader;
use super::worker::Workers;
use super::writer::WriterHandle;
use crate::Result;
use crate::store::DataFolder;

pub(crate) struct Services {
    pub(crate) accounts: Accounts,
    pub(crate) active_players: ActivePlayers,
    pub(crate) housekeeping: Arc<Housekeeping>,
    pub(crate) positions: Positions,
    pub(crate) previews: Previews,
    pub(crate) reviews: Arc<Reviews>,
    pub(crate) spectators: Arc<Spectators>,
    pub(crate) standings: Standings,
    pub(crate) uploads: Uploads,
}

/// The handles and settings that the services start with.
pub(crate) struct Setup<'a> {
    pub(crate) folder: &'a DataFolder,
    pub(crate) clock: &'a Arc<StableClock>,
    pub(crate) reader: &'a Reader,
    pub(crate) writer: &'a WriterHandle,
    pub(crate) workers: &'a Workers,
    pub(crate) runtime: &'a tokio::runtime::Handle,
    /// The runtime that watchers have to themselves.
    pub(crate) watchers_runtime: &'a tokio::runtime::Handle,
    pub(crate) max_watchers: usize,
    /// The bytes that uploads may take up.
    pub(crate) upload_room: u64,
}

impl Services {
    pub(crate) fn start(setup: &Setup) -> Result<Self> {
        flagging::start(setup)?;
        let tables = Arc::new(Tables::start(setup)?);
        Ok(Self {
            accounts: Accounts::start()?,
            active_players: ActivePlayers::new(setup),
            housekeeping: Housekeeping::start(setup),
            positions: Positions::start(tables.clone())?,
            previews: Previews::default(),
            reviews: Reviews::start(setup, tables)?.into(),
            spectators: Spectators::new(setup).into(),
            standings: Standings::start(setup, accuracy::start(setup)?)?,
            uploads: Uploads::new(setup.upload_room),
        })
    }

    /// Stops the services, and waits until they have closed their database connections.
    pub(crate) fn stop(&self) {
        self.standings.stop();
    }
}
