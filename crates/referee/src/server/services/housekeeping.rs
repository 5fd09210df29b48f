//! What the passing of time calls for: deleting guests who have lapsed, and dropping old games from the
//! week's leaderboards. Each step is small, so that the writer is soon back to its players.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use replay2048_record::Moment;
use replay2048_record::seal::Signer;

use super::Setup;
use crate::server::clock::StableClock;
use crate::server::http_error::HttpError;
use crate::server::reader::Reader;
use crate::server::writer::WriterHandle;

const INTERVAL: Duration = Duration::from_secs(1);
const MEMBERS_AT_ONCE: u32 = 20;
const RECORDS_AT_ONCE: u32 = 50;

pub(crate) struct Housekeeping {
    reader: Reader,
    writer: WriterHandle,
    signer: Arc<Signer>,
}

impl Housekeeping {
    pub(super) fn start(setup: &Setup) -> Arc<Self> {
        let (reader, writer) = (setup.reader.clone(), setup.writer.clone());
        let housekeeping = Arc::new(Self { reader, writer, signer: setup.folder.signer.clone() });
        setup.runtime.spawn(housekeeping.clone().run(setup.clock.clone()).boxed());
        housekeeping
    }

    /// Errors are ignored here, since the next round tries again.
    async fn run(self: Arc<Self>, clock: Arc<StableClock>) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            let _ = self.renew_records(clock.now()).await;
            let _ = self.delete_lapsed(clock.now()).await;
        }
    }

    /// Returns once the week's leaderboards hold only the seven days before `now`.
    pub(crate) async fn renew_records(&self, now: Moment) -> Result<(), HttpError> {
        while self.reader.read(move |db| db.has_expired_records(now)).await? {
            self.writer.write(move |tx| tx.renew_records(now, RECORDS_AT_ONCE)).await?;
        }
        Ok(())
    }

    async fn delete_lapsed(&self, now: Moment) -> Result<(), HttpError> {
        if self.reader.read(move |db| db.lapsed_members(now, 1)).await?.is_empty() {
            return Ok(());
        }
        let signer = self.signer.clone();
        self.writer
            .write(move |tx| {
                let lapsed = tx.lapsed_members(now, MEMBERS_AT_ONCE)?;
                lapsed.into_iter().try_for_each(|member| tx.lapse(&signer, member, now))
            })
            .await
    }
}
