//! `GET /api/me/games.zip`: all a member's games. They are sent one at a time, however many there are.

use std::io::{self, Write};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use replay2048_contest::club::MemberId;
use tokio::sync::OwnedSemaphorePermit;
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use super::context::RequestContext;
use crate::server::http_error::HttpError;
use crate::server::reader::Reader;

/// The bytes that the zip's writer has made, until they are sent.
#[derive(Clone, Default)]
struct Unsent(Arc<Mutex<Vec<u8>>>);

impl Write for Unsent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Archive {
    reader: Reader,
    member: MemberId,
    cursor: (i64, i64),
    /// It is `None` once the zip is whole.
    zip: Option<ZipWriter<StreamWriter<Unsent>>>,
    unsent: Unsent,
    _permit: OwnedSemaphorePermit,
}

impl Archive {
    async fn next_part(mut self) -> io::Result<Option<(Bytes, Self)>> {
        let (Some(mut zip), member, cursor) = (self.zip.take(), self.member, self.cursor) else {
            return Ok(None);
        };
        let file = self.reader.read(move |db| db.next_game_file(member, cursor)).await;
        match file.map_err(|error| io::Error::other(error.refusal))? {
            Some(file) => {
                // A sealed game hardly compresses.
                zip.start_file(
                    file.name,
                    SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
                )?;
                zip.write_all(&file.bytes)?;
                (self.zip, self.cursor) = (Some(zip), file.cursor);
            }
            None => _ = zip.finish()?,
        }
        let bytes = std::mem::take(&mut *self.unsent.0.lock());
        Ok(Some((bytes.into(), self)))
    }
}

pub(super) async fn download(context: RequestContext) -> Result<Response, HttpError> {
    let accounts = &context.state.services.accounts;
    accounts.admit_request(context.address())?;
    let device = context.device().await?.ok_or_else(HttpError::signed_out)?;
    let unsent = Unsent::default();
    let archive = Archive {
        reader: context.state.reader.clone(),
        member: device.member.id,
        cursor: Default::default(),
        zip: Some(ZipWriter::new_stream(unsent.clone())),
        unsent,
        _permit: accounts.admit_archive()?,
    };
    let headers = [
        (header::CONTENT_TYPE, "application/zip"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"2048-games.zip\""),
    ];
    let parts = futures_util::stream::try_unfold(archive, Archive::next_part);
    Ok((headers, Body::from_stream(parts)).into_response())
}
