//! The frame around every page, and the pages of drills and puzzles.

use replay2048_library::words;
use replay2048_record::text::counted;
use unicode_width::UnicodeWidthStr;

use super::statistics::Statistics;
use super::{Page, ProgressScreen, day, games};
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::widgets::bars;
use crate::widgets::results::{self, LIST_WIDTH, PREVIEW_WIDTH};

const WIDEST_PAGE: usize = 110;
const TALLEST_PAGE: usize = 30;
/// The header, the tabs and a gap; then the footnote and the legend.
const ROWS_ABOVE: usize = 3;
const ROWS_BELOW: usize = 2;
const WIDTH_OF_WORDS: usize = 60;

const WHICH_COUNT: &str = "Games that you finished without help count.";
const HOW_TO_CLAIM: &str = "Play one to its end. Or import the games that you played elsewhere, \
    and mark them as yours in the Library (Enter).";
const HOW_TO_DRILL: &str = "A drill is a position that you play to a goal again and again. \
    In the viewer, m finds a game's worst move, and i drills it.";
const HOW_TO_SOLVE: &str = "Puzzles are the marked moves of your own games, asked again.";

impl ProgressScreen {
    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        bars::header(canvas, "Progress", Tone::Muted, &self.status());
        let frame = canvas.centre(((canvas.width() - 2).min(WIDEST_PAGE), canvas.height()));
        self.draw_tabs(&frame.part((0, 1), (frame.width(), 1)));
        let height = (frame.height() - ROWS_ABOVE - ROWS_BELOW).min(TALLEST_PAGE);
        let page = frame.part((0, ROWS_ABOVE), (frame.width(), height));
        let (footnote, enter) = match self.page() {
            Page::Games(place) => (self.draw_games(&page, place, context), "library"),
            Page::Drills if self.drill().is_none() => (self.draw_drills(&page, context), "drills"),
            Page::Drills => (self.draw_drills(&page, context), "try it"),
            Page::Puzzles => (self.draw_puzzles(&page, context), "solve puzzles"),
        };
        frame.print(0, ROWS_ABOVE + height, Tone::Muted, &footnote.unwrap_or_default());
        let mut keys = vec![("←→", "pages")];
        keys.extend(self.board().map(|_| ("↑↓", "choose")));
        keys.push(("enter", enter));
        keys.extend(self.board().map(|_| ("o", "editor")));
        keys.extend(self.review_key().filter(|_| matches!(self.page(), Page::Games(_))));
        keys.extend([("esc", "back"), ("?", "help")]);
        bars::legend(canvas, &keys);
    }

    fn status(&self) -> String {
        match self.statistics.as_ref().map(|it| (it.reviews_to_come(), it.percent())) {
            None | Some((0, _)) => String::new(),
            Some((games, percent)) => {
                format!("reviewing: {} to go, this one {percent:>2}%", counted(games, "game"))
            }
        }
    }

    fn review_key(&self) -> Option<(&str, &str)> {
        let statistics = self.statistics.as_ref()?;
        let does = if statistics.reviews_to_come() > 0 { "stop reviewing" } else { "review all" };
        (statistics.shown()?.unreviewed > 0).then_some(("r", does))
    }

    /// They scroll, to keep the chosen one in view.
    fn draw_tabs(&self, row: &Canvas) {
        let name = |page| match page {
            Page::Games(place) => match self.groups().get(place) {
                Some(group) if group.claimed => format!("{}, marked as mine", group.variant),
                Some(group) => group.variant.to_string(),
                None => "Games".into(),
            },
            Page::Drills => "Drills".into(),
            Page::Puzzles => "Puzzles".into(),
        };
        let tabs: Vec<_> =
            self.pages().into_iter().map(|page| (page, format!(" {} ", name(page)))).collect();
        let chosen = tabs.iter().position(|&(page, _)| page == self.page()).unwrap_or(0);
        let width = |first| tabs[first..=chosen].iter().map(|it| it.1.width() + 1).sum::<usize>();
        let first = (0..chosen).find(|&first| width(first) + 3 <= row.width()).unwrap_or(chosen);
        let mut x = if first > 0 { row.print(0, 0, Tone::Muted, "… ") } else { 0 };
        for (place, (_, name)) in tabs.iter().enumerate().skip(first) {
            x = row.print(x, 0, if place == chosen { Tone::Selected } else { Tone::Muted }, name);
            if place + 1 < tabs.len() {
                x = row.print(x, 0, Tone::Muted, "│");
            }
        }
    }

    /// Each page gives its footnote.
    fn draw_games(&self, page: &Canvas, place: usize, context: &Context) -> Option<String> {
        let Some(shown) = self.statistics.as_ref().and_then(Statistics::shown) else {
            draw_words(page, "Reading your games…", &[]);
            return None;
        };
        let Some(group) = shown.groups.get(place) else {
            let advice = [WHICH_COUNT, HOW_TO_CLAIM].into_iter().chain(shown.excluded.as_deref());
            draw_words(page, "No game counts yet", &advice.collect::<Vec<_>>());
            return None;
        };
        games::draw(page, group, context);
        let whole = format!("{WHICH_COUNT} {}", shown.excluded.as_deref().unwrap_or_default());
        if whole.width() <= page.width() { Some(whole) } else { shown.excluded.clone() }
    }

    fn draw_drills(&self, page: &Canvas, context: &Context) -> Option<String> {
        let (Some(all), Some(chosen)) = (self.results.get(), self.drill()) else {
            draw_words(page, "You have not tried a drill yet", &[HOW_TO_DRILL]);
            return None;
        };
        let [list, preview] = halves(page);
        results::draw_drills(&list, all.drills(), &self.drills.order, Some(self.drills.selected));
        results::draw_drill(&preview, chosen, context);
        self.drills.totals.clone()
    }

    fn draw_puzzles(&self, page: &Canvas, context: &Context) -> Option<String> {
        let (Some(all), Some(chosen)) = (self.results.get(), self.puzzle()) else {
            draw_words(page, "You have not answered a puzzle yet", &[HOW_TO_SOLVE]);
            return None;
        };
        let columns = |[size, date, right, next]: [&str; 4]| {
            format!("{size:<4}{date:<14}{right:>9}{next:>14}")
        };
        let [list, preview] = halves(page);
        let heading = columns(["", "Last asked", "Solved", "Next asked"]);
        let selected = Some(self.puzzles.selected);
        results::draw_table(&list, &heading, &self.puzzles.order, selected, |place| {
            let it = &all.puzzles()[place];
            let date = it.last_answered().map(|date| day(date, context)).unwrap_or_default();
            let size = it.puzzle.board().size().to_string();
            let next = words::next_asking(it, (context.host.date)(), |due| day(due, context));
            columns([&size, &date, &it.tally().to_string(), &next])
        });
        let below = results::draw_board(&preview, chosen.puzzle.board(), context);
        below.print_figure(0, "You played", Tone::Plain, &chosen.puzzle.played().to_string());
        self.puzzles.totals.clone()
    }
}

/// Room for a table, and for a board beside it.
fn halves<'a>(page: &Canvas<'a>) -> [Canvas<'a>; 2] {
    let page = page.centre((LIST_WIDTH + 1 + PREVIEW_WIDTH, page.height()));
    [(0, LIST_WIDTH), (LIST_WIDTH + 1, PREVIEW_WIDTH)]
        .map(|(x, width)| page.part((x, 0), (width, page.height())))
}

fn draw_words(page: &Canvas, heading: &str, paragraphs: &[&str]) {
    let paragraph = |text: &&str| [vec![String::new()], wrapped(text, WIDTH_OF_WORDS)].concat();
    let lines: Vec<_> = paragraphs.iter().flat_map(paragraph).collect();
    let area = page.centre((WIDTH_OF_WORDS, lines.len() + 1));
    area.print_centred(0, Tone::Strong, heading);
    (1..).zip(&lines).for_each(|(y, line)| area.print_centred(y, Tone::Plain, line));
}
