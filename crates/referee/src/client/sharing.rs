//! Fetching a game from a site, putting one there, and changing or withdrawing it.

use replay2048_contest::BaseUrl;
use replay2048_library::UploadToken;
use replay2048_record::{Coding, ErrorKind, Library, Opened, ReadError, Replay, Source, Status};
use serde::Deserialize;
use serde_json::json;

use super::error::short_line;
use super::http::{Http, MAX_RESPONSE_BYTES, Method, read_body};
use super::{Error, GameLink, Membership};

const MAX_UPLOAD_RESPONSE_BYTES: usize = 1 << 20;

/// Why a game was not fetched or not shared. Each message is one line, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SiteError {
    /// There is no connection, for this reason.
    #[error("the site cannot be reached: {0}")]
    Unreachable(String),
    /// Something else answers at that address.
    #[error("this is not a replay2048 site: {0}")]
    NotASite(String),
    /// The site does not have the game.
    #[error("the site has no such game; it may have been removed, or not be over yet")]
    NoSuchGame,
    /// The downloaded game is damaged, or is from a newer release.
    #[error("the game that the site sent cannot be read: {0}")]
    Unreadable(ReadError),
    /// The downloaded game does not have the link's id or commitment.
    #[error("the site sent another game than the one that the link names")]
    WrongGame,
    /// The site verified the replay, and it failed.
    #[error("the site rejected the replay: {0}")]
    Rejected(String),
    /// The site is not accepting uploads now, or this one is too large.
    #[error("the site refused the upload: {0}")]
    Refused(String),
    /// An upload cannot be corrected or withdrawn.
    #[error("it was not changed: {0}")]
    NotChanged(String),
}

impl SiteError {
    fn of(error: Error) -> Self {
        match error {
            Error::Protocol(cause) => Self::NotASite(cause),
            Error::Unreachable(cause) => Self::Unreachable(cause),
            Error::Refused(refusal) => Self::NotChanged(refusal.to_string()),
            other => Self::Unreachable(other.to_string()),
        }
    }

    /// The error for a response that did not come from a replay2048 site, but from a proxy, for
    /// example.
    fn of_status(code: u16) -> Self {
        match code {
            300..=400 | 408 | 429 | 500 | 502.. => Self::of(Error::status(code)),
            _ => Self::NotASite(format!("it answers with HTTP status {code}")),
        }
    }
}

/// The game that a link names.
#[derive(Debug)]
pub struct Fetched {
    /// The game's file, as the site sent it.
    pub bytes: Vec<u8>,
    /// The decoded file.
    pub opened: Opened,
}

/// A game that is on a site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uploaded {
    /// The link to the game's page.
    pub link: GameLink,
    /// False if the site already had the game with the same name and notes.
    pub is_new: bool,
    /// The page that the game already had, if this is another.
    pub first: Option<GameLink>,
}

#[derive(Deserialize)]
struct ErrorBody {
    #[serde(rename = "kind")]
    _kind: String,
    message: String,
}

#[derive(Default, Deserialize)]
struct UploadResponse {
    url: Option<String>,
    token: Option<String>,
    first: Option<String>,
    status: Option<String>,
    error: Option<ErrorBody>,
}

impl GameLink {
    /// Downloads the game, and checks that it has the link's id or commitment. That check covers
    /// the moves, but not the player's name or the notes, which the site could have changed.
    ///
    /// It reads at most 24 MiB, takes at most a minute, and follows no redirect.
    pub fn fetch(&self) -> Result<Fetched, SiteError> {
        let http = Http::new(self.site()).map_err(SiteError::of)?;
        self.fetch_with(&http)
    }

    /// As [`GameLink::fetch`], but a game of a private contest is found too, if the library is signed in as a
    /// member who may see it.
    pub fn fetch_as_member(&self, library: &Library) -> Result<Fetched, SiteError> {
        match self.fetch() {
            Err(SiteError::NoSuchGame) => match Membership::at(self.site(), library) {
                Ok(Some(membership)) => self.fetch_with(&membership.http),
                _ => Err(SiteError::NoSuchGame),
            },
            outcome => outcome,
        }
    }

    /// Fetches the game, as a member if there is a library. A failure gives a source that fails to open.
    pub fn source(&self, library: Option<&Library>) -> Source {
        match library.map_or_else(|| self.fetch(), |library| self.fetch_as_member(library)) {
            Ok(fetched) => Source::reader(self.to_string(), fetched.bytes.as_slice()),
            Err(error) => Source::unavailable(self.to_string(), error),
        }
    }

