//! The formats of 2048verse and 2048 Open Fun Game.

use proptest::prelude::*;
use replay2048_core::{Direction, Game, Log, Rules, Spawn, Step};
use replay2048_record::{Coding, Demands, ErrorKind, Format, Replay, Status, decode, open};
use serde_json::{Value, json};

use crate::games::*;

fn latin_1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn kind_of(text: impl AsRef<[u8]>) -> ErrorKind {
    decode(text.as_ref()).unwrap_err().kind()
}

#[test]
fn verse_formats_in_utf_16_need_a_byte_order_mark() {
    for text in [latin_1(&tiny().to_vrs().unwrap()), to_legacy(tiny().log())] {
        for unit_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf_16 = |text: &str| text.encode_utf16().flat_map(unit_bytes).collect::<Vec<u8>>();
            assert!(decode(&utf_16(&format!("\u{feff}{text}"))).is_ok());
            let error = decode(&utf_16(&text)).unwrap_err();
            assert!(error.to_string().contains("UTF-8"), "{error}");
        }
    }
}

/// Writes a `replay_` string from its specification, since the crate only reads them.
fn to_legacy(log: &Log) -> String {
    let symbols: Vec<char> =
        (' '..='~').chain("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá".chars()).collect();
    let start = log.starting_tiles().into_iter().map(|spawn| (Direction::Up, spawn));
    let records = start.chain(log.steps().map(|step| (step.turn.direction, step.turn.spawn))).map(
        |(direction, spawn)| {
            let (row, column) = log.variant().size().locate(spawn.cell());
            symbols[row
                | column << 2
                | usize::from(spawn.tile() == 4) << 4
                | (direction as usize) << 5]
        },
    );
    format!("replay_{}{}", log.variant().size(), records.collect::<String>())
}

/// The tiles that a slide moves or merges, as Open Fun lists them.
fn changes(step: &Step) -> Vec<Value> {
    let square = |cell: usize| {
        let (y, x) = step.before.size().locate(cell);
        json!({"x": x, "y": y})
    };
    let tile =
        |cell: usize| json!({"piece": step.before.exponents()[cell], "square": square(cell)});
    let motions = step.before.motions(step.turn.direction);
    let changes = motions.chunk_by(|one, next| one.to == next.to).filter_map(|tiles| match tiles {
        [first, second] => {
            Some(json!({"move": "merge", "first": tile(first.from), "second": tile(second.from)}))
        }
        [one] if one.from != one.to => {
            Some(json!({"move": "one", "first": tile(one.from), "destination": square(one.to)}))
        }
        _ => None,
    });
    changes.collect()
}

/// The file after each of these moves, counted from 0, was taken back and played again.
fn with_retries(file: &str, is_retried: impl Fn(usize) -> bool) -> String {
    let mut objects: Vec<Value> = Vec::new();
    let mut slides = 0..;
    for object in serde_json::Deserializer::from_str(file).into_iter::<Value>() {
        let mut object = object.unwrap();
        if object.get("ply").is_some() && is_retried(slides.next().unwrap()) {
            objects.pop();
            object["retries"] = 1.into();
        }
        objects.push(object);
    }
    objects.iter().map(Value::to_string).collect()
}

fn is_utf_8_or_gb18030(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok()
        || encoding_rs::GB18030.decode_without_bom_handling_and_without_replacement(bytes).is_some()
}

fn to_open_fun(log: &Log, score: u64) -> String {
    let position = |at: usize, score: u64| {
        let mut game = log.start();
        log.advance(&mut game, at).unwrap();
        json!({"pieces": game.board().exponents(), "score": score, "plyNumber": log.starting_tiles().len() + 2 * at})
    };
    let place = |spawn: Spawn| {
        let (y, x) = log.variant().size().locate(spawn.cell());
        json!({"moves": [{"move": "place", "first": {"piece": spawn.tile() / 2, "square": {"x": x, "y": y}}}]}).to_string()
    };
    let moves = log.moves().len();
    let header = json!({"start": "2026-12-25T21:30:00+03:00", "finalBoard": position(moves, score), "bookmarks": [position(moves / 2, 0)]});
    let plies = log.steps().map(|step| {
        json!({"ply": step.turn.direction.to_string(), "seconds": 2 * step.after.moves(), "moves": changes(&step)}).to_string() + &place(step.turn.spawn)
    });
    format!(
        "{header}\n{}",
        log.starting_tiles().into_iter().map(place).chain(plies).collect::<String>()
    )
}

