//! 2048next's RPL1, tested on files that are built byte by byte from its description.

use proptest::prelude::*;
use replay2048_core::{Board, Log, Rules, Size, Step};
use replay2048_record::{Demands, ErrorKind, Format, ReadError, Replay, Status, decode};

use crate::games::*;

/// 4x4 with no flags, and a 2 in each of the cells 0 and 3.
const HEADER: &[u8] = &[0x44, 0, 2, 0, 3];
/// Left after 200 ms, and a 4 in cell 4.
const LEFT: &[u8] = &[0x53, 0xc8, 1];
/// Up after 5 ms, and a 2 in cell 15.
const UP: &[u8] = &[0x3c, 5];
/// Right after 30 ms, and a 2 in cell 0.
const RIGHT: &[u8] = &[0x01, 30];
const UNDO: &[u8] = &[0x80, 7];

fn file(parts: &[&[u8]]) -> Vec<u8> {
    let body = [b"RPL1", &parts.concat()[..]].concat();
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

fn read(parts: &[&[u8]]) -> Result<Replay, ReadError> {
    decode(&file(parts)).map(|opened| opened.replay)
}

fn kind_of(parts: &[&[u8]]) -> ErrorKind {
    read(parts).unwrap_err().kind()
}

fn extension(kind: u8, payload: &str) -> Vec<u8> {
    [&[0x83, kind, payload.len() as u8], payload.as_bytes()].concat()
}

fn checkpoint(exponents: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0; (5 * exponents.len()).div_ceil(8)];
    for bit in 0..5 * exponents.len() {
        bytes[bit / 8] |= (exponents[bit / 5] >> (bit % 5) & 1) << (bit % 8);
    }
    [&[0x82], &bytes[..]].concat()
}

#[test]
fn moves_and_times_are_read_with_or_without_an_end() {
    let replay = read(&[HEADER, LEFT, &extension(77, "unknown"), UP, &[0x84]]).unwrap();
    let end = replay.log().play_out().game;
    assert_eq!(end.board().rows(), [[8, 0, 0, 0], [0; 4], [0; 4], [0, 0, 0, 2]]);
    assert_eq!((end.score(), replay.is_assisted()), (12, false));
    assert_eq!(replay.times().collect::<Vec<_>>(), [Some(200), Some(5)]);
    assert_eq!(read(&[HEADER, LEFT, UP]).unwrap(), replay);
    let (mode, rules) = (extension(1, "standard_4x4_pow2_no_undo"), extension(2, "pow2"));
    let plainest = file(&[HEADER, &mode, &rules, LEFT, UP, &[0x84]]);
    assert_eq!(replay.to_format(Format::Rpl1Binary).unwrap(), plainest);
}

#[test]
fn wide_boards_have_long_moves() {
    // 5 wide and 4 high, with a 4 in cell 19. It slides left, and a 2 comes in cell 16.
    let replay =
        read(&[&[0x45, 8, 1, 39], &[0x85, 3, 16, 0, 0xff, 0xff, 0xff, 0xff, 0x0f]]).unwrap();
    assert_eq!(replay.log().play_out().game.board().rows()[3], [4, 2, 0, 0, 0]);
    assert!(!replay.is_timed());
}

#[test]
fn the_start_time_is_in_seconds_or_milliseconds() {
    for mut time in [1_798_223_400u64, 1_798_223_400_500] {
        let mut number = Vec::new();
        while time > 0 {
            number.push(time as u8 & 0x7f | if time > 0x7f { 0x80 } else { 0 });
            time >>= 7;
        }
        let replay = read(&[&[0x44, 1, 2], &number, &[0, 3]]).unwrap();
        assert_eq!(replay.started(), "2026-12-25T18:30:00Z".parse().ok());
    }
}

#[test]
fn undo_or_an_ai_makes_a_game_assisted() {
    let replay = read(&[HEADER, RIGHT, UNDO, LEFT, UP, &[0x81, 2, 1], LEFT]).unwrap();
    assert_eq!(replay.log(), read(&[HEADER, LEFT]).unwrap().log());
    assert_eq!((replay.is_assisted(), replay.time(0)), (true, Some(30 + 7 + 200 + 5 + 1 + 200)));
    assert!(read(&[HEADER, LEFT, &extension(102, "")]).unwrap().is_assisted());
    assert_eq!(kind_of(&[HEADER, LEFT, UNDO, UNDO]), ErrorKind::Malformed);
    assert_eq!(kind_of(&[HEADER, LEFT, &[0x81, 0, 0]]), ErrorKind::Malformed);
}

#[test]
fn an_illegal_move_is_rejected_even_if_it_is_taken_back() {
    assert_eq!(kind_of(&[HEADER, UP, UNDO, LEFT]), ErrorKind::IllegalMove);
    let rejection = read(&[HEADER, UP]).unwrap().verify(&Demands::default()).unwrap_err();
    assert_eq!(rejection.kind(), ErrorKind::IllegalMove);
}

