//! The table of games, with the selected one below it or, on a wide screen, beside it.

use cursive::Vec2;
use replay2048_core::Origin;
use replay2048_library::{Kind, Listing};
use replay2048_media::trust::{self, Trust};
use replay2048_record::seal::{Attempt, Seal};
use replay2048_record::text::{counted, grouped};

use super::LibraryScreen;
use super::prompt::Prompt;
use super::rows::marks;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::widgets::bars;
use crate::widgets::board::{Grid, tile_chip};

/// The width of the columns from the pointer to the tile, which are always shown.
pub(super) const FIXED_WIDTH: usize = 35;
/// The rows of the header, the column titles, and two lines of keys.
const ROWS_AROUND_LIST: usize = 4;
const MIN_LIST_ROWS: usize = 5;
const DETAIL_ROWS: usize = 7;
const SIDE_WIDTH: usize = 46;
/// The room for a board that has its details beside it.
const SMALL_BOARD_WIDTH: usize = 33;
const MAX_PLAYER_WIDTH: usize = 20;
/// The columns of the player and the marks shrink to fit a long title, down to these widths.
const MIN_PLAYER_WIDTH: usize = 8;
const MIN_MARKS_WIDTH: usize = 16;

const SEARCH_TERMS: [(&str, &str); 6] = [
    ("any word", "in a title, tag, player or note"),
    ("size:4x4  player:ada  tag:fun", ""),
    ("score:20000  tile:512..1024", "at least that, or from one to the other"),
    ("date:2026-03  since:2026-03-31  until:2026", ""),
    ("kind:own", "claimed imported finished unfinished assisted bot"),
    ("        ", "sealed set-up speedrun rejected"),
];

/// The lines that describe a seal. The key is shown whole, since anyone can make a key that starts
/// like another.
fn seal_lines(Seal { key, attempt }: &Seal) -> [String; 3] {
    let Attempt { number, contest, ending, .. } = attempt;
    let key = key.to_string();
    let (first, second) = key.split_at(key.len() / 2);
    [
        format!("attempt {number} in {contest} · {ending}"),
        format!("signed by {first}"),
        format!("          {second}"),
    ]
}

fn details(game: &Listing, width: usize, context: &Context) -> Vec<(Tone, String)> {
    let mut lines = Vec::new();
    let mut add = |tone, parts: &[String]| {
        let parts: Vec<_> = parts.iter().filter(|part| !part.is_empty()).cloned().collect();
        if !parts.is_empty() {
            lines.extend(wrapped(&parts.join(" · "), width).into_iter().map(|line| (tone, line)));
        }
    };
    game.problems().iter().for_each(|problem| add(Tone::Bad, std::slice::from_ref(problem)));
    if game.is(Kind::Rejected) {
        add(Tone::Muted, &[game.entry().path().display().to_string()]);
    }
    add(Tone::Accent, &[game.label().caption()]);
    let Some(facts) = game.facts() else { return lines };
    let date = facts.started.map(context.host.local_date).unwrap_or_default();
    add(Tone::Strong, &[facts.player.clone().unwrap_or_default(), date]);
    add(Tone::Plain, &[facts.variant.to_string(), counted(facts.moves, "move")]);
    let mut status = Vec::new();
    if !game.is(Kind::Rejected) {
        status.push(Trust::of_passed(facts.origin).to_string());
    }
    if facts.origin == Origin::Listed {
        status.push(trust::describe_origin(facts.origin));
    }
    status.extend(marks(game));
    add(Tone::Muted, &status);
    lines.extend(
        facts.seal.as_deref().into_iter().flat_map(seal_lines).map(|line| (Tone::Muted, line)),
    );
    let note = wrapped(game.note().unwrap_or_default(), width);
    lines.extend(note.into_iter().map(|line| (Tone::Plain, line)));
    lines
}

