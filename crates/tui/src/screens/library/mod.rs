//! The Library and its bin. A key only moves the pointer or asks for work: reading, searching,
//! sorting and every change on disk are done in the background.

mod draw;
mod edits;
mod prompt;
mod rows;

use std::sync::Arc;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_library::{
    Catalogue, Change, Games, InvalidFilter, Kind, Labels, LibraryError, Listing, Order,
};
use replay2048_record::{Library, Opened};

use self::edits::{Edit, EditOutcome, Edits};
use self::prompt::Prompt;
use self::rows::{Arranged, Query, Rows};
use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::input::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::start::Watch;
use crate::widgets::bars::Message;
use crate::widgets::text_field::TextField;

/// The new rows, and any warning about the labels file.
type Refreshed = Result<(Arranged, Option<String>), LibraryError>;

#[derive(Default)]
pub(super) struct LibraryScreen {
    is_in_bin: bool,
    rows: Rows,
    query: Query,
    /// The text of the query's filter.
    search: String,
    prompt: Option<Prompt>,
    /// Whether the games on disk may have changed since the rows were read.
    must_read: bool,
    /// Whether the query has changed since the rows were filtered and sorted.
    must_arrange: bool,
    /// Whether to select the first row once the rows match the query.
    must_go_to_top: bool,
    refresh: Option<Task<Refreshed>>,
    /// Whether the refresh under way began before an edit, and so would show the games as they
    /// were.
    is_refresh_outdated: bool,
    edits: Arc<Edits>,
    editing: Vec<Task<Vec<EditOutcome>>>,
    has_warned_of_labels: bool,
}

fn read(library: &Library, is_in_bin: bool) -> Result<(Catalogue, Option<String>), LibraryError> {
    let labels = Labels::read(library);
    let games = if is_in_bin { Games::of(library).bin() } else { Games::of(library) };
    Ok((Catalogue::read(&games, &labels)?, labels.notice().map(String::from)))
}

fn open(game: &Listing, context: &mut Context) -> Option<Opened> {
    let entry = game.entry();
    let opened = entry.source().open();
    opened
        .inspect_err(|error| context.show_error(format!("{}: {error}", entry.path().display())))
        .ok()
}

impl LibraryScreen {
    fn is_busy(&self) -> bool {
        self.must_read || self.must_arrange || self.refresh.is_some() || !self.editing.is_empty()
    }

    /// Collects finished background work, and starts a refresh if one is needed.
    fn catch_up(&mut self, context: &mut Context) {
        let mut outcomes = Vec::new();
        self.editing.retain(|task| task.take().map(|done| outcomes.extend(done)).is_none());
        if !outcomes.is_empty() {
            context.forget_bests();
        }
        // A failure comes last, so that it is the one left on the screen.
        outcomes.sort_by_key(Result::is_err);
        for outcome in outcomes {
            match outcome {
                Ok(success) => context.show_message(success),
                Err(failure) => context.show_error(failure),
            }
        }
        self.take_refresh(context);
        if self.refresh.is_none() && self.editing.is_empty() && self.is_busy() {
            self.start_refresh(context);
            self.take_refresh(context);
        }
    }

    fn start_refresh(&mut self, context: &Context) {
        let must_read = std::mem::take(&mut self.must_read);
        (self.must_arrange, self.is_refresh_outdated) = (false, false);
        let (library, is_in_bin) = (context.library.clone(), self.is_in_bin);
        let (earlier, query) = (self.rows.catalogue.clone(), self.query.clone());
        self.refresh = Some(context.spawn(move || {
            if !must_read {
                return Ok((Arranged::new(earlier.clone(), &earlier, &query), None));
            }
            let (catalogue, warning) = read(&library, is_in_bin)?;
            Ok((Arranged::new(Arc::new(catalogue), &earlier, &query), warning))
        }));
    }