proptest! {
    #![proptest_config(seeded_config())]

    #[test]
    fn a_vrs_file_round_trips_byte_for_byte(replay in replays()) {
        let Ok(vrs) = replay.to_vrs() else {
            prop_assert!(replay.log().play_out().fault.is_some());
            return Ok(());
        };
        prop_assert!(!is_utf_8_or_gb18030(&vrs));
        let read = decode(&vrs).unwrap().replay;
        prop_assert_eq!(*read.log().play_out().game.board(), *replay.log().play_out().game.board());
        prop_assert!(read.times().zip(replay.times()).all(|(kept, time)| kept <= time && kept.is_some() == time.is_some()));
        prop_assert!(read.losses(Format::Vrs).is_empty());
        prop_assert_eq!(&decode(format!("\u{feff}{}\r\n", latin_1(&vrs)).as_bytes()).unwrap().replay, &read);
        prop_assert_eq!(decode(&read.to_binary(Coding::Usual)).unwrap().replay.to_vrs().unwrap(), vrs);
    }

    #[test]
    fn a_legacy_string_is_read(size in prop::sample::select(vec!["2x4", "3x3", "3x4", "4x4"]), seed: u64) {
        let log = with_listed_spawns(&circling(size, seed, 999));
        let opened = decode(format!("{}\r\n", to_legacy(&log)).as_bytes()).unwrap();
        prop_assert_eq!((opened.replay.log(), opened.format), (&log, Format::VerseLegacy));
    }

    #[test]
    fn an_open_fun_game_is_read_with_its_metadata(size in prop::sample::select(vec!["3x3", "4x4", "8x8"]), seed: u64, is_halved: bool) {
        let log = with_listed_spawns(&circling(size, seed, 40));
        let score = log.play_out().game.score();
        let replay = decode(to_open_fun(&log, score >> u8::from(is_halved)).as_bytes()).unwrap().replay;
        prop_assert_eq!((replay.log(), replay.claim(), replay.time(0)), (&log, Some(score), Some(2000)));
        prop_assert_eq!(replay.bookmarks()[0].at, log.moves().len() / 2);
        prop_assert_eq!(replay.started(), "2026-12-25T18:30:00Z".parse().ok());
    }

    #[test]
    fn an_open_fun_game_with_moves_taken_back_is_legal_and_assisted(
        size in prop::sample::select(vec!["3x3", "4x4", "8x8"]),
        seed: u64,
        retried in prop_oneof![prop::collection::vec(prop::bool::weighted(0.2), 40), Just(vec![true; 40])],
    ) {
        // A corner habit leaves new tiles where they are for several slides.
        let (mut game, mut log) = (Game::new(variant(size), seed), Log::seeded(variant(size), seed));
        while let Some(turn) = [3, 2, 1, 0].into_iter().find_map(|index| game.play(Direction::ALL[index]).ok()).filter(|_| log.moves().len() < 40) {
            log.push(turn.direction, turn.spawn);
        }
        let (end, moves) = (log.play_out().game, log.moves().len());
        let file = with_retries(&to_open_fun(&log, end.score()), |index| retried[index] || index == moves - 1);
        let replay = decode(file.as_bytes()).unwrap().replay;
        let verified = replay.verify(&Demands::default()).unwrap();
        prop_assert_eq!((verified.status(), verified.game().board(), verified.game().score()), (Status::Legal, end.board(), end.score()));
        prop_assert_eq!((replay.log().moves(), replay.is_assisted()), (log.moves(), true));
    }
}

#[test]
fn a_vrs_record_and_a_legacy_string_mean_what_their_specifications_say() {
    let replay = decode("4x4-1_¾ú0¾üwYÂn".as_bytes()).unwrap().replay;
    assert_eq!(replay.log().moves().to_string(), "R");
    assert_eq!(
        (replay.log().listed_spawns(), replay.time(0)),
        (Spawn::new(1, 4).as_slice().into(), Some(121))
    );
    for text in ["replay_(!äfC", "replay:(!äfC\n  \n", "replay(!ä\r\nfC"] {
        let end = decode(text.as_bytes()).unwrap().replay.log().play_out().game;
        assert_eq!(
            (end.score(), &end.board().rows()[2..]),
            (8, &[vec![0, 0, 0, 4], vec![2, 0, 0, 4]][..])
        );
    }
    assert_eq!(kind_of("replay2048 is a program"), ErrorKind::NotAReplay);
    assert_eq!(kind_of("replay_5x5(!"), ErrorKind::Unsupported);
    assert_eq!(kind_of("4x4-1_¾ú0¾üwYÂ"), ErrorKind::Truncated);
    assert_eq!(kind_of("4x4-1_¾ú0¾üwY\u{fffd}n"), ErrorKind::Malformed);
}

