//! The referee's private key: 64 hexadecimal digits, in a file that only its owner can read.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use replay2048_record::seal::{RefereeKey, Signer};
use replay2048_record::sync_folder;

use super::{Error, random};

const FILE: &str = "referee.key";

fn read(path: &Path) -> io::Result<Signer> {
    let secret = hex::FromHex::from_hex(fs::read(path)?.trim_ascii());
    let invalid = |_| io::Error::new(io::ErrorKind::InvalidData, "a key is 64 hexadecimal digits");
    Ok(Signer::new(&secret.map_err(invalid)?))
}

/// Never makes a new key: games sealed with one could not be ranked beside the old ones.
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

/// A key that is already there is kept, so that several servers can share one.
pub(super) fn load_or_make(folder: &Path) -> Result<Signer, Error> {
    let path = folder.join(FILE);
    if !path.exists() {
        write(folder, &path, &random()?).map_err(Error::in_file(&path))?;
    }
    read(&path).map_err(Error::in_file(path))
}

fn write(folder: &Path, path: &Path, secret: &[u8; 32]) -> io::Result<()> {
    // A temporary file is private from the start.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", hex::encode(secret))?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
    sync_folder(folder);
    Ok(())
}
