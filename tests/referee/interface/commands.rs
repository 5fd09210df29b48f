//! The output and exit codes of the commands that run a referee, or talk to one.

use std::io::{BufRead, BufReader, Cursor, Write};

use serde_json::{Value, json};

use super::Played;
use super::shape::{NUMBER, TEXT, assert_first_columns, assert_shape};
use crate::rig::{Server, eventually, text};
use crate::sandbox::Sandbox;

#[test]
fn the_first_line_of_serve_has_its_url_and_key() {
    let sandbox = Sandbox::new();
    let first_line = |options: &[&str]| {
        let mut command = sandbox.command(&["serve", "--listen", "127.0.0.1:0"]);
        let mut child = command.args(options).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        child.kill().and_then(|()| child.wait()).unwrap();
        line.unwrap().unwrap()
    };
    let row: Value =
        serde_json::from_str(&first_line(&["--json", "--public-url", "https://example.org"]))
            .unwrap();
    assert_shape(&row, json!({"url": "https://example.org", "key": TEXT, "listen": TEXT}));
    let line = first_line(&[]);
    assert!(
        line.starts_with(&format!("url https://example.org key {}", text(&row["key"]))),
        "{line}"
    );
}

#[test]
fn serve_logs_each_attempt_with_verbose() {
    let played = Played::new();
    let log = || String::from_utf8(played.sandbox.read("log")).unwrap();
    eventually(|| log().contains("ada").then_some(()));
}

#[test]
fn contest_invite() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    for (options, status) in [("", "new"), ("", "unchanged"), ("--new-link", "replaced")] {
        let line =
            format!("contest invite cup ada --public-url https://example.org --json {options}");
        let row = sandbox.run(&line).exits(0).row();
        let link = format!("https://example.org/c/cup#{}", text(&row["token"]));
        assert_shape(&row, json!({"player": "ada", "link": link, "status": status}));
    }
}

