//! Drawing a comparison: both boards, the timeline of what they share, and a remark.

use cursive::Vec2;
use replay2048_core::{Size, Symmetry};
use replay2048_record::text::{clock, counted, grouped};

use super::Comparison;
use super::pair::StepMode;
use super::shared::Stretch;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::bars;
use crate::widgets::board::{Grid, LastMove};
use crate::widgets::track::Track;

const NAMES: [&str; 2] = ["A", "B"];
/// The rows of the header, the track with its head, the message and the legend.
const ROWS_AROUND_SIDES: usize = 5;
/// The rows of a game's title and its figures.
const ROWS_AROUND_BOARD: usize = 5;
const FIGURES_WIDTH: usize = 27;

/// Names a position by one move number, or by each game's where they differ.
fn describe_position(at: [usize; 2]) -> String {
    let [first, second] = at.map(|moves| grouped(moves as u64));
    if first == second {
        format!("move {first}")
    } else {
        format!("A's move {first}, B's {second}")
    }
}

impl Comparison {
    fn symmetry(&self, side: usize) -> Symmetry {
        if side == 0 { Symmetry::default() } else { self.pair.symmetry }
    }

    fn size(&self, side: usize) -> Size {
        self.symmetry(side).size(self.pair.games[side].end().variant().size())
    }

    fn narrowest_grid(&self, side: usize) -> Grid {
        Grid::narrowest(self.size(side), self.pair.games[side].end().board().max_tile())
    }

    pub(super) fn min_size(&self) -> Vec2 {
        let board = self.narrowest_grid(0).extent().or_max(self.narrowest_grid(1).extent());
        let rows = board.y + ROWS_AROUND_BOARD + ROWS_AROUND_SIDES;
        Vec2::new(2 * (board.x.max(FIGURES_WIDTH) + 2), rows)
    }

    pub(super) fn draw(&self, canvas: &Canvas, context: &Context) {
        let (by, other_way) = match self.by {
            StepMode::Move => ("by move".into(), "by time"),
            StepMode::Time => {
                (format!("by time, {}", clock(self.pair.clock(self.step))), "by move")
            }
        };
        bars::header(canvas, &self.likeness(), Tone::Muted, &by);
        let half = Vec2::new(canvas.width() / 2, canvas.height() - ROWS_AROUND_SIDES);
        for side in 0..2 {
            self.draw_side(&canvas.part((side * half.x + 1, 1), half - (2, 0)), side, context);
        }
        self.draw_track(canvas);
        let (tone, remark) = self.remark();
        bars::message(canvas, tone, &remark);
        let keys = [
            (",.", "where they part"),
            ("←→", "step"),
            ("space", self.playback.space_does()),
            ("t", other_way),
            ("+-", "speed"),
            ("esc", "back"),
            ("?", "help"),
        ];
        bars::legend(canvas, &keys);
    }

    fn likeness(&self) -> String {
        let shared: usize = self.pair.shared.iter().map(|(_, stretch)| stretch.moves).sum();
        let likeness = match self.pair.shared.len() {
            0 => "Nothing in common".into(),
            _ if [shared; 2] == self.pair.ends() => "The same game".into(),
            1 if shared == 0 => "One board in common".into(),
            1 => format!("{} in common", counted(shared, "move")),
            stretches => format!(
                "{} in common, in {stretches} stretches",
                counted(shared + stretches, "board")
            ),
        };
        if self.pair.symmetry == Symmetry::default() {
            return likeness;
        }
        let word = if self.pair.symmetry.is_mirror() { "mirrored" } else { "turned" };
        format!("{likeness} · B is shown {word} to match")
    }

