use crate::sandbox::Sandbox;

#[test]
fn a_game_is_imported_once_and_then_listed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("list --json").exits(0).out, "");
    sandbox.feed("record --seed 42 --player ada -o a", "LDRU").exits(0);
    let run = sandbox.run("import a replays/tiny.r2048").exits(0);
    assert_eq!(run.out, "a: imported\nreplays/tiny.r2048: already in the library\n");
    insta::assert_snapshot!(sandbox.run("list").exits(0).out);
    let mut listed = sandbox.run("list --json").row();
    assert_eq!(listed.as_object_mut().unwrap().remove("imported"), Some(true.into()));
    for (key, blank) in
        [("title", ().into()), ("tags", serde_json::json!([])), ("claimed", false.into())]
    {
        assert_eq!(listed.as_object_mut().unwrap().remove(key), Some(blank));
    }
    assert_eq!(listed, sandbox.run("verify last --json").row());
}

#[test]
fn a_damaged_game_is_listed_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("home/games/old.r2048", "ruined");
    let run = sandbox.run("list").exits(0);
    assert!(run.out.contains("rejected") && run.err.contains("old.r2048: not a replay"), "{run:?}");
    assert_eq!(sandbox.read("home/games/old.r2048"), b"ruined");
}

#[test]
fn imports_that_run_at_once_all_succeed_and_keep_one_copy() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --seed 1 --games 40 --depth 1 --max-moves 20 -o games").exits(0);
    let imports = [(); 4].map(|()| sandbox.command(&["import", "games"]).spawn().unwrap());
    let mut imported = 0;
    for output in imports.map(|import| import.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{output:?}");
        imported += String::from_utf8(output.stdout).unwrap().matches(": imported").count();
    }
    assert_eq!((imported, sandbox.path("home/imported").read_dir().unwrap().count()), (40, 40));
}
