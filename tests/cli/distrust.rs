//! How the client handles referees that fail or lie.

use replay2048_record::seal::Ending;

use crate::mock_referee::{self, Fault, TOKEN};
use crate::sandbox::{Run, Sandbox};

fn play(sandbox: &Sandbox, link: &str) -> Run {
    let run = sandbox.run(&format!("bot --contest {link} --depth 1 --max-moves 8 --json"));
    let text = format!("{}{}", run.out, run.err);
    assert!(!text.contains(TOKEN) && !text.contains('\x1b'), "{run:#?}");
    run
}

#[test]
fn no_game_is_lost_when_an_honest_referee_fails() {
    for (fault, words) in [
        (Fault::IsNewer, "ada has rank 1 of 1"),
        (Fault::ProxyAnswers("403 Forbidden", "<h1>Forbidden</h1>"), "HTTP status 403; retrying"),
        (Fault::ProxyAnswers("404 Not Found", r#"{"message":"no route"}"#), "404; retrying"),
        (Fault::ProxyAnswers("200 OK", "<h1>Sign in</h1>"), "sign-in page; retrying"),
        (Fault::CrossesStart { offers: true }, "did not record the start"),
        (Fault::CrossesStart { offers: false }, "did not record the start"),
        (Fault::Restores, "restored a backup, so attempt 1 is lost"),
        (Fault::PointsElsewhere, "Sealed by"),
        (Fault::FullDisk, "the disk is full; retrying"),
        (Fault::DropsAnswer, "retrying"),
        (Fault::DropsSealed, "retrying"),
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
        (Fault::OffersSealedAttempt, "denies attempt 1"),
        (Fault::LosesMoves, "move 2 or its tile"),
        (Fault::SealsEarlier(Ending::Stopped), "move 2 or its tile"),
        (Fault::SealsEarlier(Ending::Resigned), "move 2 or its tile"),
        (Fault::SealsEarlier(Ending::Closed), "move 2 or its tile"),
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
fn an_announced_restore_leaves_the_receipt_and_the_players_own_record() {
    let sandbox = Sandbox::new();
    let run = play(&sandbox, &mock_referee::start(Fault::RestoresEarlier)).exits(0);
    assert!(run.err.contains("attempt 1 is sealed as it stood after 1 move"), "{run:#?}");
    assert_eq!((&run.row()["ending"], &run.row()["moves"]), (&"stopped".into(), &1.into()));
    let (_, record) = run.err.split_once("your own record of it is ").unwrap();
    let verdict = sandbox.run(&format!("verify {} --json", record.lines().next().unwrap())).row();
    assert_eq!((&verdict["player"], &verdict["moves"]), (&"ada".into(), &3.into()));
}

#[cfg(unix)]
#[test]
fn a_bot_hears_that_a_lost_game_has_ended_before_it_gets_the_next() {
    use crate::bots::outside::{log, persistent_bot, run_bot};

    let (sandbox, link) = (Sandbox::new(), mock_referee::start(Fault::Restores));
    let options = format!("--contest {link} --max-moves 8 --persistent");
    run_bot(&sandbox, &options, &persistent_bot(":")).exits(0);
    let warm_up = (1, "max_moves");
    assert_eq!(
        log(&sandbox, &["move", "ending"]),
        serde_json::json!([
            "start",
            warm_up,
            warm_up,
            warm_up,
            [3, "stopped"],
            [8, "max_moves"],
            "exit"
        ])
    );
}

#[test]
fn an_offer_that_differs_from_the_contests_terms_is_refused() {
    play(&Sandbox::new(), &mock_referee::start(Fault::OtherSize)).fails(1, "not the contest's");
}

#[test]
fn a_changed_tile_is_still_refused_on_the_next_visit() {
    let (sandbox, link) = (Sandbox::new(), mock_referee::start(Fault::ChangesTile));
    play(&sandbox, &link).exits(1);
    play(&sandbox, &link).fails(1, "move 3 or its tile");
}

#[test]
fn a_server_that_is_not_a_referee_gives_a_one_line_error() {
    for (fault, words) in [
        (Fault::Redirects, "redirects to another address"),
        (Fault::ProxyHidesListing("404 Not Found", ""), "in its place, with HTTP status 404"),
        (Fault::ProxyHidesListing("200 OK", "<h1>Sign in</h1>"), "in place of the contest's terms"),
        (Fault::ProxyDropsUpgrade, "the proxy must pass Upgrade"),
        (Fault::Garbles, "does not answer as a referee does"),
        (Fault::EchoesToken, "not …"),
    ] {
        play(&Sandbox::new(), &mock_referee::start(fault)).fails(2, words);
    }
}