    fn draw_side(&self, half: &Canvas, side: usize, context: &Context) {
        let (timeline, at) = (&self.pair.games[side], self.at()[side]);
        let room = half.size() - (0, ROWS_AROUND_BOARD);
        let grid = Grid::squeezed(self.size(side), timeline.end().board().max_tile(), room);
        let area = half.centre((half.width(), grid.extent().y + ROWS_AROUND_BOARD));
        let title = format!("{}  {}", NAMES[side], bars::describe(timeline.replay()));
        area.print_centred(0, Tone::Strong, &title);

        let (game, symmetry) = (timeline.seek(at), self.symmetry(side));
        let last = at.checked_sub(1).and_then(|before| timeline.steps(before).next());
        let last = last.map(|step| LastMove {
            before: symmetry.board(&step.before),
            direction: symmetry.direction(step.turn.direction),
            spawn: symmetry.spawn(step.before.size(), step.turn.spawn),
            made: None,
        });
        let board = area.part(((area.width() - grid.extent().x) / 2, 1), grid.extent());
        grid.draw(&board, &symmetry.board(game.board()), last.as_ref(), context.now);

        let corner = ((area.width() - FIGURES_WIDTH) / 2, 1 + grid.extent().y);
        let figures = area.part(corner, (FIGURES_WIDTH, 4));
        figures.print_figure(0, "Score", Tone::Accent, &grouped(game.score()));
        let moves = [at, timeline.moves()].map(|moves| grouped(moves as u64));
        figures.print_figure(1, "Move", Tone::Plain, &moves.join(" / "));
        let is_cut_short = at < timeline.replay().log().moves().len();
        let (tone, next) = match timeline.steps(at).next() {
            Some(step) => {
                let direction = symmetry.direction(step.turn.direction);
                (Tone::Strong, format!("{direction} {}", direction.arrow()))
            }
            None if is_cut_short => (Tone::Bad, "an illegal move".into()),
            None if game.is_over() => (Tone::Muted, "game over".into()),
            None => (Tone::Muted, "no more moves".into()),
        };
        figures.print_figure(2, "Next", tone, &next);
        if timeline.replay().is_timed() {
            let times = [at, timeline.moves()].map(|at| clock(timeline.elapsed(at)));
            figures.print_figure(3, "Time", Tone::Plain, &times.join(" / "));
        }
    }

    fn draw_track(&self, canvas: &Canvas) {
        let track = Track::on_screen(canvas.size(), self.last_step());
        if self.by == StepMode::Time {
            track.draw_progress(canvas, self.step);
        } else {
            track.draw_progress(canvas, 0);
            for &(start, stretch) in &self.pair.shared {
                let [left, right] =
                    [start, start + stretch.moves].map(|step| track.column_of(step));
                canvas.print(left, track.y, Tone::Good, &"═".repeat(right - left + 1));
            }
        }
        track.draw_head(canvas, self.step, &self.playback);
    }

    fn remark(&self) -> (Tone, String) {
        let at = self.at();
        let next = self.pair.shared.iter().find(|(_, stretch)| stretch.start[0] >= at[0]);
        match (self.pair.stretch_at(at), next) {
            (Some(stretch), _) => self.remark_within(stretch),
            _ if self.pair.shared.is_empty() || self.by == StepMode::Time => {
                (Tone::Muted, self.lead())
            }
            (None, Some((_, next))) => {
                (Tone::Muted, format!("Apart. They meet at {}.", describe_position(next.start)))
            }
            (None, None) => (Tone::Muted, "Apart from here to the end.".into()),
        }
    }

    /// A sentence on which game is ahead. It is empty unless the scores can be compared.
    fn lead(&self) -> String {
        let [first, second] = [0, 1].map(|side| self.pair.games[side].seek(self.at()[side]));
        let leader = NAMES[usize::from(second.score() > first.score())];
        match first.score().abs_diff(second.score()) {
            _ if first.variant() != second.variant() => String::new(),
            0 => "The scores are level.".into(),
            points => format!("{leader} is ahead by {}.", grouped(points)),
        }
    }

    fn remark_within(&self, stretch: Stretch) -> (Tone, String) {
        let at = self.at();
        if stretch.end() == self.pair.ends() {
            return (Tone::Good, "The same boards from here to the end.".into());
        } else if at != stretch.end() {
            return (
                Tone::Good,
                format!("The same boards up to {}.", describe_position(stretch.end())),
            );
        }
        let next = [0, 1].map(|side| {
            let step = self.pair.games[side].steps(at[side]).next()?;
            Some(self.symmetry(side).direction(step.turn.direction))
        });
        let how = match next {
            [Some(ours), Some(theirs)] if ours == theirs => {
                format!("both play {ours}, and get different tiles")
            }
            [Some(ours), Some(theirs)] => format!("A plays {ours}, and B plays {theirs}"),
            [None, _] => "A ends, and B plays on".into(),
            [_, None] => "B ends, and A plays on".into(),
        };
        (Tone::Warning, format!("They part here: {how}."))
    }
}
