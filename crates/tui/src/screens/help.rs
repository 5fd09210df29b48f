//! The help screen, and the text of its pages.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;

use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::input::keys;
use crate::screen::{Action, Screen, Topic};
use crate::widgets::bars;

/// A page's rows, each with keys and what they do. A row with no key is prose.
type HelpPage = &'static [(&'static str, &'static str)];

const PLAYING: HelpPage = &[
    ("", "Slide the tiles. Two equal ones that meet become their sum."),
    ("", "Make 2048 to win, then go on for as long as you can."),
    ("", ""),
    ("arrows", "move; so do wasd and hjkl, or your keys in Options"),
    ("p", "pause: hides the board and stops the clock"),
    ("r", "restart, after asking; from a position, back to it"),
    ("u  t", "undo and hint, in practice games and set-up games"),
    ("esc", "leave the game"),
    ("q", "quit"),
    ("", ""),
    ("", "Every move is saved as you make it. Leaving keeps the game,"),
    ("", "and Continue takes it up again."),
    ("", ""),
    ("", "A speedrun ends at its target. Each split is set against your"),
    ("", "best run, and ★ marks your fastest from one tile to the next."),
];

const CONTEST: HelpPage = &[
    ("", "A referee deals each tile only after your move is on record,"),
    ("", "and signs the game with a seal. It goes into your library."),
    ("", ""),
    ("enter", "start an attempt, which uses it up"),
    ("arrows", "move; keys typed at a stalled board are dropped"),
    ("r", "resign, after asking: the game ends as it stands"),
    ("esc  q", "leave or quit; the attempt waits, and its clock runs"),
    ("n v c", "once it has ended: next attempt, view replay, share"),
    ("", ""),
    ("", "To whoever trusts the referee's key, a seal shows that no tile"),
    ("", "was known ahead and no move taken back. It does not show that"),
    ("", "no engine or friend helped, that no one held two invitations,"),
    ("", "or that the organiser leaked no secret."),
];

const WATCHING: HelpPage = &[
    ("←→ ↑↓ pgup pgdn", "step by 1, by 10, by 100"),
    ("home end  0-9", "jump to either end, or to a tenth"),
    ("g", "go to a move"),
    ("[ ]", "previous and next milestone or bookmark"),
    ("mouse", "click or drag the timeline; the wheel steps"),
    ("space  r", "play or stop; play backwards"),
    ("+ -  p", "faster, slower; recorded or fixed pace"),
    ("b  x", "add or edit a bookmark; remove it"),
    ("f", "write the bookmarks into the opened file"),
    ("t", "take over from here, as played with help"),
    (", .  enter", "previous and next marked move; try one again"),
    ("m  v", "go to the worst move; say why a move was bad"),
    ("e", "turn the review off or on"),
    ("i", "drill this position"),
    ("o  y", "open the board in the editor; copy it as text"),
    ("c", "show, copy or save a share code"),
    ("", ""),
    ("", "Score verified: these moves, from this seed, reach this score."),
    ("", "Valid moves: the same, but nothing shows the tiles were fair."),
    ("", "Refereed: a referee dealt the tiles. Check that its key, in"),
    ("", "the footer, is the one that the organiser announced."),
];

const REVIEWS: HelpPage = &[
    ("v", "in the viewer, explain the next move or the end"),
    ("←→  home end", "step through the lines"),
    ("o", "open the first board in the editor"),
    ("", ""),
    ("", "Each direction has up to three figures, for the engine's play"),
    ("", "from there on. The first is its chance of making the next"),
    ("", "large tile. Then come the points that it would still score,"),
    ("", "and the risk that the game ends within 5 moves."),
    ("", ""),
    ("", "A move is marked ?! if it gives up 7% of the points, ? for"),
    ("", "15% and ?? for 30%. Against perfect play, it is 2, 5 and 15%."),
    ("", ""),
    ("", "! marks a cell where a new tile punishes the played move. The"),
    ("", "lines show that tile, and then tiles of middling luck."),
];

const COMPARING: HelpPage = &[
    (", .", "previous and next place they part or meet"),
    ("t", "keep them in step by time, or by move"),
    ("←→ ↑↓ pgup pgdn", "step by 1, by 10, by 100"),
    ("home end  0-9", "jump to either end, or to a tenth"),
    ("mouse", "click or drag the timeline; the wheel steps"),
    ("space  r", "play or stop; play backwards"),
    ("+ -", "faster, slower"),
    ("", ""),
    ("", "═ marks the boards that are in both games. They are lined up,"),
    ("", "even if one game is mirrored, turned or some moves behind."),
];

const EDITOR: HelpPage = &[
    ("arrows", "choose a cell; so do hjkl, and space goes to the next"),
    ("0-9", "type its tile: 1 gives 16, and 10 gives 1024"),
    ("+ -", "double or halve it; backspace empties it"),
    ("[ ] { }", "fewer or more columns; fewer or more rows"),
    ("x  u", "clear the board; undo"),
    ("m", "change the rule set"),
    ("e", "hide or show each direction's worth"),
    ("c  y", "copy the board as text"),
    ("enter", "play from here, with a score of 0"),
    ("d  i", "drill it"),
    ("mouse", "click a cell, then a tile; drag to swap two cells;"),
    (" ", "the wheel doubles or halves; right-click empties"),
    ("", ""),
    ("", "Paste rows of tiles, a 2048verse position link, or the"),
    ("", "original game's saved state. A game from a set-up board is"),
    ("", "saved like any other, but is never ranked and sets no best."),
];

