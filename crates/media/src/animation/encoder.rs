//! Encodes a series of pictures as a GIF. Each frame holds only the pixels that changed.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use crate::drawing::{Canvas, Colours, TRANSPARENT};

/// The shortest delay of a frame, in hundredths of a second. Browsers show any shorter frame for a
/// tenth of a second.
pub(super) const MIN_DELAY: u16 = 2;

/// A GIF that is being built. Frames are compressed as they are added, and written once all their
/// colours are known.
#[derive(Default)]
pub(super) struct GifEncoder {
    frames: Vec<Frame<'static>>,
    shown: Option<Canvas>,
}

impl GifEncoder {
    pub(super) fn add(&mut self, picture: Canvas, delay: u16) {
        let blank = || Canvas::new(picture.width, picture.height, TRANSPARENT);
        let mut frame = difference(&self.shown.take().unwrap_or_else(blank), &picture);
        frame.delay = delay;
        frame.transparent = if self.frames.is_empty() { None } else { Some(TRANSPARENT) };
        frame.make_lzw_pre_encoded();
        self.frames.push(frame);
        self.shown = Some(picture);
    }

    pub(super) fn finish(&self, colours: &Colours) -> Vec<u8> {
        self.encode(colours).expect("the frames fit the screen, and memory takes every write")
    }

    fn encode(&self, colours: &Colours) -> Result<Vec<u8>, EncodingError> {
        let (width, height) =
            self.frames.first().map_or((1, 1), |frame| (frame.width, frame.height));
        let mut encoder = Encoder::new(Vec::new(), width, height, colours.table())?;
        encoder.set_repeat(Repeat::Infinite)?;
        for frame in &self.frames {
            encoder.write_lzw_pre_encoded_frame(frame)?;
        }
        encoder.into_inner()
    }
}

/// The smallest frame that turns `old` into `new`.
fn difference(old: &Canvas, new: &Canvas) -> Frame<'static> {
    let changed: Vec<usize> = (0..new.height).filter(|&y| old.row(y) != new.row(y)).collect();
    // A frame cannot be empty, so one that changes nothing is a single transparent pixel.
    let (top, bottom) = (*changed.first().unwrap_or(&0), *changed.last().unwrap_or(&0));
    let differs = |&x: &usize| changed.iter().any(|&y| old.row(y)[x] != new.row(y)[x]);
    let left = (0..new.width).find(differs).unwrap_or(0);
    let right = (left..new.width).rfind(differs).unwrap_or(left);

    let mut pixels = Vec::with_capacity((right - left + 1) * (bottom - top + 1));
    for y in top..=bottom {
        let pairs = old.row(y)[left..=right].iter().zip(&new.row(y)[left..=right]);
        pixels.extend(pairs.map(|(&old, &new)| if old == new { TRANSPARENT } else { new }));
    }
    Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        dispose: DisposalMethod::Keep,
        buffer: pixels.into(),
        ..Frame::default()
    }
}
