//! `replay2048-core` 1.0.0.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use replay2048_core::{
    Blocked, Board, Direction, Ending, Fault, Game, InvalidBoard, InvalidLog, Log, Motion, Moves,
    ParseMovesError, ParseRulesError, ParseSizeError, Rules, Size, Slide, Spawn, Step, Steps, Turn,
    Variant, palette, play_out_all,
};

use crate::AutoTraits;

const _: fn(palette::Rgb) -> [u8; 3] = |it| it;
const _: fn(palette::Rgb) -> palette::Rgb = palette::ink_on;
const _: fn(&[&Log]) -> Vec<Ending> = play_out_all;

implements!(Blocked: AutoTraits + Clone + Copy + Debug + Display + Eq + PartialEq + std::error::Error);
const _: Blocked = Blocked;

implements!(Board: AutoTraits + Clone + Copy + Debug + Display + Eq + Hash + PartialEq);
const _: fn(Size) -> Board = Board::empty;
const _: fn(Size, &[u64]) -> Result<Board, InvalidBoard> = Board::from_tiles;
const _: fn(&Board) -> Size = Board::size;
const _: fn(&Board) -> &[u8] = Board::exponents;
fn call_board_tiles(this: &Board) -> impl ExactSizeIterator<Item = u64> + Send + Sync {
    Board::tiles(this)
}
const _: fn(&Board) -> Vec<Vec<u64>> = Board::rows;
const _: fn(&Board) -> u64 = Board::max_tile;
fn call_board_empty_cells(this: &Board) -> impl Iterator<Item = usize> + Send + Sync {
    Board::empty_cells(this)
}
const _: fn(&Board, Spawn) -> Option<Board> = Board::with_spawn;
const _: fn(&Board) -> bool = Board::is_over;
const _: fn(&Board, Direction) -> Option<Slide> = Board::slide;
const _: fn(&Board, Direction) -> Vec<Motion> = Board::motions;

implements!(Direction: AutoTraits + Clone + Copy + Debug + Display + Eq + Hash + Ord + PartialEq + PartialOrd);
const _: () = assert!(Direction::Up as u8 == 0);
const _: () = assert!(Direction::Right as u8 == 1);
const _: () = assert!(Direction::Down as u8 == 2);
const _: () = assert!(Direction::Left as u8 == 3);
const _: fn(Direction) = |it| match it {
    Direction::Up | Direction::Right | Direction::Down | Direction::Left => {}
};
const _: [Direction; 4] = Direction::ALL;
const _: fn(char) -> Option<Direction> = Direction::from_char;
const _: fn(&str) -> Option<Direction> = Direction::from_name;
const _: fn(Direction) -> char = Direction::letter;
const _: fn(Direction) -> char = Direction::arrow;

implements!(Ending: AutoTraits + Clone + Debug + Eq + PartialEq);
field!(Ending, game: Game);
field!(Ending, fault: Option<Fault>);

implements!(Fault: AutoTraits + Clone + Copy + Debug + Display + Eq + PartialEq + std::error::Error);
const _: fn(usize, Direction) -> Fault = |number, direction| Fault::Blocked { number, direction };
const _: fn(usize) -> Fault = |number| Fault::Occupied { number };
const _: fn(Fault) -> usize = Fault::number;

implements!(Game: AutoTraits + Clone + Debug + Eq + PartialEq);
const _: fn(Variant, u64) -> Game = Game::new;
const _: fn(Board, Rules, u64) -> Game = Game::from_board;
const _: fn(&mut Game, u64) = Game::reseed;
const _: fn(&mut Game, Direction) -> Result<Turn, Blocked> = Game::play;
const _: fn(&mut Game, Direction, Spawn) -> Result<Turn, Fault> = Game::play_listed;
const _: fn(&Game) -> &Board = Game::board;
const _: fn(&Game) -> Variant = Game::variant;
const _: fn(&Game) -> u64 = Game::score;
const _: fn(&Game) -> usize = Game::moves;
const _: fn(&Game) -> bool = Game::is_won;
const _: fn(&Game) -> bool = Game::is_over;

implements!(InvalidBoard: AutoTraits + Clone + Debug + Display + Eq + PartialEq + std::error::Error);
const _: InvalidBoard = InvalidBoard::Count;
const _: fn(u64) -> InvalidBoard = InvalidBoard::Tile;

implements!(InvalidLog: AutoTraits + Clone + Debug + Display + Eq + PartialEq + std::error::Error);
const _: () = assert!(InvalidLog::Start as u8 == 0);
const _: () = assert!(InvalidLog::StartingFour as u8 == 1);

