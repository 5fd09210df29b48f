//! Damaged, missing and hostile input gets a clear error.

use crate::sandbox::Sandbox;

#[test]
fn each_bad_file_gets_one_line_with_its_name_and_the_cause() {
    let sandbox = Sandbox::new();
    let good = sandbox.read("replays/tiny.r2048");
    let changed =
        |offset: usize, value: u8| [&good[..offset], &[value], &good[offset + 1..]].concat();
    let mut newer = changed(4, 2)[..good.len() - 4].to_vec();
    newer.extend(crc32fast::hash(&newer).to_le_bytes());
    for (contents, code, cause) in [
        (vec![], 1, "the file is empty"),
        (b"\x89PNG\r\n\x1a\n".to_vec(), 1, "not a replay"),
        (good[..good.len() - 1].to_vec(), 1, "cut short"),
        (changed(12, 43), 1, "damaged"),
        (changed(4, 2), 1, "damaged"),
        ([&good[..], b"\n"].concat(), 1, "1 byte after the end"),
        (newer, 2, "made by a newer replay2048"),
    ] {
        sandbox.write("bad", contents);
        for command in ["show", "view", "import"] {
            sandbox.run(&format!("{command} bad")).fails(code, &format!("bad: {cause}"));
        }
        assert!(
            sandbox.run("verify bad --json").exits(code).row()["error"]["message"]
                .as_str()
                .unwrap()
                .starts_with(cause)
        );
    }
}

#[test]
fn missing_input_exits_with_2() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.run("verify missing").fails(2, "missing: cannot be read");
    sandbox.run("verify empty").fails(2, "empty: no replays in this folder");
    sandbox.run("show empty").fails(2, "empty: cannot be read");
    sandbox.run("show last").fails(2, "the library has no games yet");
    sandbox.run("").fails(2, "needs a terminal");
}

#[test]
fn a_file_over_the_size_limit_is_refused_without_being_read() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len((256 << 20) + 1).unwrap();
    sandbox.run("show huge").fails(1, "256 MiB");
}

#[cfg(unix)]
#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let evil = "a\x1b[2J\u{9b}\u{202e}\x07b";
    let mut runs = vec![
        sandbox.run_with(&["record", "--seed", "42", "--player", evil, "-o", evil], "L").exits(0),
    ];
    for command in [
        &["import", evil][..],
        &["list"],
        &["list", "--json"],
        &["verify", evil],
        &["show", evil, "--at", evil],
    ] {
        runs.push(sandbox.run_with(command, ""));
    }
    assert_eq!(runs[3].row()["player"], evil);
    for text in runs.into_iter().map(|run| run.out + &run.err) {
        assert!(
            !text.is_empty() && !text.contains(['\x1b', '\u{9b}', '\u{202e}', '\x07']),
            "{text:?}"
        );
    }
}

#[test]
fn a_mistyped_command_and_a_missing_file_get_different_errors() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("verfy").exits(2).err.contains("similar subcommand exists: 'verify'"));
    sandbox.run("missing.r2048").fails(2, "missing.r2048: cannot be read");
    let code = sandbox.run("share replays/tiny.r2048").out;
    for replay in ["replays/tiny.r2048", &code] {
        sandbox.run(&format!("{replay} --at 5")).fails(2, "there is no move 5; it has 4 moves");
    }
}