    /// Gives an upload the name, note and bookmarks of `replay`, which must be the same game.
    pub fn correct(&self, replay: &Replay, library: &Library) -> Result<(), SiteError> {
        if !self.matches(replay) {
            return Err(SiteError::NotChanged("that link is to another game".into()));
        }
        let bookmarks = replay.bookmarks().iter().map(|it| json!({"move": it.at, "note": it.note}));
        let correction = json!({
            "player": replay.player().unwrap_or_default(),
            "note": replay.note().unwrap_or_default(),
            "bookmarks": bookmarks.collect::<Vec<_>>(),
        });
        self.change(Method::PATCH, &correction, library)
    }

    /// Deletes an upload that this library sent, or its member did.
    pub fn withdraw(&self, library: &Library) -> Result<(), SiteError> {
        self.change(Method::DELETE, &json!({}), library)
    }

    fn change(
        &self,
        method: Method,
        body: &serde_json::Value,
        library: &Library,
    ) -> Result<(), SiteError> {
        let changed = || {
            let http = match UploadToken::of(library, &self.to_string())? {
                Some(UploadToken { token }) => Http::new(self.site())?.with_token(&token),
                None => as_member(self.site(), library)?,
            };
            http.send_json(method, &format!("/api/replays/{}", self.key()), body)
        };
        changed().map_err(SiteError::of)
    }

    fn fetch_with(&self, http: &Http) -> Result<Fetched, SiteError> {
        let mut response = http.get(&self.file()).map_err(SiteError::of)?;
        let bytes = read_body(&mut response, MAX_RESPONSE_BYTES).map_err(SiteError::of)?;
        match (response.status().as_u16(), serde_json::from_slice::<ErrorBody>(&bytes)) {
            (200, _) => {}
            (404, Ok(_)) => return Err(SiteError::NoSuchGame),
            (_, Ok(reason)) => return Err(SiteError::Unreachable(short_line(reason.message))),
            (code, Err(_)) => return Err(SiteError::of_status(code)),
        }
        let opened = replay2048_record::decode(&bytes).map_err(|error| match error.kind() {
            ErrorKind::NotAReplay | ErrorKind::Empty => {
                SiteError::NotASite("what it sent is not a replay".into())
            }
            _ => SiteError::Unreadable(error),
        })?;
        if self.matches(&opened.replay) {
            Ok(Fetched { bytes, opened })
        } else {
            Err(SiteError::WrongGame)
        }
    }
}

/// A client for a site, with the library's token if it is signed in there.
fn as_member(site: &BaseUrl, library: &Library) -> Result<Http, Error> {
    match Membership::at(site, library) {
        Ok(Some(membership)) => Ok(membership.http),
        Err(error @ Error::Local(_)) => Err(error),
        // The request itself will say best what is wrong with the site.
        _ => Http::new(site),
    }
}

/// Makes a replay public on a site, with its name, times, notes and bookmarks.
pub fn upload(site: &BaseUrl, replay: &Replay) -> Result<Uploaded, SiteError> {
    Ok(send(&Http::new(site).map_err(SiteError::of)?, replay)?.0)
}

/// As [`upload`], so that the library can [correct](GameLink::correct) or [withdraw](GameLink::withdraw) it
/// later. If the library is signed in there, the upload is that member's.
pub fn upload_from(
    library: &Library,
    site: &BaseUrl,
    replay: &Replay,
) -> Result<Uploaded, SiteError> {
    let (uploaded, token) = send(&as_member(site, library).map_err(SiteError::of)?, replay)?;
    if let Some(token) = token {
        // The game is public either way, and its link matters more.
        let _ = UploadToken { token }.save(library, &uploaded.link.to_string());
    }
    Ok(uploaded)
}

fn send(http: &Http, replay: &Replay) -> Result<(Uploaded, Option<String>), SiteError> {
    let file = replay.to_binary(Coding::Plain);
    let mut response = http.send(Method::POST, "/api/replays", &file).map_err(SiteError::of)?;
    let body = read_body(&mut response, MAX_UPLOAD_RESPONSE_BYTES).map_err(SiteError::of)?;
    let answer: UploadResponse = serde_json::from_slice(&body).unwrap_or_default();
    let is_rejected = answer.status == Some(Status::Rejected.to_string());
    match (response.status().as_u16(), answer.error.map(|reason| short_line(reason.message))) {
        (code @ (200 | 201), _) => match answer.url.and_then(|url| url.parse().ok()) {
            Some(link) => {
                let first = answer.first.and_then(|url| url.parse().ok());
                Ok((Uploaded { link, is_new: code == 201, first }, answer.token))
            }
            None => Err(SiteError::NotASite("its answer has no link".into())),
        },
        (422, Some(reason)) if is_rejected => Err(SiteError::Rejected(reason)),
        (_, Some(reason)) => Err(SiteError::Refused(reason)),
        (413, None) => Err(SiteError::Refused("it is too large for the site's proxy".into())),
        (code, None) => Err(SiteError::of_status(code)),
    }
}
