//! `contest invite --qr`.

use qrcode::{Color, EcLevel, QrCode};

use crate::sandbox::Sandbox;

const MARGIN: usize = 4;

fn with_contest() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("contest new spring").exits(0);
    sandbox
}

/// Checks that a picture is the link's QR code with a light margin. `is_dark` reads one module of
/// the picture.
#[track_caller]
fn assert_is_code_of(link: &str, is_dark: impl Fn(usize, usize) -> bool) {
    let code = QrCode::with_error_correction_level(link, EcLevel::L).unwrap();
    let inside = |at: usize| at.checked_sub(MARGIN).filter(|&at| at < code.width());
    let side = code.width() + 2 * MARGIN;
    for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
        let expected = inside(x).zip(inside(y)).is_some_and(|at| code[at] == Color::Dark);
        assert_eq!(is_dark(x, y), expected, "at {x}, {y}");
    }
}

#[test]
fn in_a_file_each_link_has_its_code_in_plain_text() {
    let printed = with_contest().run("contest invite spring ada bo --qr").exits(0).out;
    let invitations: Vec<Vec<&str>> =
        printed.split_terminator("\n\n").map(|block| block.lines().collect()).collect();
    assert_eq!(invitations.iter().map(|lines| lines[0]).collect::<Vec<_>>(), ["ada", "bo"]);
    for lines in invitations {
        assert_is_code_of(lines[1], |x, y| {
            ["█▀", "█▄"][y % 2].contains(lines[2 + y / 2].chars().nth(x).unwrap())
        });
    }
}

#[cfg(unix)]
#[test]
fn on_a_terminal_a_code_is_black_on_white_whatever_the_theme() {
    let (sandbox, script) = (with_contest(), "exec \"$0\" contest invite spring ada --qr");
    let mut pty =
        crate::pty::Pty::run(&sandbox.path(""), crate::sandbox::BINARY, script, (120, 50));
    pty.wait_for("in private");
    let mut parser = vt100::Parser::new(50.try_into().unwrap(), 120.try_into().unwrap(), 0);
    parser.process(&pty.output);
    let screen = parser.screen().contents();
    let (row, link) =
        screen.lines().enumerate().find(|(_, line)| line.starts_with("http")).unwrap();
    assert_is_code_of(link, |x, y| {
        let cell = parser.screen().cell((row + 1 + y / 2) as _, x as _).unwrap();
        let is_inked = y % 2 == 1 && cell.contents() == "▄";
        match if is_inked { cell.fgcolor() } else { cell.bgcolor() } {
            vt100::Color::Idx(16) => true,
            vt100::Color::Idx(231) => false,
            other => panic!("{other:?} depends on the theme"),
        }
    });
}

#[test]
fn an_address_that_no_phone_can_reach_gets_a_warning() {
    let sandbox = with_contest();
    for (url, is_warned) in [
        ("http://127.0.0.1:2048", true),
        ("https://LocalHost/2048", true),
        ("http://[::1]:2048", true),
        ("http://0.0.0.0:2048", true),
        ("http://192.168.1.20:2048", false),
        ("https://127.example.org/localhost", false),
    ] {
        let stderr =
            sandbox.run(&format!("contest invite spring ada --public-url {url}")).exits(0).err;
        assert_eq!(stderr.contains("a phone cannot open them"), is_warned, "{url}");
    }
}

#[test]
fn a_link_too_long_for_a_code_is_still_printed() {
    let url = format!("https://example.org/{}", "a".repeat(3000));
    let run =
        with_contest().run(&format!("contest invite spring ada --qr --public-url {url}")).exits(0);
    assert!(run.out.contains(&format!("{url}/c/spring#")) && run.err.contains("too long"));
}
