//! Taking in what the referee says, and what is told on leaving.

use replay2048_contest::protocol::RefusalKind;
use replay2048_record::Timeline;
use replay2048_record::text::counted;
use replay2048_referee::client::{Error, Event, Notice, Progress, Receipt};

use super::attempt::Attempt;
use super::worker::News;
use super::{ContestScreen, Offer, Page, Resigning, warn_of_dropped};
use crate::context::Context;
use crate::context::exit_summary::saved_note;

impl ContestScreen {
    pub(super) fn take(&mut self, news: News, context: &mut Context) {
        match (news, &mut self.page) {
            (Ok(Event::Offer(info)), page) => {
                if matches!(page, Page::Playing(..)) {
                    *page = Page::Terms;
                }
                self.offer = Offer::Open(info.attempt);
                self.terms.set_info(*info);
                self.terms.refresh_listing(context);
            }
            (Ok(Event::Game(progress)), _) => self.resume(*progress, context),
            (Ok(Event::Dealt(turn)), Page::Playing(attempt, _)) => {
                let was_won = attempt.game.is_won();
                warn_of_dropped(attempt.moves.answered(context.now), context);
                attempt.deal(turn, context);
                if attempt.game.is_won() && !was_won {
                    context.congratulate("2048!");
                }
            }
            (Ok(Event::Blocked), Page::Playing(attempt, _)) => {
                warn_of_dropped(attempt.moves.answered(context.now), context);
            }
            (Ok(Event::Sealed(receipt)), _) => self.show_receipt(receipt, context),
            (Ok(Event::Interrupted(cause)), _) => {
                (self.interruption, self.offer) = (Some(cause), Offer::Awaited);
                self.drop_held_moves(context);
            }
            (Ok(Event::Restored), _) => self.interruption = None,
            (Ok(Event::Notice(notice)), page) => {
                let is_gone = matches!(&notice, Notice::Lost(loss) if loss.sealed_moves.is_none());
                if is_gone && matches!(page, Page::Playing(..)) {
                    *page = Page::Terms;
                }
                context.warn_also_of(&notice.to_string());
                context.summary.notes.push(format!("note: {notice}"));
            }
            (Ok(_), _) => {}
            (Err(error), _) => self.stop(error, context),
        }
    }

    fn resume(&mut self, progress: Progress, context: &mut Context) {
        let number = progress.info.attempt;
        if !matches!(&self.page, Page::Playing(attempt, _) if attempt.number == number) {
            if self.offer != Offer::Taken && context.notice.is_none() {
                context.tell("This attempt was under way, and its clock has run on.");
            }
            self.page = Page::Playing(Attempt::new(number, progress.log.start()), Resigning::No);
        }
        if let Page::Playing(attempt, _) = &mut self.page {
            attempt.resume(&progress, context);
        }
        self.offer = Offer::Awaited;
        self.terms.set_info(progress.info);
    }

    fn show_receipt(&mut self, receipt: Box<Receipt>, context: &mut Context) {
        let (sealed, timeline) = (&receipt.seal.attempt, Timeline::new(receipt.replay.clone()));
        let mut attempt = match std::mem::replace(&mut self.page, Page::Terms) {
            Page::Playing(attempt, _) => attempt,
            Page::Terms | Page::Sealed(..) => Attempt::new(sealed.number, receipt.game.clone()),
        };
        attempt.seal(&receipt, &timeline);
        context.count_towards_bests(&timeline);
        let notes = &mut context.summary.notes;
        notes.push(saved_note(&receipt.replay, &receipt.file));
        if !std::mem::replace(&mut self.has_receipt, true) {
            notes.push(format!("Sealed by the referee with the key {}", receipt.seal.key));
            notes.push("A seal does not show that no engine or friend helped.".into());
        }
        self.write_output(&receipt, context);
        (self.terms.player, self.terms.info) = (Some(sealed.player.clone()), None);
        self.terms.ask_for_standings(context);
        self.page = Page::Sealed(attempt, receipt);
    }

    fn write_output(&mut self, receipt: &Receipt, context: &mut Context) {
        let Some(output) = &mut self.output else { return };
        match output.write(&receipt.replay) {
            Ok(lacks) => {
                self.has_written_output = true;
                let lacks = lacks.iter().map(|note| format!("note: {note}"));
                let saved = saved_note(&receipt.replay, &output.path);
                context.summary.last_output = [saved].into_iter().chain(lacks).collect();
            }
            Err(error) => context.fail(format!("Cannot write {}: {error}.", output.path.display())),
        }
    }

    fn stop(&mut self, error: Error, context: &mut Context) {
        if let Page::Playing(attempt, resigning) = &mut self.page {
            attempt.stop(context.now);
            *resigning = Resigning::No;
        }
        if error.refusal() == Some(RefusalKind::Replaced) {
            context.summary.notes.push(format!("note: {error}"));
        } else if !error.is_end_of_play() {
            context.summary.failures.push(error.to_string());
        }
        (self.end, self.interruption, self.offer) = (Some(error), None, Offer::Awaited);
    }

    pub(super) fn leave(&mut self, context: &mut Context) {
        let unsent = match &mut self.page {
            Page::Playing(attempt, _) => attempt.moves.drop_held(),
            Page::Terms | Page::Sealed(..) => 0,
        };
        for news in self.worker.finish() {
            self.take(news, context);
        }
        self.terms.take_standings();
        let (contest, notes) = (self.terms.name, &mut context.summary.notes);
        if let Some(rank) = self.terms.rank().filter(|_| self.has_receipt) {
            notes.push(format!("Your rank in {contest}: {rank}"));
        }
        context.summary.under_way = None;
        if let (Page::Playing(attempt, _), None) = (&self.page, &self.end) {
            let unanswered = unsent + attempt.moves.unanswered().len();
            if unanswered > 0 {
                let moves = counted(unanswered, "move");
                notes.push(format!("note: {moves} got no answer from the referee"));
            }
            let words = format!(
                "Attempt {} in {contest} is still under way, and its clock runs on. \
                 The same link takes you back to it.",
                attempt.number
            );
            context.summary.under_way = Some(words.clone());
            context.tell(words);
        }
    }
}
