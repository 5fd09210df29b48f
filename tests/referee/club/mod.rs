//! A club: its members, their series and leaderboards, and who may see and do what.

mod accounts;
mod leaderboards;
mod membership;
mod outcomes;
mod pages;
mod previews;
mod privacy;
mod removal;
mod schedules;
mod seasons;
mod stored;
mod study;
mod terminal;
mod untouched;
mod uploads;

use serde_json::{Value, json};

use crate::rig::{Site, text};
use crate::sandbox::{Sandbox, columns};

/// Adds members, and returns the tokens of their links.
pub(crate) fn members<const N: usize>(sandbox: &Sandbox, arguments: &str) -> [String; N] {
    let rows = sandbox.run(&format!("member add {arguments} --json")).exits(0).rows();
    rows.iter().map(|row| text(&row["token"])).collect::<Vec<_>>().try_into().unwrap()
}

/// Joins as a guest, and returns the device's token.
fn guest(site: &Site) -> String {
    text(&site.send("POST /api/members", "", json!({})).json()["token"])
}

/// Signs another device in with a link's token, and returns that device's token and id.
fn device(site: &Site, link: &str) -> (String, i64) {
    let answer = site.send("POST /api/session", "", json!({"token": link})).json();
    let own = answer["devices"].as_array().unwrap().iter().find(|device| device["current"] == true);
    (text(&answer["token"]), own.unwrap()["id"].as_i64().unwrap())
}

/// The values of these keys in each row of a route's array.
fn table(site: &Site, path: &str, keys: &[&str]) -> Value {
    columns(site.get_json(path).as_array().unwrap(), keys)
}

/// The names in a route's array.
fn names(site: &Site, path: &str) -> Vec<String> {
    site.get_json(path).as_array().unwrap().iter().map(|row| text(&row["player"])).collect()
}

/// A page as whoever has this token sees it.
#[track_caller]
fn page(site: &Site, path: &str, token: &str) -> String {
    let answer = site.send(&format!("GET {path}"), token, Value::Null);
    assert_eq!(answer.status, 200, "{path}");
    answer.text().into()
}

fn status(site: &Site, line: &str, token: &str) -> u16 {
    site.send(line, token, Value::Null).status
}
