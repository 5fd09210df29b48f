use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn games_are_on_consecutive_seeds_marked_bot_and_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    let play = |jobs: u32| {
        sandbox.run(&format!(
            "bot --seed 5 --games 3 --depth 2 --max-moves 300 --json --jobs {jobs} -o out{jobs}"
        ))
    };
    let (run, _) = (play(1).exits(0), play(3).exits(0));
    assert!(run.err.contains("3 games: mean ") && run.err.contains("256 in 100.0%"), "{run:?}");
    for (row, seed) in run.rows().iter().zip(5..) {
        assert_eq!(
            sandbox.read(&format!("out1/{seed}.r2048")),
            sandbox.read(&format!("out3/{seed}.r2048"))
        );
        let verified =
            sandbox.run(&format!("verify out1/{seed}.r2048 --seed {seed} --json")).exits(0).row();
        assert_eq!(
            [&verified["score"], &verified["bot"], &row["moves"]],
            [&row["score"], &json!(true), &json!(300)]
        );
    }
    play(1).fails(2, "already exists");
    sandbox.run("bot --depth 7 -o refused").exits(2);
    assert!(!sandbox.path("refused").exists());
}

#[test]
fn a_review_names_the_bad_moves() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!(sandbox.run("analyze replays/daily.r2048").exits(0).out);
    let review = sandbox.run("analyze replays/daily.r2048 --json").exits(0).row();
    let moves = review["moves"].as_array().unwrap();
    let marked: Vec<_> = moves.iter().filter(|row| !row["grade"].is_null()).cloned().collect();
    assert_eq!((moves.len(), &review["marks"]), (375, &json!(marked)));
    assert!(marked.iter().all(|row| row["played"] != row["best"] && row["forced"] == false));
}

#[test]
fn analysing_ones_own_game_before_its_end_marks_it_assisted() {
    let sandbox = Sandbox::new();
    for (name, is_marked) in [("tiny", true), ("daily", false)] {
        sandbox.write("home/games/mine.r2048", sandbox.read(&format!("replays/{name}.r2048")));
        assert_eq!(
            sandbox.run("analyze last --depth 1").exits(0).err.contains("now marked assisted"),
            is_marked
        );
        assert_eq!(sandbox.run("list --json").row()["assisted"], is_marked);
    }
}

#[cfg(unix)]
mod outside {
    use super::*;

    const FIRST_LEGAL: &str = r#"rest=${line#*\"legal\":\"}; echo "${rest%"${rest#?}"}""#;

    #[test]
    fn a_bot_is_sent_boards_and_never_the_seed() {
        let sandbox = Sandbox::new();
        let bot = format!(
            "while read line; do echo \"$line\" >> seen; {FIRST_LEGAL}; done; echo bye; touch tidied"
        );
        let row = sandbox
            .run_with(&["bot", "--seed", "7", "--size", "2x2", "--json", "--exec", &bot], "")
            .exits(0)
            .row();
        let seen = String::from_utf8(sandbox.read("seen")).unwrap();
        assert_eq!((&row["ending"], &row["moves"]), (&json!("over"), &json!(seen.lines().count())));
        insta::assert_snapshot!(seen);
    }

    #[test]
    fn a_faulty_bot_ends_its_game_with_a_reason_and_is_reaped() {
        for (fault, ending) in [
            ("sleep 600", "stalled"),
            ("exit 3", "died"),
            ("exec >&-; sleep 600", "died"),
            ("yes L", "flooded"),
            ("yes | tr -d '\\n'", "flooded"),
            ("echo hello", "bad_answer"),
            ("while :; do echo U; read line; done", "illegal_move"),
        ] {
            let sandbox = Sandbox::new();
            let bot = format!(
                "exec 2>/dev/null; echo $$ > pid; for turn in 1 2 3; do read line; {FIRST_LEGAL}; done; read line; {fault}"
            );
            let timeout = if ending == "stalled" { "3" } else { "60" };
            let row = sandbox
                .run_with(
                    &[
                        "bot",
                        "--seed",
                        "1",
                        "--json",
                        "-o",
                        "out",
                        "--timeout",
                        timeout,
                        "--exec",
                        &bot,
                    ],
                    "",
                )
                .exits(1)
                .row();
            assert_eq!(row["ending"], ending, "{fault}");
            assert!(row["moves"].as_u64() >= Some(3));
            assert_eq!(sandbox.run("verify out --json").exits(0).row()["moves"], row["moves"]);
            let pid = String::from_utf8(sandbox.read("pid"))
                .unwrap()
                .trim()
                .parse()
                .ok()
                .and_then(rustix::process::Pid::from_raw);
            assert!(rustix::process::test_kill_process(pid.unwrap()).is_err());
        }
    }
}
