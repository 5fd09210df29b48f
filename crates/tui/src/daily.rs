//! Finding a daily game that is already begun, so that it does not start over on tiles already seen.

use replay2048_library::{Entry, Games};
use replay2048_record::{Demands, Library, Summary, verify_all};

use crate::start::Play;

/// The game that `play` continues for the player of this name, which may be empty. `None` if they
/// have not begun this daily, or if `play` is no daily.
pub(crate) fn begun_game(play: &Play, player: &str, library: &Library) -> Option<Entry> {
    let daily = play.opening.daily_game()?;
    let (variant, seed) = (daily.log().variant(), daily.log().seed()?);
    let demands = Demands::default().seed(seed).size(variant.size()).rules(variant.rules());
    let is_named_otherwise = |game: &Summary| game.player.as_deref().unwrap_or_default() != player;
    let is_match = |game: &Summary| {
        let is_someone_elses =
            game.player.is_some() && !player.is_empty() && is_named_otherwise(game);
        // Practice never marks a game that counts.
        game.target == daily.target() && (game.assisted || !play.is_practice) && !is_someone_elses
    };
    // A library that cannot be read keeps no one from playing. The menu reports it.
    let entries: Vec<_> =
        Games::of(library).entries().ok()?.into_iter().filter(Entry::is_own).collect();
    let sources: Vec<_> = entries.iter().map(Entry::source).collect();
    let reports = verify_all(&sources, &demands, |_, _| ());
    let matches = reports.zip(entries).filter_map(|((report, _), entry)| {
        let game = report.summary().filter(|game| report.status().is_pass() && is_match(game))?;
        Some(((is_named_otherwise(game), game.assisted), entry))
    });
    // The latest comes first, but a practice game or a friend's must not hide the one that counts.
    matches.min_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
}
