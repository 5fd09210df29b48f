//! Signing a JSON file, and reading one whose signature holds.

use std::io;

use replay2048_record::seal::{RefereeKey, Signer};
use replay2048_record::text;
use serde::Serialize;
use serde_json::Value;
use serde_with::{As, DisplayFromStr};

const SIGNATURE: &str = "signature";

/// Why a manifest cannot be used. Each variant starts with the file's name.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ManifestError {
    #[error("{0} cannot be read: {1}")]
    Io(&'static str, io::Error),
    #[error("{0} was made by a newer replay2048")]
    Newer(&'static str),
    #[error("{0} is not a contest's: {1}")]
    Unreadable(&'static str, String),
    #[error("{0} has changed since the referee signed it")]
    Altered(&'static str),
}

impl ManifestError {
    pub(super) fn unreadable(file: &'static str) -> impl Fn(serde_json::Error) -> Self {
        move |error| Self::Unreadable(file, error.to_string())
    }
}

/// Returns the text of a signed file.
pub(super) fn sign(contents: &impl Serialize, signer: &Signer) -> String {
    let mut json = serde_json::to_value(contents).expect("plain data encodes");
    json[SIGNATURE] = hex::encode(signer.sign_document(&canonical(&json))).into();
    format!("{json:#}\n")
}

/// Reads a file of at most `version`, and checks that it is signed by the key that it names.
pub(super) fn read(file: &'static str, bytes: &[u8], version: u32) -> Result<Value, ManifestError> {
    let text =
        text::decode(bytes).map_err(|cause| ManifestError::Io(file, io::Error::other(cause)))?;
    let mut json: Value = serde_json::from_str(&text).map_err(ManifestError::unreadable(file))?;
    if json.get("version").and_then(Value::as_u64) > Some(version.into()) {
        return Err(ManifestError::Newer(file));
    }
    let signature = json.as_object_mut().and_then(|keys| keys.remove(SIGNATURE));
    let signature = signature.and_then(|digits| hex::FromHex::from_hex(digits.as_str()?).ok());
    let key: RefereeKey =
        As::<DisplayFromStr>::deserialize(&json["key"]).map_err(ManifestError::unreadable(file))?;
    match signature {
        Some(signature) if key.has_signed(&canonical(&json), &signature) => Ok(json),
        _ => Err(ManifestError::Altered(file)),
    }
}

/// The bytes that are signed: JSON with sorted keys and no spaces, so that the file's layout and
/// line endings do not matter.
fn canonical(json: &Value) -> Vec<u8> {
    let mut sorted = json.clone();
    sorted.sort_all_objects();
    sorted.to_string().into_bytes()
}
