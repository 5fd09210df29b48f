//! `analyze` and `convert` on many replays at once.

use serde_json::json;

use crate::entries::zip;
use crate::sandbox::{Sandbox, columns};

const GAME: &str = "seed: 42\nnote: hi\nLDRU";
const ILLEGAL: &str = "size: 2x2\nseed: 1\nLLLL";

/// The paths of all the files in a folder and its subfolders, relative to it.
fn files(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let rows = sandbox.run(&format!("verify {folder} --json")).rows();
    let name = |row: &serde_json::Value| row["file"].as_str().unwrap().replace('\\', "/");
    rows.iter().map(|row| name(row)[folder.len() + 1..].to_owned()).collect()
}

#[test]
fn a_batch_gives_the_same_reviews_in_order_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --size 2x2 --seed 1 --games 20 -o games").exits(0);
    sandbox.write("games/0.txt", GAME);
    let analyze = |rest: &str| sandbox.run(&format!("analyze --depth 1 --json {rest}")).exits(0);
    let all = analyze("games --jobs 3");
    assert_eq!(all.out, analyze("games --jobs 1").out);
    let verdicts = sandbox.run("verify games --json").rows();
    assert_eq!(columns(&all.rows(), &["file"]), columns(&verdicts, &["file"]));
    for mut row in all.rows().into_iter().step_by(10) {
        let file = row.as_object_mut().unwrap().remove("file").unwrap();
        assert_eq!(row, analyze(file.as_str().unwrap()).row());
    }
}

#[test]
fn many_reviews_have_a_line_each_and_means_for_each_size() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --size 2x2 --seed 1 --games 2 -o .").exits(0);
    sandbox.write("a.txt", GAME);
    sandbox.write("unplayed.txt", "seed: 1\n");
    let run = sandbox.run("analyze a.txt 1.r2048 unplayed.txt 2.r2048 --depth 1").exits(0);
    insta::assert_snapshot!(run.out);
}

#[test]
fn a_bad_replay_is_reported_and_the_others_go_on() {
    let sandbox = Sandbox::new();
    let code = |text: &str| sandbox.feed("share -", text).out;
    let chat = format!("{}{}", code(GAME), code("seed: 42\nLD"));
    let entries = [("chat.txt", &*chat), ("illegal", ILLEGAL), ("junk", "?"), ("z", GAME)];
    sandbox.write("in.zip", zip(&entries.map(|(name, text)| (name, text.as_bytes()))));
    let run = sandbox.run("analyze in.zip --depth 1 --json").exits(1);
    let names = json!([["in.zip/chat.txt:1"], ["in.zip/chat.txt:2"], ["in.zip/z"]]);
    assert_eq!(columns(&run.rows(), &["file"]), names);
    for words in ["in.zip/illegal: move", "in.zip/junk: ", "left out 2 of 5 replays"] {
        assert!(run.err.contains(words), "{run:#?}");
    }
    assert_eq!(sandbox.run("analyze missing in.zip --depth 1 --json").exits(2).rows().len(), 3);
    sandbox.run("convert in.zip out --to json").exits(1);
    assert_eq!(files(&sandbox, "out"), ["chat-1.json", "chat-2.json", "illegal.json", "z.json"]);
    sandbox.run("convert in.zip one.json").fails(1, "Which of its 5 entries?");
}

#[test]
fn converted_files_stay_in_their_folder_and_never_share_a_name() {
    let sandbox = Sandbox::new();
    let names = ["../../up", "/root.txt", "C:\\ada\\1.txt", "a.txt", "A.vrs", "nul", "-f\x1b.txt"];
    sandbox.write("in.zip", zip(&names.map(|name| (name, GAME.as_bytes()))));
    let run = sandbox.run("convert in.zip --to json out").exits(0);
    assert!(run.err.contains("a.txt: its name is taken, so it is out"), "{run:#?}");
    let expected = ["A", "C/ada/1", "_nul", "a-2", "f", "root", "up"];
    assert_eq!(files(&sandbox, "out"), expected.map(|name| format!("{name}.json")));
}

