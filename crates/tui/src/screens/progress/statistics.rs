//! Reading the library and reviewing its games, in the background.

use replay2048_library::{
    Catalogue, Exclusion, Games, Group, Labels, LibraryError, Progress, Reviews, words,
};
use replay2048_media::trust::PLAYED_WITH_HELP;
use replay2048_record::Library;

use crate::background::gauge::Gauge;
use crate::background::task::Task;
use crate::context::Context;

/// How many games are reviewed in one visit, unless the player asks for all.
const REVIEWS_PER_VISIT: usize = 20;

/// What the screen draws, worked out off its thread.
#[derive(Default)]
pub(super) struct Overview {
    pub(super) groups: Vec<Group>,
    pub(super) excluded: Option<String>,
    pub(super) unreviewed: usize,
}

struct Update {
    shown: Overview,
    progress: Progress,
    notices: Vec<String>,
}

/// The words for a reason on screen, which are plainer than some that `stats` prints.
fn why_excluded(reason: &Exclusion) -> String {
    match reason {
        Exclusion::Assisted => PLAYED_WITH_HELP.into(),
        Exclusion::Unclaimed => "imported and not marked as yours".into(),
        _ => reason.to_string(),
    }
}

impl Update {
    fn of(progress: Progress, notices: Vec<String>) -> Self {
        let (groups, excluded) = (progress.groups(), words::excluded(&progress, why_excluded));
        let shown = Overview { groups, excluded, unreviewed: progress.unreviewed() };
        Self { shown, progress, notices }
    }

    fn read(library: &Library) -> Result<Self, LibraryError> {
        let labels = Labels::read(library);
        let progress =
            Progress::new(&Catalogue::read(&Games::of(library), &labels)?, Reviews::read(library));
        Ok(Self::of(progress, labels.notice().map(String::from).into_iter().collect()))
    }
}

/// The statistics, and the background work that keeps them up to date. Dropping it stops the work.
pub(super) struct Statistics {
    shown: Option<Overview>,
    /// `None` while a task has it.
    progress: Option<Progress>,
    task: Option<Task<Result<Update, LibraryError>>>,
    gauge: Gauge,
    /// How many more games may be reviewed, including the one under way.
    reviews_left: usize,
}

impl Statistics {
    pub(super) fn read(context: &Context) -> Self {
        let library = context.library.clone();
        Self {
            shown: None,
            progress: None,
            task: Some(context.spawn(move || Update::read(&library))),
            gauge: Gauge::default(),
            reviews_left: REVIEWS_PER_VISIT,
        }
    }

    /// What to draw, or `None` until the library has been read.
    pub(super) fn shown(&self) -> Option<&Overview> {
        self.shown.as_ref()
    }

    /// How many games are still to be reviewed in this visit, including the one under way.
    pub(super) fn reviews_to_come(&self) -> usize {
        self.shown.as_ref().map_or(0, |shown| shown.unreviewed.min(self.reviews_left))
    }

    /// How much of the game under way is reviewed.
    pub(super) fn percent(&self) -> u8 {
        self.gauge.percent().unwrap_or(0)
    }

    /// Stops the reviewing, or starts it on every game that is left.
    pub(super) fn switch_reviewing(&mut self) {
        if self.reviews_to_come() > 0 {
            (self.reviews_left, self.gauge) = (0, Gauge::default());
        } else {
            self.reviews_left = usize::MAX;
        }
    }

    /// Collects finished work, and starts the next review. The games of the group in view are
    /// reviewed first.
    pub(super) fn tick(&mut self, in_view: Option<usize>, context: &mut Context) {
        if let Some(update) = self.task.as_ref().and_then(Task::take) {
            self.task = None;
            self.take(update, context);
        }
        if self.reviews_to_come() > 0
            && let Some(mut progress) = self.progress.take()
        {
            let favoured = in_view.and_then(|index| self.shown()?.groups.get(index).cloned());
            let reporter = self.gauge.reporter(context.host.waker.as_ref());
            self.task = Some(context.spawn(move || {
                let notices = progress.review_next(favoured.as_ref(), |done| reporter.report(done));
                reporter.set_idle();
                Ok(Update::of(progress, notices.iter().map(ToString::to_string).collect()))
            }));
        }
    }

    fn take(&mut self, update: Result<Update, LibraryError>, context: &mut Context) {
        match update {
            Ok(Update { shown, progress, notices }) => {
                context.warn(&notices);
                // The first update only reads the library. Each later one has reviewed a game.
                if self.shown.is_some() {
                    self.reviews_left = self.reviews_left.saturating_sub(1);
                }
                (self.shown, self.progress) = (Some(shown), Some(progress));
            }
            Err(error) => {
                context.show_error(format!("The library cannot be read: {error}"));
                self.shown = Some(Overview::default());
            }
        }
    }
}
