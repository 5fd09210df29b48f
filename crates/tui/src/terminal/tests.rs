//! The event loop on a real pseudo-terminal.

use std::io::Read;

use cursive::Vec2;
use cursive::event::Event;
use replay2048_record::Library;

use crate::app::App;
use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::screen::{Action, Screen};

const CHILD: &str = "REPLAY2048_TEST_PANIC";

struct Broken;

impl Screen for Broken {
    fn min_size(&self) -> Vec2 {
        Vec2::zero()
    }

    fn draw(&self, _: &Canvas, _: &Context) {
        panic!("a broken screen");
    }

    fn on_event(&mut self, _: &Event, _: &mut Context) -> Action {
        Action::Stay
    }
}

/// This test runs itself again on a pseudo-terminal, and panics there.
#[test]
fn a_panic_restores_the_terminal_and_can_be_read() {
    if std::env::var_os(CHILD).is_some() {
        super::run(|host| {
            App::with_screens(Context::new(Library::at("unused"), host), vec![Box::new(Broken)])
        })
        .unwrap();
    }
    let (mut terminal, side) = pty_process::blocking::open().unwrap();
    let mut child = pty_process::blocking::Command::new(std::env::current_exe().unwrap())
        .args(["a_panic_restores_the_terminal", "--nocapture"])
        .envs([(CHILD, "1"), ("TERM", "xterm"), ("RUST_BACKTRACE", "0")])
        .spawn(side)
        .unwrap();
    let mut output = Vec::new();
    // The read ends in an error when the child closes its side.
    let _ = terminal.read_to_end(&mut output);
    assert!(!child.wait().unwrap().success());
    let mut parser = vt100::Parser::default();
    parser.process(&output);
    let screen = parser.screen();
    assert!(
        screen.contents().lines().any(|line| line == "a broken screen"),
        "{}",
        screen.contents()
    );
    assert!(!screen.alternate_screen() && !screen.hide_cursor());
}
