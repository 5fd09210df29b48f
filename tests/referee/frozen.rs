//! The files in `tests/frozen/referee-v1`. Every release must open them in full, and they are never
//! regenerated.
//!
//! The key in it was made for these files, and seals nothing else.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use replay2048_analysis::tables::Cache;
use replay2048_contest::protocol::{Reply, Request};
use replay2048_record::Source;
use serde_json::{Value, json};

use crate::rig::Server;
use crate::sandbox::{Sandbox, columns};

const KEY: &str = "6454ff3dba11af757942cdb823b911d55c125e0cb063e2f27bc66bcde796fff8";
const ID: &str = "af001956738ff74e1ccab508bb588293";
const SET: &str = "referee-v1";

fn frozen(set: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(set)
}

/// Copies a frozen set into a sandbox, with its data folder at the default place.
pub(crate) fn copy_of_frozen(set: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in Source::folder(frozen(set)) {
        let name = file.name().strip_prefix(frozen(set)).unwrap().to_str().unwrap();
        sandbox.write(&name.replace("data/", "home/referee/"), std::fs::read(file.name()).unwrap());
    }
    for folder in ["home/tables", "home/referee/tables"] {
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
        std::os::unix::fs::symlink(table_3x3(), sandbox.path(folder).join("3x3.table")).unwrap();
    }
    sandbox
}

/// The frozen contests are on 3x3, whose standings need its table. It is slow to build, so the tests
/// share one.
fn table_3x3() -> &'static Path {
    static TABLE: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
        Cache::at(&folder).exact("3x3".parse().unwrap(), |_| ControlFlow::Continue(())).unwrap();
        folder.join("3x3.table")
    });
    &TABLE
}

/// The checksum of all the files, and their number.
pub(crate) fn fingerprint(set: &str) -> (u32, usize) {
    let files = Source::folder(frozen(set));
    let files: Vec<_> = files.iter().map(|file| std::fs::read(file.name()).unwrap()).collect();
    (crc32fast::hash(&files.concat()), files.len())
}

#[test]
fn the_files_are_untouched() {
    assert_eq!(fingerprint(SET), (0x0f0a20b1, 12));
}

#[test]
fn the_sealed_game_verifies_in_each_format() {
    let sandbox = copy_of_frozen(SET);
    for format in ["r2048", "txt", "json", "code"] {
        let row = sandbox.run(&format!("verify sealed.{format} --json")).exits(0).row();
        let referee = json!({"key": KEY, "contest": "spring", "player": "Zoë", "attempt": 1, "ending": "over",
            "started": "2026-12-25T13:05:48.962Z", "ended": "2026-12-25T13:05:49.075Z"});
        assert_eq!(json!([row["id"], row["score"], row["referee"]]), json!([ID, 248, referee]));
    }
}

#[test]
fn the_commands_name_the_key_and_say_when_the_seal_is_lost() {
    let sandbox = copy_of_frozen(SET);
    let without_key = sandbox.run("verify sealed.r2048").exits(0);
    assert!(without_key.out.contains(KEY) && without_key.err.contains("anyone can make a key"));
    assert_eq!(
        sandbox.run(&format!("verify sealed.r2048 --referee {KEY} --contest spring")).exits(0).err,
        ""
    );
    for command in ["verify", "verify --json", "rank"] {
        let keyless = sandbox.run(&format!("{command} sealed.r2048 --contest spring")).exits(3);
        assert!(keyless.err.contains("--referee KEY"), "{keyless:#?}");
    }
    sandbox.run(&format!("rank sealed.r2048 --contest spring --referee {KEY}")).exits(0);
    for (arguments, kind) in [
        (format!("sealed.r2048 --referee {}", "0".repeat(64)), "wrong_referee"),
        ("sealed.r2048 --contest autumn".into(), "wrong_contest"),
        (format!("replays/tiny.r2048 --referee {KEY}"), "not_refereed"),
    ] {
        assert_eq!(
            sandbox.run(&format!("verify --json {arguments}")).exits(1).row()["error"]["kind"],
            kind
        );
        let exit = if arguments.contains("--referee") { 0 } else { 3 };
        assert_eq!(
            sandbox.run(&format!("rank --json {arguments}")).exits(exit).row()["reason"],
            kind
        );
    }
    sandbox.run("convert sealed.r2048 cut.r2048 --range ..39").fails(0, "the referee's seal");
    assert_eq!(sandbox.run("verify cut.r2048 --json").exits(3).row()["referee"], Value::Null);
}

#[test]
fn the_data_folder_and_its_export_give_their_standings() {
    let sandbox = copy_of_frozen(SET);
    for command in [
        "contest standings spring --json".into(),
        format!("contest check export --json --referee {KEY}"),
    ] {
        assert_eq!(
            columns(
                &sandbox.run(&command).exits(0).rows(),
                &["rank", "player", "score", "attempts_used", "disqualified"]
            ),
            json!([[1, "Zoë", 350, 2, null], [null, "bo", 54, 1, "two invitations"]])
        );
    }
    sandbox.run("contest export spring again").exits(0);
    assert_eq!(sandbox.read("again/games/bo-1.r2048"), sandbox.read("export/games/bo-1.r2048"));
}

#[test]
fn the_attempt_under_way_goes_on_with_its_token() {
    let sandbox = copy_of_frozen(SET);
    let server = Server::start(&sandbox);
    let (mut cy, game) = server.hello("endless", "1c3c9232cbdfc520014daf48d04ddb39");
    assert_eq!((server.key.as_str(), game["moves"].as_array().unwrap().len()), (KEY, 12));
    assert_eq!(server.get(&format!("/g/{ID}")).0, 200);
    cy.step();
    assert_eq!(server.verify(&sandbox, &cy.resign())["moves"], 13);
}

/// A client written for these messages must keep working: its requests are still read, and each
/// reply still has every key that it had.
#[test]
fn each_message_keeps_every_key() {
    for (index, line) in
        std::fs::read_to_string(frozen(SET).join("messages.txt")).unwrap().lines().enumerate()
    {
        let original: Value = serde_json::from_str(line).unwrap();
        let written = match index {
            ..5 => json!(Request::parse(line).unwrap()),
            _ => {
                // `sealed` has since gained the key `page`.
                let mut reply = original.clone();
                reply["page"] = "/g/24".into();
                json!(serde_json::from_str::<Reply>(&reply.to_string()).unwrap())
            }
        };
        assert!(
            original.as_object().unwrap().iter().all(|(key, value)| written[key] == *value),
            "{line}"
        );
    }
}
