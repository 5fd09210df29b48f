//! Trying an outside bot out before a contest's attempt starts, since that clock cannot be stopped.

use std::sync::atomic::AtomicBool;

use replay2048_core::{Board, Game, Log, Variant};

use super::host::{Error, Host};
use crate::{Ending, Player, Position};

const LAST_MESSAGE_HINT: &str =
    "; does it answer a game's last message? The line with the key \"ending\" takes no answer";

/// Asks for one move of a game that counts for nothing. An interruption is no failure.
///
/// A persistent player gets three such games, and no move is legal in two of them running. If it
/// answers the first game's last message, every later answer is read one question late. Its move
/// for the second game then arrives in the third, where it is illegal.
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

/// A 2 and a 4 in the top left corner, which can go only right or down, or else in the opposite one.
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
    let way = player.choose(&Position::from(&game), stop)?;
    game.play(way).map_err(|_| Ending::IllegalMove(way))?;
    player.finish(&Position::from(&game), &Ending::MaxMoves);
    Ok(())
}