    fn take_refresh(&mut self, context: &mut Context) {
        let Some(refreshed) = self.refresh.as_ref().and_then(Task::take) else { return };
        self.refresh = None;
        if self.is_refresh_outdated {
            context.spawn(move || drop(refreshed));
            return;
        }
        let (arranged, warning) = match refreshed {
            Ok(refreshed) => refreshed,
            Err(error) => {
                return context.show_error(format!("The library cannot be read: {error}"));
            }
        };
        let old = self.rows.replace(arranged);
        context.spawn(move || drop(old));
        if self.must_go_to_top {
            self.rows.select(0);
            self.must_go_to_top = self.must_arrange;
        }
        if let Some(warning) = warning.filter(|_| !self.has_warned_of_labels) {
            self.has_warned_of_labels = true;
            context.warn(&[warning]);
        }
    }

    fn rearrange(&mut self) {
        (self.must_arrange, self.must_go_to_top) = (true, true);
    }

    fn search(&mut self, text: &str) -> Result<(), InvalidFilter> {
        if text.trim() != self.search {
            self.query.filter = text.parse()?;
            self.search = text.trim().into();
            // When the search is cleared, the selected game stays selected among the others.
            (self.must_arrange, self.must_go_to_top) = (true, !self.search.is_empty());
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit, context: &Context) {
        (self.is_refresh_outdated, self.must_read) = (true, true);
        self.edits.push(edit);
        let (edits, library) = (self.edits.clone(), context.library.clone());
        self.editing.push(context.spawn(move || edits.finish(&library)));
    }

    fn forget_rows(&mut self, context: &Context) {
        let old = (std::mem::take(&mut self.rows), self.refresh.take());
        context.spawn(move || drop(old));
    }

    fn enter_or_leave_bin(&mut self, context: &Context) {
        self.forget_rows(context);
        (self.is_in_bin, self.must_read) = (!self.is_in_bin, true);
        (self.search, self.query.filter) = Default::default();
    }

    /// Marks the chosen imported games as the player's own. If all of them already are, it removes
    /// the mark.
    fn claim(&mut self, context: &mut Context) {
        let chosen = self.rows.chosen();
        if !chosen.games().any(|game| game.is(Kind::Imported)) {
            return context.show_error("Only an imported game needs marking as yours.");
        }
        let claimed = chosen.games().any(|game| game.is(Kind::Imported) && !game.is(Kind::Claimed));
        self.edit(Edit::Label(chosen, vec![Change::Claimed(claimed)]), context);
    }

    /// The route that compares two ticked games, or one ticked game and the selected one.
    fn compare(&self, context: &mut Context) -> Option<Route> {
        let chosen = self.rows.chosen();
        let mut games: Vec<_> = chosen.games().take(3).collect();
        if let [only] = games[..] {
            games.extend(self.rows.selected_game().filter(|game| game.entry() != only.entry()));
        }
        let [one, other] = games[..] else {
            context.show_error("Tick two games with m to compare them.");
            return None;
        };
        let games = [open(one, context)?.replay, open(other, context)?.replay];
        Some(Route::Compare(games.into(), 0))
    }

    /// Handles the keys that open the selected game.
    fn route(&self, event: &Event, context: &mut Context) -> Option<Route> {
        let game = self.rows.selected_game()?;
        let refusal = match event {
            _ if self.is_in_bin => "Restore it first, with u.",
            Event::Char('=') => return self.compare(context),
            Event::Char('r') => return Some(Route::Race(Box::new(open(game, context)?.replay))),
            Event::Char('c') if game.is(Kind::Sealed) => {
                "That contest game has ended. View it to take over as a new game."
            }
            Event::Char('c') if game.is(Kind::Finished) => {
                "That game is over. View it to take over earlier."
            }
            Event::Char('c') => return Some(Route::Continue(game.entry().clone())),
            _ => {
                let watch = Watch::new(open(game, context)?).file(game.entry().path());
                return Some(Route::Watch(watch.into()));
            }
        };
        context.show_error(refusal);
        None
    }

    fn command(&mut self, event: &Event, context: &mut Context) -> Action {
        let (page, row) = (self.list_rows(context.size), self.rows.selected);
        let has_games = self.rows.len() > 0;
        match (event, keys::navigation(event)) {
            (Event::Key(Key::Esc), _) if self.rows.ticked > 0 => self.rows.tick_all(false),
            (Event::Key(Key::Esc), _) if !self.search.is_empty() => drop(self.search("")),
            (Event::Key(Key::Esc), _) if !self.is_in_bin => return Action::Back,
            (Event::Key(Key::Esc) | Event::Char('z'), _) => self.enter_or_leave_bin(context),
            (Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Library)),
            (Event::Char('b'), _) => return Action::Open(Route::Bests),
            (Event::Key(Key::Enter) | Event::Char(' ' | 'v' | 'c' | 'r' | '='), _) => {
                return self.route(event, context).map_or(Action::Stay, Action::Open);
            }
            (_, Some(Direction::Up)) => self.rows.select(row.saturating_sub(1)),
            (_, Some(Direction::Down)) => self.rows.select(row + 1),
            (Event::Key(Key::PageUp), _) => self.rows.select(row.saturating_sub(page)),
            (Event::Key(Key::PageDown), _) => self.rows.select(row + page),
            (Event::Key(Key::Home), _) => self.rows.select(0),
            (Event::Key(Key::End), _) => self.rows.select(usize::MAX),
            (Event::Char('o') | Event::Key(Key::Tab), _) => {
                let mut later = Order::ALL.iter().skip_while(|&&order| order != self.query.order);
                self.query.order = later.nth(1).copied().unwrap_or_default();
                self.rearrange();
            }
            (Event::Char('-'), _) => {
                self.query.is_reversed ^= true;
                self.rearrange();
            }
            (Event::Char('/'), _) => {
                let field = TextField::new(self.search.clone());
                self.prompt = Some(Prompt::Search(field, self.search.clone()));
            }
            (Event::Char('u'), _) if !self.is_in_bin => self.edit(Edit::Undo, context),
            _ if !has_games => {}
            (Event::Char('u'), _) => {
                let chosen = self.rows.chosen();
                self.rows.remove(&chosen);
                self.edit(Edit::Restore(chosen), context);
            }
            (Event::Char('m'), _) => {
                self.rows.toggle_tick();
                self.rows.select(row + 1);
            }
            (Event::Char('*'), _) => self.rows.tick_all(self.rows.ticked < self.rows.len()),
            (Event::Char('n'), _) => {
                let title = self.rows.selected_game().and_then(|game| game.label().title.clone());
                let field = TextField::new(title.unwrap_or_default());
                self.prompt = Some(Prompt::Title(field, self.rows.only_selected()));
            }
            (Event::Char('t'), _) => {
                self.prompt = Some(Prompt::Tags(TextField::default(), self.rows.chosen()));
            }
            (Event::Char('i'), _) => self.claim(context),
            (Event::Char('x') | Event::Key(Key::Del), _) => {
                self.prompt = Some(Prompt::Delete(self.rows.chosen()));
            }
            _ => {}
        }
        Action::Stay
    }
}

