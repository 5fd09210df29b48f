//! The frame around every page, and the pages of drills and puzzles.

use replay2048_library::words;
use replay2048_record::text::counted;
use unicode_width::UnicodeWidthStr;

use super::statistics::Statistics;
use super::{ProgressPage, ProgressScreen, day, games};
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::widgets::bars;
use crate::widgets::results::{self, LIST_WIDTH, PREVIEW_WIDTH};

const MAX_PAGE_WIDTH: usize = 110;
const MAX_PAGE_HEIGHT: usize = 30;
/// The rows of the header, the tabs and a gap.
const ROWS_ABOVE: usize = 3;
/// The rows of the footnote and the legend.
const ROWS_BELOW: usize = 2;
const TEXT_WIDTH: usize = 60;

const WHICH_COUNT: &str = "Games that you finished without help count.";
const HOW_TO_CLAIM: &str = "Play one to its end. Or import the games that you played elsewhere, \
    and mark them as yours in the Library (Enter).";
const HOW_TO_DRILL: &str = "A drill is a position that you play to a goal again and again. \
    In the viewer, m finds a game's worst move, and i drills it.";
const HOW_TO_SOLVE: &str = "Puzzles are the marked moves of your own games, asked again.";

impl ProgressScreen {
    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        bars::header(canvas, "Progress", Tone::Muted, &self.status());
        let frame = canvas.centre(((canvas.width() - 2).min(MAX_PAGE_WIDTH), canvas.height()));
        self.draw_tabs(&frame.part((0, 1), (frame.width(), 1)));
        let height = (frame.height() - ROWS_ABOVE - ROWS_BELOW).min(MAX_PAGE_HEIGHT);
        let page = frame.part((0, ROWS_ABOVE), (frame.width(), height));
        let (footnote, enter) = match self.page() {
            ProgressPage::Games(index) => (self.draw_games(&page, index, context), "library"),
            ProgressPage::Drills if self.drill().is_none() => {
                (self.draw_drills(&page, context), "drills")
            }
            ProgressPage::Drills => (self.draw_drills(&page, context), "try it"),
            ProgressPage::Puzzles => (self.draw_puzzles(&page, context), "solve puzzles"),
        };
        frame.print(0, ROWS_ABOVE + height, Tone::Muted, &footnote.unwrap_or_default());
        let mut keys = vec![("←→", "pages")];
        keys.extend(self.board().map(|_| ("↑↓", "choose")));
        keys.push(("enter", enter));
        keys.extend(self.board().map(|_| ("o", "editor")));
        keys.extend(self.review_key().filter(|_| matches!(self.page(), ProgressPage::Games(_))));
        keys.extend([("esc", "back"), ("?", "help")]);
        bars::legend(canvas, &keys);
    }

    fn status(&self) -> String {
        match self
            .statistics
            .as_ref()
            .map(|statistics| (statistics.reviews_to_come(), statistics.percent()))
        {
            None | Some((0, _)) => String::new(),
            Some((games, percent)) => {
                format!("reviewing: {} to go, this one {percent:>2}%", counted(games, "game"))
            }
        }
    }

    fn review_key(&self) -> Option<(&str, &str)> {
        let statistics = self.statistics.as_ref()?;
        let meaning =
            if statistics.reviews_to_come() > 0 { "stop reviewing" } else { "review all" };
        (statistics.shown()?.unreviewed > 0).then_some(("r", meaning))
    }

    /// Draws the tabs, scrolled to keep the current one in view.
    fn draw_tabs(&self, row: &Canvas) {
        let name = |page| match page {
            ProgressPage::Games(index) => match self.groups().get(index) {
                Some(group) if group.claimed => format!("{}, marked as mine", group.variant),
                Some(group) => group.variant.to_string(),
                None => "Games".into(),
            },
            ProgressPage::Drills => "Drills".into(),
            ProgressPage::Puzzles => "Puzzles".into(),
        };
        let tabs: Vec<_> =
            self.pages().into_iter().map(|page| (page, format!(" {} ", name(page)))).collect();
        let chosen = tabs.iter().position(|&(page, _)| page == self.page()).unwrap_or(0);
        let width =
            |first| tabs[first..=chosen].iter().map(|(_, name)| name.width() + 1).sum::<usize>();
        let first = (0..chosen).find(|&first| width(first) + 3 <= row.width()).unwrap_or(chosen);
        let mut x = if first > 0 { row.print(0, 0, Tone::Muted, "… ") } else { 0 };
        for (index, (_, name)) in tabs.iter().enumerate().skip(first) {
            x = row.print(x, 0, if index == chosen { Tone::Selected } else { Tone::Muted }, name);
            if index + 1 < tabs.len() {
                x = row.print(x, 0, Tone::Muted, "│");
            }
        }
    }

    /// Draws a group's page and, like the other pages' methods, returns its footnote.
    fn draw_games(&self, page: &Canvas, index: usize, context: &Context) -> Option<String> {
        let Some(shown) = self.statistics.as_ref().and_then(Statistics::shown) else {
            draw_empty_page(page, "Reading your games…", &[]);
            return None;
        };
        let Some(group) = shown.groups.get(index) else {
            let advice = [WHICH_COUNT, HOW_TO_CLAIM].into_iter().chain(shown.excluded.as_deref());
            draw_empty_page(page, "No game counts yet", &advice.collect::<Vec<_>>());
            return None;
        };
        games::draw(page, group, context);
        let whole = format!("{WHICH_COUNT} {}", shown.excluded.as_deref().unwrap_or_default());
        if whole.width() <= page.width() { Some(whole) } else { shown.excluded.clone() }
    }

    fn draw_drills(&self, page: &Canvas, context: &Context) -> Option<String> {
        let (Some(all), Some(chosen)) = (self.results.get(), self.drill()) else {
            draw_empty_page(page, "You have not tried a drill yet", &[HOW_TO_DRILL]);
            return None;
        };
        let [list, preview] = halves(page);
        results::draw_drills(&list, all.drills(), &self.drills.order, Some(self.drills.selected));
        results::draw_drill(&preview, chosen, context);
        self.drills.totals.clone()
    }

    fn draw_puzzles(&self, page: &Canvas, context: &Context) -> Option<String> {
        let (Some(all), Some(chosen)) = (self.results.get(), self.puzzle()) else {
            draw_empty_page(page, "You have not answered a puzzle yet", &[HOW_TO_SOLVE]);
            return None;
        };
        let columns = |[size, date, right, next]: [&str; 4]| {
            format!("{size:<4}{date:<14}{right:>9}{next:>14}")
        };
        let [list, preview] = halves(page);
        let heading = columns(["", "Last asked", "Solved", "Next asked"]);
        let selected = Some(self.puzzles.selected);
        results::draw_table(&list, &heading, &self.puzzles.order, selected, |index| {
            let record = &all.puzzles()[index];
            let date = record.last_answered().map(|date| day(date, context)).unwrap_or_default();
            let size = record.puzzle.board().size().to_string();
            let next = words::next_asking(record, (context.host.date)(), |due| day(due, context));
            columns([&size, &date, &record.tally().to_string(), &next])
        });
        let below = results::draw_board(&preview, chosen.puzzle.board(), context);
        below.print_figure(0, "You played", Tone::Plain, &chosen.puzzle.played().to_string());
        self.puzzles.totals.clone()
    }
}

/// Splits a page into an area for a table and one for a board beside it.
fn halves<'a>(page: &Canvas<'a>) -> [Canvas<'a>; 2] {
    let page = page.centre((LIST_WIDTH + 1 + PREVIEW_WIDTH, page.height()));
    [(0, LIST_WIDTH), (LIST_WIDTH + 1, PREVIEW_WIDTH)]
        .map(|(x, width)| page.part((x, 0), (width, page.height())))
}

fn draw_empty_page(page: &Canvas, heading: &str, paragraphs: &[&str]) {
    let paragraph = |text: &&str| [vec![String::new()], wrapped(text, TEXT_WIDTH)].concat();
    let lines: Vec<_> = paragraphs.iter().flat_map(paragraph).collect();
    let area = page.centre((TEXT_WIDTH, lines.len() + 1));
    area.print_centred(0, Tone::Strong, heading);
    (1..).zip(&lines).for_each(|(y, line)| area.print_centred(y, Tone::Plain, line));
}
