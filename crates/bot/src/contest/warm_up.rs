//! Checks that an outside bot can play before an attempt starts, since an attempt's clock cannot be
//! stopped.

use std::sync::atomic::AtomicBool;

use replay2048_core::{Board, Game, Log, Variant};

use super::host::{Error, Host};
use crate::{Ending, Player, Position};

const LAST_MESSAGE_HINT: &str =
    "; does it answer a game's last message? The line with the key \"ending\" takes no answer";

/// Asks the player for one move of a practice game. An interruption does not count as a failure.
///
/// A persistent player gets three such games, and no direction is legal in two consecutive ones.
/// This catches a bot that wrongly answers a game's last message: each later answer is then read
/// one question late, so its move for the second game arrives in the third, where it is illegal.
pub(super) fn warm_up<H: Host>(
    player: &mut dyn Player,
    host: &H,
    variant: Variant,
    stop: &AtomicBool,
) -> Result<(), H::Error> {
    let games = if player.is_persistent() { 3 } else { 1 };
    for index in 0..games {
        let Err(ending) = play_one_move(player, corner_game(variant, index == 1), stop) else {
            continue;
        };
        if index == 0 {
            host.check_start(&ending)?;
        }
        let hint = match ending {
            Ending::Interrupted => break,
            Ending::IllegalMove(_) | Ending::BadAnswer(_) | Ending::Flooded if index > 0 => {
                LAST_MESSAGE_HINT
            }
            _ => "",
        };
        return Err(Error::WarmUp { ending, hint }.into());
    }
    Ok(())
}

/// A game with a 2 and a 4 in the top left corner, where only right and down are legal. If
/// `is_opposite`, they are in the bottom right corner, where only left and up are.
fn corner_game(variant: Variant, is_opposite: bool) -> Game {
    let mut tiles = vec![0; variant.size().cells()];
    tiles[..2].copy_from_slice(&[2, 4]);
    if is_opposite {
        tiles.reverse();
    }
    let board = Board::from_tiles(variant.size(), &tiles).expect("there is a tile for each cell");
    Log::set_up(board, variant.rules(), 0).expect("the board has a move").start()
}

fn play_one_move(player: &mut dyn Player, mut game: Game, stop: &AtomicBool) -> Result<(), Ending> {
    let direction = player.choose(&Position::from(&game), stop)?;
    game.play(direction).map_err(|_| Ending::IllegalMove(direction))?;
    player.finish(&Position::from(&game), &Ending::MaxMoves);
    Ok(())
}
