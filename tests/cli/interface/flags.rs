//! Commands, their flags, and the words that flags take.

use crate::sandbox::Sandbox;

const GAME: &str = "--seed 42, --daily, --daily=2026-12-25, --size 3x3, --rules classic|moves";
const DEMANDS: &str = "--finished, --max-moves 9, --contest spring";
const REFEREE: &str = "--referee 6454ff3dba11af757942cdb823b911d55c125e0cb063e2f27bc66bcde796fff8";
const JOBS: &str = "--jobs 2, -j 2";
const FORCE: &str = "--force, -f";
const YES: &str = "--yes, -y";
const OUTPUT: &str = "-o out, --output out";
const BOARD: &str = "--board 2,4/0,4";
const LINK: &str = "--contest http://127.0.0.1:2048/c/lobby";
const STANDINGS: &str = "--json, --csv, --excel, --review none|leaders|all";
const DATA: &str = "--data referee";

/// Each command with its arguments, and its flags. `a|b` gives each value that a flag takes.
#[rustfmt::skip]
const COMMANDS: &[(&str, &[&str])] = &[
    ("play", &[
        GAME, BOARD, LINK, OUTPUT, FORCE,
        "--player ada, --practice, --target 2048, --ghost last",
    ]),
    ("view last", &["--at 3"]),
    ("view last mine", &["--at 3"]),
    ("drill", &[BOARD, "--target 2048, --survive 30, --mistakes"]),
    ("drill last", &["--at 3"]),
    ("record", &[GAME, BOARD, OUTPUT, FORCE, "--player ada"]),
    ("show last", &["--at 3, --json"]),
    ("verify a b", &[GAME, DEMANDS, REFEREE, JOBS, "--score 12, --json"]),
    ("list size:4x4 tile:2048", &["--sort date|score|tile|size|player|kind, --reverse, --json"]),
    ("stats", &["--review 10, --json"]),
    ("import a b", &["--claim, --no-claim, --tag fun"]),
    ("convert a b out", &[
        JOBS, FORCE, YES,
        "--to r2048|txt|json|vrs|rpl1|rplb|episode|gif|html|csv|jsonl",
        "--tight, --no-times, --range 100..200, --speed 0.5, --worth, --depth 2",
        "--review",
    ]),
    ("share last", &[YES, "--to http://127.0.0.1:2048, --correct LINK"]),
    ("share", &["--withdraw LINK"]),
    ("sign-in LINK", &["--player ada, --add-device, --json"]),
    ("sign-out URL", &[FORCE]),
    ("rank a b", &[
        GAME, DEMANDS, REFEREE, JOBS, STANDINGS,
        "--any-seed, --admit assisted|bot|listed|assisted,bot",
        "--player-from auto|replay|file|folder",
    ]),
    ("analyze a b", &[JOBS, YES, "--depth 2, --marks 3, --json"]),
    ("analyze a", &["--move 12"]),
    ("analyze", &[BOARD, "--size 2x2"]),
    ("bot", &[
        GAME, BOARD, LINK, JOBS, OUTPUT, FORCE,
        "--games 3, --depth 2, --max-moves 9, --player ada, --json",
        "--exec ./my-bot, --persistent, --timeout 5, --start-timeout 60, --exit-timeout 0.5",
    ]),
    ("compare a b", &[JOBS, "--finished, --unpaired, --json"]),
    ("summary a", &[JOBS, "--seeds 1-9, --json"]),
    ("solve L3 256", &[JOBS, FORCE, "--dry-run"]),
    ("solve 3x3", &[JOBS]),
    ("solve", &["--list"]),
    ("tables", &["--check, --json"]),
    ("tables clear L3 256", &[]),
    ("tables clear", &["--all"]),
    ("contest check results", &[STANDINGS, REFEREE, "--teams"]),
    ("generate bash", &[]),
    ("generate zsh", &[]),
    ("generate fish", &[]),
    ("generate man", &[]),
];

const TERMS: &str = "--size 3x3, --rules classic|moves, --attempts 3, --count best|mean:3|weighted:5:0.6|race:2048, \
    --open-entry, --bots, --watch live|delay:120|off, --title Spring, --about Hello, --measure score|sum, \
    --window 2h, --teams 5, --members, --private, --listed, --unlisted";
const OPENING: &str = "--opens 2027-01-04T17:30Z|+2h";
const ROSTER: &str = "--from roster.xlsx, --column Name|2, --sheet 7B";
const LINKS: &str = "--public-url https://example.org, --qr, --json";
const CLOSING: &str = "--closes 2027-01-04T18:30|2027-01-04T18:30+01:00|2026-12-25T18:30:00Z|+7d, \
    --lasts 90s|30m|1h30m|7d|2w, --zone America/New_York|UTC|+05:30";

