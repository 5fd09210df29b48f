//! Episode logs of the 2048-Framework course.

use proptest::prelude::*;
use replay2048_core::{Board, Log, Rules, Size};
use replay2048_record::{
    Demands, ErrorKind, Format, Replay, Source, Status, WriteError, decode, limits, verify_entries,
};

use crate::games::*;

/// Two 2s in the top row merge, and then two 4s.
const GAME: &str = "ada:place@1798223400500|0131(2)#L[4](70)42(1)#U[8]F1|place@1798223400573";

fn error_of(actions: &str) -> (ErrorKind, String) {
    let error = decode(format!("a:b@0|{actions}|b@0").as_bytes()).unwrap_err();
    (error.kind(), error.to_string())
}

fn verdicts(source: Source) -> Vec<(String, Option<ErrorKind>)> {
    let (sources, demands) = ([source], Demands::default());
    let reports = verify_entries(&sources, &demands, |_, _| ()).map(|(report, _)| report);
    reports
        .map(|report| {
            (
                report.file().display().to_string(),
                report.verdict().err().map(|problem| problem.kind()),
            )
        })
        .collect()
}

#[test]
fn a_line_gives_its_game_player_date_and_times() {
    let opened = decode(GAME.as_bytes()).unwrap();
    let replay = opened.replay;
    let verified = replay.verify(&Demands::default()).unwrap();
    assert_eq!((opened.format, verified.status()), (Format::Episode, Status::Legal));
    assert_eq!(verified.game().board().rows(), [[8, 0, 0, 0], [0; 4], [0; 4], [0, 0, 0, 2]]);
    assert_eq!((replay.player(), replay.claim(), replay.is_bot()), (Some("ada"), Some(12), true));
    assert_eq!(replay.started(), "2026-12-25T18:30:00Z".parse().ok());
    assert_eq!(replay.times().collect::<Vec<_>>(), [Some(70), Some(0)]);
    assert_eq!(
        String::from_utf8(replay.to_format(Format::Episode).unwrap()).unwrap(),
        "ada:place@1798223400000|0131#L[4](70)42#U[8]F1|place@1798223400070\n"
    );
}

#[test]
fn each_reward_is_checked_even_if_the_total_is_right() {
    let wrong = (ErrorKind::FalseClaim, "move 1: its reward is 8, but it scores 4".into());
    assert_eq!(error_of("0131#L[8]42#U[4]F1"), wrong);
    let long = Replay::new(circling("4x4", 1, 100)).unwrap().to_format(Format::Episode).unwrap();
    let long = String::from_utf8(long).unwrap().replacen("[32]", "[36]", 1);
    assert!(decode(long.as_bytes()).unwrap_err().to_string().ends_with("36, but it scores 32"));
}

#[test]
fn episodes_of_other_games_are_reported_as_unsupported() {
    for actions in ["011121314151617181#U91", "0331", "0131#L[3]42", "0131#L[4]43", "01[4]31"] {
        let (kind, message) = error_of(actions);
        assert!(kind == ErrorKind::Unsupported && message.contains("Threes!"), "{message}");
    }
}

#[test]
fn errors_give_their_column_and_kind() {
    assert_eq!(error_of("0131#X42").1, "column 12: expected U, R, D or L");
    assert_eq!(error_of("0131#L[4]").1, "column 16: expected a new tile's cell, from 0 to F");
    assert_eq!(error_of("0101").0, ErrorKind::Malformed);
    for end in GAME.find('|').unwrap() + 1..=GAME.rfind('@').unwrap() + 1 {
        assert_eq!(decode(&GAME.as_bytes()[..end]).unwrap_err().kind(), ErrorKind::Truncated);
    }
    let blocked = decode(b"a:b@0|0131#U42|b@0").unwrap().replay;
    assert_eq!(blocked.verify(&Demands::default()).unwrap_err().kind(), ErrorKind::IllegalMove);
    assert!(matches!(blocked.to_format(Format::Episode), Err(WriteError::Illegal(_))));
}