const DRILLS: HelpPage = &[
    ("", "Play from one board to a goal, with fresh spawns on each try."),
    ("", ""),
    ("arrows", "move; once the try has ended, look back through it"),
    (", .", "looking back, the previous and next marked move"),
    ("enter", "start the next try; in the list, the chosen drill"),
    ("r", "give up, and start the next try"),
    ("tab", "change the goal"),
    ("t", "tell each move's cost at the end, at once, or never"),
    ("o", "in the list, open the drill's board in the editor"),
    ("x", "in the list, remove the drill and forget its tries"),
    ("", ""),
    ("", "✓ is a success, ✗ a failure, and – a try that you left after a"),
    ("", "move, which counts as failed. Par is the rate of the engine,"),
    ("", "or of a solved formation whose target is the goal."),
];

const PROGRESS: HelpPage = &[
    ("← →  tab", "another size or rule set; your drills; your puzzles"),
    ("r", "review all the games, for their accuracy; or stop"),
    ("↑ ↓", "choose a drill or a puzzle; so do pgup pgdn home end"),
    ("enter", "open the Library; try the drill; solve puzzles"),
    ("o", "open the drill's or the puzzle's board in the editor"),
    ("", ""),
    ("", "A finished game counts if you played it here, or have"),
    ("", "marked it as yours in the Library. Those are shown apart."),
    ("", "Speedruns, bots, set-up games and games with help do not."),
    ("", ""),
    ("", "Made is the share of games that got to a tile, and Lost the"),
    ("", "share that got no further. Accuracy needs a review, which the"),
    ("", "20 newest games without one get on each visit. In a chart, a"),
    ("", "bar is the mean of its games, and · means no figure."),
];

const MISTAKES: HelpPage = &[
    ("", "Each puzzle is a marked move from one of your finished games."),
    ("", "Any move that is nearly the best is right."),
    ("", ""),
    ("arrows", "answer"),
    ("t", "show the answer, which counts as a miss"),
    ("enter", "the next puzzle"),
    ("i", "once it is answered, drill this board"),
    ("", ""),
    ("", "One that you miss comes back after three others, and then"),
    ("", "1, 3 and 7 days after each right answer."),
];

const LIBRARY: HelpPage = &[
    ("↑ ↓", "choose a game; also pgup, pgdn, home and end"),
    ("enter", "view it"),
    ("c  r", "continue it or take it over; race it as a ghost"),
    ("m  *", "tick it; tick all or none"),
    ("=", "compare two ticked games"),
    ("n  t", "give it a title; add tags, or remove one with -tag"),
    ("i", "mark an imported game as your own"),
    ("x  u", "delete it into the bin; undo, or restore it from there"),
    ("z", "enter or leave the bin"),
    ("b", "your personal bests"),
    ("o  -", "change the order; reverse it"),
    ("/", "search titles, tags, players and notes, or filter:"),
    (" ", "size:4x4  player:ada  tag:fun  kind:unfinished"),
    (" ", "score:20000  tile:512..1024  date:2026-03"),
    (" ", "since:2026-03-31  until:2026"),
    ("", ""),
    ("", "t, i and x act on all ticked games. Bests come from your own"),
    ("", "games with a verified score, played without help."),
];

/// Each page with its title, in the order of [`Topic`].
const PAGES: &[(&str, HelpPage)] = &[
    ("Help · playing", PLAYING),
    ("Help · contests", CONTEST),
    ("Help · watching a replay", WATCHING),
    ("Help · reading a review", REVIEWS),
    ("Help · comparing two games", COMPARING),
    ("Help · drills", DRILLS),
    ("Help · learning from mistakes", MISTAKES),
    ("Help · progress", PROGRESS),
    ("Help · the board editor", EDITOR),
    ("Help · the library", LIBRARY),
];

pub(super) struct Help(usize);

impl Help {
    const WIDTH: usize = 62;

    pub(super) fn new(topic: Topic) -> Self {
        Self(topic as usize)
    }

    fn page(&self) -> (&'static str, HelpPage) {
        PAGES[self.0]
    }
}

impl Screen for Help {
    fn min_size(&self) -> Vec2 {
        Vec2::new(Self::WIDTH, self.page().1.len() + 3)
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        let (title, page) = self.page();
        bars::header(canvas, title, Tone::Muted, &format!("{} of {}", self.0 + 1, PAGES.len()));
        let area = canvas.centre((Self::WIDTH, page.len()));
        let indent = page.iter().map(|(keys, _)| keys.chars().count() + 2).max().unwrap_or(0);
        for (y, (keys, meaning)) in page.iter().enumerate() {
            area.print(0, y, Tone::Accent, keys);
            area.print(if keys.is_empty() { 0 } else { indent }, y, Tone::Plain, meaning);
        }
        bars::legend(canvas, &[("←→", "other pages"), ("esc", "back")]);
    }

    fn on_event(&mut self, event: &Event, _: &mut Context) -> Action {
        if matches!(event, Event::Key(Key::Esc | Key::Enter) | Event::Char('?' | ' ')) {
            return Action::Back;
        }
        let step = match keys::navigation(event) {
            Some(Direction::Right | Direction::Down) => 1,
            Some(Direction::Left | Direction::Up) => PAGES.len() - 1,
            None => 0,
        };
        self.0 = (self.0 + step) % PAGES.len();
        Action::Stay
    }
}
