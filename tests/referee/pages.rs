//! The site's pages as they are served and exported. `tests/browser` tries them in browsers.

use serde_json::json;

use crate::rig::{Server, cup, database, eventually, text};
use crate::sandbox::Sandbox;

const MARKUP: &str = "<img src=x>\"'&";
const ESCAPED: &str = "&#60;img src=x&#62;&#34;&#39;&#38;";

#[track_caller]
fn page(server: &Server, path: &str) -> String {
    let (status, body) = server.get(path);
    assert_eq!(status, 200, "{path}");
    String::from_utf8(body).unwrap()
}

/// Waits for a page to contain `words`, since the list of who is playing may be a moment behind.
fn page_with(server: &Server, path: &str, words: &str) -> String {
    eventually(|| Some(page(server, path)).filter(|page| page.contains(words)))
}

fn file(sandbox: &Sandbox, path: &str) -> String {
    String::from_utf8(sandbox.read(path)).unwrap()
}

fn values<'a>(page: &'a str, before: &str) -> Vec<&'a str> {
    page.split(before).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn players(page: &str) -> Vec<&str> {
    values(page, "<tbody data-key=\"")
}

/// Enters `p1` to `pN` in `cup`, ranked in that order, with that many flagged games each.
fn add_players(sandbox: &Sandbox, players: u32, games: u32) {
    let fill = format!(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {players})
         INSERT INTO players (id, contest, name, shape_key, token_hash, is_invited, is_listed)
         SELECT i, (SELECT id FROM contests WHERE name = 'cup'), 'p' || i, i, randomblob(32), 1, 1 FROM n;
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {games})
         INSERT INTO attempts (player, number, secret, nonce, commitment, started, is_bot, ending, ended, score, game_id, findings)
         SELECT id, i, randomblob(32), randomblob(16), randomblob(32), 0, 0, 'over', 1, 100000 - id,
             lower(hex(randomblob(16))), '[[\"lucky\", \"its spawns were kind\"]]' FROM players, n;
         INSERT INTO first_seals SELECT game_id, id FROM attempts;
         UPDATE referee SET rankings_version = 0"
    );
    database(sandbox).execute_batch(&fill).unwrap();
}

#[test]
fn names_reasons_and_searches_stay_text() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "--open-entry", "ada");
    let server = Server::start(&sandbox);
    let mut player = server.connect();
    player.ask(json!({"type": "hello", "version": 1, "contest": "cup", "player": MARKUP}));
    let commitment = text(&player.start()["commitment"]);
    let mut pages =
        vec![page_with(&server, "/contests", "Watch<"), page(&server, &format!("/w/{commitment}"))];
    player.resign();
    let why = format!("{MARKUP}\u{202e}\u{1b}\nend");
    let decide = sandbox.command(&["contest", "disqualify", "cup", MARKUP, "--why", &why]).status();
    assert!(decide.unwrap().success());
    sandbox.run("contest export cup out").exits(0);

    pages.push(page_with(&server, "/c/cup", &format!("{ESCAPED}�� end")));
    pages.push(page(&server, "/c/cup?find=%3Cimg+src%3Dx%3E%22%27%26%E2%80%AE"));
    pages.push(file(&sandbox, "out/index.html"));
    for page in pages {
        assert!(page.contains(ESCAPED), "{page}");
        assert!(!page.contains("<img") && !page.contains(['\u{202e}', '\u{1b}']), "{page}");
    }
}

