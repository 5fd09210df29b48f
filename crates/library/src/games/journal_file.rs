//! Appending to a journal: each record is written at once, and synced soon after.

use std::io::{self, Seek, SeekFrom, Write};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use replay2048_record::journal::{Chain, Event};
use replay2048_record::{Replay, sync_folder};

use super::slot::{JournalEnd, Slot};

const SYNC_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct JournalFile {
    slot: Slot,
    chain: Chain,
    written: u64,
    /// Bytes that the disk has not taken yet. They are offered again with the next record.
    pending: Vec<u8>,
    sync_request: SyncSender<()>,
    sync_failure: Arc<OnceLock<io::Error>>,
}

impl JournalFile {
    /// Goes on at `end`, or starts the journal afresh from `game`.
    pub(super) fn open(slot: Slot, end: Option<JournalEnd>, game: &Replay) -> io::Result<Self> {
        let ((chain, pending), written) = match end {
            Some(end) => ((end.chain, Vec::new()), end.bytes),
            None => (Chain::begin(game), 0),
        };
        slot.journal.set_len(written)?;
        let (sync_request, requests) = mpsc::sync_channel(1);
        let sync_failure = Arc::new(OnceLock::new());
        let (file, path, failure) =
            (slot.journal.try_clone()?, slot.journal_path.clone(), sync_failure.clone());
        // A sync can take many milliseconds, which no key should wait for.
        thread::Builder::new().name("journal".into()).spawn(move || {
            path.parent().map(sync_folder);
            for () in requests {
                if let Err(error) = file.sync_data() {
                    failure.get_or_init(|| error);
                }
                thread::sleep(SYNC_INTERVAL);
            }
        })?;
        Ok(Self { slot, chain, written, pending, sync_request, sync_failure })
    }

    pub(super) fn queue(&mut self, event: Event) {
        self.pending.extend(self.chain.record(event));
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.slot.journal.seek(SeekFrom::Start(self.written))?;
        self.slot.journal.write_all(&self.pending)?;
        self.written += self.pending.len() as u64;
        self.pending.clear();
        // A full channel means that a sync is already due.
        let _ = self.sync_request.try_send(());
        self.sync_failure
            .get()
            .map_or(Ok(()), |error| Err(io::Error::new(error.kind(), error.to_string())))
    }

    pub(super) fn slot(&self) -> &Slot {
        &self.slot
    }
}
