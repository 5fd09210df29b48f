//! Pieces that several screens draw.

pub(crate) mod bars;
pub(crate) mod board;
pub(crate) mod directions;
pub(crate) mod form;
pub(crate) mod layout;
mod pixels;
pub(crate) mod playback;
pub(crate) mod results;
pub(crate) mod scene;
pub(crate) mod text_field;
pub(crate) mod track;
pub(crate) mod tries;
