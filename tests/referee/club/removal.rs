//! Removing a member: their name is erased, and no roster or restore brings it back.

use super::{members, status};
use crate::rig::{Server, cup, eventually, text};
use crate::sandbox::{Sandbox, columns};

fn is_in_data_folder(sandbox: &Sandbox, name: &[u8]) -> bool {
    let files = std::fs::read_dir(sandbox.path("home/referee")).unwrap();
    let mut contents = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    contents.any(|bytes| bytes.windows(name.len()).any(|word| word.eq_ignore_ascii_case(name)))
}

#[test]
fn a_removed_name_is_in_no_file_of_the_data_folder() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (members::<2>(&sandbox, "Zenobia Xanthippe"), Server::start(&sandbox));
    tokens.iter().for_each(|token| drop(server.play_to("lobby", token, 8)));
    let is_on_disk = |name: &[u8]| is_in_data_folder(&sandbox, name);
    sandbox.run("member remove Zenobia --force").exits(0);
    assert!(!is_on_disk(b"zenobia") && is_on_disk(b"xanthippe"));

    // A long read, such as a backup, only delays it. This one outlasts two of the server's tries.
    let backup = rusqlite::Connection::open(sandbox.path("home/referee/referee.sqlite")).unwrap();
    backup.execute_batch("BEGIN; SELECT count(*) FROM members").unwrap();
    assert_eq!(status(&server, "DELETE /api/me", &tokens[1]), 204);
    std::thread::sleep(std::time::Duration::from_millis(600));
    drop(backup);
    eventually(|| (!is_on_disk(b"xanthippe")).then_some(()));
}

#[test]
fn a_restore_brings_no_removed_name_into_a_file_and_its_old_database_is_pointed_out() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (members::<2>(&sandbox, "Zenobia Xanthippe"), Server::start(&sandbox));
    tokens.iter().for_each(|token| drop(server.play_to("lobby", token, 8)));
    drop(server);
    // The members must outgrow a page of the database.
    let others: Vec<String> = (0..300).map(|number| format!("player-{number}")).collect();
    sandbox.run(&format!("member add {}", others.join(" "))).exits(0);
    for command in ["backup saved", "member remove Zenobia --force", "restore saved"] {
        sandbox.run(command).exits(0);
    }
    assert!(!is_in_data_folder(&sandbox, b"zenobia"));
    let removal = sandbox.run("member remove Xanthippe --force").exits(0);
    assert!(removal.err.contains("replaced-1.sqlite: this database from before a restore"));
}

#[test]
fn removal_takes_a_name_out_of_a_decision_about_a_game_with_no_move() {
    let sandbox = Sandbox::new();
    let ([token], server) = (members(&sandbox, "Zenobia"), Server::start(&sandbox));
    server.start_attempt("lobby", &token);
    sandbox.run("contest void lobby Zenobia 1 --why stray").exits(0);
    let is_named = || sandbox.run("contest standings lobby").exits(0).out.contains("Zenobia");
    assert!(is_named());
    sandbox.run("member remove Zenobia --force").exits(0);
    assert!(!is_named());
}

#[test]
fn removing_a_member_names_the_contests_where_their_name_remains() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "Zed");
    members::<1>(&sandbox, "Zed");
    assert!(sandbox.run("member remove Zed").exits(0).err.contains("cup still has a player"));
}

#[test]
fn a_roster_brings_back_no_one_who_has_been_renamed_or_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("roster", "Ada\nBo\nCy");
    sandbox.run("member add --from roster").exits(0);
    sandbox.run("contest new cup").exits(0);
    let invite =
        || columns(&sandbox.run("contest invite cup Ada --json").exits(0).rows(), &["token"]);
    let invitation = invite();
    sandbox.run("member rename Ada Lovelace").exits(0);
    sandbox.run("member remove Bo").exits(0);
    let again = sandbox.run("member add --from roster").exits(0);
    assert!(
        again.out.is_empty()
            && again.err.contains("Ada is now Lovelace")
            && again.err.contains("Bo was removed"),
        "{again:?}"
    );
    assert_eq!(invite(), invitation);
    let csv = sandbox.run("member add Bo --csv").exits(0).out;
    assert!(
        csv.lines().nth(1).is_some_and(|row| row.contains("Bo") && row.contains("/me#")),
        "{csv}"
    );
}

#[test]
fn inviting_from_a_roster_follows_renames_and_removals() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    sandbox.run("contest invite cup Cy").exits(0);
    members::<3>(&sandbox, "Ada Bo Cy");
    sandbox.run("member rename Cy Cyrus").exits(0);
    sandbox.run("member rename Ada Adah").exits(0);
    sandbox.run("member remove Bo").exits(0);
    sandbox.write("roster.txt", "Ada\nBo\nCy\n");
    let run = sandbox.run("contest invite cup --from roster.txt --json").exits(0);
    assert!(run.err.contains("Bo was removed") && !run.err.contains("cannot be shown"), "{run:#?}");
    assert_eq!(
        run.rows().iter().map(|row| text(&row["player"])).collect::<Vec<_>>(),
        ["Adah", "Cy"]
    );
}
