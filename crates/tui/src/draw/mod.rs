//! Putting text on the screen, in the colours that the terminal has.

pub(crate) mod canvas;
pub(crate) mod colours;
