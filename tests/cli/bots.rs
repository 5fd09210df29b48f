//! `bot`, with the built-in engine and with outside programs.

#[cfg(unix)]
mod shutdown;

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
fn replacing_only_some_of_a_folders_games_prints_a_note() {
    let sandbox = Sandbox::new();
    let play = |options| sandbox.run(&format!("bot --depth 1 --max-moves 9 -o out {options}"));
    play("--seed 1 --games 3").exits(0);
    assert_eq!(play("--seed 4").exits(0).err, "");
    assert!(play("--seed 1 --force").exits(0).err.contains("keeps 3 other files"));
}

#[test]
fn a_review_names_the_bad_moves() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!(sandbox.run("analyze replays/daily.r2048").exits(0).out);
    let review = sandbox.run("analyze replays/daily.r2048 --json").exits(0).row();
    let moves = review["moves"].as_array().unwrap();
    let marked: Vec<_> = moves.iter().filter(|row| !row["grade"].is_null()).cloned().collect();
    let mut marks = review["marks"].as_array().unwrap().clone();
    marks.iter_mut().for_each(|mark| drop(mark.as_object_mut().unwrap().remove("why").unwrap()));
    assert_eq!((moves.len(), &marks), (375, &marked));
    assert!(marked.iter().all(|row| row["played"] != row["best"] && row["forced"] == false));
}

#[cfg(unix)]
pub(crate) mod outside {
    use serde_json::Value;

    use super::*;
    use crate::sandbox::{Run, columns};

    pub(crate) const FIRST_LEGAL: &str =
        r#"rest=${line#*\"legal\":\"}; echo "${rest%"${rest#?}"}""#;

    /// A bot that writes its start, each end-of-game message and its exit to the file `log`. It
    /// runs `after_game` after each end-of-game message.
    pub(crate) fn persistent_bot(after_game: &str) -> String {
        format!(
            "echo start >> log; while read line; do case $line in \
             *ending*) echo \"$line\" >> log; {after_game};; *) {FIRST_LEGAL};; esac; done; \
             echo exit >> log"
        )
    }

    /// The lines of the file `log`, with each end-of-game message reduced to the values of `keys`.
    pub(crate) fn log(sandbox: &Sandbox, keys: &[&str]) -> Value {
        let entry = |line: &str| match serde_json::from_str(line) {
            Ok(message) => columns(&[message], keys)[0].clone(),
            Err(_) => json!(line),
        };
        String::from_utf8(sandbox.read("log")).unwrap().lines().map(entry).collect()
    }

    pub(crate) fn run_bot(sandbox: &Sandbox, options: &str, bot: &str) -> Run {
        let words = ["bot", "--json", "--exec", bot].into_iter().chain(options.split_whitespace());
        sandbox.run_with(&words.collect::<Vec<_>>(), "")
    }

    #[test]
    fn a_persistent_bot_plays_the_same_games_in_one_process_and_hears_how_each_ended() {
        let (sandbox, games) = (Sandbox::new(), "--seed 7 --size 2x2 --games 3 --max-moves 12");
        let bot = persistent_bot(":");
        run_bot(&sandbox, &format!("{games} --jobs 1 -o each"), &bot).exits(0);
        assert_eq!(log(&sandbox, &[]), json!(["start", "exit", "start", "exit", "start", "exit"]));
        sandbox.write("log", "");
        let rows = run_bot(&sandbox, &format!("{games} --persistent -o one"), &bot).exits(0).rows();
        insta::assert_snapshot!(String::from_utf8(sandbox.read("log")).unwrap());
        assert_eq!(
            log(&sandbox, &["score", "move", "ending"]).as_array().unwrap()[1..4],
            columns(&rows, &["score", "moves", "ending"]).as_array().unwrap()[..]
        );
        for seed in 7..10 {
            let [each, one] =
                ["each", "one"].map(|folder| sandbox.read(&format!("{folder}/{seed}.r2048")));
            assert_eq!(each, one);
        }
    }

