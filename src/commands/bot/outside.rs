//! An outside program as a player. It is trusted with nothing: not to read, to answer or to exit.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use replay2048_core::{Direction, Game};
use serde::Serialize;

use super::interrupt::Interrupt;
use super::tally::Ending;
use crate::failure::{Failure, Outcome};
use crate::output;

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

pub(super) struct OutsideBot {
    process: Child,
    /// Dropping this closes the bot's input.
    questions: Option<Sender<String>>,
    answers: Receiver<Result<Direction, Ending>>,
    timeout: Duration,
}

impl OutsideBot {
    pub(super) fn start(command: &str, timeout: Duration) -> Outcome<Self> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(shell);
        shell.args([flag, command]).stdin(Stdio::piped()).stdout(Stdio::piped());
        // Its own group, so that whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        let mut process = shell.spawn().map_err(|error| {
            Failure::trouble(format_args!("the bot cannot be started: {error}"))
        })?;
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
            // Parting words must not kill it with a broken pipe before it has saved its work.
            let _ = std::io::copy(&mut output.take(1 << 20), &mut std::io::sink());
        });
        Ok(Self { process, questions: Some(questions), answers, timeout })
    }

    pub(super) fn choose(
        &mut self,
        game: &Game,
        interrupt: &Interrupt,
    ) -> Result<Direction, Ending> {
        let (board, variant) = (game.board(), game.variant());
        let question = Question {
            size: variant.size().to_string(),
            rules: variant.rules().to_string(),
            at: game.moves(),
            score: game.score(),
            legal: Direction::ALL
                .into_iter()
                .filter(|&way| board.slide(way).is_some())
                .map(Direction::letter)
                .collect(),
            board: board.rows(),
        };
        // If the thread has gone, waiting for the answer finds that out.
        let _ =
            self.questions.as_ref().map(|questions| questions.send(output::json(&question) + "\n"));
        let deadline = Instant::now() + self.timeout;
        loop {
            match self.answers.recv_timeout(INTERRUPT_CHECK.min(self.timeout)) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => return Err(Ending::Died(self.await_exit())),
                Err(_) if interrupt.has_come() => return Err(Ending::Interrupted),
                Err(_) if Instant::now() >= deadline => return Err(Ending::Stalled(self.timeout)),
                Err(_) => {}
            }
        }
    }

    /// Tells a bot that behaved that the game is over, and lets it tidy up.
    pub(super) fn dismiss(mut self) {
        self.questions = None;
        self.await_exit();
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

impl Drop for OutsideBot {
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
        None => Err(Ending::Gibberish(answer.trim().chars().take(40).collect())),
    })
}
