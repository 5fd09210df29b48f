//! Runs an outside program as a player. The program may fail to read, to answer or to exit, so
//! every wait has a timeout.

mod messages;
mod process;

use std::io::{self, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use replay2048_core::Direction;

use self::messages::{Message, read_answer};
use self::process::Process;
use crate::{Ending, Player, Position};

const STOP_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for an exit status, once a bot has closed its output.
const STATUS_TIMEOUT: Duration = Duration::from_millis(500);
const EXIT_TIMEOUT: Duration = Duration::from_secs(10);
/// The least default start timeout of a persistent bot, which may have a network to load and later
/// to save.
const PERSISTENT_TIMEOUT: Duration = Duration::from_secs(60);
/// How much a bot may print once its input is closed. After that its output is closed too, which
/// stops a bot that prints without end.
const MAX_DISCARDED_BYTES: u64 = 1 << 20;

/// How to run an outside bot. It can start any number of [`Program`]s.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Launcher {
    command: String,
    removed_variables: Vec<String>,
    timeout: Duration,
    start_timeout: Option<Duration>,
    exit_timeout: Option<Duration>,
    is_persistent: bool,
}

impl Launcher {
    /// `command` is run by the shell, and may take up to `timeout` over each move.
    pub fn new(command: impl Into<String>, timeout: Duration) -> Self {
        Self {
            command: command.into(),
            removed_variables: Vec::new(),
            timeout,
            start_timeout: None,
            exit_timeout: None,
            is_persistent: false,
        }
    }

    /// Lets one process play game after game. It is sent a last message as each ends.
    pub fn persistent(self) -> Self {
        Self { is_persistent: true, ..self }
    }

    /// Sets how long the bot may take over the first move of a game.
    ///
    /// The default is the timeout of any other move, or at least a minute for a persistent bot.
    pub fn start_timeout(self, timeout: Duration) -> Self {
        Self { start_timeout: Some(timeout), ..self }
    }

    /// Sets how long the bot may take to save and exit, once its input is closed.
    ///
    /// The default is the start timeout, or 10 seconds if that is longer.
    pub fn exit_timeout(self, timeout: Duration) -> Self {
        Self { exit_timeout: Some(timeout), ..self }
    }

    /// Removes these variables from the bot's environment.
    pub fn without_variables(self, names: Vec<String>) -> Self {
        Self { removed_variables: names, ..self }
    }

    /// Starts the bot. If the shell cannot run the command, that shows only when the bot is asked
    /// for a move, as [`Ending::Died`].
    pub fn start(&self) -> io::Result<Program> {
        let (process, input, output) = Process::spawn(&self.command, &self.removed_variables)?;
        let ((messages, sent), (answered, answers)) = (mpsc::channel(), mpsc::sync_channel(1));
        // Either pipe can block for ever. With a thread for each, the input can be closed while an
        // answer is still awaited.
        thread::Builder::new().spawn(move || write_messages(input, sent))?;
        thread::Builder::new().spawn(move || read_answers(output, &answered))?;
        let min_start_timeout =
            if self.is_persistent { PERSISTENT_TIMEOUT } else { Duration::ZERO };
        let start_timeout = self.start_timeout.unwrap_or(self.timeout.max(min_start_timeout));
        Ok(Program {
            running: Some(Running { process, messages, answers }),
            timeout: self.timeout,
            start_timeout,
            exit_timeout: self.exit_timeout.unwrap_or(start_timeout.max(EXIT_TIMEOUT)),
            is_persistent: self.is_persistent,
            is_in_game: false,
        })
    }
}

/// A running bot that speaks the protocol in `docs/bots.md`: it is sent each position as a line of
/// JSON, and answers with a line that holds a move. A [`Launcher`] starts one.
///
/// The bot's standard error is copied to ours. Dropping a `Program` calls
/// [`close`](Program::close).
#[derive(Debug)]
pub struct Program {
    /// `None` once the program is closed.
    running: Option<Running>,
    timeout: Duration,
    start_timeout: Duration,
    exit_timeout: Duration,
    is_persistent: bool,
    is_in_game: bool,
}

#[derive(Debug)]
struct Running {
    process: Process,
    /// Dropping this closes the bot's input.
    messages: Sender<Message>,
    answers: Receiver<Result<Direction, Ending>>,
}

/// How a [`Program`]'s process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shutdown {
    /// It exited by itself.
    Exited(ExitStatus),
    /// It was killed, since it had not exited within this time.
    TimedOut(Duration),
    /// It was killed on request.
    Killed,
}

impl Program {
    /// Closes the bot's input and waits for it to exit, so that it can save its work. The bot is
    /// killed after its [exit timeout](Launcher::exit_timeout), or as soon as `kill` is set. Any
    /// processes that it started are then killed too.
    ///
    /// Returns `None` if the program was already closed.
    pub fn close(&mut self, kill: &AtomicBool) -> Option<Shutdown> {
        let Running { mut process, messages, answers } = self.running.take()?;
        drop((messages, answers));
        Some(match process.wait(self.exit_timeout, kill) {
            Some(status) => Shutdown::Exited(status),
            None if kill.load(Ordering::Relaxed) => Shutdown::Killed,
            None => Shutdown::TimedOut(self.exit_timeout),
        })
    }

    /// Whether it has been asked for a move in a game that has not [finished](Player::finish).
    pub fn is_in_game(&self) -> bool {
        self.is_in_game
    }

    fn send(&self, message: Message) {
        if let Some(running) = &self.running {
            // If the bot has stopped reading, waiting for the next answer finds out why.
            let _ = running.messages.send(message);
        }
    }
}

impl Player for Program {
    fn choose(&mut self, position: &Position, stop: &AtomicBool) -> Result<Direction, Ending> {
        let timeout = if self.is_in_game { self.timeout } else { self.start_timeout };
        self.is_in_game = true;
        self.send(Message::question(position));
        let Running { process, answers, .. } = self.running.as_mut().ok_or(Ending::Died(None))?;
        let asked = Instant::now();
        loop {
            match answers.recv_timeout(STOP_POLL_INTERVAL.min(timeout)) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Ending::Died(process.wait(STATUS_TIMEOUT, stop)));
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
}

impl Drop for Program {
    fn drop(&mut self) {
        self.close(&AtomicBool::new(false));
    }
}

fn write_messages(mut input: ChildStdin, messages: Receiver<Message>) -> io::Result<()> {
    messages.into_iter().try_for_each(|message| input.write_all(message.line().as_bytes()))
}

/// Runs until the bot closes its output.
fn read_answers(output: ChildStdout, answers: &SyncSender<Result<Direction, Ending>>) {
    let mut output = BufReader::new(output);
    while let Some(answer) = read_answer(&mut output) {
        if answers.send(answer).is_err() {
            // The output is still drained, so that a bot which prints while it saves is not killed
            // by a broken pipe.
            let _ = io::copy(&mut output.take(MAX_DISCARDED_BYTES), &mut io::sink());
            return;
        }
    }
}
