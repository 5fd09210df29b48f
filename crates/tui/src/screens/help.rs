use cursive::Vec2;
use cursive::event::{Event, Key};

use super::{Action, Screen};
use crate::canvas::{Canvas, Tone};
use crate::context::Context;
use crate::keys;
use crate::widgets::bars;

/// Rows of keys and what they do. A row with no key is prose.
type Page = &'static [(&'static str, &'static str)];

const PLAYING: Page = &[
    ("", "Slide the tiles. Two equal ones that meet become their sum."),
    ("", "Make 2048 to win, then go on for as long as you can."),
    ("", ""),
    ("arrows", "move; so do wasd and hjkl, or your keys in Options"),
    ("p", "pause: hides the board and stops the clock"),
    ("r", "restart, after asking"),
    ("u  t", "undo and hint, in practice and other assisted games"),
    ("esc", "back to the menu"),
    ("q", "quit"),
    ("", ""),
    ("", "Every move is saved as you make it. Leaving keeps the game,"),
    ("", "and Continue takes it up again."),
];

const WATCHING: Page = &[
    ("← →", "step by one move"),
    ("↑ ↓  pgup pgdn", "step by 10, by 100"),
    ("home end  0-9", "jump to either end, or to a tenth"),
    ("g", "go to a move"),
    ("[ ]", "previous and next milestone or bookmark"),
    ("mouse", "click or drag the timeline; the wheel steps"),
    ("space  r", "play or stop; play backwards"),
    ("+ -  p", "faster, slower; recorded or fixed pace"),
    ("b  x", "add or edit a bookmark; remove it"),
    ("t", "take over from here, as a new assisted game"),
    (", .  enter", "previous and next mistake; try one again"),
    ("e", "turn the analysis off or on"),
    ("c", "show and copy a share code"),
    ("", ""),
    ("", "Verified means that these moves, from this seed, reach this"),
    ("", "score. Names and times are only the file's own word."),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Playing,
    Watching,
}

pub(super) struct Help(Topic);

impl Help {
    const WIDTH: usize = 62;

    pub(super) fn new(topic: Topic) -> Self {
        Self(topic)
    }

    fn page(&self) -> (&'static str, Page) {
        match self.0 {
            Topic::Playing => ("Help · playing", PLAYING),
            Topic::Watching => ("Help · watching a replay", WATCHING),
        }
    }
}

impl Screen for Help {
    fn least_size(&self) -> Vec2 {
        Vec2::new(Self::WIDTH, self.page().1.len() + 3)
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        let (title, page) = self.page();
        bars::header(canvas, title, Tone::Muted, "");
        let area = canvas.centre((Self::WIDTH, page.len()));
        let indent = page.iter().map(|(keys, _)| keys.chars().count() + 2).max().unwrap_or(0);
        for (y, (keys, does)) in page.iter().enumerate() {
            area.print(0, y, Tone::Accent, keys);
            area.print(if keys.is_empty() { 0 } else { indent }, y, Tone::Plain, does);
        }
        bars::legend(canvas, &[("←→", "other page"), ("esc", "back")]);
    }

    fn on_event(&mut self, event: &Event, _: &mut Context) -> Action {
        if matches!(event, Event::Key(Key::Esc | Key::Enter) | Event::Char('?' | ' ')) {
            return Action::Back;
        }
        if keys::navigation(event).is_some() {
            self.0 = if self.0 == Topic::Playing { Topic::Watching } else { Topic::Playing };
        }
        Action::Stay
    }
}
