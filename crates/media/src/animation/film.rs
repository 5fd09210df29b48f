//! Pictures in, a GIF out. Each frame holds only the pixels that changed.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use crate::drawing::{CLEAR, Canvas, Colours};

/// In hundredths of a second. Browsers show anything shorter for a tenth of a second.
pub(super) const SHORTEST_DELAY: u16 = 2;

/// Frames are compressed as they come, and written once all their colours are known.
#[derive(Default)]
pub(super) struct Film {
    frames: Vec<Frame<'static>>,
    shown: Option<Canvas>,
}

impl Film {
    pub(super) fn add(&mut self, picture: Canvas, delay: u16) {
        let blank = || Canvas::new(picture.width, picture.height, CLEAR);
        let mut frame = difference(&self.shown.take().unwrap_or_else(blank), &picture);
        frame.delay = delay;
        frame.transparent = (!self.frames.is_empty()).then_some(CLEAR);
        frame.make_lzw_pre_encoded();
        self.frames.push(frame);
        self.shown = Some(picture);
    }

    pub(super) fn finish(&self, colours: &Colours) -> Vec<u8> {
        self.encode(colours).expect("the frames fit the screen, and memory takes every write")
    }

    fn encode(&self, colours: &Colours) -> Result<Vec<u8>, EncodingError> {
        let (width, height) = self.frames.first().map_or((1, 1), |it| (it.width, it.height));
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
    // A frame cannot be empty, so one that changes nothing is a single clear pixel.
    let (top, bottom) = (*changed.first().unwrap_or(&0), *changed.last().unwrap_or(&0));
    let differs = |&x: &usize| changed.iter().any(|&y| old.row(y)[x] != new.row(y)[x]);
    let left = (0..new.width).find(differs).unwrap_or(0);
    let right = (left..new.width).rfind(differs).unwrap_or(left);

    let mut pixels = Vec::with_capacity((right - left + 1) * (bottom - top + 1));
    for y in top..=bottom {
        let pairs = old.row(y)[left..=right].iter().zip(&new.row(y)[left..=right]);
        pixels.extend(pairs.map(|(&old, &new)| if old == new { CLEAR } else { new }));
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
