//! Games that start from a set-up board.

use proptest::prelude::*;
use replay2048_core::{Board, Direction, InvalidSetUp, Log, Origin, Rules, Size, play_out_all};
use replay2048_record::{
    Coding, Demands, ErrorKind, Format, Rejection, Replay, Status, WriteError, decode, position,
};

use crate::games::*;

const ROWS: &str = "2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0";

fn board(rows: &str) -> Board {
    position::read(rows).unwrap().board
}

fn set_up(board: Board, seed: u64, moves: &str) -> Replay {
    let log = Log::set_up(board, Rules::Classic, seed).unwrap();
    Replay::new(log.with_moves(moves.parse().unwrap()).unwrap()).unwrap()
}

/// From the first board of [`tiny`], and with its seed.
fn like_tiny() -> Replay {
    set_up(*tiny().log().start().board(), 42, "L")
}

fn logs() -> impl Strategy<Value = Log> {
    let side = || prop_oneof![Just(4), 2..=8usize];
    let exponent = prop_oneof![4 => Just(0), 2 => 1..4u32, 1 => 1..=Board::MAX_SET_UP_TILE.ilog2()];
    let cells = prop::collection::vec(exponent, 64);
    let tries = prop::collection::vec(0..4usize, 0..300);
    (side(), side(), cells, 0..2usize, any::<(u64, bool)>(), tries).prop_filter_map(
        "the board must have a move",
        |(rows, columns, cells, rules, (seed, is_listed), tries)| {
            let tiles: Vec<u64> =
                cells[..rows * columns].iter().map(|exponent| (1 << exponent) & !1).collect();
            let board = Board::from_tiles(Size::new(rows, columns)?, &tiles).ok()?;
            let mut log = Log::set_up(board, Rules::ALL[rules], seed).ok()?;
            let mut game = log.start();
            if is_listed {
                log = Log::listed_set_up(board, Rules::ALL[rules]).ok()?;
            }
            let turns = tries.iter().filter_map(|&index| game.play(Direction::ALL[index]).ok());
            turns.for_each(|turn| log.push(turn.direction, turn.spawn));
            Some(log)
        },
    )
}

proptest! {
    #![proptest_config(seeded_config())]

    #[test]
    fn a_set_up_game_round_trips_in_our_formats(log in logs()) {
        let replay = Replay::new(log).unwrap();
        for format in [Format::Binary, Format::Text, Format::Json, Format::ShareCode] {
            let opened = decode(&replay.to_format(format).unwrap()).unwrap();
            prop_assert_eq!((opened.format, &opened.replay), (format, &replay));
        }
        prop_assert_eq!(&decode(&replay.to_binary(Coding::Tight)).unwrap().replay, &replay);
        let rpl1 = decode(&replay.to_format(Format::Rpl1).unwrap()).unwrap().replay;
        let boards = |log: &Log| log.steps().map(|step| (step.before, step.turn.spawn)).collect::<Vec<_>>();
        prop_assert_eq!(boards(rpl1.log()), boards(replay.log()));
        prop_assert!(matches!(replay.to_vrs(), Err(WriteError::Unfit(why)) if why.contains("set-up")));
    }

    #[test]
    fn the_fast_paths_end_where_single_steps_do(log in logs()) {
        let end = log.steps().last().map_or(log.start(), |step| step.after);
        prop_assert_eq!(&log.play_out().game, &end);
        prop_assert_eq!(&play_out_all(&[&log; 8])[7].game, &end);
    }
}

#[test]
fn only_a_board_with_a_move_can_be_set_up() {
    for (rows, why) in [
        ("0 0/0 0", InvalidSetUp::Empty),
        ("2 4/4 2", InvalidSetUp::NoMove),
        ("33554432 0/0 0", InvalidSetUp::TileTooLarge(1 << 25)),
    ] {
        assert_eq!(Log::set_up(board(rows), Rules::Classic, 1), Err(why));
    }
}

#[test]
fn a_set_up_game_is_legal_but_fails_a_demand_for_a_whole_game() {
    let replay = like_tiny();
    assert_eq!((replay.origin(), replay.log().seed()), (Origin::SetUp, None));
    assert_eq!(replay.verify(&Demands::default()).unwrap().status(), Status::Legal);
    for demands in [Demands::default().seed(42), Demands::default().contest("cup".parse().unwrap())]
    {
        assert_eq!(replay.verify(&demands), Err(Rejection::SetUp));
    }
}

