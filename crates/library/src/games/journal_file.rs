//! Appending to a journal. Each record is written at once, and a background thread calls fsync soon
//! after.

use std::io::{self, Seek, SeekFrom, Write};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use replay2048_record::journal::{Chain, Event};
use replay2048_record::{Replay, sync_folder};

use super::locked_game::{JournalEnd, LockedGame};

/// This bounds what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);

/// An open journal, which holds the lock on its game.
#[derive(Debug)]
pub(super) struct JournalFile {
    locked_game: LockedGame,
    chain: Chain,
    written: u64,
    /// Bytes that have not been written yet. If a write fails, they are tried again with the next
    /// record.
    pending: Vec<u8>,
    sync_request: SyncSender<()>,
    sync_failure: Arc<OnceLock<io::Error>>,
}

impl JournalFile {
    /// Continues the journal at `end`, or starts it afresh from `game` if `end` is `None`.
    pub(super) fn open(
        locked_game: LockedGame,
        end: Option<JournalEnd>,
        game: &Replay,
    ) -> io::Result<Self> {
        let ((chain, pending), written) = match end {
            Some(end) => ((end.chain, Vec::new()), end.bytes),
            None => (Chain::begin(game), 0),
        };
        locked_game.journal.set_len(written)?;
        let (sync_request, requests) = mpsc::sync_channel(1);
        let sync_failure = Arc::new(OnceLock::new());
        let (file, path, failure) = (
            locked_game.journal.try_clone()?,
            locked_game.journal_path.clone(),
            sync_failure.clone(),
        );
        // An fsync can take many milliseconds, and a key press should not have to wait for it.
        thread::Builder::new().name("journal".into()).spawn(move || {
            path.parent().map(sync_folder);
            for () in requests {
                if let Err(error) = file.sync_data() {
                    failure.get_or_init(|| error);
                }
                thread::sleep(SYNC_INTERVAL);
            }
        })?;
        Ok(Self { locked_game, chain, written, pending, sync_request, sync_failure })
    }

    pub(super) fn queue(&mut self, event: Event) {
        self.pending.extend(self.chain.record(event));
    }

    /// Writes the queued records, and asks for an fsync. Once an fsync has failed, every call
    /// returns that error.
    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.locked_game.journal.seek(SeekFrom::Start(self.written))?;
        self.locked_game.journal.write_all(&self.pending)?;
        self.written += self.pending.len() as u64;
        self.pending.clear();
        // A full channel means that an fsync has already been requested.
        let _ = self.sync_request.try_send(());
        self.sync_failure
            .get()
            .map_or(Ok(()), |error| Err(io::Error::new(error.kind(), error.to_string())))
    }

    pub(super) fn locked_game(&self) -> &LockedGame {
        &self.locked_game
    }
}
