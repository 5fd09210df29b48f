//! A club's data folder, its backup, its exports and a member's library, in
//! `tests/frozen/referee-v3`. Every release must open them in full, and they are never regenerated.
//! `browser.json` is read by `tests/browser/play-stored.test.js`.
//!
//! Rounds open, windows close and guests lapse as time passes, so each server here runs on a test's
//! clock. Flags and accuracies are left out, since a later engine may judge otherwise.
//!
//! The key, the tokens and the password were made for these files, and open nothing else.

use std::fs;
use std::time::Duration;

use replay2048_record::{Library, Moment};
use replay2048_referee::client::{Entrant, Event, Session};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::frozen::{copy_of_frozen, fingerprint};
use crate::in_process::{DAY, InProcess, MINUTE, TestClock};
use crate::rig::{Site, eventually, text};
use crate::sandbox::{Sandbox, columns};

const SET: &str = "referee-v3";
const KEY: &str = "a0c7ca6b86473d52e8fbb73c41aacfe1a65b4d4fa3714420fc4a375b98a72e98";
/// Three minutes after the server stopped.
const SOON_AFTER: &str = "2026-12-31T16:40:00.000Z";
/// Where the server listened. The names of the library's files depend on it.
const ADDRESS: &str = "127.0.0.1:21748";

// The tokens of the links from the organiser. Ada was added as Adda.
const ZOE: &str = "c8ead0e149761a5f6987a4244feeaa02";
const ADA: &str = "1c04f482fd55dd326bab59e263e276ca";
const BO: &str = "597072fd94c5c7755ba96afa09e61de0";
const CY: &str = "58c8094795daf04e4f25bbdacf6d4118";
const DI: &str = "00c32211f94a01b8e0067ab5c1a70fc3";
const CY_BEFORE_RELINK: &str = "217bc616b797c75964324d3ae2a51c05";
const REMOVED: &str = "ce52040554e9c127d3210adcdac2b6f4";

const ZOES_PHONE: &str = "c62ab13a980fa6fce01f49521edbb0f4";
const ZOES_LINK_FOR_A_DEVICE: &str = "abfc27deb29e8ea8dd319d62d82f84c1";
/// She joined by herself, and has not played.
const FAY: &str = "aa49b19e0ab5efad21fda6d023160b42";
const GUEST: &str = "2d31f57331ecdb06b936e43b0f0333f4";

/// The library sent this before it signed in, so only the token in `uploads` can change it.
const UNSIGNED_UPLOAD: &str = "24c38b640dc2097525cdcfd1b6973bbe";
/// The same game, which Ada then sent under her own name.
const ADAS_UPLOAD: &str = "24c38b640dc2097525cdcfd1b6973bbe1abe62fb";
const DIS_HISTORY: &str = "661a81a109c355914f57f89108913e9f";

fn serve(sandbox: &Sandbox) -> (InProcess, TestClock) {
    let clock = TestClock::at(SOON_AFTER.parse().unwrap());
    (InProcess::start(sandbox, &clock), clock)
}

fn get(site: &Site, path: &str, token: &str) -> Value {
    site.send(&format!("GET {path}"), token, Value::Null).json()
}

fn status(site: &Site, path: &str, token: &str) -> u16 {
    site.send(&format!("GET {path}"), token, Value::Null).status
}

/// Sends a POST request until the answer is no longer 202.
fn post(site: &Site, path: &str, token: &str, body: Value) -> Value {
    let send = || site.send(&format!("POST {path}"), token, body.clone());
    eventually(|| Some(send()).filter(|answer| answer.status != 202)).json()
}

/// The values of these keys in an object.
fn values(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| object[key].clone()).collect()
}

#[track_caller]
fn table(rows: &Value, keys: &[&str]) -> Value {
    columns(rows.as_array().unwrap_or_else(|| panic!("{rows}")), keys)
}

fn read_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

/// Asserts that every frozen value is still there. A later release may add keys and later rows.
#[track_caller]
fn assert_holds(today: &Value, frozen: &Value) {
    match frozen {
        Value::Object(keys) => {
            keys.iter().for_each(|(key, value)| assert_holds(&today[key], value));
        }
        Value::Array(rows) => {
            rows.iter().enumerate().for_each(|(index, row)| assert_holds(&today[index], row));
        }
        _ => assert_eq!(today, frozen),
    }
}

