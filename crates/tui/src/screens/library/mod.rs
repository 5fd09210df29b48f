mod organising;

use std::collections::HashSet;
use std::path::PathBuf;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_record::seal::Seal;
use replay2048_record::text::{counted, grouped};
use replay2048_record::{Entry, LibraryError, Report, Summary};
use replay2048_study::{Filter, Labels, Listing, Order};

use self::organising::Prompt;
use crate::canvas::{Canvas, Tone, wrapped};
use crate::context::Context;
use crate::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::start::Watch;
use crate::task::Task;
use crate::widgets::bars::{self, Message};
use crate::widgets::board::{Grid, tile_chip};
use crate::widgets::text_field::TextField;

const LIST_WIDTH: usize = 37;
const PREVIEW_WIDTH: usize = 41;
const ROWS_AROUND_LIST: usize = 5;

type Games = Vec<(Entry, Report)>;

const ORDERS: [(Order, &str); 6] = [
    (Order::Date, "by date"),
    (Order::Score, "by score"),
    (Order::Tile, "by largest tile"),
    (Order::Size, "by size"),
    (Order::Player, "by player"),
    (Order::Kind, "by kind"),
];

#[derive(Default)]
pub(super) struct LibraryScreen {
    games: Games,
    scan: Option<Task<Result<Games, LibraryError>>>,
    /// Those that the search leaves out.
    hidden: Games,
    /// A place in [`ORDERS`].
    order: usize,
    search: String,
    filter: Filter,
    labels: Labels,
    ticked: HashSet<PathBuf>,
    prompt: Option<(Prompt, TextField)>,
    is_in_bin: bool,
    last_binned: Vec<Entry>,
    selected: usize,
    is_asking_to_delete: bool,
}

impl LibraryScreen {
    /// Puts `games` in order, and selects the game that was selected, or else the first.
    fn arrange(&mut self, mut games: Games) {
        let listing = |(entry, report): &(Entry, Report)| Listing::new(entry, report, &self.labels);
        games.sort_by_cached_key(|game| ORDERS[self.order].0.key(&listing(game)));
        let (games, hidden): (Games, Games) =
            games.into_iter().partition(|game| self.filter.matches(&listing(game)));
        let name = self.games.get(self.selected).and_then(|(entry, _)| entry.path().file_stem());
        self.selected =
            games.iter().position(|(entry, _)| entry.path().file_stem() == name).unwrap_or(0);
        (self.games, self.hidden) = (games, hidden);
    }

    fn rearrange(&mut self) {
        self.arrange([&self.games[..], &self.hidden[..]].concat());
    }

    fn ask(&mut self, prompt: Prompt, text: String) {
        self.prompt = Some((prompt, TextField::new(text)));
    }

    fn view(entry: &Entry, context: &mut Context) -> Action {
        match entry.source().open() {
            Ok(opened) => Action::Open(Route::Watch(Watch::new(opened).file(entry.path()).into())),
            Err(error) => {
                context.complain(format!("{}: {error}", entry.path().display()));
                Action::Stay
            }
        }
    }

    fn draw_list(&self, area: &Canvas, context: &Context) {
        area.print(
            0,
            0,
            Tone::Muted,
            &format!("  {:<11}{:<4}{:>10}{:>7}", "Date", "Size", "Score", "Tile"),
        );
        let rows = area.height() - 1;
        let first =
            self.selected.saturating_sub(rows / 2).min(self.games.len().saturating_sub(rows));
        for (index, (entry, report)) in self.games.iter().enumerate().skip(first).take(rows) {
            let y = index - first + 1;
            let quiet = if report.verdict().is_ok() { Tone::Plain } else { Tone::Bad };
            let (tone, pointer) =
                if index == self.selected { (Tone::Selected, '▶') } else { (quiet, ' ') };
            let pointer =
                format!("{pointer}{}", if self.ticked.contains(entry.path()) { '*' } else { ' ' });
            let Some(summary) = report.summary() else {
                area.print(0, y, tone, &format!("{pointer}{:<26}", "cannot be read"));
                continue;
            };
            let date = summary.started.map_or("no date".into(), context.host.local_date);
            let (size, score) = (summary.end.variant().size(), grouped(summary.end.score()));
            let x =
                area.print(0, y, tone, &format!("{pointer}{date:<10.10} {size:<4}{score:>10} "));
            let tile = summary.end.board().max_tile();
            let x = area.print(x, y, Tone::Tile(tile.ilog2() as u8), &tile_chip(tile));
            let sign = if !entry.is_own() {
                "↓"
            } else if is_ended(summary) {
                ""
            } else {
                "…"
            };
            area.print(x + 1, y, Tone::Muted, sign);
        }
    }