implements!(Log: AutoTraits + Clone + Debug + Eq + PartialEq);
const _: fn(Variant, u64) -> Log = Log::seeded;
const _: fn(Variant, u64, Moves) -> Log = Log::from_moves;
fn call_log_listed(
    variant: Variant,
    start: &[Spawn],
    turns: impl IntoIterator<Item = (Direction, Spawn)>,
) -> Result<Log, InvalidLog> {
    Log::listed(variant, start, turns)
}
const _: fn(&Log) -> Variant = Log::variant;
const _: fn(&Log) -> Option<u64> = Log::seed;
const _: fn(&Log) -> &Moves = Log::moves;
const _: fn(&Log) -> Vec<Spawn> = Log::starting_tiles;
const _: fn(&Log) -> Option<&[Spawn]> = Log::listed_spawns;
const _: fn(&mut Log, Direction, Spawn) = Log::push;
const _: fn(&mut Log, usize) = Log::truncate;
const _: fn(&Log) -> Game = Log::start;
const _: fn(&Log, &mut Game) -> Option<Result<Turn, Fault>> = Log::step;
const _: fn(&Log, &mut Game, usize) -> Result<(), Fault> = Log::advance;
const _: fn(&Log) -> Ending = Log::play_out;
const _: fn(&Log) -> Steps<'_> = Log::steps;
const _: fn(&Log, Game) -> Steps<'_> = Log::steps_from;

implements!(Motion: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
field!(Motion, from: usize);
field!(Motion, to: usize);
field!(Motion, merges: bool);

implements!(Moves: AutoTraits + Clone + Debug + Default + Display + Eq + FromIterator<Direction> + FromStr<Err = ParseMovesError> + Hash + PartialEq);
const _: fn() -> Moves = Moves::new;
const _: fn(&[u8], usize) -> Option<Moves> = Moves::from_packed;
const _: fn(&Moves) -> &[u8] = Moves::as_packed;
const _: fn(&Moves) -> usize = Moves::len;
const _: fn(&Moves) -> bool = Moves::is_empty;
const _: fn(&Moves, usize) -> Option<Direction> = Moves::get;
fn call_moves_iter(this: &Moves) -> impl ExactSizeIterator<Item = Direction> + Send + Sync {
    Moves::iter(this)
}
const _: fn(&mut Moves, Direction) = Moves::push;
const _: fn(&mut Moves, usize) = Moves::truncate;

implements!(ParseMovesError: AutoTraits + Clone + Debug + Display + Eq + PartialEq + std::error::Error);
field!(ParseMovesError, found: char);
field!(ParseMovesError, offset: usize);

implements!(ParseRulesError: AutoTraits + Clone + Debug + Display + Eq + PartialEq + std::error::Error);

implements!(ParseSizeError: AutoTraits + Clone + Debug + Display + Eq + PartialEq + std::error::Error);

implements!(Rules: AutoTraits + Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = ParseRulesError> + Hash + Ord + PartialEq + PartialOrd);
const _: () = assert!(Rules::Classic as u8 == 0);
const _: () = assert!(Rules::Moves as u8 == 1);
const _: &[Rules] = Rules::ALL;

implements!(Size: AutoTraits + Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = ParseSizeError> + Hash + Ord + PartialEq + PartialOrd);
const _: usize = Size::MIN_SIDE;
const _: usize = Size::MAX_SIDE;
const _: fn(usize, usize) -> Option<Size> = Size::new;
const _: fn(Size) -> usize = Size::rows;
const _: fn(Size) -> usize = Size::columns;
const _: fn(Size) -> usize = Size::cells;
const _: fn(Size, usize, usize) -> Option<usize> = Size::cell;
const _: fn(Size, usize) -> (usize, usize) = Size::locate;

implements!(Slide: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
field!(Slide, board: Board);
field!(Slide, merged: u64);

implements!(Spawn: AutoTraits + Clone + Copy + Debug + Eq + Hash + PartialEq);
const _: fn(usize, u64) -> Option<Spawn> = Spawn::new;
const _: fn(Spawn) -> usize = Spawn::cell;
const _: fn(Spawn) -> u64 = Spawn::tile;

implements!(Step: AutoTraits + Clone + Debug + Eq + PartialEq);
field!(Step, before: Board);
field!(Step, turn: Turn);
field!(Step, after: Game);

implements!(Steps<'static>: AutoTraits + Clone + Debug + Iterator<Item = Step>);

implements!(Turn: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
field!(Turn, direction: Direction);
field!(Turn, spawn: Spawn);
field!(Turn, points: u64);

implements!(Variant: AutoTraits + Clone + Copy + Debug + Default + Display + Eq + Hash + Ord + PartialEq + PartialOrd);
const _: fn(Size, Rules) -> Variant = Variant::new;
const _: fn(Variant) -> Size = Variant::size;
const _: fn(Variant) -> Rules = Variant::rules;

implements!(palette::Palette: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
field!(palette::Palette, background: palette::Rgb);
field!(palette::Palette, board: palette::Rgb);
field!(palette::Palette, empty: palette::Rgb);
field!(palette::Palette, text: palette::Rgb);
field!(palette::Palette, muted: palette::Rgb);
field!(palette::Palette, accent: palette::Rgb);
field!(palette::Palette, good: palette::Rgb);
field!(palette::Palette, warning: palette::Rgb);
field!(palette::Palette, bad: palette::Rgb);
const _: palette::Palette = palette::Palette::DARK;
const _: palette::Palette = palette::Palette::LIGHT;
const _: palette::Palette = palette::Palette::COLOUR_BLIND;
const _: fn(&palette::Palette, u8) -> palette::Rgb = palette::Palette::tile;