#[test]
fn ten_thousand_entrants_come_a_page_at_a_time_and_can_be_found() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    add_players(&sandbox, 10_000, 1);
    let server = Server::start(&sandbox);
    let ends = |query: &str| {
        let page = page(&server, &format!("/c/cup{query}"));
        assert!(page.len() < 60_000, "even uncompressed");
        let players = players(&page);
        format!("{} from {} to {}", players.len(), players[0], players[players.len() - 1])
    };
    for first in ["", "?page=1", "?page=0", "?page=-3", "?page=x&find=+&%ff"] {
        assert_eq!(ends(first), "25 from p1 to p25");
    }
    assert_eq!(ends("?page=2"), "25 from p26 to p50");
    assert_eq!(ends("?page=999999"), "25 from p9976 to p10000");
    assert_eq!(ends("?find=P999"), "11 from p999 to p9999");
    assert_eq!(ends("?player=p999"), "1 from p999 to p999");
    assert_eq!(ends("?find=p99&page=5"), "11 from p9989 to p9999");

    let found = page(&server, "/c/cup?find=p99&page=2");
    assert!(found.contains("Found 111 players") && found.contains(">9,914<"), "the rank is kept");
    assert_eq!(values(&found, "rel=\"next\" href=\""), ["?find=p99&#38;page=3"]);
    assert!(page(&server, "/c/cup?find=q").contains("No one of that name"));
}

#[test]
fn a_long_row_is_cut_short_with_a_link_to_all_of_it() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup --count mean:12").exits(0);
    add_players(&sandbox, 1, 13);
    sandbox.run(&format!("contest disqualify cup p1 --why {}end", "é".repeat(300))).exits(0);
    let server = Server::start(&sandbox);
    let shown = |page: &str| {
        let links = values(page, "href=\"../g/");
        let to_flags = links.iter().filter(|link| link.ends_with("#flags")).count();
        (links.len() - to_flags, to_flags, page.contains("éend"), page.contains("\"?player=p1\""))
    };
    let brief = page(&server, "/c/cup");
    assert_eq!(shown(&brief), (5, 5, false, true));
    assert!(brief.contains("attempt 1: its spawns were kind.") && brief.contains("never proof"));
    assert_eq!(shown(&page(&server, "/c/cup?player=p1")), (12, 12, true, false));
}

#[test]
fn each_score_links_to_its_own_game() {
    let sandbox = Sandbox::new();
    // There are so few games of no moves on this board that some must share an id.
    let names: Vec<_> = (0..25).map(|number| format!("p{number:02}")).collect();
    let tokens = cup(&sandbox, "--size 2x2", &names.join(" "));
    let server = Server::start(&sandbox);
    for token in &tokens {
        server.start_attempt("cup", token).0.resign();
    }
    let standings = page(&server, "/c/cup");
    let keys = values(&standings, "href=\"../g/");
    assert_eq!(keys.len(), names.len());
    for (key, name) in keys.iter().zip(&names) {
        assert!(page(&server, &format!("/g/{key}.txt")).contains(name));
    }
}

#[test]
fn standings_have_a_game_as_soon_as_it_is_sealed() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    assert!(page(&server, "/c/cup").contains("No one has played yet"));
    let id = text(&server.start_attempt("cup", &tokens[0]).0.resign()["id"]);
    assert_eq!(values(&page(&server, "/c/cup"), "href=\"../g/"), [id]);
}

#[test]
fn open_contests_are_listed_first() {
    let sandbox = Sandbox::new();
    for terms in ["over", "later --opens +9d", "soon --opens +1h", "now --closes +2910m"] {
        sandbox.run(&format!("contest new {terms} --members")).exits(0);
    }
    sandbox.run("contest new unlisted").exits(0);
    sandbox.run("contest close over").exits(0);
    let server = Server::start(&sandbox);
    assert_eq!(values(&page(&server, "/"), "href=\"c/"), ["now", "daily-1"]);
    let front = page(&server, "/contests");
    assert_eq!(
        values(&front, "href=\"c/"),
        ["now", "daily-1", "lobby", "free-3x4", "free-3x3", "free-2x4", "soon", "later", "over"]
    );
    assert!(front.contains(&server.key) && front.contains(">2\u{a0}d 0\u{a0}h<"), "{front}");
}

