//! Opening a link to a game on a site.

use replay2048_referee::client;

use super::referee::TestReferee;
use super::rig::*;
use crate::Start;

#[test]
fn a_pasted_link_opens_its_game_at_its_move() {
    let referee = TestReferee::open(|_| {});
    let id = circling("4x4", 42, 9).id();
    let link = format!("{}/g/{id}", referee.link.base());
    let mut rig = Rig::new(Start::Menu);
    rig.paste(&link).awaits("no such game").draws_at_any_size();

    client::upload(referee.link.base(), &circling("4x4", 42, 9)).unwrap();
    rig.press("\n").awaits("Move 0 / 9").press("\x1b");
    rig.paste(&format!("Look at this: <{link}#7>.\n")).awaits("Move 7 / 9").press("\x1b");
    rig.press("↓↓↓\n").paste(&link[..link.len() - 1]).shows("cut short");
    rig.press(&link[link.len() - 1..]).press("#1,000\n").awaits("Move 9 / 9");
    rig.shows("ends before move 1,000");
}
