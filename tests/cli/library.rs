//! `import` and `list`.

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

#[test]
fn an_import_labels_the_copy_that_the_library_already_has() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --seed 1 --games 1 --depth 1 --max-moves 100 -o home/games").exits(0);
    sandbox.run("convert mine listed.vrs").exits(0);
    let run = sandbox.run("import --claim --tag Verse listed.vrs").exits(0);
    assert_eq!(run.out, "listed.vrs: already in the library\n");
    let row = sandbox.run("list --json").row();
    assert_eq!((&row["tags"][0], &row["imported"]), (&"verse".into(), &false.into()));
}

#[test]
fn imports_that_label_at_once_lose_none_of_each_others_labels() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --seed 1 --games 40 --depth 1 --max-moves 20 -o games").exits(0);
    let import = |tag| sandbox.command(&["import", "games", "--tag", tag]).spawn().unwrap();
    for import in ["a", "b", "c"].map(import) {
        assert!(import.wait_with_output().unwrap().status.success());
    }
    let run = sandbox.run("list --json tag:a tag:b tag:c");
    assert_eq!((run.rows().len(), run.err.as_str()), (40, ""));
}

#[test]
fn the_list_is_the_same_from_the_cache_and_can_be_reversed() {
    let sandbox = Sandbox::new();
    sandbox.run("import replays");
    let cold = sandbox.run("list --sort score").exits(0).out;
    assert_eq!(sandbox.run("list --sort score").out, cold);
    let reversed = sandbox.run("list --sort score --reverse").out;
    let rows: Vec<_> = cold.lines().skip(1).collect();
    assert!(rows.len() > 1 && reversed.lines().skip(1).eq(rows.into_iter().rev()), "{reversed}");
}
