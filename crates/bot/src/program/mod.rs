//! An outside program as a player, which may fail to read, to answer or to exit.

mod messages;

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use replay2048_core::Direction;

use self::messages::{Message, read_answer};
use crate::{Ending, Player, Position};

const INTERRUPT_CHECK: Duration = Duration::from_millis(50);
/// How long it has to exit by itself, once its input or output is closed.
const GRACE: Duration = Duration::from_millis(500);
const PERSISTENT_START_TIMEOUT: Duration = Duration::from_secs(60);

/// How to run an outside bot. It can start any number of [`Program`]s.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Launcher {
    command: String,
    timeout: Duration,
    start_timeout: Option<Duration>,
    is_persistent: bool,
}

impl Launcher {
    /// `command` is run by the shell, and may take up to `timeout` over each move.
    pub fn new(command: impl Into<String>, timeout: Duration) -> Self {
        Self { command: command.into(), timeout, start_timeout: None, is_persistent: false }
    }

    /// Lets one process play game after game. It is sent a last message as each ends.
    pub fn persistent(self) -> Self {
        Self { is_persistent: true, ..self }
    }

    /// How long it may take over the first move of a game, and a persistent one to exit.
    ///
    /// Unless given, it is the timeout of any move, and at least a minute for a persistent one.
    pub fn start_timeout(self, timeout: Duration) -> Self {
        Self { start_timeout: Some(timeout), ..self }
    }

    /// Starts a process. A command that the shell cannot run shows only when it is asked for a
    /// move, as [`Ending::Died`].
    pub fn start(&self) -> io::Result<Program> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(shell);
        shell.args([flag, &self.command]).stdin(Stdio::piped()).stdout(Stdio::piped());
        // Its own group, so that whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        let mut process = shell.spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let ((messages, sent), (answered, answers)) = (mpsc::channel(), mpsc::channel());
        let least = if self.is_persistent { PERSISTENT_START_TIMEOUT } else { Duration::ZERO };
        let program = Program {
            process,
            messages: Some(messages),
            answers,
            timeout: self.timeout,
            start_timeout: self.start_timeout.unwrap_or(self.timeout.max(least)),
            is_persistent: self.is_persistent,
            is_in_game: false,
        };
        // Either pipe can block for ever, so both are used only on this thread.
        thread::Builder::new().spawn(move || converse(input, output, sent, &answered))?;
        Ok(program)
    }
}

/// A running bot that speaks the protocol in `docs/bots.md`: it is sent each position as a line of
/// JSON, and answers with a line that holds a move. A [`Launcher`] starts one.
///
/// It shares our standard error. Dropping it ends it, and on Unix whatever it started.
#[derive(Debug)]
pub struct Program {
    process: Child,
    /// Dropping this closes the bot's input.
    messages: Option<Sender<Message>>,
    answers: Receiver<Result<Direction, Ending>>,
    timeout: Duration,
    start_timeout: Duration,
    is_persistent: bool,
    is_in_game: bool,
}

impl Program {
    fn send(&self, message: Message) {
        if let Some(messages) = &self.messages {
            // If the thread has gone, waiting for the next answer finds that out.
            let _ = messages.send(message);
        }
    }

    fn await_exit(&mut self, patience: Duration, stop: &AtomicBool) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.process.try_wait() {
                Ok(None) if began.elapsed() < patience && !stop.load(Ordering::Relaxed) => {
                    thread::sleep(Duration::from_millis(2));
                }
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Player for Program {
    fn choose(&mut self, position: &Position, stop: &AtomicBool) -> Result<Direction, Ending> {
        let timeout = if self.is_in_game { self.timeout } else { self.start_timeout };
        self.is_in_game = true;
        self.send(Message::question(position));
        let asked = Instant::now();
        loop {
            match self.answers.recv_timeout(INTERRUPT_CHECK.min(timeout)) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Ending::Died(self.await_exit(GRACE, stop)));
                }
                Err(_) if stop.load(Ordering::Relaxed) => return Err(Ending::Interrupted),
                Err(_) if asked.elapsed() >= timeout => return Err(Ending::Stalled(timeout)),
                Err(_) => {}
            }
        }
    }

    /// Sends a persistent bot the game's last message.
    fn finish(&mut self, position: &Position, ending: &Ending) {
        self.is_in_game = false;
        if self.is_persistent {
            self.send(Message::last(position, ending));
        }
    }

    fn is_persistent(&self) -> bool {
        self.is_persistent
    }

    /// Closes its input, and waits for it to exit: for half a second, or if it is persistent, for
    /// its [start timeout](Launcher::start_timeout), since it may have a network to save.
    fn dismiss(&mut self, stop: &AtomicBool) {
        self.messages = None;
        self.await_exit(if self.is_persistent { self.start_timeout } else { GRACE }, stop);
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // These fail only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::KILL,
        );
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Runs until the messages end, or the bot closes its output.
fn converse(
    mut input: ChildStdin,
    output: ChildStdout,
    messages: Receiver<Message>,
    answers: &Sender<Result<Direction, Ending>>,
) {
    let mut output = BufReader::new(output);
    for message in messages {
        // A bot that has stopped reading may still have answered, and its answer says more.
        let _ = input.write_all(message.line().as_bytes());
        if message.is_question() {
            let Some(answer) = read_answer(&mut output) else { return };
            let _ = answers.send(answer);
        }
    }
    drop(input);
    // Read on, so that printing does not kill it with a broken pipe while it tidies up.
    let _ = io::copy(&mut output.take(1 << 20), &mut io::sink());
}
