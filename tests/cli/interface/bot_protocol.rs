//! The lines that `bot --exec` exchanges with a program, and how a game can end.

use std::io::{BufRead, BufReader};
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::shape::{ARRAY, NUMBER, assert_shape};
use crate::bots::outside::{FIRST_LEGAL, run_bot};
use crate::sandbox::Sandbox;

#[test]
fn a_program_is_sent_each_position_and_a_persistent_one_the_ending_too() {
    let sandbox = Sandbox::new();
    let bot = format!(
        "while read line; do echo \"$line\" >> log; \
         case $line in *ending*) ;; *) {FIRST_LEGAL};; esac; done"
    );
    let run = run_bot(&sandbox, "--board 2,2/0,0 --persistent", &bot).exits(0);
    let log = String::from_utf8(sandbox.read("log")).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (last, positions) = lines.split_last().unwrap();
    assert_shape(
        &positions[0],
        json!({
            "size": "2x2", "rules": "classic", "move": 0, "score": 0, "legal": "RDL",
            "board": [[2, 2], [0, 0]],
        }),
    );
    assert!(
        positions.iter().all(|line| line.get("ending").is_none() && line.get("seed").is_none())
    );
    assert_shape(
        last,
        json!({
            "size": "2x2", "rules": "classic", "move": run.row()["moves"], "score": NUMBER,
            "legal": "", "board": ARRAY, "ending": "over",
        }),
    );
}

#[test]
fn an_answer_is_a_letter_or_a_word_in_any_case() {
    let bot = "for answer in L d Right UP; do read line; echo $answer; done; cat >/dev/null";
    let row = run_bot(&Sandbox::new(), "--seed 42 --max-moves 4", bot).exits(0).row();
    assert_shape(&row, json!({"score": 12, "ending": "max_moves"}));
}

#[test]
fn each_fault_has_its_ending_and_exit_code_1() {
    let sandbox = Sandbox::new();
    for (second_answer, options, ending) in [
        ("", "--timeout 0.05 --start-timeout 60", "stalled"),
        ("exit;", "", "died"),
        ("printf '%0300d\\n' 0;", "", "flooded"),
        ("echo sideways;", "", "bad_answer"),
        ("echo U;", "", "illegal_move"),
    ] {
        // The first move fills the top row with large tiles, so a second `U` changes nothing.
        let bot = format!("read line; echo U; read line; {second_answer} cat >/dev/null");
        let options = format!("--board 0,0/64,128 --seed 1 {options}");
        let row = run_bot(&sandbox, &options, &bot).exits(1).row();
        assert_shape(&row, json!({"moves": 1, "ending": ending}));
    }
}

#[test]
fn an_interruption_has_its_ending_and_exit_code_2() {
    let sandbox = Sandbox::new();
    let bot = "read line; echo L; read line; echo thinking >&2; cat >/dev/null";
    let arguments = ["bot", "--seed", "42", "--timeout", "600", "--json", "--exec", bot];
    let mut child = sandbox.command(&arguments).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap() == "thinking"));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_shape(
        &serde_json::from_slice(&output.stdout).unwrap(),
        json!({"ending": "interrupted"}),
    );
}

#[test]
fn the_example_in_python_plays_with_or_without_persistent() {
    if Command::new("python3").arg("--version").output().is_err() {
        eprintln!("skipped, since python3 is not installed");
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("corner_bot.py", include_str!("../../../examples/corner_bot.py"));
    for mode in ["", "--persistent"] {
        let options = format!("--size 2x3 --seed 13 --games 2 --timeout 60 {mode}");
        let rows = run_bot(&sandbox, &options, "python3 corner_bot.py").exits(0).rows();
        assert_shape(&rows.into(), json!([{"moves": 15, "ending": "over"}, {"ending": "over"}]));
    }
}