/// Bo played these for Blue, and has since moved to Red.
fn assert_cup(players: &Value, teams: &Value) {
    assert_eq!(
        table(players, &["rank", "player", "team", "score", "attempts_used", "disqualified"]),
        json!([
            [1, "Zoë", "Red", 60, 2, null],
            [2, "Bo", "Blue", 40, 1, null],
            [3, "Ada", "Red", 34, 1, null],
            [4, "Eve", null, 18, 1, null],
            [null, "Cy", "Blue", 60, 1, "used an engine"],
        ])
    );
    assert_eq!(
        table(teams, &["rank", "team", "score", "players"]),
        json!([[1, "Red", 94, ["Zoë", "Ada"]], [2, "Blue", 40, ["Bo"]]])
    );
}

fn assert_season(players: &Value, teams: &Value) {
    assert_eq!(
        table(players, &["rank", "player", "member", "points", "rounds"]),
        json!([
            [1, "Zoë", "f841aa8c6b811f0b", 20, 3],
            [2, "Bo", "b91e7e0c3ddb1ab3", 16, 3],
            [3, "Ada", "fc9a40c434817fb5", 6, 2],
            [4, "Cy", "1d9c0fd115e47c80", 3, 1],
        ])
    );
    assert_eq!(
        table(&players[1]["results"], &["round", "rank", "points", "dropped"]),
        json!([[1, 3, 3, true], [2, 1, 10, false], [3, 2, 6, false]])
    );
    assert_eq!(table(teams, &["rank", "team", "points"]), json!([[1, "Red", 20], [2, "Blue", 16]]));
}

/// What the data folder and the backup must both give.
fn assert_results(sandbox: &Sandbox, site: &Site) {
    let api = |path: &str| site.get_json(&format!("/api/{path}"));
    assert_eq!(
        values(&api("club"), &["name", "about", "joining", "uploads", "key"]),
        json!(["Riverside 2048", "We play on Mondays.", "open", "anyone", KEY])
    );
    assert_cup(&api("contests/cup/standings"), &api("contests/cup/teams"));
    assert_season(&api("series/blitz/standings"), &api("series/blitz/teams"));

    let cup = read_json(sandbox, "export/contest.json");
    assert_holds(&api("contests/cup"), &cup["terms"]);
    assert_holds(&api("contests/cup/decisions"), &cup["decisions"]);
    assert_holds(&api("series/blitz"), &read_json(sandbox, "season/series.json")["series"]);

    assert_eq!(
        table(&api("leaderboards/4x4"), &["rank", "player", "score"]),
        json!([[1, "Bo", 252], [2, "Zoë", 240], [3, "Ada", 100], [4, "Cy", 36]])
    );
    let sizes = &api("players/Zo%C3%AB")["sizes"];
    assert_eq!(
        table(sizes, &["size", "games", "best_score"]),
        json!([["4x4", 14, 240], ["3x4", 2, 76]])
    );
    assert_eq!(sizes[0]["rating"].as_f64().map(f64::round), Some(-2933.0));
}

/// Who must get in, and who must not, in both the data folder and the backup.
fn assert_sign_ins(site: &Site) {
    let accounts = [ZOE, ZOES_PHONE, ADA, BO, CY, DI, FAY, GUEST].map(|token| {
        assert_eq!(status(site, "/api/me", token), 200, "{token}");
        get(site, "/api/me", token)
    });
    assert_eq!(
        columns(&accounts, &["player", "team", "has_password"]),
        json!([
            ["Zoë", "Red", true],
            ["Zoë", "Red", true],
            ["Ada", "Red", false],
            ["Bo", "Red", false],
            ["Cy", "Blue", false],
            ["Di", null, false],
            ["Fay", null, false],
            [null, null, false],
        ])
    );
    assert_eq!(
        table(&accounts[1]["devices"], &["id", "added", "current"]),
        json!([[1, "2026-12-31T16:36:09.381Z", false], [10, "2026-12-31T16:36:56.250Z", true]])
    );
    assert_eq!(accounts[1]["devices"][1]["label"], "Phone");
    assert_eq!([CY_BEFORE_RELINK, REMOVED].map(|token| status(site, "/api/me", token)), [401; 2]);

    let sign_in = |body| post(site, "/api/session", "", body)["player"].take();
    assert_eq!(sign_in(json!({"player": "Zoë", "password": "correct horse"})), "Zoë");
    assert_eq!(sign_in(json!({"player": "Zoë", "password": "another horse"})), Value::Null);
    assert_eq!(sign_in(json!({"token": ADA})), "Ada");
}