    fn draw_preview(&self, area: &Canvas, (entry, report): &(Entry, Report), context: &Context) {
        let mut y = 0;
        let mut lines = Vec::new();
        if let Some(summary) = report.summary() {
            let end = &summary.end;
            let seal = summary.seal.as_deref().map(seal_lines).unwrap_or_default();
            let label = self.labels.of(entry);
            let caption = Some(label.caption()).filter(|it| !it.is_empty());
            let grid = Grid::fitting(
                end.variant().size(),
                area.size().saturating_sub((0, 5 + seal.len() + caption.iter().len())),
            );
            grid.draw(area, end.board(), None, context.now);
            y = grid.extent().y + 1;
            lines.extend(caption.map(|it| (Tone::Strong, it)));
            let joined = |parts: &[Option<String>]| {
                parts.iter().flatten().cloned().collect::<Vec<_>>().join(" · ")
            };
            let word = |word: &str, applies: bool| applies.then(|| word.to_owned());
            lines.push((
                Tone::Strong,
                joined(&[summary.player.clone(), summary.started.map(context.host.local_date)]),
            ));
            let moves = Some(counted(end.moves(), "move"));
            lines.push((
                Tone::Plain,
                joined(&[
                    Some(end.variant().to_string()),
                    moves,
                    word("unfinished", !is_ended(summary)),
                ]),
            ));
            let status = Some(report.status().to_string());
            let marks = [
                status,
                word("imported", !entry.is_own()),
                word("claimed", label.claimed && !entry.is_own()),
                word("assisted", summary.assisted),
                word("bot", summary.bot),
            ];
            lines.push((Tone::Muted, joined(&marks)));
            lines.extend(seal.into_iter().map(|line| (Tone::Muted, line)));
        }
        let problem =
            report.verdict().err().map(|problem| format!("{problem} ({})", entry.path().display()));
        for trouble in problem.iter().chain(report.notices()) {
            lines.extend(wrapped(trouble, area.width()).into_iter().map(|line| (Tone::Bad, line)));
        }
        for ((tone, line), y) in lines.iter().zip(y..) {
            area.print(0, y, *tone, line);
        }
    }
}

fn is_ended(summary: &Summary) -> bool {
    summary.is_finished() || summary.seal.is_some()
}

/// The key is given whole, since anyone can make one that starts like another.
fn seal_lines(Seal { key, attempt, .. }: &Seal) -> Vec<String> {
    let key = key.to_string();
    let (first, second) = key.split_at(key.len() / 2);
    vec![
        format!("attempt {} in {} · {}", attempt.number, attempt.contest, attempt.ending),
        "sealed by the key".into(),
        format!("  {first}"),
        format!("  {second}"),
    ]
}

impl Screen for LibraryScreen {
    fn least_size(&self) -> Vec2 {
        Vec2::new(LIST_WIDTH, 10)
    }

    fn show(&mut self, context: &mut Context) {
        self.read_labels(context);
        let library = if self.is_in_bin { context.library.bin() } else { context.library.clone() };
        self.scan = Some(context.spawn(move || library.scan()));
    }

    fn tick(&mut self, context: &mut Context) {
        let Some(scanned) = self.scan.as_ref().and_then(Task::take) else { return };
        // The list is about to change, and a yes must not fall on another game.
        (self.scan, self.is_asking_to_delete) = (None, false);
        match scanned {
            Ok(games) => self.arrange(games),
            Err(error) => context.complain(format!("The library cannot be read: {error}")),
        }
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        let order = ORDERS[self.order].1;
        let place = if self.is_in_bin { "Bin" } else { "Library" };
        bars::header(
            canvas,
            &format!("{place} · {} {}", counted(self.games.len(), "game"), self.search),
            Tone::Muted,
            &format!("… unfinished  ↓ imported  {order}"),
        );
        let Some(game) = self.games.get(self.selected) else {
            let words = if self.scan.is_some() {
                "Reading…"
            } else if !self.hidden.is_empty() {
                "No game matches. / changes the search."
            } else if self.is_in_bin {
                "The bin is empty."
            } else {
                "No games yet."
            };
            canvas.print_centred(canvas.height() / 2, Tone::Muted, words);
            return bars::legend(canvas, &[("esc", "back")]);
        };
        let height = canvas.height() - ROWS_AROUND_LIST + 1;
        let area = canvas.centre((LIST_WIDTH + 1 + PREVIEW_WIDTH.max(height * 2), height));
        self.draw_list(&area.part((0, 0), (LIST_WIDTH, height)), context);
        let preview = area.part((LIST_WIDTH + 1, 0), area.size());
        if preview.width() >= PREVIEW_WIDTH {
            self.draw_preview(&preview, game, context);
        }
        if self.is_asking_to_delete {
            return bars::legend(canvas, &[("y", "delete"), ("n", "keep it")]);
        }
        let keys = [
            ("enter", "view"),
            ("c", "continue"),
            ("o", "order"),
            ("x", "delete"),
            ("/", "search"),
            ("?", "help"),
            ("esc", "back"),
        ];
        bars::legend(canvas, &keys);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        if let Some((prompt, field)) = &self.prompt {
            return vec![Message::Field(
                ["Search: ", "Title: ", "Tags: "][*prompt as usize],
                field,
            )];
        }
        let question = || {
            let games = match self.chosen().len() {
                1 => "this game".into(),
                count => counted(count, "game"),
            };
            Message::Question(if self.is_in_bin {
                format!("Delete {games} for good?")
            } else {
                format!("Delete {games}? u undoes it.")
            })
        };
        self.is_asking_to_delete.then(question).into_iter().collect()
    }

