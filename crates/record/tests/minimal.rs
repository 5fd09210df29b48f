//! What works with no features.

use replay2048_core::{Log, Variant};
use replay2048_record::{Coding, Demands, ErrorKind, Replay, Status, Timestamp, decode};

#[test]
fn a_binary_file_is_written_read_and_verified() {
    let mut replay =
        Replay::new(Log::from_moves(Variant::default(), 42, "LDRU".parse().unwrap())).unwrap();
    replay.set_started(Timestamp::from_unix(1_800_000_000));
    let read = decode(&replay.to_binary(Coding::Tight)).unwrap().replay;
    assert_eq!(read, replay);
    assert_eq!(read.verify(&Demands::default().score(12)).unwrap().status(), Status::Verified);
    assert_eq!(decode(b"junk").unwrap_err().kind(), ErrorKind::NotAReplay);
}
