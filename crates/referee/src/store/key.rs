//! The referee's private key: 64 hexadecimal digits, in a file that only its owner can read.

use std::path::Path;
use std::{fs, io};

use replay2048_record::seal::{RefereeKey, Signer};
use replay2048_record::{Overwrite, write_private_file};

use super::{Error, random};

const FILE: &str = "referee.key";

fn read_secret(path: &Path) -> io::Result<[u8; 32]> {
    let invalid = |_| io::Error::new(io::ErrorKind::InvalidData, "a key is 64 hexadecimal digits");
    hex::FromHex::from_hex(fs::read(path)?.trim_ascii()).map_err(invalid)
}

fn read(path: &Path) -> io::Result<Signer> {
    Ok(Signer::new(&read_secret(path)?))
}

pub(super) fn secret(folder: &Path) -> Result<[u8; 32], Error> {
    let path = folder.join(FILE);
    read_secret(&path).map_err(Error::in_file(path))
}

/// Writes the key, unless the folder has one that can be read.
pub(super) fn store(folder: &Path, secret: &[u8; 32]) -> Result<(), Error> {
    let path = folder.join(FILE);
    match read_secret(&path) {
        Ok(_) => return Ok(()),
        Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
            fs::rename(&path, path.with_extension("key.damaged"))
        }
        Err(_) => Ok(()),
    }
    .and_then(|()| write(&path, secret))
    .map_err(Error::in_file(path))
}

/// Loads the key, which must be the expected one. It never makes a new key, since games sealed with
/// that could not be ranked beside the old ones.
pub(super) fn load(folder: &Path, expected: RefereeKey) -> Result<Signer, Error> {
    let path = folder.join(FILE);
    match read(&path) {
        Ok(signer) if signer.key() == expected => Ok(signer),
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            Err(Error::File { path, cause })
        }
        _ => Err(Error::LostKey { path, expected }),
    }
}

/// Loads the key, or makes one if there is none. An existing key is kept, so that several servers
/// can share one.
pub(super) fn load_or_make(folder: &Path) -> Result<Signer, Error> {
    let path = folder.join(FILE);
    if !path.exists() {
        write(&path, &random()?).map_err(Error::in_file(&path))?;
    }
    read(&path).map_err(Error::in_file(path))
}

fn write(path: &Path, secret: &[u8; 32]) -> io::Result<()> {
    write_private_file(path, format!("{}\n", hex::encode(secret)).as_bytes(), Overwrite::Refuse)
}