impl Screen for LibraryScreen {
    fn min_size(&self) -> Vec2 {
        Vec2::new(draw::FIXED_WIDTH + 2, 10)
    }

    fn show(&mut self, _: &mut Context) {
        self.must_read = true;
    }

    fn tick(&mut self, context: &mut Context) {
        self.catch_up(context);
    }

    /// Finishes the waiting edits, so that leaving at once loses none of them.
    fn close(&mut self, context: &mut Context) {
        if !self.editing.is_empty() {
            let last = self.edits.finish(&context.library);
            let outcomes = self.editing.iter().filter_map(Task::take).flatten().chain(last);
            outcomes.filter_map(Result::err).for_each(|failure| context.fail(failure));
            context.forget_bests();
        }
        self.forget_rows(context);
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_screen(canvas, context);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.prompt.iter().map(|prompt| prompt.message(self.is_in_bin)).collect()
    }

    fn is_typing(&self) -> bool {
        !matches!(self.prompt, None | Some(Prompt::Delete(_)))
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Action {
        self.type_with(|field| field.paste(text));
        Action::Stay
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let action = match self.prompt.take() {
            Some(prompt) => {
                self.answer(prompt, event, context);
                Action::Stay
            }
            None => self.command(event, context),
        };
        // The next key of a burst may come before the next frame.
        self.catch_up(context);
        action
    }
}
