//! Verifying one replay, and many at once.

use replay2048_core::{Log, Rules, Variant};
use replay2048_record::{
    Coding, Demands, ErrorKind, Replay, Source, Status, verify_all, verify_entries,
};

use crate::games::*;

#[test]
fn the_first_fault_is_reported() {
    let mut illegal = Replay::new(Log::from_moves(
        Variant::default(),
        15,
        "RLDLRLDLLULLDLLLDDDLRDLDLLDLDRDLDDLDRU".parse().unwrap(),
    ))
    .unwrap();
    illegal.set_claim(Some(1));
    let error = illegal.verify(&Demands::default()).unwrap_err();
    assert_eq!(error.to_string(), "move 34 (down) is illegal: it changes nothing");

    let mut false_claim = tiny();
    false_claim.set_claim(Some(20_000));
    let error = false_claim.verify(&Demands::default()).unwrap_err();
    assert_eq!(error.to_string(), "it claims a score of 20,000, but its moves score 12");
}

#[test]
fn each_demand_is_enforced() {
    let any = Demands::default;
    let small = Replay::new(circling("3x3", 42, usize::MAX)).unwrap();
    let listed = Replay::new(with_listed_spawns(tiny().log())).unwrap();
    for (replay, demands, expected) in [
        (&tiny(), any().seed(42).score(12), Ok(Status::Verified)),
        (&tiny(), any().seed(43), Err(ErrorKind::WrongSeed)),
        (&tiny(), any().score(16), Err(ErrorKind::WrongScore)),
        (&tiny(), any().rules(Rules::Moves), Err(ErrorKind::WrongRules)),
        (&tiny(), any().finished(), Err(ErrorKind::Unfinished)),
        (&small, any().finished(), Ok(Status::Verified)),
        (&small, any().seed(42), Err(ErrorKind::WrongSize)),
        (&small, any().seed(42).size("3x3".parse().unwrap()), Ok(Status::Verified)),
        (&listed, any().score(12), Ok(Status::Legal)),
        (&listed, any().seed(42), Err(ErrorKind::ListedSpawns)),
    ] {
        let verdict =
            replay.verify(&demands).map(|verified| verified.status()).map_err(|error| error.kind());
        assert_eq!(verdict, expected, "{demands:?}");
    }
}

#[test]
fn a_batch_keeps_its_order_and_goes_on_after_bad_files() {
    let game = |seed: u64| Replay::new(circling("4x4", seed, seed as usize % 90)).unwrap();
    let bytes = |seed: u64| {
        if seed.is_multiple_of(7) { vec![] } else { game(seed).to_binary(Coding::Plain) }
    };
    let sources: Vec<_> =
        (0..5000).map(|seed| Source::reader(seed.to_string(), &bytes(seed)[..])).collect();
    let demands = Demands::default();
    let reports: Vec<_> = verify_all(&sources, &demands, |replay, _| replay.log().seed()).collect();
    assert_eq!(reports.len(), 5000);
    for (seed, (report, inspected)) in (0..).zip(reports) {
        let expected = (seed % 7 != 0).then(|| game(seed).verify(&demands).unwrap());
        assert_eq!(report.verdict().ok(), expected.as_ref());
        assert_eq!(inspected.flatten(), expected.map(|_| seed));
    }
}

#[test]
fn bundles_come_in_order_when_there_are_too_many_to_hold() {
    let padding = " ".repeat(900_000);
    let log = format!("ada:place@1|0131|place@2\n{padding}\nbo:place@1|0131|place@2\n");
    let sources: Vec<_> =
        (0..16).map(|name| Source::reader(name.to_string(), log.as_bytes())).collect();
    let expected: Vec<_> =
        (0..16).flat_map(|name| [format!("{name}:1"), format!("{name}:3")]).collect();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let passed: Vec<_> = one_thread.install(|| {
        verify_entries(&sources, &Demands::default(), |_, _| ())
            .filter(|(report, _)| report.status().is_pass())
            .map(|(report, _)| report.file().display().to_string())
            .collect()
    });
    assert_eq!(passed, expected);
}