#[test]
fn a_vrs_files_name_gives_its_player_date_and_claim() {
    let folder = tempfile::tempdir().unwrap();
    let named = |name: &str| {
        std::fs::write(folder.path().join(name), tiny().to_vrs().unwrap()).unwrap();
        open(folder.path().join(name)).map(|opened| opened.replay)
    };
    let replay = named("a_b.c_4x4_2026-09-20_12 (1).txt").unwrap();
    assert_eq!(
        (replay.player(), replay.started(), replay.claim()),
        (Some("a_b.c"), "2026-09-20".parse().ok(), Some(12))
    );
    assert_eq!(replay.verify(&Demands::default()).unwrap().status(), Status::Legal);
    assert_eq!(
        named("a_4x4_2026-09-20_16.vrs").unwrap().verify(&Demands::default()).unwrap_err().kind(),
        ErrorKind::FalseClaim
    );
    assert_eq!(named("a_3x3_2026-09-20_12.vrs").unwrap_err().kind(), ErrorKind::Malformed);
    assert_eq!(named("game.vrs").unwrap().player(), None);
}

#[test]
fn a_game_that_starts_with_one_tile_loses_its_first_move_in_vrs() {
    let spawn = |cell| Spawn::new(cell, 2).unwrap();
    let log = Log::listed(
        variant("4x4"),
        &[spawn(0)],
        [(Direction::Right, spawn(1)), (Direction::Left, spawn(5))],
    )
    .unwrap();
    let replay = decode(to_open_fun(&log, 4).as_bytes()).unwrap().replay;
    assert!(replay.losses(Format::Vrs)[0].starts_with("the first move"));
    let end = decode(&replay.to_vrs().unwrap()).unwrap().replay.log().play_out().game;
    assert_eq!(
        (end.board(), end.score(), end.variant().rules()),
        (log.play_out().game.board(), 4, Rules::Classic)
    );
}

#[test]
fn open_fun_loads_retries_false_scores_and_old_layouts_are_handled() {
    let json = to_open_fun(&with_listed_spawns(tiny().log()), 12);
    assert_eq!(kind_of(json.replace("\"up\"", "\"load\"")), ErrorKind::Unsupported);
    assert_eq!(kind_of(&json[..json.rfind("}]}{").unwrap() + 3]), ErrorKind::Truncated);
    let retried = decode(json.replace("\"seconds\":4", "\"retries\":1").as_bytes()).unwrap();
    assert!(retried.replay.is_assisted() && retried.notices[0].contains("taken back"));
    let false_claim =
        decode(to_open_fun(&with_listed_spawns(tiny().log()), 24).as_bytes()).unwrap().replay;
    assert_eq!(false_claim.verify(&Demands::default()).unwrap_err().kind(), ErrorKind::FalseClaim);

    let (header, plies) = json.split_once("}\n").unwrap();
    let older = format!(
        "{header},\"playersMoves\":[{}]}}",
        plies.replace("}{", "},{").replace("\"ply\"", "\"moveEnum\"")
    );
    assert_eq!(decode(older.as_bytes()).unwrap(), decode(json.as_bytes()).unwrap());
}

#[test]
fn a_long_open_fun_file_is_streamed_to_the_same_game() {
    let log = with_listed_spawns(&circling("8x8", 1, 1000));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("\u{feff}{}", to_open_fun(&log, 0))).unwrap();
    assert!(file.as_file().metadata().unwrap().len() > 1 << 20);
    assert_eq!(open(&file).map(|opened| opened.replay.id()), Ok(Replay::new(log).unwrap().id()));
}

