//! The main menu, which also opens whatever is pasted into it.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::{Direction, Variant};
use replay2048_library::{Entry, Games, SignIn};
use replay2048_record::Library;
use replay2048_record::text::{counted, grouped, printable};

use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Ink, Tone};
use crate::input::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::screens::pasted;
use crate::start::Play;
use crate::widgets::bars;

const WIDTH: usize = 46;
const LOGO_ROWS: usize = 4;

#[derive(Clone)]
enum MenuItem {
    Continue { entry: Entry, description: String },
    NewGame,
    Daily,
    Club { description: String },
    Library,
    OpenCode,
    Contest,
    Editor,
    Drills,
    Progress,
    Options,
    Help,
    Quit,
}

#[derive(Default)]
pub(super) struct Menu {
    items: Vec<MenuItem>,
    selected: usize,
    /// The search for a game to continue. It lists the library, so it runs in the background.
    search: Option<Task<SearchResult>>,
}

/// The game to continue, the club that was used last, and any error in looking for the game.
struct SearchResult {
    item: Option<MenuItem>,
    club: Option<MenuItem>,
    error: Option<String>,
}

impl MenuItem {
    const ALWAYS: [Self; 11] = [
        Self::NewGame,
        Self::Daily,
        Self::Library,
        Self::OpenCode,
        Self::Contest,
        Self::Editor,
        Self::Drills,
        Self::Progress,
        Self::Options,
        Self::Help,
        Self::Quit,
    ];

    fn label_and_description(&self, context: &Context) -> (&'static str, String) {
        match self {
            Self::Continue { description, .. } => ("Continue", description.clone()),
            Self::NewGame => ("New game", "size, seed, practice, target".into()),
            Self::Daily => {
                ("Daily", format!("everyone plays seed {}", (context.host.date)().daily_seed()))
            }
            Self::Club { description } => ("Club", description.clone()),
            Self::Library => ("Library", "watch your games and bests".into()),
            Self::OpenCode => ("Open a code", "a shared game, link or file".into()),
            Self::Contest => ("Contest", "play before a referee".into()),
            Self::Progress => ("Progress", "your statistics".into()),
            Self::Drills => ("Drills", "positions, and your mistakes".into()),
            Self::Editor => ("Board editor", "set up a position".into()),
            Self::Options => ("Options", "name, theme, keys".into()),
            Self::Help => ("Help", String::new()),
            Self::Quit => ("Quit", String::new()),
        }
    }

    /// Whether a gap comes before this item. The groups are playing, studying, and the rest.
    fn starts_a_group(&self) -> bool {
        matches!(self, Self::Editor | Self::Options)
    }

    fn choose(&self, context: &Context) -> Action {
        Action::Open(match self {
            Self::Continue { entry, .. } => Route::Continue(entry.clone()),
            Self::NewGame => Route::NewGame,
            Self::Daily => {
                let seed = (context.host.date)().daily_seed();
                Route::Play(Play::daily(Variant::default(), seed).into())
            }
            Self::Club { .. } => Route::Club(None),
            Self::Library => Route::Library,
            Self::OpenCode => Route::OpenCode,
            Self::Contest => Route::JoinContest(None),
            Self::Editor => Route::Editor(None),
            Self::Drills => Route::Drills,
            Self::Progress => Route::Progress,
            Self::Options => Route::Options,
            Self::Help => Route::Help(Topic::Playing),
            Self::Quit => return Action::Quit,
        })
    }
}

fn search(library: &Library) -> SearchResult {
    let mut error = None;
    let found = Games::of(library).latest_unfinished(|sentence| error = Some(sentence));
    let item = found.map(|(entry, game)| {
        let (score, moves) = (grouped(game.score()), counted(game.moves(), "move"));
        MenuItem::Continue {
            entry,
            description: format!("{} · {score} · {moves}", game.variant().size()),
        }
    });
    let club = SignIn::all(library)
        .first()
        .map(|it| MenuItem::Club { description: printable(it.title()).into() });
    SearchResult { item, club, error }
}

