//! What works without the `files` feature: every format, and seals.

use replay2048_core::{Direction, Log, Variant};
use replay2048_record::seal::{Attempt, Signer};
use replay2048_record::{
    Demands, ErrorKind, Facts, Format, Moment, Replay, Status, Timestamp, decode, verify_bytes,
};

#[test]
fn our_own_formats_are_written_read_and_verified() {
    let mut replay =
        Replay::new(Log::from_moves(Variant::default(), 42, "LDRU".parse().unwrap())).unwrap();
    replay.set_started(Timestamp::from_unix(1_800_000_000));
    for format in [Format::Binary, Format::Text, Format::Json, Format::ShareCode] {
        let read = decode(&replay.to_format(format).unwrap()).unwrap().replay;
        assert_eq!(read, replay);
        assert_eq!(read.verify(&Demands::default().score(12)).unwrap().status(), Status::Verified);
    }
    assert_eq!(decode(b"junk").unwrap_err().kind(), ErrorKind::NotAReplay);
}

#[test]
fn a_game_is_sealed_and_its_seal_is_checked() {
    let signer = Signer::new(&[1; 32]);
    let contest = "spring".parse().unwrap();
    let attempt = Attempt::new(contest, "ada".into(), 1, ([2; 32], [3; 16]), Moment::default());
    let no_moves: [(Direction, u32); 0] = [];
    let sealed = signer.seal(attempt, Variant::default(), no_moves).unwrap();
    let demands = Demands::default().referee(signer.key());
    let (report, read) = verify_bytes("code", sealed.to_share_code().as_bytes(), &demands);
    assert_eq!(read, Some(sealed));
    assert_eq!(report.verdict().unwrap().seal().unwrap().attempt.player, "ada");

    let facts = report.facts().unwrap();
    assert!(!facts.is_finished() && !facts.can_continue());
    let cached = serde_json::to_string(facts).unwrap();
    assert_eq!(&serde_json::from_str::<Facts>(&cached).unwrap(), facts);
}