#[test]
fn an_exports_files_have_names_that_any_host_keeps() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "张伟 章伟 _ada .bo"), Server::start(&sandbox));
    for token in &tokens {
        server.start_attempt("cup", token).0.resign();
    }
    sandbox.run("contest export cup out").exits(0);
    for stem in ["zhang-wei-p1", "zhang-wei-p2", "ada-p3", "bo-p4"] {
        assert!(sandbox.path(&format!("out/games/{stem}-1.r2048")).is_file(), "{stem}");
        assert!(file(&sandbox, "out/index.html").contains(&format!("\"pages/{stem}-1.html\"")));
    }
    sandbox.run(&format!("contest check out --referee {}", server.key)).exits(0);
}

#[test]
fn an_export_has_a_page_for_each_game_that_counts_even_over_an_earlier_one() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--size 3x4", "ada Bo"), Server::start(&sandbox));
    let pages = || {
        let files = sandbox.path("out/pages").read_dir().unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
        names.sort();
        names
    };
    for token in &tokens {
        server.start_attempt("cup", token).0.resign();
    }
    sandbox.run("contest export cup out").exits(0);
    assert_eq!(pages(), ["ada-1.html", "bo-p2-1.html"]);
    assert!(file(&sandbox, "out/index.html").contains("Not final"));

    sandbox.write("out/pages/photos-2026.html", "the organiser's own");
    server.start_attempt("cup", &tokens[1]).0.finish();
    sandbox.run("contest disqualify cup ada --why mistake").exits(0);
    sandbox.run("contest reinstate cup ada").exits(0);
    sandbox.run("contest close cup").exits(0);
    sandbox.run("contest export cup out --force").exits(0);
    assert_eq!(pages(), ["ada-1.html", "bo-p2-2.html", "photos-2026.html"]);
    let check = sandbox.run("contest check out").exits(3);
    assert_eq!(check.out, sandbox.run("contest standings cup").out);

    let index = file(&sandbox, "out/index.html");
    assert_eq!(players(&index), ["Bo", "ada"]);
    let command = format!("replay2048 contest check . --referee {}", server.key);
    for words in ["Final standings", "<bdi>mistake</bdi>", "was reinstated", &command] {
        assert!(index.contains(words), "{words}");
    }
    let game = file(&sandbox, "out/pages/bo-p2-2.html");
    assert!(game.contains("\"../games/bo-p2-2.r2048\""));
    for (folder, page) in [("out", index), ("out/pages", game)] {
        assert!(page.contains("Content-Security-Policy") && !page.contains("type=\"module\""));
        let links = [values(&page, " href=\""), values(&page, " src=\"")].concat();
        for link in
            links.iter().filter(|link| !link.starts_with(['#']) && !link.starts_with("data:"))
        {
            let path = sandbox.path(&format!("{folder}/{link}"));
            assert!(path.is_file(), "{link}");
        }
    }
}

#[test]
fn a_large_export_has_several_pages_of_standings() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    add_players(&sandbox, 251, 1);
    // With their attempts under way, they need no sealed games.
    database(&sandbox).execute("UPDATE attempts SET ending = NULL", []).unwrap();
    sandbox.run("contest export cup out").exits(0);
    let [first, second] =
        ["out/index.html", "out/standings-2.html"].map(|path| file(&sandbox, path));
    assert_eq!((players(&first).len(), players(&second).len()), (250, 1));
    assert_eq!(values(&first, "rel=\"next\" href=\""), ["standings-2.html"]);
    assert_eq!(values(&second, "rel=\"prev\" href=\""), ["index.html"]);
}

#[test]
fn a_contests_page_lists_its_latest_decisions_and_counts_them_all() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "ada");
    for number in 0..10 {
        sandbox.run(&format!("contest disqualify cup ada --why case{number}")).exits(0);
    }
    let page = page(&Server::start(&sandbox), "/c/cup");
    let (_, list) = page.split_once("<ol class=\"decisions\">").unwrap();
    let listed: String = list.split("<bdi>case").skip(1).map(|rest| &rest[..1]).collect();
    assert_eq!(listed, "23456789");
    assert!(list.contains("These are the latest of 10."));
}