fn draw_game(area: &Canvas, game: &Listing, is_beside_list: bool, context: &Context) {
    let mut corner = Vec2::new(1, 0);
    if let Some(board) = game.facts().map(|facts| facts.board) {
        let room = match is_beside_list {
            true => area.size().saturating_sub((0, DETAIL_ROWS + 2)),
            false => Vec2::new(SMALL_BOARD_WIDTH, area.height()),
        };
        let grid = Grid::fitting(board.size(), room);
        grid.draw(area, &board, None, context.now);
        corner = match is_beside_list {
            true => Vec2::new(1, grid.extent().y + 1),
            false => Vec2::new(FIXED_WIDTH, 0),
        };
    }
    let area = area.part(corner, area.size());
    for (y, (tone, line)) in details(game, area.width().max(1), context).iter().enumerate() {
        area.print(0, y, *tone, line);
    }
}

fn draw_search_terms(area: &Canvas) {
    for (y, (terms, meaning)) in SEARCH_TERMS.into_iter().enumerate() {
        let x = area.print(2, y, Tone::Plain, terms);
        area.print(x + 2, y, Tone::Muted, meaning);
    }
}

impl LibraryScreen {
    fn is_wide(size: Vec2) -> bool {
        size.x >= 80 + SIDE_WIDTH
    }

    /// How many games are in view at once.
    pub(super) fn list_rows(&self, size: Vec2) -> usize {
        let rows = size.y.saturating_sub(ROWS_AROUND_LIST);
        let below = 1 + DETAIL_ROWS.max(self.rows.extents.board_rows + 2);
        if Self::is_wide(size) || rows < below + MIN_LIST_ROWS { rows } else { rows - below }
    }

    pub(super) fn draw_screen(&self, canvas: &Canvas, context: &Context) {
        self.draw_header(canvas);
        self.draw_keys(canvas);
        let body = canvas.part((0, 1), canvas.size().saturating_sub((0, ROWS_AROUND_LIST - 1)));
        let (is_wide, height) = (Self::is_wide(canvas.size()), self.list_rows(canvas.size()) + 1);
        let width = if is_wide { body.width() - SIDE_WIDTH } else { body.width() };
        let list = body.part((0, 0), (width, height));
        let panel = body.part(if is_wide { (width, 1) } else { (0, height + 1) }, body.size());
        let is_searching = matches!(self.prompt, Some(Prompt::Search(..)));
        let game = self.rows.selected_game();
        if !is_wide && (is_searching || game.is_some()) {
            body.print(1, height, Tone::Muted, &"─".repeat(width - 2));
        }
        match game {
            Some(_) => self.draw_list(&list, context),
            None => list.print_centred(height / 2, Tone::Muted, self.why_empty()),
        }
        if is_searching {
            draw_search_terms(&panel);
        } else if let Some(game) = game.filter(|_| panel.height() > 0) {
            draw_game(&panel, game, is_wide, context);
        }
    }