#[test]
fn losses_are_summed_and_a_range_leaves_shorter_games_whole() {
    let sandbox = Sandbox::new();
    for (name, text) in [("in/1", GAME), ("in/2", GAME), ("in/3", "seed: 42\nL")] {
        sandbox.write(name, text);
    }
    let run = sandbox.run("convert in out --to vrs --range ..3").exits(0);
    let lines: Vec<_> = run.err.lines().collect();
    assert!(lines[0].starts_with("note: a .vrs file cannot hold the seed"), "{run:#?}");
    assert!(lines[0].ends_with(": 3 games"));
    assert_eq!(lines[1..], ["note: a .vrs file cannot hold the note: 2 games", "out: 3 files"]);
    let verdicts = sandbox.run("verify out --json").rows();
    assert_eq!(columns(&verdicts, &["moves"]), json!([[3], [3], [1]]));

    let run = sandbox.run("convert in pictures --to gif --range 2..9").exits(2);
    assert!(run.err.contains("3: there is no move 2; it has 1 move"), "{run:#?}");
    assert!(sandbox.read("pictures/2.gif").starts_with(b"GIF89a"));
}

#[test]
fn force_overwrites_an_output_but_never_an_input() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", sandbox.feed("convert - - --to json", "seed: 1\n").out);
    sandbox.write("in/a.txt", GAME);
    sandbox.write("out/a.txt", "precious");
    let run = sandbox.run("convert in out --to txt").exits(2);
    assert!(run.err.contains("a.txt: already exists") && sandbox.path("out/a-2.txt").exists());
    assert_eq!(sandbox.read("out/a.txt"), b"precious");
    sandbox.run("convert in out --to txt --force").exits(0);
    assert_ne!(sandbox.read("out/a.txt"), b"precious");

    let run = sandbox.run("convert in ./in --to txt --force").exits(2);
    assert!(run.err.contains("a.txt: is among the files to convert"), "{run:#?}");
    assert_eq!(sandbox.read("in/a.txt"), GAME.as_bytes());
}

#[test]
fn the_last_replay_is_not_overwritten_when_out_is_forgotten() {
    let sandbox = Sandbox::new();
    for name in ["a.txt", "b.txt", "c.txt"] {
        sandbox.write(name, GAME);
    }
    for (rest, words) in [
        ("a.txt b.txt c.txt", "the last argument is a folder"),
        ("a.txt b.txt c.txt --to json", "the last argument is a folder"),
        ("a.txt b.txt c.txt --to csv", "holds a replay"),
        ("a.txt c.txt --to csv", "holds a replay"),
        ("replays - --to txt", "the last argument is a folder"),
        ("replays new.txt --to txt", "the last argument is a folder"),
        ("replays new", "--to names the format"),
    ] {
        sandbox.run(&format!("convert {rest} --force")).fails(2, words);
    }
    assert_eq!(sandbox.read("c.txt"), GAME.as_bytes());
}

#[test]
fn a_bad_speed_is_refused_once_for_all_games() {
    let run = Sandbox::new().run("convert replays out --to gif --speed 0").exits(2);
    assert_eq!(run.err, "error: a speed is a number from 0.01 to 10000, not 0\n");
}

#[test]
fn a_slash_asks_for_a_folder_even_for_one_replay() {
    let sandbox = Sandbox::new();
    sandbox.run("convert replays/tiny.r2048 out/ --to txt").exits(0);
    assert_eq!(files(&sandbox, "out"), ["tiny.txt"]);
}

#[test]
fn many_games_convert_to_one_episode_log_and_back() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --seed 1 --games 3 --depth 1 --max-moves 50 -o games").exits(0);
    let run = sandbox.run("convert games replays/small-3x3.r2048 all.episode").exits(2);
    assert!(run.err.contains("not 4x4") && run.err.contains("all.episode: 3 games"), "{run:#?}");
    let log = sandbox.read("all.episode");
    assert_eq!(sandbox.run("convert games - --to episode").exits(0).out.as_bytes(), log);

    sandbox.run("convert all.episode apart --to txt").exits(0);
    assert_eq!(files(&sandbox, "apart"), ["all-1.txt", "all-2.txt", "all-3.txt"]);
    let scores =
        |of: &str| columns(&sandbox.run(&format!("verify {of} --json")).rows(), &["score"]);
    assert_eq!(scores("apart"), scores("games"));

    sandbox.run("convert games apart all.episode --force").fails(2, "holds a replay");
    sandbox.run("convert all.episode all.episode --force").fails(2, "among the files to convert");
    assert_eq!(sandbox.read("all.episode"), log);
    sandbox.run("convert games all.episode --force").exits(0);

    sandbox.write("illegal.txt", "seed: 42\nLLLLLLLLLLLLLLLLLLLL");
    sandbox.run("convert illegal.txt one.episode").fails(1, "is illegal");
}
