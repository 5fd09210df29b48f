//! Screens driven by keys and read back through a terminal emulator, on a clock that tests turn.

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
mod rig;
mod speedruns;
mod typing;
mod venue;
mod watching;