#[test]
fn the_tile_dropped_before_a_retry_is_recovered() {
    let log = with_listed_spawns(&circling("4x4", 7, 60));
    let file = to_open_fun(&log, log.play_out().game.score());
    for retried in 0..60 {
        let opened = decode(with_retries(&file, |index| index == retried).as_bytes()).unwrap();
        assert_eq!((opened.replay.log(), opened.replay.bookmarks()[0].at), (&log, 30));
    }
}

#[test]
fn a_dropped_tile_may_be_the_only_starting_one_or_show_only_on_the_final_board() {
    let spawn = |cell, tile| Spawn::new(cell, tile).unwrap();
    let turns = [(Direction::Right, spawn(12, 4)), (Direction::Left, spawn(5, 2))];
    let log = Log::listed(variant("4x4"), &[spawn(0, 2)], turns).unwrap();
    let file = with_retries(&to_open_fun(&log, 0), |_| true);
    assert_eq!(decode(file.as_bytes()).unwrap().replay.log(), &log);
}

#[test]
fn a_missing_tile_is_refused_without_a_retry_or_if_no_tile_fits() {
    let file =
        with_retries(&to_open_fun(&with_listed_spawns(tiny().log()), 12), |index| index == 2);
    assert_eq!(kind_of(file.replace("\"retries\":1", "\"retries\":0")), ErrorKind::Unsupported);
    let error = decode(file.replace("\"right\"", "\"down\"").as_bytes()).unwrap_err();
    assert!(error.to_string().contains("no tile after move 2 fits"), "{error}");
}

#[test]
fn an_open_fun_score_may_be_halved_up_to_any_move_and_no_other_way() {
    let log = with_listed_spawns(&circling("4x4", 3, 40));
    let score = log.play_out().game.score();
    let mut honest: Vec<u64> = log.steps().map(|step| score - step.after.score() / 2).collect();
    honest.push(score);
    for stated in score / 2 - 4..score + 4 {
        let opened = decode(to_open_fun(&log, stated).as_bytes()).unwrap();
        let verdict = opened.replay.verify(&Demands::default());
        assert_eq!(verdict.is_ok(), honest.contains(&stated), "{stated} of {score}");
        if verdict.is_ok() && stated != score {
            assert!(opened.notices[0].contains("half points"));
            assert_eq!(opened.notices[0].contains("up to move"), stated != score / 2);
        }
    }
}

#[test]
fn a_vrs_file_differs_from_the_sites_only_if_it_could_be_misread() {
    let (mut changed, mut kept) = (0, 0);
    for (rows, columns) in (2..=8).flat_map(|rows| (2..=8).map(move |columns| (rows, columns))) {
        for (moves, is_timed) in (0..20).flat_map(|moves| [(moves, false), (moves, true)]) {
            let log = circling(&format!("{rows}x{columns}"), moves as u64, moves);
            let times = (0..log.moves().len())
                .map(|index| is_timed.then_some((index * moves * 37 % 900) as u32))
                .collect();
            let mut replay = Replay::new(log).unwrap();
            replay.set_times(times).unwrap();
            let ours = replay.to_vrs().unwrap();
            let mut sites = ours.clone();
            sites["4x4-1_".len()] = 0xbe;
            assert!(!is_utf_8_or_gb18030(&ours));
            assert_eq!(ours != sites, is_utf_8_or_gb18030(&sites));
            assert_eq!(decode(&sites).unwrap().replay.to_vrs().unwrap(), ours);
            if ours == sites {
                kept += 1;
            } else {
                changed += 1;
            }
        }
    }
    assert!(changed > 100 && kept > 100, "{changed} changed, {kept} kept");
}

#[test]
fn errors_from_a_vrs_file_name_say_so() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), tiny().to_vrs().unwrap());
    let named = |name: &str| {
        std::fs::write(folder.path().join(name), &bytes).unwrap();
        open(folder.path().join(name))
    };
    let notices = named("a_4x4_2026-09-20_1600.vrs").unwrap().notices;
    assert!(notices[0].starts_with("its claimed score of 1,600 comes from the file's name"));
    assert!(named("a_4x4_2026-09-20_12.vrs").unwrap().notices.is_empty());
    assert!(decode(&bytes).unwrap().notices.is_empty());
    let error = named(&format!("{}_4x4_2026-09-20_12.vrs", "a".repeat(65))).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().ends_with("the file's name"));
    let error = named("a_3x3_2026-09-20_12.vrs").unwrap_err();
    assert!(error.to_string().contains("its name says 3x3"));
}
