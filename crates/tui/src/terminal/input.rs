//! The threads that turn keys and signals into messages.

use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{self as raw, KeyCode, KeyEventKind, KeyModifiers, MouseEventKind};
use cursive::Vec2;
use cursive::event::{Event, Key, MouseButton, MouseEvent};

/// How long the rest of an arrow key's escape sequence may lag behind its first byte.
const ESCAPE_GRACE: Duration = Duration::from_millis(25);

pub(super) enum Input {
    Event(Event),
    Paste(String),
    /// A background task has something to show.
    Wake,
    /// The process was stopped, and has been continued.
    #[cfg_attr(not(unix), expect(dead_code))]
    Resumed,
    Quit,
}

pub(super) fn forward_keys(sender: Sender<Input>) -> io::Result<()> {
    thread::Builder::new().name("input".into()).spawn(move || {
        while let Ok(events) = read_events() {
            if events.into_iter().filter_map(translate).any(|input| sender.send(input).is_err()) {
                return;
            }
        }
        let _ = sender.send(Input::Quit);
    })?;
    Ok(())
}

/// Reads an event, and joins an arrow key that arrived in two pieces, as can happen in a burst or
/// over a network. Otherwise it would be read as Esc, `[` and a letter: a lost move, and then a
/// wrong one.
fn read_events() -> io::Result<Vec<raw::Event>> {
    let code = |event: &raw::Event| event.as_key_press_event().map(|key| key.code);
    let mut events = vec![raw::read()?];
    if code(&events[0]) != Some(KeyCode::Esc) || !raw::poll(ESCAPE_GRACE)? {
        return Ok(events);
    }
    events.push(raw::read()?);
    if !matches!(code(&events[1]), Some(KeyCode::Char('[' | 'O'))) || !raw::poll(ESCAPE_GRACE)? {
        return Ok(events);
    }
    events.push(raw::read()?);
    let arrow = match code(&events[2]) {
        Some(KeyCode::Char('A')) => KeyCode::Up,
        Some(KeyCode::Char('B')) => KeyCode::Down,
        Some(KeyCode::Char('C')) => KeyCode::Right,
        Some(KeyCode::Char('D')) => KeyCode::Left,
        _ => return Ok(events),
    };
    Ok(vec![raw::Event::Key(arrow.into())])
}

fn translate(event: raw::Event) -> Option<Input> {
    let event = match event {
        raw::Event::Key(key) if key.kind != KeyEventKind::Release => translate_key(key)?,
        raw::Event::Mouse(mouse) => Event::Mouse {
            offset: Vec2::zero(),
            position: Vec2::new(mouse.column.into(), mouse.row.into()),
            event: match mouse.kind {
                MouseEventKind::Down(raw::MouseButton::Left) => {
                    MouseEvent::Press(MouseButton::Left)
                }
                MouseEventKind::Drag(raw::MouseButton::Left) => MouseEvent::Hold(MouseButton::Left),
                MouseEventKind::Up(raw::MouseButton::Left) => {
                    MouseEvent::Release(MouseButton::Left)
                }
                MouseEventKind::Down(raw::MouseButton::Right) => {
                    MouseEvent::Press(MouseButton::Right)
                }
                MouseEventKind::ScrollUp => MouseEvent::WheelUp,
                MouseEventKind::ScrollDown => MouseEvent::WheelDown,
                _ => return None,
            },
        },
        raw::Event::Resize(..) => Event::WindowResize,
        raw::Event::Paste(text) => return Some(Input::Paste(text)),
        _ => return None,
    };
    Some(Input::Event(event))
}

fn translate_key(key: raw::KeyEvent) -> Option<Event> {
    Some(Event::Key(match key.code {
        KeyCode::Char('h') if key.modifiers == KeyModifiers::CONTROL => Key::Backspace,
        KeyCode::Char('j') if key.modifiers == KeyModifiers::CONTROL => Key::Enter,
        KeyCode::Char(symbol) if key.modifiers == KeyModifiers::CONTROL => {
            return Some(Event::CtrlChar(symbol));
        }
        KeyCode::Char(symbol) => return Some(Event::Char(symbol)),
        KeyCode::BackTab => return Some(Event::Shift(Key::Tab)),
        KeyCode::Up => Key::Up,
        KeyCode::Right => Key::Right,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Esc,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Del,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    }))
}

#[cfg(unix)]
pub(super) fn forward_signals(sender: Sender<Input>) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCONT, SIGXFSZ])?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        signals.forever().try_for_each(|signal| {
            sender.send(match signal {
                SIGCONT => Input::Resumed,
                // With this signal caught, exceeding the file size limit fails the write instead of
                // killing the process.
                SIGXFSZ => Input::Wake,
                _ => Input::Quit,
            })
        })
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn forward_signals(_: Sender<Input>) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mouse_events_that_the_editor_needs_are_passed_on() {
        for (kind, expected) in [
            (MouseEventKind::Up(raw::MouseButton::Left), MouseEvent::Release(MouseButton::Left)),
            (MouseEventKind::Down(raw::MouseButton::Right), MouseEvent::Press(MouseButton::Right)),
        ] {
            let mouse = raw::MouseEvent { kind, column: 3, row: 4, modifiers: KeyModifiers::NONE };
            let Some(Input::Event(Event::Mouse { event, .. })) =
                translate(raw::Event::Mouse(mouse))
            else {
                panic!("{kind:?} was dropped");
            };
            assert_eq!(event, expected);
        }
    }
}