    #[test]
    fn each_job_has_its_own_persistent_bot() {
        let sandbox = Sandbox::new();
        // Neither goes on to a second game until both have started.
        let bot = persistent_bot("until [ $(grep -c start log) = 2 ]; do sleep 0.01; done");
        run_bot(&sandbox, "--size 2x2 --games 8 --persistent --jobs 2", &bot).exits(0);
        let log = log(&sandbox, &["ending"]);
        let count = |entry| log.as_array().unwrap().iter().filter(|&line| *line == entry).count();
        assert_eq!([json!("start"), json!(["over"]), json!("exit")].map(count), [2, 8, 2]);
    }

    #[test]
    fn starting_learning_and_saving_are_not_limited_by_the_move_timeout() {
        let sandbox = Sandbox::new();
        let bot = format!("sleep 1; {}; sleep 1; touch saved", persistent_bot("sleep 1"));
        // A game of one move, so that no move has to beat the short timeout.
        let options = "--max-moves 1 --timeout 0.001";
        run_bot(&sandbox, &format!("{options} --games 2 --persistent"), &bot).exits(0);
        assert!(sandbox.path("saved").exists());
        run_bot(&sandbox, &format!("{options} --start-timeout 60"), &bot).exits(0);
        assert_eq!(run_bot(&sandbox, options, &bot).exits(1).row()["ending"], "stalled");
    }

    #[test]
    fn a_persistent_bot_is_started_again_after_a_fault_and_says_so() {
        let sandbox = Sandbox::new();
        let bot = persistent_bot("[ -e crashed ] || { touch crashed; exit 3; }");
        let run = run_bot(&sandbox, "--size 2x2 --games 4 --persistent", &bot).exits(1);
        let endings = json!([["over"], ["died"], ["over"], ["over"]]);
        assert_eq!(columns(&run.rows(), &["ending"]), endings);
        assert_eq!(log(&sandbox, &[]), json!(["start", [], "start", [], [], "exit"]));
        assert_eq!(run.err.matches("the bot is started again").count(), 1, "{run:#?}");
    }

    #[test]
    fn bot_and_compare_give_the_same_mean_including_faulty_games() {
        let sandbox = Sandbox::new();
        let bot = format!(
            "while read line; do case $line in *'\"move\":9,'*) mkdir crashed && exit;; esac; \
             {FIRST_LEGAL}; done"
        );
        let run = run_bot(&sandbox, "--seed 1 --size 3x3 --games 3 --jobs 1 -o out", &bot).exits(1);
        let sum: f64 = run.rows().iter().map(|row| row["score"].as_f64().unwrap()).sum();
        let compared = sandbox.run("compare out out --json").exits(0).row();
        let mean = compared["groups"][0]["score"]["a"]["value"].as_f64().unwrap();
        assert!((mean - sum / 3.0).abs() < 1e-9);
        let totals = format!("3 games: 1 fault (1 died)\nall 3 games: mean {} ±", mean.round());
        assert!(run.err.contains(&totals), "{run:#?}");
    }

    #[test]
    fn a_command_that_cannot_start_stops_the_run_at_once() {
        for (bot, options, cause) in [
            ("./missing", "", "the command was not found"),
            ("./missing", "--persistent", "the command was not found"),
            ("replays/tiny.r2048", "", "the command is not executable"),
            ("exit 3", "", "it exited before its first answer (exit status: 3)"),
            ("exec >&-; cat >/dev/null", "", "it closed its output before its first answer"),
            ("cat >/dev/null", "--persistent --start-timeout 2", "a longer --start-timeout?"),
        ] {
            let sandbox = Sandbox::new();
            let bot = format!("exec 2>/dev/null; echo start >> log; {bot}");
            let run = run_bot(&sandbox, &format!("--games 99 --jobs 4 -o out {options}"), &bot);
            assert_eq!((&*run.out, sandbox.path("out").read_dir().unwrap().count()), ("", 0));
            run.fails(1, cause);
            assert_eq!(log(&sandbox, &[]), json!(["start"]));
        }
    }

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
                        "--exit-timeout",
                        "0.1",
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
