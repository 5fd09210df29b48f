//! Tests that drive the screens with keys and read them back through a terminal emulator, on a
//! simulated clock.

mod comparing;
mod contests;
mod daily;
mod drilling;
mod editing;
mod library;
mod links;
mod menus;
mod notices;
mod output_files;
mod playing;
mod progress;
mod puzzles;
mod referee;
mod rig;
mod speedruns;
mod typing;
mod watching;
