//! Sealed games: what a seal survives, and what breaks it.

use replay2048_core::{Deal, Direction, Log, Variant};
use replay2048_record::seal::{Attempt, BadSeal, Signer};
use replay2048_record::{
    Coding, Demands, ErrorKind, Format, Moment, Problem, Replay, Status, decode,
};

fn sealed_by(signer: &Signer) -> Replay {
    let (deal, started) =
        (([7; 32], [9; 16]), Moment::from_unix_millis(1_800_000_000_250).unwrap());
    let attempt = Attempt::new("cup".parse().unwrap(), "Zoë".into(), 2, deal, started);
    let deal = Deal::new(deal.0, deal.1);
    let mut game = deal.start(Variant::default()).start();
    let directions = Direction::ALL
        .into_iter()
        .cycle()
        .filter(|&direction| deal.play(&mut game, direction).is_ok());
    signer.seal(attempt, Variant::default(), directions.zip(100..130)).unwrap()
}

fn sealed() -> Replay {
    sealed_by(&Signer::new(&[1; 32]))
}

fn verdict(bytes: impl AsRef<[u8]>) -> Result<Status, ErrorKind> {
    let replay = decode(bytes.as_ref()).map_err(|error| error.kind())?.replay;
    replay
        .verify(&Demands::default())
        .map(|verified| verified.status())
        .map_err(|rejection| rejection.kind())
}

/// The same file with its checksum made right.
fn repaired(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - 4);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

#[test]
fn a_seal_survives_our_formats_notes_and_the_loss_of_its_times() {
    let mut replay = sealed();
    let seal = replay.check_seal().unwrap().unwrap();
    assert_eq!((&*seal.attempt.player, seal.attempt.number), ("Zoë", 2));
    replay.set_note("a good start").unwrap();
    replay.set_bookmark(3, "here").unwrap();
    for _ in 0..2 {
        for format in [Format::Binary, Format::Text, Format::Json, Format::ShareCode] {
            let read = decode(&replay.to_format(format).unwrap()).unwrap().replay;
            assert_eq!(read.verify(&Demands::default()).unwrap().seal(), Some(&seal), "{format:?}");
        }
        replay.clear_times();
    }
    assert_eq!(verdict(replay.to_vrs().unwrap()), Ok(Status::Legal));
    assert!(replay.losses(Format::Vrs).concat().contains("seal"));
}

#[test]
fn changing_any_sealed_bit_breaks_the_seal() {
    let mut replay = sealed();
    replay.set_claim(None);
    replay.clear_times();
    for coding in [Coding::Plain, Coding::Tight] {
        let file = replay.to_binary(coding);
        let (mut at, mut tags) = (5, Vec::new());
        while file[at] != 0 {
            let (tag, short) = (file[at], file[at + 1] < 0x80);
            let length = usize::from(file[at + 1] & 0x7f)
                + if short { 0 } else { usize::from(file[at + 2]) << 7 };
            at += if short { 2 } else { 3 };
            for (byte, bit) in (at..at + length).flat_map(|byte| (0..8).map(move |bit| (byte, bit)))
            {
                let mut changed = file.clone();
                changed[byte] ^= 1 << bit;
                let changed = repaired(changed);
                let is_same = decode(&changed).is_ok_and(|opened| opened.replay == replay);
                // An unknown rule set or coding may be a later release's.
                let is_a_code = tag == b'G' && (2..=5).contains(&(byte - at));
                let kind = verdict(changed).err();
                assert!(
                    kind == Some(ErrorKind::BadSeal)
                        || is_same
                        || (is_a_code && kind == Some(ErrorKind::Newer)),
                    "{tag} {} {bit}: {kind:?}",
                    byte - at
                );
            }
            at += length;
            tags.push(tag);
        }
        assert_eq!(tags, b"Gpd\xf3");
    }
}

