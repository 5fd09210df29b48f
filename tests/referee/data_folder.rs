//! Which commands create a referee, and saying which data folder is in use.

use crate::rig::{Server, cup};
use crate::sandbox::Sandbox;

const NEED_A_REFEREE: [&str; 9] = [
    "contest list",
    "contest standings lobby",
    "contest export lobby out",
    "contest invite lobby ada",
    "contest disqualify lobby ada --why late",
    "contest reinstate lobby ada",
    "contest close lobby",
    "uploads list",
    "uploads remove 24c3",
];

#[test]
fn a_mistyped_folder_is_not_created() {
    let sandbox = Sandbox::new();
    for command in NEED_A_REFEREE.into_iter().chain(["contest new cup"]) {
        for folder in ["hmoe", "replays"] {
            let run = sandbox.run(&format!("{command} --data {folder}"));
            run.fails(2, &format!("{folder}: there is no referee here; check the name"));
        }
    }
    assert!(!sandbox.path("hmoe").exists() && !sandbox.path("replays/referee.key").exists());
}

#[test]
fn a_forgotten_option_does_not_create_the_default_folder() {
    let sandbox = Sandbox::new();
    let _server = Server::start_with(&sandbox, &["--data", "club"]);
    for command in NEED_A_REFEREE {
        sandbox.run(command).fails(2, "no referee here; name your data folder with --data");
    }
    assert!(!sandbox.path("home/referee").exists());
    sandbox.run("contest list --data club").exits(0);
}

#[test]
fn a_first_contest_creates_a_referee_in_the_default_folder_or_an_empty_one() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("club")).unwrap();
    for (option, folder) in [("", "home/referee"), ("--data club", "club")] {
        let said = sandbox.run(&format!("contest new cup {option}")).exits(0).err;
        assert!(said.contains(&format!("{folder}: this is a new data folder")), "{said}");
        assert!(sandbox.path(folder).join("referee.key").exists());
    }
}

#[test]
fn every_command_says_which_folder_it_uses() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "ada");
    for command in NEED_A_REFEREE.into_iter().chain(["contest new more", "contest list --json"]) {
        let run = sandbox.run(command);
        assert!(run.err.contains("home/referee: using this data folder\n"), "{run:?}");
        assert!(!run.out.contains("data folder"));
    }
}
