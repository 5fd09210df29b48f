//! Finding a stored game by what it holds.

use replay2048_core::Game;
use replay2048_record::seal::Seal;
use replay2048_record::{Demands, Facts, Replay, verify_all};

use super::{Entry, Games};

/// [`Games::latest_unfinished`] looks at only this many games, so that a large library cannot slow
/// it down.
const RECENT_GAMES: usize = 20;

impl Games {
    /// Finds the game in which `player` has already begun a daily game, so that they do not start
    /// over on tiles that they have seen. `daily` is that game before its first move. `player` may
    /// be empty.
    pub fn begun_daily(&self, daily: &Replay, player: &str, is_practice: bool) -> Option<Entry> {
        let (variant, seed) = (daily.log().variant(), daily.log().seed()?);
        let demands = Demands::default().seed(seed).size(variant.size()).rules(variant.rules());
        let has_other_name = |game: &Facts| game.player.as_deref().unwrap_or_default() != player;
        let is_match = |game: &Facts| {
            let is_someone_elses =
                game.player.is_some() && !player.is_empty() && has_other_name(game);
            // Practice must not resume an unassisted game, because it would mark that game
            // `assisted`.
            game.target == daily.target() && (game.assisted || !is_practice) && !is_someone_elses
        };
        // An unreadable library must not stop anyone from playing. The menu reports the error.
        let entries: Vec<_> = self.entries().ok()?.into_iter().filter(Entry::is_own).collect();
        let sources: Vec<_> = entries.iter().map(Entry::source).collect();
        let reports = verify_all(&sources, &demands, |_, _| ());
        let matches = reports.zip(entries).filter_map(|((report, _), entry)| {
            let game = report.facts().filter(|game| report.status().is_pass() && is_match(game))?;
            Some(((has_other_name(game), game.assisted), entry))
        });
        // Of equal matches the latest wins, but a practice game or a friend's game must not hide
        // the one that counts.
        matches.min_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
    }

    /// The player's latest game that can be continued, and its last position.
    ///
    /// `report` is called with a message if the library cannot be read, and for each unreadable
    /// game that the search meets.
    pub fn latest_unfinished(&self, mut report: impl FnMut(String)) -> Option<(Entry, Game)> {
        let entries = self.entries().unwrap_or_else(|error| {
            report(format!("The library cannot be read: {error}"));
            Vec::new()
        });
        entries.into_iter().filter(Entry::is_own).take(RECENT_GAMES).find_map(|entry| {
            let opened = entry.source().open().inspect_err(|error| {
                report(format!("{}: {error}. The file is left as it is.", entry.path().display()));
            });
            let replay = opened.ok()?.replay;
            let verified = replay.verify(&Demands::default()).ok()?;
            let game = verified.game();
            let can_continue =
                !replay.is_finished(game) && verified.seal().is_none() && !entry.is_in_use();
            can_continue.then(|| (entry, game.clone()))
        })
    }

    /// The player's own copy of a sealed game. This may read every game.
    pub fn find_sealed(&self, replay: &Replay, seal: &Seal) -> Option<Entry> {
        let is_copy = |entry: &Entry| {
            entry.source().open().is_ok_and(|opened| {
                opened.replay.log() == replay.log()
                    && opened.replay.check_seal().is_ok_and(|other| other.as_ref() == Some(seal))
            })
        };
        self.entries().ok()?.into_iter().filter(Entry::is_own).find(is_copy)
    }
}
