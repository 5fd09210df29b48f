//! Screens driven by keys and read back through a terminal emulator, on a clock that tests turn.

mod menus;
mod playing;
mod rig;
mod watching;
