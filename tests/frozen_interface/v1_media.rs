//! `replay2048-media` 1.0.0.

use std::fmt::{Debug, Display};

use replay2048_media::{Clip, Error, Rendered, gif, html};
use replay2048_record::Timeline;

use crate::AutoTraits;

const _: fn(&Timeline, &Clip) -> Result<Rendered, Error> = gif;
const _: fn(&Timeline, &Clip) -> Result<Rendered, Error> = html;

implements!(Clip: AutoTraits + Clone + Debug + Default + PartialEq);
const _: fn(Clip, usize, usize) -> Clip = Clip::range;
const _: fn(Clip, f64) -> Clip = Clip::speed;

implements!(Error: AutoTraits + Clone + Debug + Display + PartialEq + std::error::Error);
const _: fn(usize, usize) -> Error = |from, to| Error::Backwards { from, to };
const _: fn(usize, usize) -> Error = |to, moves| Error::PastTheEnd { to, moves };
const _: fn(f64) -> Error = Error::Speed;

implements!(Rendered: AutoTraits + Clone + Debug + Eq + PartialEq);
field!(Rendered, bytes: Vec<u8>);
field!(Rendered, notices: Vec<String>);
