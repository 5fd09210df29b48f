//! Drawing the viewer: its header, board, panel, timeline and footer.

use cursive::Vec2;
use replay2048_media::trust::{self, PLAYED_WITH_HELP, Trust};
use replay2048_record::seal::Seal;
use replay2048_record::text::{clock, grouped};

use super::analysis::{Analysis, Findings};
use super::{Prompt, Question, Viewer, graph};
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::bars::{self, Message};
use crate::widgets::directions;
use crate::widgets::layout::Stage;
use crate::widgets::track::{self, Track};

/// The rows of the header, the track with its graph, the message and the legend.
pub(super) const ROWS_AROUND_STAGE: usize = 4 + track::ROWS_ABOVE;
const PANEL: Vec2 = Vec2 { x: 28, y: 6 };

impl Viewer {
    pub(super) fn stage(&self) -> Stage {
        Stage { size: self.game.variant().size(), boards: 1, panel: PANEL }
    }

    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        self.draw_header(canvas);
        let placed =
            self.stage().place(&canvas.part((0, 1), canvas.size() - (0, ROWS_AROUND_STAGE)));
        placed.grid.draw(
            &placed.boards[0],
            self.game.board(),
            self.last_move.as_ref(),
            context.now,
        );
        let findings = self.analysis.as_ref().map(Analysis::findings);
        let findings = findings.as_deref();
        self.draw_panel(&placed.panel, findings);
        let track = Track::on_screen(canvas.size(), self.timeline.moves());
        if let Some(findings) = findings {
            graph::draw_graph(canvas, track, findings);
        }
        track.draw_progress(canvas, self.at());
        track.draw_markers(canvas, &self.timeline);
        track.draw_head(canvas, self.at(), &self.playback);
        self.draw_footer(canvas, findings);
    }

    fn draw_header(&self, canvas: &Canvas) {
        let replay = self.timeline.replay();
        let trust = Trust::of(&self.verdict, replay.origin(), None);
        let (tone, symbol) = match trust {
            Trust::Refereed | Trust::ScoreVerified => (Tone::Good, "✓ "),
            Trust::KeyNotChecked | Trust::ValidMoves => (Tone::Plain, ""),
            Trust::UnknownReferee => (Tone::Warning, ""),
            Trust::Rejected => (Tone::Bad, "✗ "),
        };
        let verdict = format!("{symbol}{trust}");
        let marks =
            [("bot", replay.is_bot()), (PLAYED_WITH_HELP, replay.is_assisted()), (&verdict, true)];
        let status: Vec<&str> =
            marks.into_iter().filter_map(|(mark, applies)| applies.then_some(mark)).collect();
        let title = match self.seal() {
            Some(Seal { attempt, .. }) => {
                let origin = format!("attempt {} in {}", attempt.number, attempt.contest);
                bars::describe_with_origin(replay, &origin)
            }
            None => bars::describe(replay),
        };
        bars::header(canvas, &title, tone, &status.join(" · "));
    }

    fn seal(&self) -> Option<&Seal> {
        self.verdict.as_ref().ok()?.seal()
    }

    fn draw_panel(&self, panel: &Canvas, findings: Option<&Findings>) {
        let (at, moves) = (self.at(), self.timeline.moves());
        panel.print_figure(0, "Score", Tone::Accent, &grouped(self.game.score()));
        panel.print_figure(
            1,
            "Move",
            Tone::Plain,
            &format!("{} / {}", grouped(at as u64), grouped(moves as u64)),
        );
        if self.timeline.replay().is_timed() {
            let times = [at, moves].map(|at| clock(self.timeline.elapsed(at)));
            panel.print_figure(2, "Time", Tone::Plain, &times.join(" / "));
        }
        let mut y = 3 + usize::from(self.timeline.replay().is_timed());
        if let Some(findings) = findings {
            let (label, figure) = match findings.accuracy {
                Some(accuracy) if findings.weak_accuracy.is_some() => {
                    ("Accuracy means little", format!("{accuracy:.0}%"))
                }
                Some(accuracy) => ("Accuracy", format!("{accuracy:.1}%")),
                None if findings.judged() == moves => ("Accuracy", "–".into()),
                None => ("Reviewing", format!("{}%", findings.judged() * 100 / moves)),
            };
            panel.print_figure(y - 1, label, Tone::Plain, &figure);
            for (label, sign, points) in findings.split.iter().flat_map(|split| split.terms()) {
                panel.print_figure(y, label, Tone::Plain, &format!("{sign}{}", grouped(points)));
                y += 1;
            }
            if let Some(judgement) = findings.of_move_after(at) {
                let area = panel.part((0, y), panel.size());
                directions::draw_judged(&area, judgement, findings.formations.get(&at));
            }
            y += 1 + directions::ROWS;
        }
        self.draw_moves(&panel.part((0, y), panel.size()), findings);
    }

    fn draw_moves(&self, area: &Canvas, findings: Option<&Findings>) {
        let (rows, replay) = (area.height(), self.timeline.replay());
        let first = self
            .at()
            .saturating_sub(rows.div_ceil(2))
            .min(self.timeline.moves().saturating_sub(rows));
        let digits = self.timeline.moves().to_string().len();
        for (y, step) in self.timeline.steps(first).take(rows).enumerate() {
            let number = step.after.moves();
            let (tone, pointer) = match number.cmp(&self.at()) {
                std::cmp::Ordering::Less => (Tone::Plain, ' '),
                std::cmp::Ordering::Equal => (Tone::Accent, '▶'),
                std::cmp::Ordering::Greater => (Tone::Muted, ' '),
            };
            let time = replay.time(number - 1).map_or(String::new(), |millis| match millis {
                ..60_000 => format!("{:.1} s", f64::from(millis) / 1000.0),
                _ => clock(std::time::Duration::from_millis(millis.into())),
            });
            let row = area.part((0, y), (area.width(), 1));
            let x = row.print(
                0,
                0,
                tone,
                &format!("{pointer} {number:>digits$} {}", step.turn.direction.arrow()),
            );
            row.print(x + 3, 0, tone, &format!("{time:>6}"));
            if let Some(grade) =
                findings.and_then(|findings| findings.of_move_after(number - 1)?.grade())
            {
                row.print(x + 1, 0, directions::tone_of(grade), grade.symbol());
            }
            if replay.bookmark(number).is_some() {
                row.print(1, 0, Tone::Good, "◆");
            }
            if step.turn.points > 0 {
                row.print_right(0, tone, &format!("+{}", step.turn.points));
            }
        }
    }

    pub(super) fn question_or_prompt(&self) -> Option<Message<'_>> {
        Some(match (self.question, &self.prompt) {
            (Some(Question::MarkAssisted(_)), _) => Message::Question(format!(
                "Your game is not over, so this marks it as {PLAYED_WITH_HELP}. Go ahead?"
            )),
            (Some(Question::RewriteFile), _) => {
                let name = self.store.file()?.file_name()?.display();
                Message::Question(format!("Rewrite {name} with these bookmarks?"))
            }
            (None, Some((Prompt::MoveNumber, field))) => Message::Field("Go to move: ", field),
            (None, Some((Prompt::BookmarkNote, field))) => Message::Field("Bookmark note: ", field),
            (None, None) => return None,
        })
    }

    fn draw_footer(&self, canvas: &Canvas, findings: Option<&Findings>) {
        if self.question.is_some() {
            return bars::legend(canvas, &[("y", "yes"), ("n", "cancel")]);
        } else if let Some((prompt, _)) = &self.prompt {
            let meaning = match prompt {
                Prompt::MoveNumber => "go",
                Prompt::BookmarkNote => "save",
            };
            return bars::legend(canvas, &[("enter", meaning), ("esc", "cancel")]);
        }
        let replay = self.timeline.replay();
        let is_at_an_end = [0, self.timeline.moves()].contains(&self.at());
        let solving = findings.and_then(|findings| findings.solving);
        let remark = match (&self.verdict, replay.bookmark(self.at()), replay.note()) {
            _ if self.worst_move_action.is_some() && solving.is_none() => {
                Some((Tone::Accent, "Looking for the worst move…".into()))
            }
            (Err(rejection), ..) if is_at_an_end => {
                Some((Tone::Bad, format!("Rejected: {}.", trust::why_rejected(rejection))))
            }
            (_, Some(bookmark), _) => Some((Tone::Good, format!("◆ {}", bookmark.note))),
            _ if solving.is_some() => solving.map(|solving| (Tone::Accent, solving.to_string())),
            (_, _, Some(note)) if self.at() == 0 => Some((Tone::Muted, note.into())),
            _ => findings
                .and_then(|findings| graph::remark(findings.of_move_after(self.at())?))
                .or_else(|| {
                    let seal = self.seal().filter(|_| is_at_an_end)?;
                    Some((Tone::Muted, format!("Signed by key {}", seal.key)))
                })
                .or_else(|| {
                    let caveat = findings?.weak_accuracy.filter(|_| self.at() == 0)?;
                    Some((Tone::Muted, caveat.to_string()))
                }),
        };
        if let Some((tone, remark)) = remark {
            bars::message(canvas, tone, &remark);
        }
        let is_before_mark =
            findings.is_some_and(|findings| findings.marks.binary_search(&self.at()).is_ok());
        let keys = [
            ("space", self.playback.space_does()),
            ("←→", "step"),
            if findings.is_some() { (",.", "mark") } else { ("e", "review") },
            if is_before_mark { ("enter", "try again") } else { ("t", "take over") },
            match is_before_mark || self.game.is_over() {
                true => ("v", "why"),
                false => ("m", "worst"),
            },
            ("i", "drill"),
            ("[]", "marker"),
            ("+-", "speed"),
            ("g", "go to"),
            ("b", "bookmark"),
            ("c", "share"),
            ("?", "help"),
        ];
        bars::legend(canvas, &keys);
    }
}