#[test]
fn a_checkpoint_must_match_the_board() {
    let mut board = [0; 16];
    (board[0], board[4]) = (2, 2);
    assert!(read(&[HEADER, LEFT, &checkpoint(&board), UP, UNDO, &checkpoint(&board)]).is_ok());
    let error = read(&[HEADER, LEFT, UP, &checkpoint(&board)]).unwrap_err();
    assert!(error.to_string().starts_with("move 2: the checkpoint"), "{error}");
    assert_eq!(kind_of(&[HEADER, &checkpoint(&board)]), ErrorKind::Malformed);
}

#[test]
fn an_opening_is_a_whole_game_a_set_up_one_or_unsupported() {
    let (no_tiles, mut board) = (&[0x44, 4, 0][..], [0; 16]);
    (board[0], board[3]) = (1, 1);
    assert_eq!(read(&[no_tiles, &checkpoint(&board), LEFT]), read(&[HEADER, LEFT]));
    board[8] = 11;
    let set_up = read(&[no_tiles, &checkpoint(&board)]).unwrap();
    assert_eq!(set_up.log().set_up_board().unwrap().exponents(), board);
    assert_eq!(set_up.log().spawn_seed(), None);
    assert_eq!(kind_of(&[no_tiles, &checkpoint(&[31; 16]), LEFT]), ErrorKind::Unsupported);
    assert_eq!(kind_of(&[no_tiles]), ErrorKind::Unsupported);

    let board = Board::from_tiles(Size::new(3, 3).unwrap(), &[1 << 24, 8, 8, 0, 0, 0, 0, 0, 2]);
    let log = Log::set_up(board.unwrap(), Rules::Classic, 7).unwrap();
    let ours = Replay::new(log.with_moves("LD".parse().unwrap()).unwrap()).unwrap();
    assert_eq!(decode(&ours.to_format(Format::Rpl1).unwrap()).unwrap().replay, ours);
}

#[test]
fn a_set_up_game_with_no_seed_is_read_and_written_back() {
    let (no_tiles, mut board) = (&[0x44, 0, 0][..], [0; 16]);
    (board[0], board[3], board[8]) = (1, 1, 11);
    let opening = checkpoint(&board);
    let (mode, rules) = (extension(1, "standard_4x4_pow2_no_undo"), extension(2, "pow2"));
    let theirs = file(&[no_tiles, &opening, &mode, &rules, LEFT, UP, &[0x84]]);
    let replay = decode(&theirs).unwrap().replay;
    let verified = replay.verify(&Demands::default()).unwrap();
    assert_eq!(
        verified.game().board().rows(),
        [[8, 0, 0, 0], [2048, 0, 0, 0], [0; 4], [0, 0, 0, 2]]
    );
    assert_eq!((verified.status(), verified.game().score()), (Status::Legal, 12));
    assert!(!replay.origin().is_whole_game());
    assert_eq!(replay.to_format(Format::Rpl1Binary).unwrap(), theirs);

    // Its second new tile lands on the first.
    let illegal = read(&[no_tiles, &opening, LEFT, &[0x10, 5]]).unwrap();
    assert_eq!(illegal.verify(&Demands::default()).unwrap_err().kind(), ErrorKind::IllegalMove);
}

#[test]
fn a_set_up_board_of_2s_and_4s_is_also_written_as_starting_tiles() {
    for (tiles, header) in
        [([2, 4, 0, 2], &[0x22, 0, 3, 0, 0x11, 3][..]), ([0, 4, 0, 0], &[0x22, 0, 1, 0x11])]
    {
        let board = Board::from_tiles(Size::new(2, 2).unwrap(), &tiles).unwrap();
        let log = Log::set_up(board, Rules::Classic, 7).unwrap();
        let ours = Replay::new(log.with_moves("L".parse().unwrap()).unwrap()).unwrap();
        let written = ours.to_format(Format::Rpl1Binary).unwrap();
        assert!(written.starts_with(&[b"RPL1", header, &checkpoint(board.exponents())].concat()));
        assert_eq!(decode(&written).unwrap().replay, ours);
    }
}

#[test]
fn a_set_up_board_that_could_open_a_whole_game_stays_set_up() {
    let text = "board: 2 0 0 0/0 0 0 0/0 0 0 0/0 0 0 2\nL=2d1";
    let ours = decode(text.as_bytes()).unwrap().replay;
    assert!(!ours.origin().is_whole_game());
    assert_eq!(decode(&ours.to_format(Format::Rpl1).unwrap()).unwrap().replay, ours);

    // A checkpoint that the header announces only repeats the board.
    let mut board = [0; 16];
    (board[0], board[3]) = (1, 1);
    assert_eq!(read(&[&[0x44, 4, 2, 0, 3], &checkpoint(&board), LEFT]), read(&[HEADER, LEFT]));
}

#[test]
fn each_size_that_2048next_has_is_written_with_its_mode() {
    for (size, has_mode) in
        [("2x4", true), ("3x4", true), ("5x5", true), ("8x8", true), ("2x2", false), ("5x6", false)]
    {
        let written =
            Replay::new(circling(size, 1, 2)).unwrap().to_format(Format::Rpl1Binary).unwrap();
        let mode = format!("board_{size}_pow2_no_undo");
        assert_eq!(String::from_utf8_lossy(&written).contains(&mode), has_mode, "{size}");
    }
}

