//! A shell command's process, and whatever it starts.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(2);
/// How long to wait for the rest of standard error. A daemon that the command started could hold it
/// open for ever.
const STDERR_DRAIN_TIMEOUT: Duration = Duration::from_millis(500);

/// A running shell command. Dropping this kills the command, and every process that it started.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    /// This channel disconnects once all of the command's standard error has been copied.
    stderr_ended: Receiver<()>,
}

impl Process {
    pub(super) fn spawn(
        command: &str,
        removed_variables: &[String],
    ) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let mut shell = shell(command);
        for name in removed_variables {
            shell.env_remove(name);
        }
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = shell.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), log) = pipes.expect("all three are piped");
        let (logging, stderr_ended) = mpsc::channel();
        let process = Self { child, stderr_ended };
        thread::Builder::new().spawn(move || {
            copy_stderr(log);
            drop(logging);
        })?;
        Ok((process, input, output))
    }

    /// Waits for the process to exit. `None` if it is still running after `timeout`, or when
    /// `give_up` is set.
    pub(super) fn wait(&mut self, timeout: Duration, give_up: &AtomicBool) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < timeout && !give_up.load(Ordering::Relaxed) => {
                    thread::sleep(EXIT_POLL_INTERVAL);
                }
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if there is nothing left to end.
        kill_descendants(&mut self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
        let _ = self.stderr_ended.recv_timeout(STDERR_DRAIN_TIMEOUT);
    }
}

/// Copies the command's standard error to ours, and keeps reading even if ours is closed. If the
/// command inherited ours instead, a closed terminal or pipe would crash a bot that prints "saving"
/// before it saves.
fn copy_stderr(mut log: ChildStderr) {
    let mut buffer = [0; 8 << 10];
    loop {
        match log.read(&mut buffer) {
            Ok(length @ 1..) => _ = io::stderr().write_all(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

/// The command gets its own process group, which Ctrl-C does not reach, and which can be killed whole.
#[cfg(unix)]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

#[cfg(unix)]
fn kill_descendants(child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group};

    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// The command gets its own process group, which Ctrl-C does not reach.
#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let mut shell = Command::new("cmd");
    // cmd does not read the backslashes that `arg` puts before quotes. With /S it strips the outer
    // pair of quotes, and runs the rest as it was typed.
    shell.raw_arg(format!("/S /C \"{command}\"")).creation_flags(CREATE_NEW_PROCESS_GROUP);
    shell
}

/// Killing cmd alone would leave the bot running.
#[cfg(windows)]
fn kill_descendants(child: &mut Child) {
    if let Ok(None) = child.try_wait() {
        let _ =
            Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    }
}
