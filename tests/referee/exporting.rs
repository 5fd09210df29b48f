//! What an export may replace, and what its pages and the site's say.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use crate::rig::{Server, cup};
use crate::sandbox::{BINARY, Sandbox, columns};

fn files(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(sandbox.path("out")).into_iter().map(Result::unwrap);
    let files = files.filter(|file| file.file_type().is_file()).map(|file| file.into_path());
    files.map(|file| (file.clone(), std::fs::read(file).unwrap())).collect()
}

#[test]
fn an_export_is_never_replaced_by_one_that_lacks_part_of_it() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    sandbox.run("backup unplayed").exits(0);
    server.start_attempt("cup", &tokens[0]).0.resign();
    drop(server);
    sandbox.run("backup played").exits(0);
    for command in ["disqualify cup ada --why late", "close cup", "export cup out"] {
        sandbox.run(&format!("contest {command}")).exits(0);
    }
    let before = files(&sandbox);
    for (commands, words) in [
        (&["contest reopen cup"][..], "a final export"),
        (&["restore unplayed", "contest close cup"], "games that this referee no longer has"),
        (&["restore played", "contest close cup"], "decisions that this referee no longer has"),
    ] {
        commands.iter().for_each(|command| _ = sandbox.run(command).exits(0));
        sandbox.run("contest export cup out --force").fails(2, words);
        assert!(files(&sandbox) == before);
    }
}

#[test]
fn an_export_that_is_cut_short_leaves_the_earlier_one_whole() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let play = || server.start_attempt("cup", &tokens[0]).0.resign();
    play();
    sandbox.run("contest export cup out").exits(0);
    let before = files(&sandbox);
    play();

    // The file size limit kills the export at its first large file, after it has written the games.
    let mut export = std::process::Command::new("sh");
    export.args([
        "-c",
        "ulimit -f 8; exec \"$0\" contest export cup out --force --data home/referee",
    ]);
    export.arg(BINARY).current_dir(sandbox.path(""));
    assert!(!export.output().unwrap().status.success());
    let after = files(&sandbox);
    assert!(after.keys().any(|file| file.ends_with(".export-draft/games/ada-2.r2048")));
    assert!(before.iter().all(|(file, bytes)| after[file] == *bytes));
    sandbox.run("contest check out").exits(3);

    sandbox.run("contest export cup out --force").exits(0);
    assert!(sandbox.run("contest check out").exits(3).err.contains("2 sealed games"));
    assert!(!sandbox.path("out/.export-draft").exists());
}

#[test]
fn a_races_terms_say_that_an_unfinished_game_does_not_count() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "--count race:64", "ada");
    sandbox.run("contest export cup out").exits(0);
    for page in [Server::start(&sandbox).get("/c/cup").1, sandbox.read("out/index.html")] {
        let page = String::from_utf8(page).unwrap();
        assert!(page.contains("by then does not count") && !page.contains("count as they stand"));
    }
}

#[test]
fn a_declared_bot_is_shown_as_one_and_not_flagged_for_it() {
    let sandbox = Sandbox::new();
    let (tokens, server) =
        (cup(&sandbox, "--bots --count race:1024", "hal"), Server::start(&sandbox));
    let link = format!("http://{}/c/cup#{}", server.address, tokens[0]);
    sandbox.run(&format!("bot --contest {link} --games 1")).exits(0);
    sandbox.run("contest export cup out").exits(0);
    let rows = sandbox.run("contest check out --json").rows();
    assert_eq!(columns(&rows, &["bot"]), json!([[true]]));
    assert!(!rows[0]["flags"].as_array().unwrap().contains(&json!("engine")));
    assert!(String::from_utf8(server.get("/c/cup").1).unwrap().contains(">program<"));
}

#[test]
fn an_earlier_releases_decisions_and_export_carry_over() {
    let sandbox = crate::frozen::copy_of_frozen("referee-v1");
    let old = sandbox.run("contest check export").exits(3).out;
    assert!(old.contains("bo was disqualified: two invitations"), "{old}");
    assert_eq!(sandbox.run("contest standings spring").exits(0).out, old);
    sandbox.run("contest export spring export --force").exits(0);
    assert_eq!(sandbox.run("contest check export").exits(3).out, old);
}