#[test]
fn each_change_to_the_metadata_has_its_own_error() {
    type Change = fn(&mut Replay);
    let changes: [(Change, BadSeal); 6] = [
        (|replay| replay.set_player("eve").unwrap(), BadSeal::Player),
        (|replay| replay.set_player("").unwrap(), BadSeal::Player),
        (|replay| replay.set_started(None), BadSeal::Date),
        (|replay| replay.set_bot(true), BadSeal::Bot),
        (|replay| replay.set_times(vec![Some(100); 30]).unwrap(), BadSeal::Times),
        (|replay| replay.set_times(replay.times().take(29).collect()).unwrap(), BadSeal::Times),
    ];
    for (change, cause) in changes {
        let mut replay = sealed();
        change(&mut replay);
        assert_eq!(replay.check_seal(), Err(cause));
    }
}

#[test]
fn an_edit_to_the_text_or_the_json_is_a_bad_seal() {
    let (text, json) = (sealed().to_text().unwrap(), sealed().to_json().unwrap());
    for (format, old, new) in [
        (&text, "D=", "U="),
        (&text, "=2", "=4"),
        (&text, "+105", "+5"),
        (&text, "seal: ", "seal: x"),
        (&text, "2027", "2026"),
        (&json, "\"D\"", "\"U\""),
        (&json, "\"tile\":2", "\"tile\":4"),
        (&json, "\"seal\": \"", "\"seal\": \"00"),
        (&json, "Zoë", "Zoe"),
    ] {
        assert_eq!(verdict(format.replacen(old, new, 1)), Err(ErrorKind::BadSeal), "{old}");
    }
    assert_eq!(verdict("seed: 42\n# seal: the deal with a left\nL"), Ok(Status::Verified));
}

#[test]
fn a_referee_who_signs_other_tiles_than_its_secret_deals_is_caught() {
    use ed25519_dalek::Signer as _;
    use sha2::Digest;

    let (honest, mut json) = (
        sealed(),
        serde_json::from_str::<serde_json::Value>(&sealed().to_json().unwrap()).unwrap(),
    );
    let mut statement = hex::decode(json["seal"].as_str().unwrap()).unwrap();
    statement.truncate(statement.len() - 64);
    statement[32] ^= 1;
    // The game's hash and the signed message, as `docs/formats.md` gives them.
    let (log, byte) = (honest.log(), |spawn: &replay2048_core::Spawn| {
        spawn.cell() as u8 + 32 * (spawn.tile() as u8 - 2)
    });
    let tiles = |spawns: &[_]| spawns.iter().map(byte).collect::<Vec<_>>();
    let game = [
        b"r2048\x04\x04\0\x02",
        &tiles(&log.starting_tiles())[..],
        &30u32.to_le_bytes(),
        Log::moves(log).as_packed(),
        &tiles(log.listed_spawns().unwrap()),
    ];
    let message =
        [b"replay2048 seal\0", &sha2::Sha256::digest(game.concat())[..], &statement].concat();
    statement.extend(ed25519_dalek::SigningKey::from_bytes(&[1; 32]).sign(&message).to_bytes());
    json["seal"] = hex::encode(statement).into();
    assert_eq!(
        decode(json.to_string().as_bytes()).unwrap().replay.check_seal(),
        Err(BadSeal::Start)
    );
}

#[test]
fn a_referee_and_a_contest_can_be_demanded() {
    let (ours, theirs) = (Signer::new(&[1; 32]), Signer::new(&[2; 32]));
    let demands = Demands::default().referee(ours.key()).contest("cup".parse().unwrap());
    let kind = |replay: Replay, demands: &Demands| {
        replay.verify(demands).err().map(|rejection| Problem::from(rejection).kind())
    };
    assert_eq!(kind(sealed(), &demands), None);
    assert_eq!(kind(sealed_by(&theirs), &demands), Some(ErrorKind::WrongReferee));
    assert_eq!(
        kind(Replay::new(sealed().log().clone()).unwrap(), &demands),
        Some(ErrorKind::NotRefereed)
    );
    assert_eq!(
        kind(sealed(), &demands.contest("cu".parse().unwrap())),
        Some(ErrorKind::WrongContest)
    );
}

#[test]
fn cutting_drops_the_seal() {
    let mut cut = sealed();
    assert!(cut.losses_if_cut(30).is_empty() && cut.losses_if_cut(29).concat().contains("seal"));
    cut.truncate(29);
    assert_eq!(verdict(cut.to_binary(Coding::Usual)), Ok(Status::Legal));
}
