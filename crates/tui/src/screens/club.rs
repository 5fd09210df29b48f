//! A club that the player is signed in to: its contests, and its free play.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_contest::{Link, Listing, MemberLink, Phase, words};
use replay2048_core::Direction;
use replay2048_library::SignIn;
use replay2048_record::text::printable;
use replay2048_record::{Library, Moment};
use replay2048_referee::client::{Error, Membership};

use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::input::keys;
use crate::screen::{Action, Route, Screen};
use crate::start::Contest;
use crate::widgets::bars::{self, Message};

const WIDTH: usize = 76;
/// A contest takes a line for its title, and one for its terms.
const ROW_HEIGHT: usize = 2;

type Fetched = Result<(Membership, Vec<Listing>), Error>;

#[derive(Default)]
pub(super) struct ClubScreen {
    /// The sign-in that is shown, once there is one.
    sign_in: Option<SignIn>,
    has_other_clubs: bool,
    fetching: Option<Task<Fetched>>,
    fetched: Option<Fetched>,
    selected: usize,
}

fn with_contests(membership: Membership) -> Fetched {
    let mut contests = membership.contests()?;
    contests.sort_by_key(|it| {
        (it.phase != Phase::Open, it.terms.is_free_play() && it.terms.members, it.terms.closes)
    });
    Ok((membership, contests))
}

impl ClubScreen {
    /// With no link, it shows the club that was used last.
    pub(super) fn new(link: Option<MemberLink>, context: &Context) -> Self {
        let (mut screen, library) = (Self::default(), context.library.clone());
        match link {
            Some(link) => screen.fetch(context, move |library| Membership::sign_in(&link, library)),
            None => screen.sign_in = SignIn::all(&library).into_iter().next(),
        }
        screen
    }

    fn fetch(
        &mut self,
        context: &Context,
        enter: impl FnOnce(&Library) -> Result<Membership, Error> + Send + 'static,
    ) {
        let library = context.library.clone();
        self.fetching = Some(context.spawn(move || enter(&library).and_then(with_contests)));
    }

    fn refresh(&mut self, context: &Context) {
        self.has_other_clubs = SignIn::all(&context.library).len() > 1;
        if let Some(sign_in) = self.sign_in.clone() {
            self.fetch(context, |library| Membership::resume(sign_in, library));
        }
    }

    fn next_club(&mut self, context: &Context) {
        let mut all = SignIn::all(&context.library);
        let place = |it: &SignIn| (it.address.clone(), it.key.clone());
        all.sort_by_key(place);
        let current =
            all.iter().position(|other| Some(place(other)) == self.sign_in.as_ref().map(place));
        let next = all.get(current.map_or(0, |index| (index + 1) % all.len())).cloned();
        *self = Self { sign_in: next, ..Self::default() };
        self.refresh(context);
    }

    fn contests(&self) -> &[Listing] {
        match &self.fetched {
            Some(Ok((_, contests))) => contests,
            _ => &[],
        }
    }

    fn choose(&self) -> Action {
        let Some(Ok((membership, contests))) = &self.fetched else { return Action::Stay };
        contests.get(self.selected).map_or(Action::Stay, |listing| {
            let link = Link::new(membership.site().clone(), listing.terms.name, None);
            Action::Open(Route::JoinContest(Some(Contest::new(link).into())))
        })
    }

    fn draw_contests(&self, area: &Canvas, context: &Context) {
        let shown = (area.height() / ROW_HEIGHT).max(1);
        let first = (self.selected + 1).saturating_sub(shown);
        let date = |at: Moment| (context.host.local_date)(at.timestamp());
        for (row, (index, listing)) in
            self.contests().iter().enumerate().skip(first).take(shown).enumerate()
        {
            let (terms, y) = (&listing.terms, row * ROW_HEIGHT);
            let (tone, pointer) =
                if index == self.selected { (Tone::Selected, '▶') } else { (Tone::Plain, ' ') };
            let when = match (listing.phase, terms.opens, terms.closes) {
                (Phase::NotOpen, Some(opens), _) => Some(format!("opens {}", date(opens))),
                (_, _, closes) => closes.map(|closes| format!("closes {}", date(closes))),
            };
            area.print(0, y, tone, &format!(" {pointer} {} ", printable(terms.heading())));
            if let Some(when) = when {
                area.print(area.width().saturating_sub(when.len()), y, Tone::Muted, &when);
            }
            let details = words::summary(terms);
            area.print(5, y + 1, Tone::Muted, &details.join(" · "));
        }
    }
}

impl Screen for ClubScreen {
    fn min_size(&self) -> Vec2 {
        Vec2::new(48, 10)
    }

    fn show(&mut self, context: &mut Context) {
        self.refresh(context);
    }

    fn tick(&mut self, _: &mut Context) {
        let Some(fetched) = self.fetching.as_ref().and_then(Task::take) else { return };
        if let Ok((membership, contests)) = &fetched {
            self.sign_in = Some(membership.details().clone());
            self.selected = self.selected.min(contests.len().saturating_sub(1));
        }
        (self.fetching, self.fetched) = (None, Some(fetched));
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        let title =
            self.sign_in.as_ref().map_or("Sign in".into(), |sign_in| printable(sign_in.title()));
        let player =
            self.sign_in.as_ref().map(|sign_in| sign_in.player.as_deref().unwrap_or("a guest"));
        bars::header(canvas, &title, Tone::Muted, &printable(player.unwrap_or_default()));
        let width = canvas.width().min(WIDTH);
        let area = canvas.part(((canvas.width() - width) / 2, 2), (width, canvas.height() - 4));
        match &self.fetched {
            None => _ = area.print(3, 0, Tone::Muted, "Calling the referee…"),
            Some(Ok((_, contests))) if contests.is_empty() => {
                _ = area.print(3, 0, Tone::Muted, "No contest is open.")
            }
            Some(_) => self.draw_contests(&area, context),
        }
        let mut keys = vec![("↑↓", "choose"), ("enter", "see the terms"), ("r", "refresh")];
        keys.extend(self.has_other_clubs.then_some(("tab", "next club")));
        keys.push(("esc", "back"));
        bars::legend(canvas, &keys);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        let Some(Err(error)) = &self.fetched else { return Vec::new() };
        let text = match (&self.sign_in, error) {
            (None, _) => format!("Cannot sign in: {error}."),
            (Some(_), Error::Unreachable(_)) => {
                format!("No contests: {error}. If it has moved, paste a contest's new link.")
            }
            (Some(_), _) => format!("No contests: {error}. Paste a new link to sign in again."),
        };
        vec![Message::Line(Tone::Bad, text)]
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Action {
        match Route::to_link(text) {
            Ok(route @ Route::Club(_)) => Action::Replace(route),
            route => route.map_or(Action::Stay, Action::Open),
        }
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let count = self.contests().len().max(1);
        match (event, keys::navigation(event)) {
            (_, Some(Direction::Up)) => self.selected = (self.selected + count - 1) % count,
            (_, Some(Direction::Down)) => self.selected = (self.selected + 1) % count,
            (Event::Key(Key::Enter) | Event::Char(' '), _) => return self.choose(),
            (Event::Key(Key::Tab), _) if self.has_other_clubs => self.next_club(context),
            (Event::Char('r'), _) => self.refresh(context),
            (Event::Key(Key::Esc), _) => return Action::Back,
            _ => {}
        }
        Action::Stay
    }
}
