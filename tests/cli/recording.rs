//! `record` and `show`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn moves_are_read_in_any_case_and_spacing() {
    let sandbox = Sandbox::new();
    let utf16: Vec<u8> = "\u{feff}LDRU\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for moves in [&b"LDRU"[..], b"l, d,\tr\r\n\r\nU\n", "\u{feff}←↓→↑".as_bytes(), &utf16] {
        sandbox.feed("record --seed 42 --force -o a.r2048", moves).exits(0);
        assert_eq!(sandbox.read("a.r2048"), sandbox.read("replays/tiny.r2048"));
    }
}

#[test]
fn show_gives_the_position_as_json() {
    let sandbox = Sandbox::new();
    let board = json!([[2, 0, 0, 4], [0, 0, 0, 8], [0, 0, 2, 0], [0, 0, 0, 0]]);
    let expected = json!({"move": 4, "board": board, "score": 12, "max_tile": 8, "over": false});
    assert_eq!(
        sandbox.feed("show - --json", sandbox.read("replays/tiny.r2048")).exits(0).row(),
        expected
    );
    sandbox.run("show replays/tiny.r2048 --at 5").fails(2, "there is no move 5; it has 4 moves");
}

#[test]
fn a_bad_move_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.feed("record --seed 42 -o a", "LD\nRX").fails(1, "line 2, column 2: 'X' is not a move");
    sandbox
        .feed("record --seed 15 -o a", "RLDLRLDLLULLDLLLDDDLRDLDLLDLDRDLDDLDRU")
        .fails(1, "move 34 (down) is illegal");
    sandbox.feed("record --seed 1 -o a", vec![b'L'; 10_000_001]).fails(1, "10,000,000 moves");
    assert!(!sandbox.path("a").exists());
}

#[test]
fn a_file_is_overwritten_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "precious");
    sandbox.feed("record --seed 42 -o a", "L").fails(2, "a: already exists; --force");
    sandbox.run("play -o a").fails(2, "a: already exists; --force");
    sandbox.feed("record --seed 42 -o nowhere/a", "L").fails(2, "its folder does not exist");
    assert_eq!(sandbox.read("a"), b"precious");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "precious");
    let script = "trap '' XFSZ; ulimit -f 0; echo L | \"$0\" record --seed 42 --force -o a";
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script, crate::sandbox::BINARY])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert_eq!((output.status.code(), sandbox.read("a")), (Some(2), b"precious".to_vec()));
}

#[test]
fn the_daily_seed_is_the_date() {
    let sandbox = Sandbox::new();
    sandbox.run("record --daily=2026-12-25 -o a").exits(0);
    assert_eq!(sandbox.run("verify a --json").row()["seed"], "20261225");
    for usage in
        ["--daily=2026-13-01", "--daily --seed 1", "--size 9x9", "--rules fast", "--seed -1"]
    {
        sandbox.run(&format!("record {usage} -o b")).exits(2);
    }
}

#[test]
fn the_extension_picks_the_format_as_in_convert() {
    let sandbox = Sandbox::new();
    for extension in ["r2048", "json", "TXT", "vrs", "gif", "html"] {
        let recorded = sandbox.feed(&format!("record --seed 42 -o a.{extension}"), "LDRU").exits(0);
        sandbox.run(&format!("convert replays/tiny.r2048 b.{extension}")).exits(0);
        let [a, b] = ["a", "b"].map(|name| sandbox.read(&format!("{name}.{extension}")));
        assert!(a == b, "{extension}");
        assert_eq!(recorded.err.contains("a.vrs cannot hold the seed"), extension == "vrs");
        let is_media = matches!(extension, "gif" | "html");
        assert_eq!(recorded.err.contains("only for watching"), is_media);
    }
    sandbox.feed("record --seed 42 -o a.2026", "LDRU").exits(0);
    assert_eq!(sandbox.read("a.2026"), sandbox.read("replays/tiny.r2048"));
}