    fn is_typing(&self) -> bool {
        self.prompt.is_some()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        if let Some((prompt, mut field)) = self.prompt.take() {
            match event {
                Event::Key(Key::Esc) => {}
                Event::Key(Key::Enter) => self.answer(prompt, &field.text(), context),
                _ => {
                    field.on_event(event);
                    self.prompt = Some((prompt, field));
                }
            }
            return Action::Stay;
        }
        if std::mem::take(&mut self.is_asking_to_delete) {
            if *event == Event::Char('y') {
                self.delete(context);
            }
            return Action::Stay;
        }
        let page = context.size.y.saturating_sub(ROWS_AROUND_LIST);
        match (event, keys::navigation(event), self.games.get(self.selected)) {
            (Event::Key(Key::Esc), ..) => return Action::Back,
            (Event::Char('?'), ..) => return Action::Open(Route::Help(Topic::Library)),
            (Event::Char('b'), ..) => return Action::Open(Route::Bests),
            (_, Some(Direction::Up), _) => self.selected = self.selected.saturating_sub(1),
            (_, Some(Direction::Down), _) => self.selected += 1,
            (Event::Key(Key::PageUp), ..) => self.selected = self.selected.saturating_sub(page),
            (Event::Key(Key::PageDown), ..) => self.selected += page,
            (Event::Key(Key::Home), ..) => self.selected = 0,
            (Event::Key(Key::End), ..) => self.selected = self.games.len(),
            (Event::Char('o') | Event::Key(Key::Tab), ..) => {
                self.order = (self.order + 1) % ORDERS.len();
                self.rearrange();
                self.selected = 0;
            }
            (Event::Char('/'), ..) => self.ask(Prompt::Search, self.search.clone()),
            (Event::Char('t'), _, Some(_)) => self.ask(Prompt::Tags, String::new()),
            (Event::Char('n'), _, Some((entry, _))) => {
                self.ask(Prompt::Title, self.labels.of(entry).title.clone().unwrap_or_default())
            }
            (Event::Char('m'), _, Some((entry, _))) => {
                if !self.ticked.remove(entry.path()) {
                    self.ticked.insert(entry.path().into());
                }
                self.selected += 1;
            }
            (Event::Char('i'), ..) => self.claim(context),
            (Event::Char('='), ..) => return self.compare(context),
            (Event::Char('u'), ..) => self.restore(context),
            (Event::Char('z'), ..) => {
                *self = Self { is_in_bin: !self.is_in_bin, ..Self::default() };
                self.show(context);
            }
            (Event::Char('c' | 'v' | ' ') | Event::Key(Key::Enter), ..) if self.is_in_bin => {
                context.complain("Restore it first, with u.")
            }
            (Event::Key(Key::Enter) | Event::Char(' ' | 'v'), _, Some((entry, _))) => {
                return Self::view(entry, context);
            }
            (Event::Char('r'), _, Some((entry, _))) => match entry.source().open() {
                Ok(opened) => return Action::Open(Route::Race(Box::new(opened.replay))),
                Err(error) => context.complain(format!("{}: {error}", entry.path().display())),
            },
            (Event::Char('c'), _, Some((entry, report))) => match report.summary() {
                Some(summary) if summary.is_finished() => {
                    context.complain("That game is over. View it to take over earlier.")
                }
                Some(summary) if summary.seal.is_some() => {
                    context.complain("That game is sealed. View it to take over as a new game.")
                }
                _ => return Action::Open(Route::Continue(entry.clone())),
            },
            (Event::Char('x') | Event::Key(Key::Del), _, Some(_)) => {
                self.is_asking_to_delete = true
            }
            _ => {}
        }
        self.selected = self.selected.min(self.games.len().saturating_sub(1));
        Action::Stay
    }
}
