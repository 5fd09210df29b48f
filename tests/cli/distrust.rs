//! The client before referees that fail or lie.

use crate::mock_referee::{self, Fault, TOKEN};
use crate::sandbox::{Run, Sandbox};

fn play(sandbox: &Sandbox, link: &str) -> Run {
    let run = sandbox.run(&format!("bot --contest {link} --depth 1 --max-moves 8 --json"));
    let text = format!("{}{}", run.out, run.err);
    assert!(!text.contains(TOKEN) && !text.contains('\x1b'), "{run:#?}");
    run
}

#[test]
fn a_referee_that_fails_honestly_costs_no_game() {
    for (fault, words) in [
        (Fault::Unlisted, "ada has rank 1 of 1"),
        (Fault::PointsElsewhere, "Sealed by"),
        (Fault::FullDisk, "the disk is full; retrying"),
        (Fault::DropsAnswer, "retrying"),
        (Fault::DropsSealed, "retrying"),
        (Fault::LosesMoves, "has lost the last 2 moves"),
    ] {
        let sandbox = Sandbox::new();
        let run = play(&sandbox, &mock_referee::start(fault)).exits(0);
        assert!(run.err.contains(words) && !run.err.contains("not seen"), "{fault:?}: {run:#?}");
        let kept = sandbox.run("list --json").row();
        assert_eq!((&kept["moves"], &kept["id"]), (&8.into(), &run.row()["id"]), "{fault:?}");
    }
}

#[test]
fn a_referee_that_lies_is_refused_and_the_evidence_is_kept_aside() {
    for (fault, words) in [
        (Fault::OtherSecret, "its secret does not match the commitment"),
        (Fault::OtherNonce, "does not use the nonce"),
        (Fault::SealsOtherNonce, "does not use the nonce"),
        (Fault::OtherKey, "another key"),
        (Fault::OtherPlayer, "another contest, player or attempt"),
        (Fault::PicksTile, "move 4 or its tile"),
        (Fault::PicksTileAndLosesIt, "move 4 or its tile"),
        (Fault::ChangesTile, "move 3 or its tile"),
        (Fault::BlocksMove, "move 4 or its tile"),
        (Fault::WrongScore, "move 4 or its tile"),
        (Fault::SealsFewerMoves, "move 4 or its tile"),
        (Fault::Withholds, "does not hand over"),
        (Fault::Denies, "denies attempt 1"),
    ] {
        let sandbox = Sandbox::new();
        let run = play(&sandbox, &mock_referee::start(fault)).exits(1);
        assert!(run.err.contains(words) && run.out.is_empty(), "{fault:?}: {run:#?}");
        let (_, evidence) = run.err.trim_end().split_once("the evidence is in ").unwrap();
        assert!(sandbox.path(evidence).join("seen.json").is_file());
        assert_eq!(sandbox.run("list --json").exits(0).out, "", "{fault:?}");
    }
}

#[test]
fn a_changed_tile_is_still_refused_on_the_next_visit() {
    let (sandbox, link) = (Sandbox::new(), mock_referee::start(Fault::ChangesTile));
    play(&sandbox, &link).exits(1);
    play(&sandbox, &link).fails(1, "move 3 or its tile");
}

#[test]
fn a_server_that_is_no_referee_gets_one_harmless_line() {
    for (fault, words) in [
        (Fault::Redirects, "redirects to another address"),
        (Fault::Garbles, "does not answer as a referee does"),
        (Fault::EchoesToken, "not …"),
    ] {
        play(&Sandbox::new(), &mock_referee::start(fault)).fails(2, words);
    }
}
