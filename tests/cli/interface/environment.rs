//! Environment variables. `memory.rs` tests `MALLOC_ARENA_MAX` and `RAYON_NUM_THREADS`, and the
//! browser tests of proxies use `SSL_CERT_FILE`.

use crate::sandbox::Sandbox;

#[test]
fn the_library_is_in_the_folder_of_the_first_variable_that_is_set() {
    let places = [
        ("REPLAY2048_HOME", ""),
        #[cfg(target_os = "linux")]
        ("XDG_DATA_HOME", "replay2048"),
        #[cfg(target_os = "linux")]
        ("HOME", ".local/share/replay2048"),
    ];
    for (index, (first, subfolder)) in places.iter().enumerate() {
        let sandbox = Sandbox::new();
        let mut import = sandbox.command(&["import", "replays/tiny.r2048"]);
        for (variable, _) in &places[..index] {
            import.env_remove(variable);
        }
        for (variable, _) in &places[index..] {
            import.env(variable, sandbox.path(variable));
        }
        assert!(import.output().unwrap().status.success());
        let library = sandbox.path(first).join(subfolder);
        assert!(
            library.join("imported/24c38b640dc2097525cdcfd1b6973bbe.r2048").exists(),
            "{first}"
        );
    }
}

#[cfg(unix)]
#[test]
fn colorterm_and_no_color_choose_the_colours() {
    use crate::pty::Pty;
    use crate::sandbox::BINARY;

    const TRUE_COLOUR: &str = "48;2;";
    const INDEXED_COLOUR: &str = "48;5;";
    let sandbox = Sandbox::new();
    for (variables, expected) in [
        ("COLORTERM=truecolor", Some(TRUE_COLOUR)),
        ("COLORTERM=24bit", Some(TRUE_COLOUR)),
        ("COLORTERM=", Some(INDEXED_COLOUR)),
        ("NO_COLOR=1", None),
    ] {
        let script = format!("exec env {variables} \"$0\" play");
        let mut pty = Pty::run(&sandbox.path(""), BINARY, &script, (80, 24));
        pty.wait_for("Moves 0 ");
        pty.press("q");
        assert!(pty.wait_for_exit().success());
        let output = String::from_utf8_lossy(&pty.output);
        let used = [TRUE_COLOUR, INDEXED_COLOUR].into_iter().find(|code| output.contains(code));
        assert_eq!(used, expected, "{variables}");
    }
}
