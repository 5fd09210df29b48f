//! The `replay2048` binary.

fn main() -> std::process::ExitCode {
    replay2048::run(std::env::args_os().collect()).into()
}
