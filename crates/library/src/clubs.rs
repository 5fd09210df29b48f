//! The clubs that this library is signed in to, and the games that it has uploaded.
//!
//! Each is a JSON file with mode 0600, since it has a token.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::{fmt, fs};

use replay2048_record::{Library, text};
use serde::{Deserialize, Serialize};

use crate::paths;
use crate::private_json::{ClientFileError, digest, read, write_private};

/// This library's place as a device of a member.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignIn {
    /// The referee's address. The token is sent nowhere else.
    pub address: String,
    /// The referee's public key.
    pub key: String,
    /// The club's name, when it was last seen.
    pub club: Option<String>,
    /// The member's id.
    pub member: String,
    /// The member's name, when it was last seen. A guest has none.
    pub player: Option<String>,
    /// The device's secret.
    pub token: String,
    /// Whether the referee has a newer address. This one may still work, but is not listed.
    pub has_moved: bool,
}

impl SignIn {
    /// Every sign-in that can be read, the latest first.
    pub fn all(library: &Library) -> Vec<Self> {
        Self::with_moved(library).filter(|sign_in| !sign_in.has_moved).collect()
    }

    fn with_moved(library: &Library) -> impl Iterator<Item = Self> {
        let files = fs::read_dir(paths::clubs(library)).into_iter().flatten().flatten();
        let dated = files.filter_map(|file| {
            Some((file.metadata().ok()?.modified().ok()?, read(&file.path()).ok()??))
        });
        let mut dated: Vec<(_, Self)> = dated.collect();
        dated.sort_by_key(|&(modified, _)| Reverse(modified));
        dated.into_iter().map(|(_, sign_in)| sign_in)
    }

    /// The sign-in for the referee with this address and key.
    pub fn at(
        library: &Library,
        address: &str,
        key: &str,
    ) -> Result<Option<Self>, ClientFileError> {
        read(&Self::path(library, address, key))
    }

    /// The club's name, or else its address.
    pub fn title(&self) -> &str {
        let host = self.address.split_once("://").map_or(&*self.address, |(_, host)| host);
        self.club.as_deref().unwrap_or(host)
    }

    /// Stores it, in place of any other for its referee.
    pub fn save(&self, library: &Library) -> Result<(), ClientFileError> {
        store(Self::path(library, &self.address, &self.key), self)
    }

    /// Deletes it, with its copies for the referee's other addresses.
    pub fn forget(&self, library: &Library) -> Result<(), ClientFileError> {
        Self::with_moved(library).filter(|copy| copy.token == self.token).try_for_each(|copy| {
            let path = Self::path(library, &copy.address, &copy.key);
            fs::remove_file(&path).map_err(|cause| ClientFileError::Unwritable(path, cause))
        })
    }

    fn path(library: &Library, address: &str, key: &str) -> PathBuf {
        paths::club(library, &digest(&format!("{address} {key}")))
    }
}

/// Leaves out the token.
impl fmt::Debug for SignIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SignIn({})", self.address)
    }
}

/// The secret with which the sender of an upload can change it.
#[derive(Serialize, Deserialize)]
pub struct UploadToken {
    /// The secret.
    pub token: String,
}

impl UploadToken {
    /// The token for the upload at this link, if it was sent from this library.
    pub fn of(library: &Library, link: &str) -> Result<Option<Self>, ClientFileError> {
        read(&paths::upload(library, &digest(link)))
    }

    /// Stores it for the upload at this link.
    pub fn save(&self, library: &Library, link: &str) -> Result<(), ClientFileError> {
        store(paths::upload(library, &digest(link)), self)
    }
}

fn store(path: PathBuf, contents: &impl Serialize) -> Result<(), ClientFileError> {
    write_private(&path, text::json(contents).as_bytes())
        .map_err(|cause| ClientFileError::Unwritable(path, cause))
}
