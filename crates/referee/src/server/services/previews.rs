//! Replays that people have opened but not published. Each is kept in memory for a while, and is shown
//! only to a browser that holds its owner's token.

use std::cmp::Reverse;

use parking_lot::Mutex;
use replay2048_record::Moment;

use crate::store::games::{FoundGame, Source};
use crate::store::tokens::hash;
use crate::store::uploads::Submission;
use crate::{Result, limits, store};

const KEY_BYTES: usize = 24;
/// The bytes that a preview is counted as taking, besides its replay.
const OVERHEAD_BYTES: usize = 512;

#[derive(Default)]
pub(crate) struct Previews(Mutex<Vec<Preview>>);

struct Preview {
    game: FoundGame,
    bytes: usize,
    /// The hash of its owner's token.
    owner: [u8; 32],
    expires: Moment,
}

impl Previews {
    /// Whether a game's key is a preview's. No other kind of key has as many digits.
    pub(crate) fn is_key(&self, key: &str) -> bool {
        key.len() == 2 * KEY_BYTES
    }

    /// Keeps a game, and returns its key.
    pub(crate) fn add(&self, game: Submission, owner: &str, now: Moment) -> Result<String> {
        let key = hex::encode(store::random::<KEY_BYTES>()?);
        let (bytes, source) =
            (game.bytes.len() + OVERHEAD_BYTES, Source::Preview(game.bytes.into()));
        let game = FoundGame { game_id: game.game_id, key: key.clone(), is_unlisted: true, source };
        let mut all = self.0.lock();
        all.retain(|preview| now < preview.expires);
        // The largest go first, so that a few huge replays cannot push out everyone's ordinary ones.
        while bytes + all.iter().map(|preview| preview.bytes).sum::<usize>() > limits::PREVIEW_BYTES
            && let Some((largest, _)) =
                all.iter().enumerate().min_by_key(|(_, it)| Reverse(it.bytes))
        {
            all.remove(largest);
        }
        all.push(Preview {
            game,
            bytes,
            owner: hash(owner),
            expires: now.after(limits::PREVIEW_LIFE),
        });
        Ok(key)
    }

    pub(crate) fn find(&self, key: &str, tokens: &[String], now: Moment) -> Option<FoundGame> {
        let all = self.0.lock();
        let preview =
            all.iter().rfind(|preview| preview.game.key == key && now < preview.expires)?;
        tokens.iter().any(|token| hash(token) == preview.owner).then(|| preview.game.clone())
    }
}