#[test]
fn a_set_up_game_with_listed_spawns_fails_a_demand_for_a_seed() {
    let text = "board: 8 8/0 0\nL=2b2";
    let replay = decode(text.as_bytes()).unwrap().replay;
    assert_eq!(replay.verify(&Demands::default().seed(42)), Err(Rejection::SetUp));
}

#[test]
fn the_id_and_fingerprint_depend_on_the_set_up_board() {
    let [two, four] = ["2 0/0 0", "4 0/0 0"].map(|rows| set_up(board(rows), 1, ""));
    assert_ne!(two.id(), four.id());
    assert_ne!(two.fingerprint(), four.fingerprint());
    assert_eq!(set_up(board(ROWS), 42, "LU").id().to_string(), "1b336287d94f31aa0287f1a1b898ea7d");
    let listed = decode(b"board: 8 8/0 0\nL=2b2").unwrap().replay;
    assert_eq!(listed.id().to_string(), "339ef0fc24e7179643b368cdd1ce0de2");
}

#[test]
fn the_text_format_gives_a_board_and_a_seed() {
    let replay = set_up(board(ROWS), 42, "LU");
    let written = format!("size: 4x4\nrules: classic\nboard: {ROWS}\nseed: 42\n\nLU\n");
    assert_eq!(replay.to_text().unwrap(), written);
    let typed = format!("Seed: 42\nBoard: {ROWS}\nL U");
    let stored = format!("needs: r20480000C000Kbh1zVvt000000shz51\nboard: {ROWS}\nspawns: 42\nLU");
    for text in [typed, stored] {
        assert_eq!(decode(text.as_bytes()).unwrap().replay, replay);
    }
}

#[test]
fn a_share_code_in_a_note_is_only_text() {
    let mut replay = set_up(board(ROWS), 42, "LU");
    replay.set_note(&format!("\r2048, as in {}", tiny().to_share_code())).unwrap();
    assert_eq!(decode(replay.to_text().unwrap().as_bytes()).unwrap().replay, replay);
}

#[test]
fn a_file_that_contradicts_its_board_is_refused() {
    let later = format!("needs: {}\nseed: 1\nlater: key", tiny().to_share_code());
    for (text, kind, words) in [
        ("seed: 1\nsize: 3x3\nboard: 2 0/0 0", ErrorKind::Malformed, "2x2, not the 3x3"),
        (
            "seed: 1\nboard: 2 4/4 2",
            ErrorKind::Malformed,
            "line 2, column 8: the board has no move",
        ),
        ("spawns: 1\nL", ErrorKind::Malformed, "goes with a board"),
        ("start: 2a1\nboard: 2 0/0 0", ErrorKind::Malformed, "a board or a start"),
        ("board: 2 0/0 0\nD", ErrorKind::Malformed, "with no seed, each move lists"),
        (r#"{"board":"2 0/0 0","moves":"D"}"#, ErrorKind::Malformed, "with no seed, its spawn"),
        (r#"{"board":"2 3/0 0","seed":1,"moves":""}"#, ErrorKind::Malformed, "3 is not a tile"),
        (r#"{"version":4,"board":"2 0/0 0","seed":1,"moves":""}"#, ErrorKind::Newer, "version 4"),
        (&later, ErrorKind::Newer, "a later text format"),
    ] {
        let error = decode(text.as_bytes()).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{text}: {error:?}");
    }

    let file = set_up(board("2 0/0 0"), 1, "").to_binary(Coding::Plain);
    let first_cell = file.len() - 9;
    assert_eq!(file[first_cell - 2..][..6], *b"B\x04\x01\0\0\0");
    for exponent in [0, 25, 49, 64, 255] {
        let mut body = file[..file.len() - 4].to_vec();
        body[first_cell] = exponent;
        body.extend(crc32fast::hash(&body).to_le_bytes());
        assert_eq!(decode(&body).unwrap_err().kind(), ErrorKind::Malformed, "{exponent}");
    }
}