#[test]
fn a_seed_that_does_not_give_the_tiles_is_ignored() {
    assert_eq!(read(&[HEADER, &extension(4, "42"), LEFT]), read(&[HEADER, LEFT]));
    let mut body = tiny().to_format(Format::Rpl1Binary).unwrap()[4..].to_vec();
    body.truncate(body.len() - 5);
    // The last move has a time of five bytes. Its 2 becomes a 4, or its 4 a 2.
    let last_move = body.len() - 6;
    body[last_move] ^= 0x40;
    assert_eq!(read(&[&body]).unwrap().log().seed(), None);
}

#[test]
fn unsupported_features_are_named_in_the_error() {
    for (record, name) in [
        (extension(2, "fibonacci"), "fibonacci"),
        (extension(1, "obstacle_4x4_pow2_no_undo"), "obstacle_4x4_pow2_no_undo"),
        (extension(1, "board_4x4_pow2_capped_undo"), "capped"),
        (extension(8, "\x10"), "a new tile of 16"),
        (vec![0x85, 5, 0, 0, 0], "variant direction (code 5)"),
    ] {
        // It is named even after records that make no sense under our rules.
        let error = read(&[HEADER, UP, UNDO, &record]).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.to_string().contains(name),
            "{error}"
        );
    }
    assert!(read(&[&[0x9a, 8, 0]]).unwrap_err().to_string().contains("size 9x10"));
    assert_eq!(kind_of(&[&[0x44, 0x40, 2, 0, 3]]), ErrorKind::Unsupported);
}

#[test]
fn damage_is_refused() {
    assert_eq!(kind_of(&[HEADER, &[0x86]]), ErrorKind::Malformed);
    assert_eq!(kind_of(&[HEADER, &[0x53], &[0x80; 9], &[0]]), ErrorKind::Malformed);
    assert_eq!(kind_of(&[HEADER, &[0x83, 9, 0xff, 0xff, 0xff, 0x7f]]), ErrorKind::Truncated);
    assert_eq!(kind_of(&[HEADER, &[0x84], LEFT]), ErrorKind::TrailingBytes);
    for (format, start) in [(Format::Rpl1Binary, 4), (Format::Rpl1, 17)] {
        let whole = tiny().to_format(format).unwrap();
        for end in start..whole.len() - 3 {
            assert_eq!(decode(&whole[..end]).unwrap_err().kind(), ErrorKind::Damaged);
        }
    }
}

#[test]
fn text_may_be_wrapped_or_quoted() {
    let text = String::from_utf8(tiny().to_format(Format::Rpl1).unwrap()).unwrap();
    let lines: Vec<_> = text.as_bytes().chunks(9).collect();
    let bare = text.trim_end_matches(['=', '\n']);
    for bytes in [lines.join(&b"\r\n "[..]), format!("\"{}\"", text.trim()).into(), bare.into()] {
        let opened = decode(&bytes).unwrap();
        assert_eq!((opened.format, opened.replay), (Format::Rpl1, tiny()));
    }
    assert!(decode(text.repeat(2).as_bytes()).unwrap_err().to_string().contains("one at a time"));
}

proptest! {
    #![proptest_config(seeded_config())]

    #[test]
    fn a_legal_game_round_trips(replay in replays()) {
        let (log, end) = (replay.log(), replay.log().play_out());
        for format in [Format::Rpl1, Format::Rpl1Binary] {
            let written = replay.to_format(format);
            prop_assert_eq!(written.is_ok(), end.fault.is_none());
            let Ok(written) = written else { continue };
            let opened = decode(&written).unwrap();
            prop_assert_eq!(opened.format, format);
            prop_assert_eq!(*opened.replay.log().play_out().game.board(), *end.game.board());
            prop_assert!(opened.replay.log() == log || log.variant().rules() != Rules::Classic);
            prop_assert!(opened.replay.times().eq(replay.times()));
        }
    }

    #[test]
    fn undo_of_any_depth_restores_the_board(strides in prop::collection::vec(0..1200usize, 1..8)) {
        let log = circling("6x6", 3, 1200);
        let steps: Vec<Step> = log.steps().collect();
        let mut body = vec![0x66, 8, 2];
        body.extend(log.starting_tiles().iter().map(|spawn| 2 * spawn.cell() as u8 + spawn.tile() as u8 / 4));
        let mut at = 0;
        for to in strides {
            for Step { turn, .. } in steps.get(at..to).unwrap_or_default() {
                let (cell, four) = (turn.spawn.cell() as u8, turn.spawn.tile() as u8 / 4);
                body.extend([0x85, turn.direction as u8, cell, four, 0]);
            }
            if let count @ 1.. = at.saturating_sub(to) {
                body.extend([0x81, count as u8 | 0x80, (count >> 7) as u8, 0]);
            }
            body.extend(checkpoint(steps[to].before.exponents()));
            at = to;
        }
        prop_assert_eq!(read(&[&body]).unwrap().log().clone(), with_listed_spawns(&circling("6x6", 3, at)));
    }
}
