//! The commands that the docs show exist, and have the flags that the docs give them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::sandbox::Sandbox;

/// These look like commands, but are the prefixes of signed messages.
const NOT_COMMANDS: [&str; 2] = ["replay2048 seal", "replay2048 document"];

/// Each line of a code block, and each span of inline code.
fn code_in(markdown: &str) -> Vec<&str> {
    let mut code = Vec::new();
    for (index, part) in markdown.split("```").enumerate() {
        let is_fenced = index % 2 == 1;
        code.extend(part.lines().filter(|line| is_fenced || line.starts_with("    ")));
        if !is_fenced {
            code.extend(part.split("\n\n").flat_map(|prose| prose.split('`').skip(1).step_by(2)));
        }
    }
    code
}

/// The words of each command in a line of shell or a synopsis, without quoted text or comments.
fn commands_in(code: &str) -> Vec<Vec<String>> {
    let unquoted: Vec<&str> = code.split(['"', '\'']).step_by(2).collect();
    let line = unquoted.join(" ").replace("bin/replay2048 ", " | replay2048 ");
    let words = |command: &str| {
        let words = command.split_whitespace().skip_while(|&word| word == "$");
        words.take_while(|&word| word != "#").map(String::from).collect()
    };
    line.split(" | ").flat_map(|part| part.split(" && ")).map(words).collect()
}

struct Help {
    sandbox: Sandbox,
    pages: HashMap<String, Option<String>>,
}

impl Help {
    /// The command's help, or `None` if there is no such command.
    fn of(&mut self, command: &str) -> Option<&str> {
        let page = self.pages.entry(command.to_owned()).or_insert_with(|| {
            let run = self.sandbox.run(&format!("help {command}"));
            (run.code == 0).then_some(run.out)
        });
        page.as_deref()
    }

    /// The first subcommand or flag among `arguments` that does not exist.
    fn unknown_word<'a>(&mut self, arguments: &'a [String]) -> Option<&'a str> {
        let mut command = String::new();
        for word in arguments.iter().take_while(|word| is_name(word)) {
            if !has_subcommands(self.of(&command)?) {
                break;
            }
            command = format!("{command} {word}");
            if self.of(&command).is_none() {
                return Some(word);
            }
        }
        let page = self.of(&command)?;
        let words = arguments.iter().flat_map(|word| word.split(['[', ']', '=', '|', '\\', ',']));
        words.filter(|word| is_flag(word)).find(|flag| !has_flag(page, flag))
    }
}

fn is_name(word: &str) -> bool {
    word.split('-')
        .all(|part| !part.is_empty() && part.chars().all(|letter| letter.is_ascii_lowercase()))
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic)
}

fn has_subcommands(help: &str) -> bool {
    help.lines().any(|line| line.starts_with("  help "))
}

fn has_flag(help: &str, flag: &str) -> bool {
    let entries =
        help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    entries
        .flat_map(|line| line.split([' ', ',', '[']).filter(|word| !word.is_empty()).take(2))
        .any(|word| word == flag)
}

#[test]
fn every_command_line_in_the_docs_has_only_commands_and_flags_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = WalkDir::new(root.join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let pages = files.filter(|file| file.extension() == Some("md".as_ref()));
    let mut help = Help { sandbox: Sandbox::new(), pages: HashMap::new() };
    let (mut checked, mut mistakes) = (0, Vec::new());
    for page in pages.chain([root.join("README.md")]) {
        let markdown = fs::read_to_string(&page).unwrap();
        for code in code_in(&markdown).into_iter().filter(|code| !NOT_COMMANDS.contains(code)) {
            for words in commands_in(code) {
                let arguments = match &words[..] {
                    [program, arguments @ ..] if program == "replay2048" => arguments,
                    // Prose and tables leave the program's name out, as in `bot --games 3`.
                    [first, rest @ ..]
                        if is_name(first)
                            && rest.iter().any(|word| word.contains("--"))
                            && help.of(first).is_some() =>
                    {
                        &words
                    }
                    _ => continue,
                };
                checked += 1;
                if let Some(word) = help.unknown_word(arguments) {
                    mistakes.push(format!("{}: no {word} in `{}`", page.display(), code.trim()));
                }
            }
        }
    }
    assert!(mistakes.is_empty(), "{mistakes:#?}");
    assert!(checked > 50, "only {checked} command lines were found");
}

#[test]
fn a_misspelt_command_or_flag_is_found() {
    let mut help = Help { sandbox: Sandbox::new(), pages: HashMap::new() };
    for (line, unknown) in [
        ("verfy last", Some("verfy")),
        ("contest nwe spring", Some("nwe")),
        ("show last --seed 1", Some("--seed")),
        ("bot [--daily[=DATE]] [-x]", Some("-x")),
        ("bot --exec './bot --fast' -o games # not --this", None),
    ] {
        assert_eq!(help.unknown_word(&commands_in(line)[0]), unknown, "{line}");
    }
}