#[test]
fn the_files_are_untouched() {
    assert_eq!(fingerprint(SET), (0x0dc85119, 30));
}

#[test]
fn the_data_folder_has_its_terms_decisions_and_results() {
    let sandbox = copy_of_frozen(SET);
    assert_results(&sandbox, &serve(&sandbox).0);
}

#[test]
fn the_links_the_devices_and_the_password_sign_in() {
    let sandbox = copy_of_frozen(SET);
    let (server, _) = serve(&sandbox);
    assert_sign_ins(&server);
    let uses = [(); 2]
        .map(|()| post(&server, "/api/session", "", json!({"token": ZOES_LINK_FOR_A_DEVICE})));
    assert_eq!(columns(&uses, &["player"]), json!([["Zoë"], [null]]));
}

#[test]
fn the_organiser_gets_the_same_links_and_the_first_roster_adds_no_one() {
    let sandbox = copy_of_frozen(SET);
    sandbox.write("roster.txt", "Name\nZoë\nAdda\nBo\nCy\nRude\nDi\n");
    sandbox.run("member add --from roster.txt").exits(0);
    let mut links = sandbox.run("member links --json").exits(0).rows();
    links.sort_by_key(|row| text(&row["player"]));
    assert_eq!(
        columns(&links, &["player", "token"]),
        json!([["Ada", ADA], ["Bo", BO], ["Cy", CY], ["Di", DI], ["Zoë", ZOE]])
    );
    sandbox.run("contest reopen cup --lasts 1d").exits(0);
    assert_eq!(
        values(&sandbox.run("contest invite cup Eve --json").exits(0).row(), &["token", "status"]),
        json!(["eb39d78532642a672fe9dd1572ac6a48", "unchanged"])
    );
}

#[test]
fn the_exports_check_and_the_data_folder_gives_them_again() {
    let sandbox = copy_of_frozen(SET);
    sandbox.run("contest export cup new-export --review none").exits(0);
    sandbox.run("series export blitz new-season --review none").exits(0);
    let check = |folder: &str| {
        ["", "--teams"].map(|option| {
            let line = format!("contest check {folder} --referee {KEY} --review none --json");
            Value::from(sandbox.run(&format!("{line} {option}")).exits(0).rows())
        })
    };
    for prefix in ["", "new-"] {
        let [players, teams] = check(&format!("{prefix}export"));
        assert_cup(&players, &teams);
        let [players, teams] = check(&format!("{prefix}season"));
        assert_season(&players, &teams);
    }
    // These list the void attempt, the removed player and the name that Ada played under.
    for folder in ["export", "season/blitz-1", "season/blitz-2", "season/blitz-3"] {
        let players = |prefix| {
            read_json(&sandbox, &format!("{prefix}{folder}/contest.json"))["players"].take()
        };
        assert_holds(&players("new-"), &players(""));
    }
}

#[test]
fn the_private_attempt_goes_on_until_its_window_closes() {
    let sandbox = copy_of_frozen(SET);
    let (server, clock) = serve(&sandbox);
    assert_eq!(["", BO].map(|token| status(&server, "/api/contests/inner", token)), [404, 200]);
    let (mut bo, game) = server.hello("inner", BO);
    assert_eq!((game["moves"].as_array().unwrap().len(), &game["score"]), (7, &json!(8)));
    assert!(text(&game["window_closes"]).starts_with("2026-12-31T18:36:5"), "{game}");
    let dealt = bo.step();
    assert_eq!(dealt["move"], 8);

    // Bo's connection may not outlast the step of the clock.
    drop(bo);
    clock.advance(120 * MINUTE);
    let file = format!("GET /api/games/{}.r2048", text(&game["commitment"]));
    let sealed = eventually(|| {
        Some(server.send(&file, BO, Value::Null)).filter(|answer| answer.status == 200)
    });
    let row = sandbox.feed(&format!("verify - --json --referee {KEY}"), sealed.body).exits(0).row();
    assert_eq!(
        json!([row["moves"], row["score"], row["referee"]["ending"]]),
        json!([8, dealt["score"], "closed"])
    );
    assert_eq!(server.hello("inner", ZOE).1["kind"], "no_attempts");
}

