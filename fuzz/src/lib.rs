//! The settings that `run` passes to each fuzz target, and the checks that several targets share.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;
use std::{env, fs};

/// The name of the case to run.
pub fn case() -> &'static str {
    static CASE: LazyLock<String> = LazyLock::new(|| env::var("CASE").expect("`run` sets CASE"));
    &CASE
}

/// A folder for this case alone, empty at the start.
pub fn scratch() -> PathBuf {
    env::var_os("SCRATCH").expect("`run` sets SCRATCH").into()
}

/// Adds a seed input that only this build can generate. Call it in `init`, so that libFuzzer reads
/// it.
pub fn add_seed(bytes: &[u8]) {
    put(&Path::new(&env::var_os("CORPUS").expect("`run` sets CORPUS")).join("made"), bytes);
}

/// Writes a file, and any folders above it.
pub fn put(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
}

/// Asserts that the text has no control characters, which a terminal would act on.
pub fn assert_printable(text: impl Display) {
    let text = text.to_string();
    assert!(!text.contains(char::is_control), "{text:?}");
}

/// Asserts that if the text parses, displaying and parsing the value gives the same value.
pub fn assert_text_round_trips<T: FromStr + Display + Debug + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_printable(&value);
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
}