/// An `.xlsx` file with two sheets, each of which holds one name.
fn workbook(sheets: [(&str, &str); 2]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |file: &str, xml: String| {
        zip.start_file(file, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{TYPES}/{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (id, (sheet, name)) in (1..).zip(sheets) {
        list += &format!(r#"<sheet name="{sheet}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(&format!("r{id}"), "worksheet", &format!("worksheets/{id}.xml"));
        let row = format!(r#"<row><c r="A1" t="inlineStr"><is><t>{name}</t></is></c></row>"#);
        let xml = format!("<worksheet><sheetData>{row}</sheetData></worksheet>");
        add(&format!("xl/worksheets/{id}.xml"), xml);
    }
    let root = link("r1", "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{list}</sheets></workbook>"#),
    );
    zip.finish().unwrap().into_inner()
}

#[test]
fn contest_invite_reads_the_chosen_sheet() {
    let sandbox = Sandbox::new();
    sandbox.write("roster.xlsx", workbook([("7B", "Ada"), ("7C", "Bo")]));
    sandbox.run("contest new cup").exits(0);
    let invite = "contest invite cup --from roster.xlsx --json";
    sandbox.run(invite).exits(2);
    assert_eq!(sandbox.run(&format!("{invite} --sheet 7C")).exits(0).row()["player"], "Bo");
}

#[test]
fn contest_list() {
    let played = Played::new();
    let rows = played.sandbox.run("contest list --json").exits(0).rows();
    let row = rows.iter().find(|row| row["name"] == "cup").unwrap();
    played.assert_listing(row);
    assert_shape(row, json!({"players": 1, "attempts_used": 1, "under_way": 0}));
}

#[test]
fn contest_standings_and_contest_check() {
    let played = Played::new();
    let run = |line: String| played.sandbox.run(&line).exits(0);
    run("contest export cup results".into());
    let columns = "rank player score attempts_used flags games evidence disqualified bot";
    let check = format!("contest check results --referee {}", played.server.key);
    for command in ["contest standings cup", &check] {
        played.assert_standings(&run(format!("{command} --json")).rows().into());
        assert_first_columns(&run(format!("{command} --csv")).out, columns);
        let excel = run(format!("{command} --excel")).out;
        assert_first_columns(excel.strip_prefix('\u{feff}').expect("a byte-order mark"), columns);
    }

    played.sandbox.run("contest check results").exits(3);
    std::fs::remove_file(played.sandbox.path("results/games/ada-1.r2048")).unwrap();
    played.sandbox.run(&check).exits(1);
}

#[test]
fn contest_export() {
    let Played { server, sandbox, token, sealed, .. } = Played::new();
    let void = server.start_attempt("cup", &token).0.resign();
    sandbox.run("contest void cup ada 2 --why outage").exits(0);
    sandbox.run("contest export cup results").exits(0);
    for path in ["README.txt", "index.html", "assets", "games/ada-1.r2048", "pages/ada-1.html"] {
        assert!(sandbox.path("results").join(path).exists(), "{path}");
    }
    let manifest: Value = serde_json::from_slice(&sandbox.read("results/contest.json")).unwrap();
    Played::assert_terms(&manifest["terms"]);
    assert_shape(
        &manifest,
        json!({
            "version": 2, "key": server.key, "exported": TEXT, "phase": "open", "signature": TEXT,
            "players": [{"player": "ada", "attempts_used": 1, "sealed": [
                {"id": sealed["id"], "ended": TEXT},
                {"id": void["id"], "ended": TEXT, "void": true},
            ]}],
            "decisions": [{"kind": "void", "at": TEXT}],
        }),
    );
}

#[test]
fn rank_gives_an_exports_reasons() {
    let Played { server, sandbox, token, .. } = Played::new();
    let play = || server.start_attempt("cup", &token).0.finish().1;
    play();
    sandbox.run("contest void cup ada 2 --why outage").exits(0);
    sandbox.run("contest disqualify cup ada --why engine").exits(0);
    sandbox.run("contest export cup results").exits(0);
    sandbox.write("results/games/later.r2048", server.get(&text(&play()["file"])).1);
    let mut rows = sandbox.run("rank results --json").exits(0).rows();
    rows.sort_by_key(|row| row["referee"]["attempt"].as_u64());
    let reasons: Vec<_> = rows.iter().map(|row| &row["reason"]).collect();
    assert_eq!(reasons, ["disqualified", "void", "unlisted"]);
}

#[test]
fn bot_in_a_contest() {
    let Played { server, sandbox, token, .. } = Played::new();
    let bot = format!("bot --contest http://{}/c/cup#{token} --json -o games", server.address);
    let row = sandbox.run(&bot).exits(0).row();
    assert_shape(
        &row,
        json!({
            "seed": null, "score": NUMBER, "moves": NUMBER, "max_tile": NUMBER, "seconds": NUMBER,
            "ending": "over", "reason": TEXT, "attempt": 2, "id": TEXT,
            "referee": {"key": server.key, "contest": "cup", "player": "ada", "attempt": 2},
        }),
    );
    let file = text(&row["file"]);
    let commitment = file.strip_prefix("games/cup-2-").and_then(|rest| rest.strip_suffix(".r2048"));
    assert_eq!(commitment.map(str::len), Some(12), "{file}");

    // Running out of attempts fails only a run that sealed no game.
    sandbox.run(&format!("{bot} --games 5")).exits(0);
    sandbox.run(&bot).exits(2);
}

#[test]
fn share_to_a_site_and_uploads_list() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let share = |game: &str| sandbox.feed(&format!("share - --to http://{}", server.address), game);
    let id = "24c38b640dc2097525cdcfd1b6973bbe";
    let link = format!("http://{}/g/{id}", server.address);
    assert_eq!(share("seed: 42\nplayer: ada\nLDRU").exits(0).out, format!("{link}\n"));
    share("seed: 42\nscore: 13\nLDRU").exits(1);
    assert_eq!(sandbox.run(&format!("show {link}#3 --json")).exits(0).row()["move"], 3);
    assert_shape(
        &sandbox.run("uploads list --json").exits(0).row(),
        json!({"id": id, "uploaded": TEXT, "player": "ada", "score": 12, "bytes": NUMBER}),
    );

    sandbox.run(&format!("uploads remove {link}")).exits(0);
    let gone = sandbox.run(&format!("verify {link} --json")).exits(2).row();
    assert_shape(&gone, json!({"status": "unread", "error": {"kind": "io"}}));
}
