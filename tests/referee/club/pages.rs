//! The pages of players, teams and tables, as members and strangers see them.

use serde_json::Value;

use super::{guest, members, page, status};
use crate::rig::{Server, text};
use crate::sandbox::Sandbox;

fn between<'a>(page: &'a str, before: &str, after: &str) -> &'a str {
    page.split_once(before)
        .unwrap_or_else(|| panic!("no {before} in {page}"))
        .1
        .split(after)
        .next()
        .unwrap()
}

#[test]
fn each_table_leads_to_the_viewers_own_row() {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (10..70).map(|number| format!("p{number}")).collect();
    let (tokens, server): ([String; 60], _) =
        (members(&sandbox, &names.join(" ")), Server::start(&sandbox));
    for (number, token) in tokens.iter().enumerate() {
        server.play_to("daily-1", token, if number < 52 { 4 } else { 0 });
    }
    for table in ["/c/daily-1", "/s/daily", "/top/4x4"] {
        assert!(!page(&server, table, "").contains("id=\"you\""));
        // Eight share the last place, and each must be found.
        for (name, token) in names.iter().zip(&tokens).skip(49) {
            let first = page(&server, table, token);
            let link = between(&first, "class=\"own-row\" href=\"", "#you").replace("&#38;", "&");
            let row = page(&server, &format!("{table}{link}"), token);
            assert_eq!(between(between(&row, "id=\"you\"", "</tr>"), "class=\"name\">", "<"), name);
        }
        assert!(page(&server, table, &tokens[59]).contains("You are 53rd"), "{table}");
    }
}

#[test]
fn a_players_page_has_their_places_and_a_guests_is_for_them_alone() {
    let sandbox = Sandbox::new();
    let ([ada, bo], server) = (members(&sandbox, "ada bo --team 红队"), Server::start(&sandbox));
    sandbox.run("contest new inner --members --private --title Hidden").exits(0);
    server.play_to("daily-1", &bo, 100);
    for contest in ["daily-1", "inner"] {
        server.play_to(contest, &ada, 8);
    }
    let public = page(&server, "/u/ada", "");
    assert_eq!(between(&public, "id=\"places\"", "</section>").matches("<b>2nd</b>").count(), 2);
    assert!(!public.contains("Hidden") && page(&server, "/u/ada", &ada).contains("Hidden"));
    let team = page(&server, between(&public, "In the team <a href=\"..", "\""), "");
    assert!(team.contains("红队") && team.contains("A team of 2 members"));

    let visitor = guest(&server);
    let sealed = server.play_to("lobby", &visitor, 8);
    let own = server.send("GET /you", &visitor, Value::Null);
    let path = format!("/{}", own.header("location").unwrap());
    assert!(
        between(&page(&server, &path, &visitor), "id=\"bests\"", "</ul>")
            .contains(&text(&sealed["page"]))
    );
    assert_eq!(["", &ada].map(|token| status(&server, &format!("GET {path}"), token)), [404; 2]);
}

#[test]
fn a_link_to_standings_has_a_picture_that_follows_them() {
    let sandbox = Sandbox::new();
    let ([zhang], server) = (members(&sandbox, "张伟"), Server::start(&sandbox));
    let pictures = || {
        ["/c/daily-1", "/s/daily", "/top/4x4"].map(|table| {
            let page = page(&server, table, "");
            let (status, png) = server.get(
                &between(&page, "og:image\" content=\"http://test", "\"").replace("&#38;", "&"),
            );
            assert_eq!((status, &png[1..4]), (200, &b"PNG"[..]));
            png
        })
    };
    let empty = pictures();
    server.play_to("daily-1", &zhang, 8);
    let played = pictures();
    sandbox.run("member rename 张伟 章伟").exits(0);
    for ((empty, played), renamed) in empty.iter().zip(&played).zip(&pictures()) {
        assert!(empty != played && played != renamed);
    }
}

#[test]
fn a_games_page_says_why_it_does_not_count_and_what_a_download_loses() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    sandbox.run("contest new cup --members --rules moves").exits(0);
    let path = text(&server.play_to("cup", &ada, 8)["page"]);
    let before = page(&server, &path, "");
    assert!(between(&before, ".vrs\"", "</p>").contains("the rule set (it scores as classic)"));
    assert!(!before.contains("id=\"void\"") && !before.contains("id=\"disqualified\""));
    sandbox.run("contest void cup ada 1 --why outage").exits(0);
    sandbox.run("contest disqualify cup ada --why <b>engine").exits(0);
    let after = page(&server, &path, "");
    assert!(after.contains("id=\"void\"") && after.contains("The reason: &#60;b&#62;engine"));
}