    fn why_empty(&self) -> &'static str {
        if self.is_busy() {
            "Reading…"
        } else if !self.rows.catalogue.games().is_empty() {
            "No game matches."
        } else if self.is_in_bin {
            "The bin is empty."
        } else {
            "No games yet."
        }
    }

    fn draw_header(&self, canvas: &Canvas) {
        let place = if self.is_in_bin { "Bin" } else { "Library" };
        let all = counted(self.rows.catalogue.games().len(), "game");
        let title = match self.search.as_str() {
            _ if self.rows.catalogue.games().is_empty() => place.to_owned(),
            "" => format!("{place} · {}", counted(self.rows.len(), "game")),
            search => format!("{place} · {} of {all} · {search}", grouped(self.rows.len() as u64)),
        };
        let ticked = match self.rows.ticked {
            0 => String::new(),
            count => format!("{} ticked · ", grouped(count as u64)),
        };
        let reversed = if self.query.is_reversed { ", reversed" } else { "" };
        let status = format!("{ticked}by {}{reversed}", self.query.order);
        bars::header(canvas, &title, Tone::Muted, &status);
    }

    fn draw_keys(&self, canvas: &Canvas) {
        if let Some(prompt) = &self.prompt {
            return bars::legend(canvas, prompt.legend());
        }
        let esc = match (self.rows.ticked, self.search.as_str()) {
            (0, "") => ("esc", "back"),
            (0, _) => ("esc", "show all"),
            _ => ("esc", "untick"),
        };
        let (search, order, help) = (("/", "search"), ("o", "order"), ("?", "help"));
        if self.is_in_bin {
            let (restore, delete) = (("u", "restore"), ("x", "delete for good"));
            return bars::legend(canvas, &[restore, delete, ("m *", "tick"), search, help, esc]);
        } else if self.rows.len() == 0 {
            return bars::legend(canvas, &[search, ("z", "bin"), help, esc]);
        }
        let organising = [
            ("m *", "tick"),
            ("n", "title"),
            ("t", "tag"),
            ("i", "mark as mine"),
            ("=", "compare"),
            ("r", "race"),
            ("z", "bin"),
            ("b", "bests"),
        ];
        bars::legend(&canvas.part((0, 0), canvas.size().saturating_sub((0, 1))), &organising);
        let (view, play_on) = (("enter", "view"), ("c", "continue"));
        bars::legend(canvas, &[view, play_on, search, order, ("x", "delete"), help, esc]);
    }

    fn draw_list(&self, area: &Canvas, context: &Context) {
        let extents = self.rows.extents;
        let spare =
            area.width().saturating_sub(FIXED_WIDTH + 2 + extents.caption.max("Title".len()));
        let for_player =
            spare.saturating_sub(extents.marks).clamp(MIN_PLAYER_WIDTH, MAX_PLAYER_WIDTH);
        let player_width = extents.player.clamp("Player".len(), for_player);
        let for_marks = spare.saturating_sub(player_width).max(MIN_MARKS_WIDTH);
        let marks_width = extents.marks.clamp("Marks".len(), for_marks);
        let print_texts = |y, texts: [(Tone, &str); 3]| {
            let mut x = FIXED_WIDTH;
            let widths = [player_width, marks_width, area.width()];
            for ((tone, text), width) in texts.into_iter().zip(widths) {
                area.part((x, y), (width, 1)).print(0, 0, tone, text);
                x += width + 1;
            }
        };
        let titles = format!("  {:<11}{:<4}{:>10}{:>6}", "Date", "Size", "Score", "Tile");
        area.print(0, 0, Tone::Muted, &titles);
        print_texts(0, ["Player", "Marks", "Title"].map(|title| (Tone::Muted, title)));

        let (rows, selected) = (area.height() - 1, self.rows.selected);
        let first = selected.saturating_sub(rows / 2).min(self.rows.len().saturating_sub(rows));
        for (row, y) in (first..first + rows).zip(1..) {
            let Some((game, is_ticked)) = self.rows.get(row) else { break };
            let tone = if row == selected {
                Tone::Selected
            } else if game.is(Kind::Rejected) {
                Tone::Bad
            } else if is_ticked {
                Tone::Accent
            } else {
                Tone::Plain
            };
            let figures = game.facts().map_or("cannot be read".into(), |facts| {
                let date = facts.started.map_or("no date".into(), context.host.local_date);
                let size = facts.variant.size().to_string();
                format!("{date:<10.10} {size:<4}{:>10}", grouped(facts.score))
            });
            let pointer = if row == selected { '▶' } else { ' ' };
            let tick = if is_ticked { '✓' } else { ' ' };
            let x = area.print(0, y, tone, &format!("{pointer}{tick}{figures:<25} "));
            if let Some(tile @ 1..) = game.facts().map(|facts| facts.board.max_tile()) {
                area.print(x, y, Tone::Tile(tile.ilog2() as u8), &tile_chip(tile));
            }
            let player = game.facts().and_then(|facts| facts.player.as_deref()).unwrap_or_default();
            let (marks, caption) = (marks(game).join(", "), game.label().caption());
            print_texts(
                y,
                [(Tone::Plain, player), (Tone::Muted, &marks), (Tone::Strong, &caption)],
            );
        }
    }
}
