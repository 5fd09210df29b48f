//! The main help, which lists the commands by who uses them.

use clap::Command;

const GROUPS: [(&str, &[&str]); 4] = [
    (
        "For players",
        &[
            "play", "analyze", "drill", "stats", "list", "share", "sign-in", "sign-out", "solve",
            "tables",
        ],
    ),
    ("For anyone who is sent a game", &["view", "verify", "show", "convert", "import"]),
    (
        "For organisers",
        &["rank", "serve", "club", "member", "contest", "series", "uploads", "backup", "restore"],
    ),
    ("For bot authors", &["bot", "summary", "compare", "record"]),
];
const OTHER_COMMANDS: &str = "Other commands";

/// Groups the commands under headings. clap has only one list of commands, so this renders that
/// list and sorts its entries into [`GROUPS`].
pub(crate) fn grouped(command: Command) -> Command {
    let (mut entries, style) = (entries(&command), *command.get_styles().get_header());
    let heading = |title: &str| format!("{style}{title}:{style:#}\n");
    let mut lists = String::new();
    for (title, names) in GROUPS {
        lists += &heading(title);
        for name in names {
            lists.extend(entries.extract_if(.., |entry| entry.0 == *name).map(|entry| entry.1));
        }
        lists += "\n";
    }
    lists += &heading(OTHER_COMMANDS);
    lists.extend(entries.into_iter().map(|entry| entry.1));
    let options = heading("Options");
    command.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{lists}\n{options}{{options}}{{after-help}}"
    ))
}

/// Each command's name, and its lines as clap aligns, wraps and styles them.
fn entries(command: &Command) -> Vec<(String, String)> {
    let list = command.clone().help_template("Commands\n{subcommands}").render_help();
    let mut entries: Vec<(String, String)> = Vec::new();
    for (plain, styled) in list.to_string().lines().zip(list.ansi().to_string().lines()).skip(1) {
        let name = plain.strip_prefix("  ").and_then(|rest| rest.split(' ').next());
        if let Some(name) = name
            && !name.is_empty()
        {
            entries.push((name.to_owned(), String::new()));
        }
        if let Some((_, lines)) = entries.last_mut() {
            lines.extend([styled, "\n"]);
        }
    }
    entries
}