fn draw_logo(area: &Canvas) {
    const TILES: [(u8, &str); 4] = [(1, "2"), (3, "0"), (5, "4"), (11, "8")];
    let logo = area.part((2, 0), (WIDTH, 3));
    logo.print(1, 1, Tone::Strong, "r e p l a y");
    for (index, (exponent, figure)) in TILES.into_iter().enumerate() {
        let (x, ink) = (14 + index * 6, logo.ink(Tone::Tile(exponent)));
        let edge = Ink { front: ink.back, ..logo.ink(Tone::Plain) };
        logo.paint(x, 0, edge, "▄▄▄▄▄");
        logo.paint(x, 1, ink, &format!("  {figure}  "));
        logo.paint(x, 2, edge, "▀▀▀▀▀");
    }
}

impl Menu {
    fn take_search(&mut self, context: &mut Context) {
        let Some(SearchResult { item, club, error }) = self.search.as_ref().and_then(Task::take)
        else {
            return;
        };
        let [new_game, daily, rest @ ..] = MenuItem::ALWAYS;
        self.items = item.into_iter().chain([new_game, daily]).chain(club).chain(rest).collect();
        if let Some(error) = error {
            context.show_error(error);
        }
    }

    fn finish_search(&mut self, context: &mut Context) {
        self.search.iter_mut().for_each(Task::wait);
        self.take_search(context);
    }
}

impl Screen for Menu {
    fn min_size(&self) -> Vec2 {
        Vec2::new(WIDTH, 15)
    }

    /// When the player comes back, the menu keeps its old items until the search is done.
    fn show(&mut self, context: &mut Context) {
        let library = context.library.clone();
        (self.search, self.selected) = (Some(context.spawn(move || search(&library))), 0);
        if self.items.is_empty() {
            self.items = MenuItem::ALWAYS.into();
            self.finish_search(context);
        }
    }

    fn tick(&mut self, context: &mut Context) {
        self.take_search(context);
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        let page = canvas.part((0, 0), canvas.size() - (0, 2));
        // A short screen gives up the gaps between the groups first, and then the logo.
        let spare = page.height().saturating_sub(self.items.len());
        let gaps = self.items.iter().filter(|item| item.starts_a_group()).count();
        let mut y = if spare >= LOGO_ROWS { LOGO_ROWS } else { 0 };
        let gap = usize::from(spare >= LOGO_ROWS + gaps);
        let area = page.centre((WIDTH, y + self.items.len() + gap * gaps));
        if y > 0 {
            draw_logo(&area);
        }
        for (index, item) in self.items.iter().enumerate() {
            let (label, description) = item.label_and_description(context);
            y += if item.starts_a_group() { gap } else { 0 };
            let (tone, pointer) =
                if index == self.selected { (Tone::Selected, '▶') } else { (Tone::Plain, ' ') };
            area.print(0, y, tone, &format!(" {pointer} {label:<13}"));
            area.print(17, y, Tone::Muted, &description);
            y += 1;
        }
        bars::legend(canvas, &[("↑↓", "choose"), ("enter/space", "select"), ("q", "quit")]);
    }

    fn paste(&mut self, text: &str, context: &mut Context) -> Action {
        match (pasted::open(text, context.host.home.as_deref()), Route::to_link(text)) {
            (Ok(route), _) | (_, Ok(route)) => Action::Open(route),
            (Err(error), Err(_)) => {
                context.show_error(format!("Cannot open that: {error}."));
                Action::Stay
            }
        }
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        // The search may add an item, so it must finish before a key that was typed ahead chooses
        // one.
        self.finish_search(context);
        let count = self.items.len();
        match (event, keys::navigation(event)) {
            (_, Some(Direction::Up)) => self.selected = (self.selected + count - 1) % count,
            (_, Some(Direction::Down)) => self.selected = (self.selected + 1) % count,
            (Event::Key(Key::Enter) | Event::Char(' '), _) => {
                return self.items[self.selected].choose(context);
            }
            (Event::Char('?'), _) => return MenuItem::Help.choose(context),
            _ => {}
        }
        Action::Stay
    }
}
