//! The evidence behind the `lucky` and `copy` flags and the grades, from simulated players.
//!
//! Name some of the parts in `main` to run only those.

mod cheats;
mod copy;
mod grades;
mod lucky;
mod lucky_by_size;
mod players;

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in [
        ("lucky", lucky::run as fn()),
        ("lucky-by-size", lucky_by_size::run),
        ("lucky-short", lucky_by_size::run_short),
        ("copy", copy::run),
        ("grades", grades::run),
    ] {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            part();
        }
    }
}
