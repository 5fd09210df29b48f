//! What the contest screen shows on each of its pages.

use replay2048_media::trust::Trust;
use replay2048_record::seal::Ending;
use replay2048_record::text::grouped;
use replay2048_referee::client::Receipt;

use super::{ContestPage, ContestScreen, Offer, Resigning};
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::bars::{self, Message};

impl ContestScreen {
    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        let (tone, status) = self.status(context);
        bars::header(canvas, &self.title(), tone, &status);
        match &self.page {
            ContestPage::Terms => self.terms.draw(canvas, self.end.is_some(), context),
            ContestPage::Playing(attempt, resigning) => {
                let banner = (*resigning == Resigning::Asking).then_some("Resign?  y / n");
                attempt.scene(banner, context.now).draw(canvas, context.now);
            }
            ContestPage::Sealed(attempt, receipt) => {
                attempt.scene(Some(ending(receipt)), context.now).draw(canvas, context.now);
            }
        }
        self.draw_legend(canvas, context);
    }

    fn title(&self) -> String {
        let (contest, player) =
            (self.terms.name(), self.terms.player.as_deref().unwrap_or_default());
        match self.attempt() {
            Some(attempt) => {
                format!("{player} · {contest} · {}", self.terms.attempt(attempt.number))
            }
            None => format!("Contest · {contest}"),
        }
    }

    fn status(&self, context: &Context) -> (Tone, String) {
        match &self.page {
            ContestPage::Sealed(..) => (Tone::Good, format!("✓ {}", Trust::Refereed)),
            _ if self.interruption.is_some() => (Tone::Warning, "reconnecting…".into()),
            ContestPage::Terms => (Tone::Muted, String::new()),
            ContestPage::Playing(..) if self.end.is_some() => (Tone::Bad, "✗ stopped".into()),
            ContestPage::Playing(..) if self.is_stalled => {
                (Tone::Warning, "waiting for the referee…".into())
            }
            ContestPage::Playing(..) => {
                let closes = self.terms.closes(context.now).map(|when| format!("closes {when} · "));
                (Tone::Muted, format!("{}● refereed", closes.unwrap_or_default()))
            }
        }
    }

    pub(super) fn status_messages(&self) -> Vec<Message<'_>> {
        let state = match (&self.page, self.offer) {
            (ContestPage::Terms, Offer::Open(number)) => {
                let attempt = self.terms.attempt(number);
                Some(Message::Line(Tone::Accent, format!("Press Enter to start {attempt}.")))
            }
            (ContestPage::Terms, Offer::Taken) => {
                Some(Message::Line(Tone::Muted, "Starting…".into()))
            }
            (ContestPage::Playing(_, Resigning::Asking), _) => {
                Some(Message::Question(self.terms.resign_question()))
            }
            (ContestPage::Playing(attempt, resigning), _) if self.end.is_none() => {
                let is_ending = *resigning == Resigning::Yes || attempt.game.is_over();
                is_ending.then(|| Message::Line(Tone::Muted, "Checking the seal…".into()))
            }
            (ContestPage::Sealed(_, receipt), _) => {
                Some(Message::Line(Tone::Accent, self.result(receipt)))
            }
            _ => None,
        };
        state.into_iter().chain(self.connection_message()).collect()
    }

    fn result(&self, receipt: &Receipt) -> String {
        let rank = self.terms.rank().map(|rank| format!(" Your rank: {rank}."));
        let (ending, score) = (ending(receipt), grouped(receipt.game.score()));
        format!("{ending}: {score} points.{}", rank.unwrap_or_default())
    }

    fn connection_message(&self) -> Option<Message<'_>> {
        let is_sealed = matches!(self.page, ContestPage::Sealed(..));
        Some(match (&self.end, &self.interruption) {
            (Some(end), _) if end.is_end_of_play() && is_sealed => return None,
            (Some(end), _) if end.is_end_of_play() => {
                Message::Line(Tone::Accent, format!("No more play: {end}."))
            }
            (Some(end), _) => Message::Line(Tone::Bad, format!("Stopped: {end}.")),
            (None, _) if is_sealed => return None,
            (None, Some(cause)) => {
                let moves = self.attempt().map_or("", |_| " No moves are taken meanwhile.");
                Message::Line(Tone::Warning, format!("Retrying: {cause}.{moves}"))
            }
            (None, None) if self.is_stalled => {
                Message::Line(Tone::Warning, "Waiting for the referee…".into())
            }
            (None, None) => return None,
        })
    }

    fn draw_legend(&self, canvas: &Canvas, context: &Context) {
        let move_keys = format!("←↑↓→ {}", context.options.keys.summary());
        let back = ("esc", "back");
        let mut keys = match &self.page {
            ContestPage::Playing(_, Resigning::Asking) => {
                return bars::legend(canvas, &[("y", "resign"), ("n", "play on")]);
            }
            ContestPage::Playing(..) if self.end.is_none() => {
                vec![
                    (move_keys.trim_end(), "move"),
                    ("r", "resign"),
                    ("esc", "leave (clock runs on)"),
                ]
            }
            ContestPage::Terms if matches!(self.offer, Offer::Open(_)) => {
                vec![("enter/space", "start"), back]
            }
            ContestPage::Sealed(..) => {
                let next = if self.end.is_some() { "standings" } else { "next attempt" };
                vec![("n", next), ("v", "view replay"), ("c", "share"), back]
            }
            ContestPage::Terms if self.has_no_more_play() => vec![("enter", "check again"), back],
            ContestPage::Terms | ContestPage::Playing(..) => vec![back],
        };
        keys.extend([("?", "help"), ("q", "quit")]);
        bars::legend(canvas, &keys);
    }
}

fn ending(receipt: &Receipt) -> &'static str {
    match receipt.seal.attempt.ending {
        Ending::Resigned => "Resigned",
        Ending::Target => "Target reached",
        Ending::Closed => "Time is up",
        Ending::Limit => "Move limit reached",
        Ending::Stopped => "Stopped by the organiser",
        _ => "Game over",
    }
}