#[test]
fn months_later_the_series_have_gone_on_and_only_the_unused_have_lapsed() {
    let sandbox = copy_of_frozen(SET);
    // Opening the folder makes the rounds that are due by the system's clock, so this is after that too.
    let later = Moment::now().max(SOON_AFTER.parse().unwrap()).after(200 * DAY);
    let server = InProcess::start(&sandbox, &TestClock::at(later));
    let next_daily = eventually(|| {
        let next: Moment = text(&server.get_json("/api/series/daily")["next"]).parse().unwrap();
        (next > later).then_some(next)
    });
    assert!(next_daily <= later.after(DAY), "{next_daily}");
    assert_eq!(
        values(&server.get_json("/api/series/weekly"), &["round", "next"]),
        json!([20, null])
    );
    // The weekly keeps to 18:00 in Berlin when summer time begins.
    let rounds = [13, 14].map(|round| server.get_json(&format!("/api/contests/weekly-{round}")));
    assert_eq!(
        columns(&rounds, &["opens", "size"]),
        json!([["2027-03-22T17:00:00.000Z", "3x4"], ["2027-03-29T16:00:00.000Z", "3x4"]])
    );
    assert_eq!(
        table(&server.get_json("/api/series/weekly/standings"), &["player", "points"]),
        json!([["Cy", 1]])
    );
    assert_results(&sandbox, &server);

    // A visit with Fay's token would keep her, so this asks for her page.
    eventually(|| (server.get("/api/players/Fay").0 == 404).then_some(()));
    assert_eq!([GUEST, FAY, DI].map(|token| status(&server, "/api/me", token)), [401, 401, 200]);
}

#[test]
fn the_guest_keeps_their_game_when_they_take_a_name() {
    let sandbox = copy_of_frozen(SET);
    let (server, _) = serve(&sandbox);
    assert_eq!(server.send("PATCH /api/me", GUEST, json!({"player": "Gus"})).status, 200);
    assert_eq!(
        table(&server.get_json("/api/players/Gus/games"), &["id", "contest", "score"]),
        json!([["6090de61f0b78b5328e9247e9ab3693f", "lobby", 52]])
    );
}

#[test]
fn the_puzzles_keep_their_progress() {
    let sandbox = copy_of_frozen(SET);
    let (server, clock) = serve(&sandbox);
    assert_eq!(
        values(
            &post(&server, "/api/me/puzzles/next", DI, Value::Null)["puzzle"],
            &["id", "game", "move", "played", "board"]
        ),
        json!([
            3,
            DIS_HISTORY,
            268,
            "D",
            [[2, 4, 0, 4], [16, 32, 16, 4], [2, 128, 64, 32], [256, 2, 4, 16]]
        ])
    );
    let answer = |id: u32, direction: &Value| {
        post(&server, &format!("/api/me/puzzles/{id}"), DI, json!({"direction": direction}))
    };
    // Di solved the first and missed the second. Neither is due, so these answers change nothing.
    let (solved, missed) = (answer(1, &json!("D")), answer(2, &json!("L")));
    assert_eq!(solved["due"], "2027-01-01T16:36:57.724Z");
    assert_eq!(missed["due"], "2026-12-31T16:46:57.969Z");

    // A second right answer in a row earns three days, where a first earns one.
    clock.advance(DAY);
    assert_eq!(answer(1, &solved["position"]["best"])["due"], "2027-01-04T16:40:00.000Z");
}