#[test]
fn rank_on_an_export_agrees_with_the_contests_standings() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--size 3x4 --bots", "ada bo cy hal");
    let server = Server::start(&sandbox);
    let start = |player: usize| server.start_attempt("cup", &tokens[player]).0;
    start(0).resign();
    sandbox.run("contest edit cup --size 2x3 --force").exits(0);
    for player in 0..3 {
        start(player).finish();
    }
    sandbox.run("contest void cup bo 1 --why outage").exits(0);
    start(1).resign();
    let link = format!("http://{}/c/cup#{}", server.address, tokens[3]);
    sandbox.run(&format!("bot --contest {link} --games 1")).exits(0);
    for command in [
        "disqualify cup ada --why mistake",
        "export cup earlier",
        "reinstate cup ada",
        "disqualify cup cy --why engine",
        "export cup out",
    ] {
        sandbox.run(&format!("contest {command}")).exits(0);
    }

    let ranked = |rows: &[serde_json::Value]| {
        let rows: Vec<_> = rows.iter().filter(|row| row["rank"].is_u64()).cloned().collect();
        columns(&rows, &["rank", "player", "score"])
    };
    let standings = ranked(&sandbox.run("contest standings cup --json").exits(0).rows());
    assert_eq!(standings.as_array().unwrap().len(), 3);
    for games in ["out", "out/games", "out/games/.", "earlier out"] {
        let rows = sandbox.run(&format!("rank {games} --json")).exits(0).rows();
        assert_eq!(ranked(&rows), standings, "{games}");
    }
    let rows = sandbox.run("rank out --json").exits(0).rows();
    assert_eq!(
        columns(&rows[3..], &["player", "reason", "explanation"]),
        json!([
            ["ada", "void", "the attempt is void: the organiser changed the contest's game"],
            ["bo", "void", "the attempt is void: outage"],
            ["cy", "disqualified", "disqualified: engine"]
        ])
    );
    assert_eq!(sandbox.run("rank out/games/cy-1.r2048 --json").row()["reason"], "disqualified");

    start(1).finish();
    sandbox.run("contest export cup later").exits(0);
    sandbox.write("out/games/receipt", sandbox.read("later/games/bo-3.r2048"));
    assert_eq!(sandbox.run("rank out/games/receipt --json").row()["reason"], "unlisted");

    let manifest = String::from_utf8(sandbox.read("out/contest.json")).unwrap();
    sandbox.write("out/contest.json", manifest.replace("engine", "nothing"));
    sandbox.run("rank out/games").fails(2, "has changed since the referee signed it");
}

/// Packs a folder of the sandbox, with `prefix` before each file's name.
fn pack(sandbox: &Sandbox, folder: &str, prefix: &str, archive: &str) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let folder = sandbox.path(folder);
    let files = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
    for file in files.filter(|file| file.file_type().is_file()) {
        let name = PathBuf::from(prefix).join(file.path().strip_prefix(&folder).unwrap());
        zip.start_file_from_path(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::copy(&mut std::fs::File::open(file.path()).unwrap(), &mut zip).unwrap();
    }
    sandbox.write(archive, zip.finish().unwrap().into_inner());
}

#[test]
fn an_export_among_entries_decides_only_on_its_own_games() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada eve"), Server::start(&sandbox));
    server.start_attempt("cup", &tokens[1]).0.resign();
    sandbox.run("contest disqualify cup eve --why engine").exits(0);
    sandbox.run("contest export cup in/eve").exits(0);
    server.start_attempt("cup", &tokens[0]).0.resign();
    sandbox.run("contest export cup out").exits(0);
    sandbox.write("in/ada/receipt", sandbox.read("out/games/ada-1.r2048"));

    let check = |eves_reason: &str| {
        pack(&sandbox, "in", "", "in.zip");
        for entries in ["in", "in.zip", "in/ada in/eve"] {
            let rows = sandbox.run(&format!("rank {entries} --json")).exits(0).rows();
            let row =
                |end: &str| rows.iter().find(|row| row["file"].as_str().unwrap().ends_with(end));
            assert_eq!(row("receipt").unwrap()["rank"], 1, "{entries}");
            assert_eq!(row("eve-1.r2048").unwrap()["reason"], eves_reason, "{entries}");
            assert_eq!(row("contest.json"), None, "{entries}");
        }
    };
    check("disqualified");
    sandbox.write("in/eve/contest.json", "junk");
    check("io");

    // An export that is named on the command line also decides whether copies of its games count.
    sandbox.write("copy", sandbox.read("out/games/eve-1.r2048"));
    let rows = sandbox.run("rank out copy --json").exits(0).rows();
    assert_eq!(columns(&rows, &["reason"]), json!([[null], ["disqualified"], ["disqualified"]]));
    sandbox.run("rank out/contest.json").fails(2, "name the folder");

    for prefix in ["", "cup"] {
        pack(&sandbox, "out", prefix, "out.zip");
        let rows = sandbox.run("rank out.zip --json").exits(0).rows();
        let expected = json!([["ada", null], ["eve", "disqualified"]]);
        assert_eq!(columns(&rows, &["player", "reason"]), expected);
    }
    pack(&sandbox, "in/eve", "", "junk.zip");
    sandbox.run("rank junk.zip").fails(2, "cannot say which games count");
}
