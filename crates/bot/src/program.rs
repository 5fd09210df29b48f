//! An outside program as a player, which may fail to read, to answer or to exit.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use replay2048_core::Direction;
use serde::Serialize;

use crate::{Ending, Player, Position};

const LONGEST_ANSWER: u64 = 256;
const INTERRUPT_CHECK: Duration = Duration::from_millis(50);
/// How long it has to exit by itself, once its input or output is closed.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Serialize)]
struct Question {
    size: String,
    rules: String,
    #[serde(rename = "move")]
    at: usize,
    score: u64,
    legal: String,
    board: Vec<Vec<u64>>,
}

impl Question {
    fn line(position: &Position) -> String {
        let question = Self {
            size: position.board.size().to_string(),
            rules: position.rules.to_string(),
            at: position.moves,
            score: position.score,
            legal: position.legal().map(Direction::letter).collect(),
            board: position.board.rows(),
        };
        serde_json::to_string(&question).expect("it holds only strings and numbers") + "\n"
    }
}

/// A running program that plays one game, by the protocol in `docs/bots.md`: it is sent each
/// position as a line of JSON, and answers with a line that holds a move.
///
/// It shares our standard error. Dropping it ends it, and on Unix whatever it started.
#[derive(Debug)]
pub struct Program {
    process: Child,
    /// Dropping this closes the bot's input.
    questions: Option<Sender<String>>,
    answers: Receiver<Result<Direction, Ending>>,
    timeout: Duration,
}

impl Program {
    /// Runs `command` in the shell. It may take up to `timeout` over each move.
    pub fn start(command: &str, timeout: Duration) -> io::Result<Self> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(shell);
        shell.args([flag, command]).stdin(Stdio::piped()).stdout(Stdio::piped());
        // Its own group, so that whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        let mut process = shell.spawn()?;
        let (mut input, output) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let ((questions, asked), (answered, answers)) =
            (mpsc::channel::<String>(), mpsc::channel());
        // Either pipe can block for ever, so both are used only on this thread.
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            for question in asked {
                let Some(answer) = converse(&mut input, &mut output, &question) else { return };
                let _ = answered.send(answer);
            }
            drop(input);
            // Read on, so that a last message does not kill it with a broken pipe while it tidies up.
            let _ = io::copy(&mut output.take(1 << 20), &mut io::sink());
        });
        Ok(Self { process, questions: Some(questions), answers, timeout })
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            match self.process.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Player for Program {
    fn choose(&mut self, position: &Position, stop: &AtomicBool) -> Result<Direction, Ending> {
        // If the thread has gone, waiting for the answer finds that out.
        let _ = self.questions.as_ref().map(|questions| questions.send(Question::line(position)));
        let asked = Instant::now();
        loop {
            match self.answers.recv_timeout(INTERRUPT_CHECK.min(self.timeout)) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => return Err(Ending::Died(self.await_exit())),
                Err(_) if stop.load(Ordering::Relaxed) => return Err(Ending::Interrupted),
                Err(_) if asked.elapsed() >= self.timeout => {
                    return Err(Ending::Stalled(self.timeout));
                }
                Err(_) => {}
            }
        }
    }

    /// Closes its input, and waits up to half a second for it to exit.
    fn dismiss(&mut self) {
        self.questions = None;
        self.await_exit();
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

/// `None` if the bot has closed its output.
fn converse(
    input: &mut ChildStdin,
    output: &mut BufReader<ChildStdout>,
    question: &str,
) -> Option<Result<Direction, Ending>> {
    // A bot that has stopped reading may still have answered, and its answer says more.
    let _ = input.write_all(question.as_bytes());
    let mut line = Vec::new();
    let length = output
        .take(LONGEST_ANSWER)
        .read_until(b'\n', &mut line)
        .ok()
        .filter(|&length| length > 0)?;
    let answer = String::from_utf8_lossy(&line);
    Some(match Direction::from_name(answer.trim()) {
        _ if length as u64 == LONGEST_ANSWER => Err(Ending::Flooded),
        Some(_) if !output.buffer().is_empty() => Err(Ending::Flooded),
        Some(direction) => Ok(direction),
        None => Err(Ending::BadAnswer(answer.trim().chars().take(40).collect())),
    })
}