/// The commands that need the feature `serve`.
#[rustfmt::skip]
const REFEREE_COMMANDS: &[(&str, &[&str])] = &[
    ("serve", &[
        DATA,
        "--listen 127.0.0.1:0, --public-url https://example.org/2048, --no-public-url",
        "--no-uploads, --upload-room 200, --json, --verbose, -v",
    ]),
    ("backup monday.backup", &[DATA, FORCE]),
    ("restore monday.backup", &[DATA]),
    ("uploads list", &[DATA, "--json"]),
    ("uploads remove a b", &[DATA]),
    ("contest new spring", &[DATA, TERMS, OPENING, CLOSING, "--json"]),
    ("contest invite spring ada bo", &[DATA, FORCE, ROSTER, LINKS, "--new-link"]),
    ("contest list", &[DATA, "--json"]),
    ("contest standings spring", &[DATA, STANDINGS, "--teams"]),
    ("contest disqualify spring cy", &[DATA, "--why engine"]),
    ("contest reinstate spring cy", &[DATA]),
    ("contest close spring", &[DATA, FORCE]),
    ("contest edit spring", &[
        DATA, TERMS, OPENING, CLOSING, FORCE,
        "--no-members, --no-private, --no-window, --no-teams",
        "--unlimited-attempts, --open-now, --no-close, --no-open-entry, --no-bots",
    ]),
    ("contest reopen spring", &[DATA, CLOSING]),
    ("contest uninvite spring ada bo", &[DATA]),
    ("contest void spring ada 2", &[DATA, "--why outage"]),
    ("contest delete spring", &[DATA, FORCE]),
    ("contest export spring results", &[DATA, FORCE, "--review none|leaders|all"]),
    ("contest check results", &[DATA]),
    ("club set", &[DATA, "--name Club, --about Hello, --joining open|invited, --uploads anyone|members|off, --json"]),
    ("club show", &[DATA, "--json"]),
    ("member add ada bo", &[DATA, ROSTER, LINKS, "--team Red, --team-column Class, --csv"]),
    ("member list", &[DATA, "--json"]),
    ("member links ada bo", &[DATA, LINKS, "--csv"]),
    ("member relink ada", &[DATA, LINKS, "--csv"]),
    ("member rename ada Ada", &[DATA, "--json"]),
    ("member team ada", &[DATA, "Red, --none, --json"]),
    ("member remove ada", &[DATA, FORCE, "--contest spring, --json"]),
    ("member attach ada spring Ada", &[DATA, "--json"]),
    ("series new weekly", &[
        DATA, TERMS,
        "--every 90s|1w, --starts 2027-01-04T18:30|+2h, --zone Europe/Berlin",
        "--rounds 3, --drop 1, --points 25,18,15, --json",
    ]),
    ("series list", &[DATA, "--json"]),
    ("series standings weekly", &[DATA, "--json, --csv, --excel, --teams"]),
    ("series end weekly", &[DATA, FORCE, "--after-round, --json"]),
    ("series delete weekly", &[DATA, FORCE, "--json"]),
    ("series export weekly season", &[DATA, FORCE, "--review none, --json"]),
];

/// The parser refuses an unknown word before it reaches `--help`, which then stops the command from
/// running.
fn is_accepted(sandbox: &Sandbox, line: &str) -> bool {
    sandbox.run(&format!("{line} --help")).code == 0
}

fn command_lines(command: &str, flags: &[&str]) -> Vec<String> {
    let mut lines = vec![command.to_owned()];
    for flag in flags.iter().flat_map(|list| list.split(", ")) {
        let (name, values) = flag.split_once(' ').unwrap_or((flag, ""));
        lines.extend(values.split('|').map(|value| format!("{command} {name} {value}")));
    }
    lines
}

#[test]
fn each_command_takes_its_flags_and_their_values() {
    let sandbox = Sandbox::new();
    let referee_commands = if cfg!(feature = "serve") { REFEREE_COMMANDS } else { &[] };
    let refused: Vec<String> = (COMMANDS.iter().chain(referee_commands))
        .flat_map(|(command, flags)| command_lines(command, flags))
        .filter(|line| !is_accepted(&sandbox, line))
        .collect();
    assert!(refused.is_empty(), "{refused:#?}");
}

/// Without this, the test above could pass whatever the flags were.
#[test]
fn help_does_not_hide_an_unknown_command_flag_or_value() {
    let sandbox = Sandbox::new();
    for line in
        ["nothing", "tables nothing", "list --nothing", "list --sort nothing", "generate nothing"]
    {
        assert!(!is_accepted(&sandbox, line), "{line}");
    }
}

#[test]
fn a_replay_is_a_file_a_code_standard_input_a_line_of_a_log_last_or_mine() {
    let sandbox = Sandbox::new();
    let tiny = sandbox.read("replays/tiny.r2048");
    let code = sandbox.run("share replays/tiny.r2048").exits(0).out;
    let other_code = sandbox.run("share replays/small-3x3.r2048").exits(0).out;
    let rpl1 = sandbox.run("convert replays/tiny.r2048 - --to rpl1").exits(0).out;
    sandbox.write("chat.txt", format!("{other_code}{code}"));
    sandbox.write("home/games/own.r2048", &tiny);
    for replay in ["replays/tiny.r2048", &code, &rpl1, "-", "chat.txt:2", "last", "mine"] {
        let shown = sandbox.feed(&format!("show {replay} --json"), &tiny).exits(0).row();
        assert_eq!(shown["score"], 12, "{replay}");
    }
}

#[test]
fn list_takes_each_search_term() {
    let sandbox = Sandbox::new();
    let game = "seed: 42\nplayer: Zoë\ndate: 2026-03-31T12:00:00Z\nnote: opening\nLDRU";
    sandbox.feed("import - --claim --tag fun", game).exits(0);
    let found = |term: &str| sandbox.run(&format!("list --json {term}")).exits(0).rows().len();
    let matching = "opening size:4x4 player:zoe tag:fun #fun score:12 score:10..20 tile:..8 \
        date:2026 date:2026-03 date:2026-03-31 since:2026-03 until:2026-03 \
        kind:claimed kind:unfinished";
    for term in matching.split_whitespace() {
        assert_eq!(found(term), 1, "{term}");
    }
    let others = "ending size:3x3 player:bo tag:dull score:13 tile:16 date:2025 since:2026-04 \
        until:2026-02 kind:own kind:finished kind:assisted kind:bot kind:sealed kind:set-up \
        kind:speedrun kind:rejected";
    for term in others.split_whitespace() {
        assert_eq!(found(term), 0, "{term}");
    }
    sandbox.run("import replays/small-3x3.r2048").exits(0);
    assert_eq!(found("kind:imported size:3x3"), 1);
}
