//! Handling the events from the referee's session, and writing the exit summary when the player
//! leaves.

use replay2048_contest::protocol::RefusalKind;
use replay2048_record::Timeline;
use replay2048_record::text::counted;
use replay2048_referee::client::{Error, Event, Notice, Progress, Receipt};

use super::attempt::Attempt;
use super::worker::WorkerEvent;
use super::{ContestPage, ContestScreen, Offer, Resigning, warn_about_dropped};
use crate::context::Context;
use crate::context::exit_summary::saved_note;

impl ContestScreen {
    pub(super) fn on_worker_event(&mut self, event: WorkerEvent, context: &mut Context) {
        match (event, &mut self.page) {
            (Ok(Event::Offer(info)), page) => {
                if matches!(page, ContestPage::Playing(..)) {
                    *page = ContestPage::Terms;
                }
                self.offer = Offer::Open(info.attempt);
                self.terms.set_info(*info);
                self.terms.refresh_listing(context);
            }
            (Ok(Event::Game(progress)), _) => self.resume(*progress, context),
            (Ok(Event::Dealt(turn)), ContestPage::Playing(attempt, _)) => {
                let was_won = attempt.game.is_won();
                warn_about_dropped(attempt.moves.answered(context.now), context);
                attempt.deal(turn, context);
                if attempt.game.is_won() && !was_won {
                    context.congratulate("2048!");
                }
            }
            (Ok(Event::Blocked), ContestPage::Playing(attempt, _)) => {
                warn_about_dropped(attempt.moves.answered(context.now), context);
            }
            (Ok(Event::Sealed(receipt)), _) => self.show_receipt(receipt, context),
            (Ok(Event::Interrupted(cause)), _) => {
                (self.interruption, self.offer) = (Some(cause), Offer::Awaited);
                self.drop_held_moves(context);
            }
            (Ok(Event::Restored), _) => self.interruption = None,
            (Ok(Event::Notice(notice)), page) => {
                let is_gone = matches!(&notice, Notice::Lost(loss) if loss.sealed_moves.is_none());
                if is_gone && matches!(page, ContestPage::Playing(..)) {
                    *page = ContestPage::Terms;
                }
                context.add_warning(&notice.to_string());
                context.summary.notes.push(format!("note: {notice}"));
            }
            (Ok(_), _) => {}
            (Err(error), _) => self.stop(error, context),
        }
    }

    fn resume(&mut self, progress: Progress, context: &mut Context) {
        let number = progress.info.attempt;
        if !matches!(&self.page, ContestPage::Playing(attempt, _) if attempt.number == number) {
            if self.offer != Offer::Taken && context.notice.is_none() {
                context.show_message("This attempt was under way, and its clock has run on.");
            }
            self.page =
                ContestPage::Playing(Attempt::new(number, progress.log.start()), Resigning::No);
        }
        if let ContestPage::Playing(attempt, _) = &mut self.page {
            attempt.resume(&progress, context);
        }
        self.offer = Offer::Awaited;
        self.terms.set_info(progress.info);
    }

    fn show_receipt(&mut self, receipt: Box<Receipt>, context: &mut Context) {
        let (sealed, timeline) = (&receipt.seal.attempt, Timeline::new(receipt.replay.clone()));
        let mut attempt = match std::mem::replace(&mut self.page, ContestPage::Terms) {
            ContestPage::Playing(attempt, _) => attempt,
            ContestPage::Terms | ContestPage::Sealed(..) => {
                Attempt::new(sealed.number, receipt.game.clone())
            }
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
        self.page = ContestPage::Sealed(attempt, receipt);
    }

    fn write_output(&mut self, receipt: &Receipt, context: &mut Context) {
        let Some(output) = &mut self.output else { return };
        match output.write(&receipt.replay) {
            Ok(losses) => {
                self.has_written_output = true;
                let losses = losses.iter().map(|note| format!("note: {note}"));
                let saved = saved_note(&receipt.replay, &output.path);
                context.summary.last_output = [saved].into_iter().chain(losses).collect();
            }
            Err(error) => context.fail(format!("Cannot write {}: {error}.", output.path.display())),
        }
    }

    fn stop(&mut self, error: Error, context: &mut Context) {
        if let ContestPage::Playing(attempt, resigning) = &mut self.page {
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
            ContestPage::Playing(attempt, _) => attempt.moves.drop_held(),
            ContestPage::Terms | ContestPage::Sealed(..) => 0,
        };
        for event in self.worker.finish() {
            self.on_worker_event(event, context);
        }
        self.terms.take_standings();
        let (contest, notes) = (self.terms.name(), &mut context.summary.notes);
        if let Some(rank) = self.terms.rank().filter(|_| self.has_receipt) {
            notes.push(format!("Your rank in {contest}: {rank}"));
        }
        context.summary.under_way = None;
        if let (ContestPage::Playing(attempt, _), None) = (&self.page, &self.end) {
            let unanswered = unsent + attempt.moves.unanswered().len();
            if unanswered > 0 {
                let moves = counted(unanswered, "move");
                notes.push(format!("note: {moves} got no answer from the referee"));
            }
            let reminder = format!(
                "Attempt {} in {contest} is still under way, and its clock runs on. \
                 The same link takes you back to it.",
                attempt.number
            );
            context.summary.under_way = Some(reminder.clone());
            context.show_message(reminder);
        }
    }
}
