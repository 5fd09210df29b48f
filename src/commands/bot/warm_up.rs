//! Trying an outside bot out before a contest's attempt starts, since that clock cannot be stopped.

use std::sync::atomic::AtomicBool;

use replay2048_bot::{Player, play};
use replay2048_core::Variant;

use super::outside::{Outside, cannot_start};
use crate::failure::{Exit, Outcome};

/// Asks for one move of a game that counts for nothing. A persistent player is asked in a second
/// game too, which shows that it can take a game's last message. An interruption is no failure.
pub(super) fn warm_up(
    player: &mut dyn Player,
    outside: &Outside,
    variant: Variant,
    stop: &AtomicBool,
) -> Outcome<()> {
    let games = if player.is_persistent() { 2 } else { 1 };
    for seed in 0..games {
        let ending = play(player, variant, seed, 1, stop).ending;
        if seed == 0 {
            outside.check_start(&ending)?;
        }
        if ending.is_fault() {
            return Err(cannot_start(Exit::Rejected, format_args!("in its warm-up, {ending}")));
        }
    }
    Ok(())
}
