//! The evidence behind the `lucky`, `copy` and `engine` flags, and for a review's figures.
//!
//! Name some of the parts in `main` to run only those.

mod cheats;
mod copy;
mod engine;
mod grades;
mod lucky;
mod lucky_by_size;
mod other_engines;
mod paces;
mod perfect;
mod players;
mod truth;

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in [
        ("lucky", lucky::run as fn()),
        ("lucky-by-size", lucky_by_size::run),
        ("lucky-short", lucky_by_size::run_short),
        ("copy", copy::run),
        ("engine", engine::run),
        ("engine-honest", engine::run_honest),
        ("engine-by-size", engine::run_by_size),
        ("engine-survival", engine::run_survival),
        ("engine-perfect", perfect::run),
        ("grades", grades::run),
        ("truth", truth::run),
    ] {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            part();
        }
    }
}