#[test]
fn the_backup_restores_the_club_and_stops_its_attempts() {
    let sandbox = copy_of_frozen(SET);
    // The backup is zipped only to keep the repository small.
    let archive = fs::File::open(sandbox.path("backup.zip")).unwrap();
    zip::ZipArchive::new(archive).unwrap().extract(sandbox.path("")).unwrap();
    // With no key or database left, everything has to come from the backup.
    fs::remove_dir_all(sandbox.path("home/referee")).unwrap();
    sandbox.run("restore referee.backup").exits(0);

    let (server, _) = serve(&sandbox);
    assert_results(&sandbox, &server);
    assert_sign_ins(&server);
    assert_eq!(
        table(&get(&server, "/api/contests/inner/standings", BO), &["player", "score"]),
        json!([["Zoë", 40], ["Bo", 8]])
    );
    assert_eq!(
        table(&get(&server, "/api/contests/inner/decisions", BO), &["kind", "backup", "stopped"]),
        json!([["restore", "2026-12-31T16:37:08.096Z", 1]])
    );
}

/// A library with Ada's files in it.
fn adas_home(club: &Sandbox) -> Sandbox {
    let home = Sandbox::new();
    fs::rename(club.path("client"), home.path("home")).unwrap();
    home
}

#[test]
fn the_library_is_signed_in_and_resumes_its_attempt_at_the_referees_new_address() {
    let sandbox = copy_of_frozen(SET);
    let ((server, _), home) = (serve(&sandbox), adas_home(&sandbox));
    // This is what Ada had seen of her first attempt, when the organiser restored a backup.
    let lost = "home/contests/lobby-d52340269cb12fa9/lost-80683d91cf52.r2048";
    assert_eq!(
        values(&home.run(&format!("verify {lost} --json")).exits(3).row(), &["id", "score"]),
        json!(["7cb6e5c27d9511c5f041c9ee04a0c116", 16])
    );

    let entrant = Entrant::new(format!("http://{}/c/lobby", server.address).parse().unwrap());
    let mut ada = Session::join(&entrant, &Library::at(home.path("home"))).unwrap();
    let next = |ada: &mut Session| eventually(|| ada.next_event(Duration::from_secs(1)).unwrap());
    // A notice would come first if the nonce, or any move that was seen, had not been read.
    let Event::Game(game) = next(&mut ada) else { panic!("the game comes first") };
    assert_eq!(
        (game.info.player.as_str(), game.info.attempt, game.log.moves().len()),
        ("Ada", 2, 6)
    );
    ada.resign();
    let Event::Sealed(receipt) = next(&mut ada) else { panic!("the seal comes next") };
    assert_eq!(receipt.game.score(), 16);
    assert_eq!(
        values(&home.run("sign-in --json").exits(0).row(), &["key", "club", "member"]),
        json!([KEY, "Riverside 2048", "fc9a40c434817fb5"])
    );
}

#[test]
fn each_upload_has_its_sender_and_the_library_can_withdraw_its_own() {
    let sandbox = copy_of_frozen(SET);
    assert_eq!(
        columns(
            &sandbox.run("uploads list --json").exits(0).rows(),
            &["id", "uploaded", "player", "score", "sender"]
        ),
        json!([
            [UNSIGNED_UPLOAD, "2026-12-31T16:36:09.486Z", "Anon", 12, null],
            [ADAS_UPLOAD, "2026-12-31T16:36:09.571Z", "Ada", 12, "Ada"],
            [DIS_HISTORY, "2026-12-31T16:36:56.428Z", null, 4892, "Di"],
        ])
    );
    let ((server, _), home) = (serve(&sandbox), adas_home(&sandbox));
    assert_eq!(server.get_json(&format!("/g/{ADAS_UPLOAD}.json"))["note"], "mine");

    // A token's file is named after the upload's link, and this server has another port.
    let [old, new] = [ADDRESS, &server.address].map(|address| {
        let hash = Sha256::digest(format!("http://{address}/g/{UNSIGNED_UPLOAD}"));
        home.path(&format!("home/uploads/{}.json", hex::encode(&hash[..8])))
    });
    fs::rename(old, new).unwrap();
    for key in [UNSIGNED_UPLOAD, ADAS_UPLOAD] {
        home.run(&format!("share --withdraw http://{}/g/{key}", server.address)).exits(0);
    }
    assert_eq!(sandbox.run("uploads list --json").exits(0).row()["id"], DIS_HISTORY);
}
