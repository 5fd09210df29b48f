//! A blocking client for playing in a refereed contest. It does not trust the referee.
//!
//! A [`Session`] sends moves without waiting for their answers, reconnects by itself, checks that
//! the referee never contradicts itself, and stores each sealed game that passes its checks.
//! [`upload`] puts any game on a referee's site, and a [`GameLink`] fetches it. A [`Membership`] signs a
//! library in to a club.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use replay2048_core::Direction;
//! use replay2048_record::Library;
//! use replay2048_referee::client::{Entrant, Event, Session};
//!
//! let entrant = Entrant::new("https://example.org/c/spring#0123abcd".parse()?).bot();
//! let mut session = Session::join(&entrant, &Library::locate()?)?;
//! let receipt = loop {
//!     match session.next_event(Duration::from_secs(1))? {
//!         Some(Event::Offer(_)) => session.start(),
//!         Some(Event::Sealed(receipt)) => break receipt,
//!         _ => {}
//!     }
//!     if let Some(board) = session.turn().map(|game| *game.board()) {
//!         let is_legal = |&direction: &Direction| board.slide(direction).is_some();
//!         if let Some(direction) = Direction::ALL.into_iter().find(is_legal) {
//!             session.play(direction);
//!         }
//!     }
//! };
//! println!("{} is in {}", receipt.game.score(), receipt.file.display());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod club;
mod connection;
mod error;
mod event;
mod files;
mod game_link;
mod http;
mod identity;
mod pasted;
mod player_page;
mod rank;
mod seen_attempt;
mod session;
mod sharing;
mod tcp;

use std::path::PathBuf;

pub use self::api::ContestApi;
pub use self::club::Membership;
pub use self::error::{Error, Mismatch};
pub use self::event::{Event, Loss, Notice, Progress, Receipt};
pub use self::game_link::{GameLink, ParseGameLinkError, site_of};
pub use self::pasted::Pasted;
pub use self::player_page::{PlayerGames, PlayerPage};
pub use self::rank::PlayerRank;
pub use self::session::Session;
pub use self::sharing::{Fetched, SiteError, Uploaded, upload, upload_from};
use replay2048_contest::Link;

/// A player who is about to join a contest: the link, the name, and where sealed games go.
#[derive(Clone, Debug)]
#[must_use]
pub struct Entrant {
    link: Link,
    name: Option<String>,
    usual_name: Option<String>,
    is_bot: bool,
    output: Option<PathBuf>,
}

impl Entrant {
    /// Makes an entrant for the contest in `link`. If the link has no token, the player is the member
    /// who is signed in there, or else whoever last joined that contest from the same library.
    pub fn new(link: Link) -> Self {
        Self { link, name: None, usual_name: None, is_bot: false, output: None }
    }

    /// Sets the name to play under in a contest with open entry. An invitation has its own name.
    pub fn name(self, name: &str) -> Self {
        Self { name: unless_blank(name), ..self }
    }

    /// Sets the name to join under if none is given, and the member does not play. For a person,
    /// a name that has already joined from this library comes first.
    pub fn usual_name(self, name: &str) -> Self {
        Self { usual_name: unless_blank(name), ..self }
    }

    /// Declares that a program is playing.
    pub fn bot(self) -> Self {
        Self { is_bot: true, ..self }
    }

    /// Stores sealed games in this folder, in place of the library.
    pub fn output(self, folder: impl Into<PathBuf>) -> Self {
        Self { output: Some(folder.into()), ..self }
    }
}

fn unless_blank(name: &str) -> Option<String> {
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}

fn random_bytes() -> Result<[u8; 16], Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Local(format!("the system gives no random numbers: {error}")))?;
    Ok(bytes)
}
