//! A temporary folder with an empty library, to run commands in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_replay2048");

pub(crate) struct Sandbox(TempDir);

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("replays")
}

/// The values of these keys in each row, as an array of arrays.
pub(crate) fn columns(rows: &[Value], keys: &[&str]) -> Value {
    rows.iter().map(|row| keys.iter().map(|key| row[key].clone()).collect::<Value>()).collect()
}

impl Sandbox {
    /// Makes a sandbox, with copies of the sample replays in `replays`.
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for sample in samples().read_dir().unwrap().map(Result::unwrap) {
            sandbox.write(
                &format!("replays/{}", sample.file_name().display()),
                fs::read(sample.path()).unwrap(),
            );
        }
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env("REPLAY2048_HOME", "home")
            .env("TZ", "UTC");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a command line whose arguments hold no spaces.
    pub(crate) fn run(&self, line: &str) -> Run {
        self.feed(line, "")
    }

    /// Like [`Sandbox::run`], with `input` on standard input.
    pub(crate) fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        self.run_with(&line.split_whitespace().collect::<Vec<_>>(), input)
    }

    pub(crate) fn run_with(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that fails early never reads its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Checks the exit code, and that standard error is one line that contains `words`.
    #[track_caller]
    pub(crate) fn fails(self, code: i32, words: &str) {
        let lines = self.err.lines().filter(|line| !line.ends_with(": using this data folder"));
        assert!(self.code == code && self.err.contains(words) && lines.count() == 1, "{self:#?}");
    }

    /// Parses each line of standard output as JSON.
    pub(crate) fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn row(&self) -> Value {
        let [row] = <[Value; 1]>::try_from(self.rows()).unwrap_or_else(|_| panic!("{self:#?}"));
        row
    }
}
