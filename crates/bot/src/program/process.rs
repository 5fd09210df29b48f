//! A shell command's process, and whatever it starts.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

const EXIT_CHECK: Duration = Duration::from_millis(2);
/// A daemon that the command started can hold its standard error open for ever.
const LONGEST_LOG_DRAIN: Duration = Duration::from_millis(500);

/// Dropping it kills it, along with whatever it started.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    /// Disconnects once all of its standard error has been passed on.
    log_ended: Receiver<()>,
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
        let (logging, log_ended) = mpsc::channel();
        let process = Self { child, log_ended };
        thread::Builder::new().spawn(move || {
            relay(log);
            drop(logging);
        })?;
        Ok((process, input, output))
    }

    /// `None` if it is still running after `timeout`, or once `give_up` is set.
    pub(super) fn wait(&mut self, timeout: Duration, give_up: &AtomicBool) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < timeout && !give_up.load(Ordering::Relaxed) => {
                    thread::sleep(EXIT_CHECK);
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
        let _ = self.log_ended.recv_timeout(LONGEST_LOG_DRAIN);
    }
}

/// Copies the command's standard error to ours, and reads on if ours is gone. If the two were
/// shared, a closed terminal or pipe would crash a bot that prints "saving" before it saves.
fn relay(mut log: ChildStderr) {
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
