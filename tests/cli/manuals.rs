//! The help, the man page and shell completions.

use crate::sandbox::Sandbox;

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run("--help").exits(0).out;
    let lines = help
        .lines()
        .skip_while(|&line| line != "For players:")
        .take_while(|&line| line != "Options:");
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
}

#[test]
fn help_lists_the_commands_by_who_uses_them() {
    let sandbox = Sandbox::new();
    for asked in ["--help", "-h", "help"] {
        let help = sandbox.run(asked).exits(0).out;
        let names_under = |heading: &str| -> Vec<&str> {
            let lines = help.split_once(heading).unwrap().1.lines();
            let entries = lines.take_while(|line| !line.is_empty());
            entries
                .filter_map(|line| line[2..].split(' ').next())
                .filter(|name| !name.is_empty())
                .collect()
        };
        assert_eq!(
            names_under("For organisers:\n"),
            [
                "rank", "serve", "club", "member", "contest", "series", "uploads", "backup",
                "restore"
            ]
        );
        assert_eq!(names_under("Other commands:\n"), ["generate", "help"]);
    }
}

#[test]
fn every_command_has_an_example_a_place_in_the_docs_and_completions() {
    let sandbox = Sandbox::new();
    let generated = ["bash", "zsh", "fish", "man"]
        .map(|what| sandbox.run(&format!("generate {what}")).exits(0).out.to_lowercase());
    let commands = commands(&sandbox);
    assert_eq!(commands.len(), 29);
    for command in commands {
        let help = sandbox.run(&format!("{command} --help")).exits(0).out;
        assert!(
            help.split_once("Example:").unwrap().1.contains(&format!("replay2048 {command}")),
            "{help}"
        );
        assert!(
            include_str!("../../docs/commands.md").contains(&format!("| `{command} ")),
            "{command}"
        );
        assert!(generated.iter().all(|text| text.contains(&command)), "{command}");
    }
}