#[test]
fn each_line_is_an_entry_and_a_bad_one_fails_alone() {
    let expected = [
        ("log:1".to_owned(), Some(ErrorKind::Malformed)),
        ("log:2".to_owned(), None),
        ("log:4".to_owned(), None),
        ("log:5".to_owned(), Some(ErrorKind::Truncated)),
    ];
    for end in ["\n", "\r\n", "\r"] {
        let log = [&GAME[30..], GAME, "", GAME, &GAME[..40]].join(end);
        let utf_16 = format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [format!("\u{feff}{log}").into_bytes(), utf_16, log.into_bytes()] {
            assert_eq!(verdicts(Source::reader("log", &bytes[..])), expected);
        }
    }
}

#[test]
fn a_log_may_have_as_many_games_as_any_bundle() {
    let folder = tempfile::tempdir().unwrap();
    let (path, line) = (folder.path().join("log"), "a:b@0|0131|b@0\n");
    std::fs::write(&path, line.repeat(limits::BUNDLED_ENTRIES)).unwrap();
    assert!(Source::file(&path).open().unwrap_err().to_string().contains("several games"));
    assert_eq!(Source::file(&path).entries().len(), limits::BUNDLED_ENTRIES);
    std::fs::write(&path, line.repeat(limits::BUNDLED_ENTRIES + 1)).unwrap();
    assert_eq!(
        verdicts(Source::file(&path)),
        [(path.display().to_string(), Some(ErrorKind::Limit))]
    );
}

#[test]
fn our_own_text_may_quote_an_episode() {
    for first in ["# ", "note: "] {
        let text = format!("{first}{GAME}\nseed: 42\nLDRU");
        assert_eq!(decode(text.as_bytes()).unwrap().format, Format::Text);
    }
}

#[test]
fn a_broken_archive_is_not_taken_for_the_game_in_it() {
    let broken = Source::reader("entries", &b"PK\x03\x04\0\0ada:place@1|0131|place@2"[..]);
    assert_eq!(verdicts(broken), [("entries".into(), Some(ErrorKind::Damaged))]);
}

#[test]
fn a_player_name_may_start_with_another_formats_prefix() {
    let replay = decode(GAME.replace("ada", "replay_buffer").as_bytes()).unwrap().replay;
    assert_eq!(replay.player(), Some("replay_buffer"));
}

#[test]
fn any_player_name_can_be_written_and_changes_are_reported() {
    for name in [
        "bo, depth 1",
        "a|b@c:\nd",
        "Zoë",
        "replay_4x4",
        "4x4-1_",
        "{",
        "# a",
        "RPL1",
        "REPLAY_v1RPL_B64_",
        "r20480000",
    ] {
        let mut replay = Replay::new(with_listed_spawns(tiny().log())).unwrap();
        replay.set_player(name).unwrap();
        let read = decode(&replay.to_format(Format::Episode).unwrap()).unwrap().replay;
        assert_eq!(read.log(), replay.log());
        assert_eq!(
            read.player() == Some(name),
            replay.losses(Format::Episode).is_empty(),
            "{name}"
        );
    }
    let mut false_claim = Replay::new(with_listed_spawns(tiny().log())).unwrap();
    false_claim.set_claim(Some(16));
    assert_eq!(false_claim.losses(Format::Episode), ["the claimed score (it gives the real one)"]);
}

#[test]
fn other_sizes_and_set_up_games_are_refused() {
    let board = Board::from_tiles(Size::default(), &[8; 16]).unwrap();
    for log in [circling("3x3", 1, 5), Log::set_up(board, Rules::Classic, 1).unwrap()] {
        let refusal = Replay::new(log).unwrap().to_format(Format::Episode);
        assert!(matches!(refusal, Err(WriteError::Unfit(why)) if why.contains("episode format")));
    }
    assert!(Format::all().filter(|format| format.holds_many()).eq([Format::Episode]));
}

proptest! {
    #![proptest_config(seeded_config())]

    #[test]
    fn a_game_round_trips_with_its_spawns_listed(seed: u64, moves in 0..400usize, is_bot: bool) {
        let mut replay = Replay::new(circling("4x4", seed, moves)).unwrap();
        replay.set_bot(is_bot);
        let read = decode(&replay.to_format(Format::Episode).unwrap()).unwrap().replay;
        prop_assert_eq!((read.log(), read.is_bot()), (&with_listed_spawns(replay.log()), is_bot));
        prop_assert_eq!(read.claim(), Some(replay.log().play_out().game.score()));
        prop_assert!(!read.is_timed() && read.losses(Format::Episode).is_empty());
    }
}
