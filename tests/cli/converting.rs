//! `convert` and `share` on one replay.

use crate::sandbox::Sandbox;

#[test]
fn each_of_our_formats_keeps_the_game_whatever_the_files_name() {
    let sandbox = Sandbox::new();
    let id =
        |replay: &str| sandbox.run(&format!("verify {replay} --json")).exits(0).row()["id"].clone();
    for options in ["--to txt", "--to json", "--to r2048 --tight"] {
        assert_eq!(
            sandbox
                .run(&format!("convert replays/daily.r2048 out.gif --force {options}"))
                .exits(0)
                .err,
            ""
        );
        assert_eq!(id("out.gif"), id("replays/daily.r2048"));
    }
    assert_eq!(
        id(&sandbox.run("share replays/daily.r2048").exits(0).out),
        id("replays/daily.r2048")
    );
}

#[test]
fn text_json_and_share_codes_match_their_snapshot() {
    let sandbox = Sandbox::new();
    let lines = [
        "convert replays/small-3x3.r2048 - --to txt",
        "convert replays/tiny.r2048 - --to json",
        "share replays/small-3x3.r2048",
    ];
    insta::assert_snapshot!(lines.map(|line| sandbox.run(line).exits(0).out).join("\n"));
}

#[test]
fn losses_are_reported_and_a_game_with_listed_spawns_is_only_legal() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "seed: 42\nnote: hi\nL+1023 DRU");
    sandbox.run("share a.txt").fails(0, "a share code cannot hold the times, the note");
    sandbox.run("convert a.txt a.vrs").fails(0, "a.vrs cannot hold the seed");
    assert_eq!(sandbox.run("verify a.vrs --json").exits(3).row()["status"], "legal");
    sandbox.run("verify a.vrs a.txt").exits(3);
    sandbox.run("verify a.vrs --seed 42").exits(1);
    assert!(
        sandbox.run("convert a.txt - --to txt --no-times --range ..3").out.ends_with("\n\nLDR\n")
    );
}

#[test]
fn a_page_can_carry_the_review_that_analyze_gives() {
    let sandbox = Sandbox::new();
    sandbox.write("a.r2048", include_bytes!("../../replays/daily.r2048"));
    sandbox.run("convert a.r2048 a.html --review --depth 2").exits(0);
    let page = String::from_utf8(sandbox.read("a.html")).unwrap();
    let (_, carried) = page.split_once(r#"id="carried-review" type="application/json">"#).unwrap();
    let carried: serde_json::Value =
        serde_json::from_str(carried.split('<').next().unwrap()).unwrap();
    let printed = sandbox.run("analyze a.r2048 --json --depth 2").exits(0).row();
    assert!(printed["marks"][0]["why"].is_object());
    for key in ["accuracy", "marks", "ending"] {
        assert_eq!(carried[key], printed[key], "{key}");
    }
    assert!(sandbox.run("convert a.r2048 a.gif --review").exits(2).err.contains("only for a page"));
    sandbox.run("convert a.r2048 b.html --review --range 5..9").exits(2);
}

#[test]
fn a_gif_and_a_page_are_written() {
    let sandbox = Sandbox::new();
    for (name, start) in [("a.gif", "GIF89a"), ("a.HTML", "<!")] {
        sandbox
            .run(&format!("convert replays/daily.r2048 {name} --range 10..14 --speed 2"))
            .exits(0);
        assert!(sandbox.read(name).starts_with(start.as_bytes()));
    }
}

#[test]
fn options_that_do_not_apply_are_refused() {
    let sandbox = Sandbox::new();
    for (rest, words) in [
        ("a.png", "or give --to"),
        ("a.txt --tight", "--tight is only"),
        ("a.txt --speed 2", "--speed is only"),
        ("a.txt --range 1..2", "always starts at move 0"),
        ("a.gif --range 1..5", "there is no move 5"),
        ("a.gif --speed 0", "speed"),
        ("replays/daily.r2048", "already exists"),
    ] {
        sandbox.run(&format!("convert replays/tiny.r2048 {rest}")).fails(2, words);
    }
    sandbox.run("show r20480000UYk").fails(1, "share code: the share code is cut off");
}

#[test]
fn cutting_a_game_short_reports_what_is_lost() {
    let sandbox = Sandbox::new();
    let tiny = sandbox.read("replays/tiny.r2048");
    let game = &tiny[7..7 + usize::from(tiny[6])];
    sandbox.write("signed", crate::entries::binary(&[(b'G', game), (0xff, b"signature")]));
    assert_eq!(sandbox.run("convert signed whole.r2048 --range ..4").exits(0).err, "");
    let cut = sandbox.run("convert signed cut.r2048 --range ..3");
    cut.fails(
        0,
        "cannot hold the sections from a newer replay2048 that hold only for the whole game",
    );
    let marked = sandbox.feed("convert - cut.txt --range ..3", "seed: 42\nbookmark 4: end\nLDRU");
    marked.fails(0, "the later bookmarks");
}

#[test]
fn an_rpl1_string_is_a_replay_on_the_command_line() {
    let sandbox = Sandbox::new();
    let pasted = sandbox.run("convert replays/tiny.r2048 - --to rpl1").exits(0).out;
    assert_eq!(sandbox.run(&format!("show {} --json", pasted.trim())).exits(0).row()["score"], 12);
    sandbox.run(&format!("show {}", &pasted[..40])).fails(1, "pasted replay: it is damaged");
}
