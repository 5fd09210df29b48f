//! A small stroke font, drawn with a round pen: the digits, and the few letters that the labels
//! need.

use self::Stroke::{Arc, Curve, Line};

/// An x and a y coordinate, which grow rightwards and downwards.
pub(crate) type Point = (f32, f32);

pub(crate) const PEN_RADIUS: f32 = 10.0;
/// The height of a glyph. The pen's centre runs from 0 to 100.
pub(crate) const HEIGHT: f32 = 100.0 + 2.0 * PEN_RADIUS;
/// The distance from the pen's centre to the left or right edge of a glyph's box.
const BEARING: f32 = PEN_RADIUS + 6.0;
const SEGMENTS_PER_CURVE: u8 = 24;

enum Stroke {
    Line(&'static [Point]),
    /// An elliptical arc: its centre, its radii, and its first and last angle in degrees clockwise
    /// from the right.
    Arc(Point, Point, f32, f32),
    /// A cubic Bézier curve.
    Curve([Point; 4]),
}

/// A glyph's width and strokes. Digits are equally wide, so a rising score does not jitter.
#[rustfmt::skip]
fn glyph(symbol: char) -> (f32, &'static [Stroke]) {
    match symbol {
        '0' => (58., &[
            Arc((29., 36.), (29., 37.), 180., 360.), Line(&[(58., 36.), (58., 64.)]),
            Arc((29., 64.), (29., 37.), 0., 180.), Line(&[(0., 64.), (0., 36.)]),
        ]),
        '1' => (58., &[Line(&[(8., 19.), (36., 0.), (36., 100.)])]),
        '2' => (58., &[
            Arc((28., 26.), (27., 27.), 198., 398.), Line(&[(49.3, 42.6), (2., 100.), (57., 100.)]),
        ]),
        '3' => (58., &[
            Arc((28., 23.), (26., 24.), 208., 450.), Arc((28., 74.), (29., 27.), 270., 515.),
            Line(&[(22., 47.), (28., 47.)]),
        ]),
        '4' => (58., &[Line(&[(45., 100.), (45., 0.), (-2., 73.), (60., 73.)])]),
        '5' => (58., &[
            Line(&[(52., 0.), (10., 0.), (6., 46.)]), Arc((26., 69.), (31., 32.), 230., 505.),
        ]),
        '6' => (58., &[
            Arc((29., 70.), (29., 31.), 0., 360.),
            Curve([(0., 70.), (0., 28.), (14., 1.), (46., 0.)]),
        ]),
        '7' => (58., &[Line(&[(1., 0.), (57., 0.), (19., 100.)])]),
        '8' => (58., &[Arc((29., 23.), (25., 24.), 0., 360.), Arc((29., 74.), (29., 27.), 0., 360.)]),
        '9' => (58., &[
            Arc((29., 30.), (29., 31.), 0., 360.),
            Curve([(58., 30.), (58., 72.), (44., 99.), (12., 100.)]),
        ]),
        ',' => (8., &[Line(&[(7., 96.), (1., 114.)])]),
        '-' => (30., &[Line(&[(0., 56.), (30., 56.)])]),
        'C' => (74., &[Arc((44., 50.), (44., 51.), 48., 312.)]),
        'E' => (56., &[
            Line(&[(56., 0.), (0., 0.), (0., 100.), (56., 100.)]), Line(&[(0., 49.), (48., 49.)]),
        ]),
        'M' => (84., &[Line(&[(0., 100.), (0., 0.), (42., 70.), (84., 0.), (84., 100.)])]),
        'O' => (88., &[Arc((44., 50.), (44., 51.), 0., 360.)]),
        'P' => (60., &[
            Line(&[(0., 100.), (0., 0.), (31., 0.)]), Arc((31., 29.), (29., 29.), 270., 450.),
            Line(&[(0., 58.), (31., 58.)]),
        ]),
        'R' => (62., &[
            Line(&[(0., 100.), (0., 0.), (32., 0.)]), Arc((32., 28.), (28., 28.), 270., 450.),
            Line(&[(0., 56.), (32., 56.), (62., 100.)]),
        ]),
        'S' => (60., &[Arc((30., 24.), (28., 25.), 90., 325.), Arc((30., 75.), (30., 26.), 270., 510.)]),
        'T' => (68., &[Line(&[(0., 0.), (68., 0.)]), Line(&[(34., 0.), (34., 100.)])]),
        'U' => (68., &[
            Line(&[(0., 0.), (0., 66.)]), Arc((34., 66.), (34., 35.), 0., 180.),
            Line(&[(68., 66.), (68., 0.)]),
        ]),
        'V' => (76., &[Line(&[(0., 0.), (38., 100.), (76., 0.)])]),
        // A thin space, for spreading out a label.
        _ => (-12., &[]),
    }
}

pub(crate) fn width(text: &str) -> f32 {
    text.chars().map(|symbol| glyph(symbol).0 + 2.0 * BEARING).sum()
}

/// The line segments that the pen draws for `text`, in a box of [`width`] by [`HEIGHT`].
pub(crate) fn segments(text: &str) -> Vec<(Point, Point)> {
    let mut segments = Vec::new();
    let mut left = 0.0;
    for (width, strokes) in text.chars().map(glyph) {
        let place = |(x, y): Point| (left + BEARING + x, PEN_RADIUS + y);
        for points in strokes.iter().map(Stroke::points) {
            segments.extend(points.windows(2).map(|pair| (place(pair[0]), place(pair[1]))));
        }
        left += width + 2.0 * BEARING;
    }
    segments
}

impl Stroke {
    fn points(&self) -> Vec<Point> {
        let fractions =
            (0..=SEGMENTS_PER_CURVE).map(|step| f32::from(step) / f32::from(SEGMENTS_PER_CURVE));
        match *self {
            Line(points) => points.to_vec(),
            Arc(centre, radii, first, last) => fractions
                .map(|along| (first + (last - first) * along).to_radians().sin_cos())
                .map(|(sine, cosine)| (centre.0 + radii.0 * cosine, centre.1 + radii.1 * sine))
                .collect(),
            Curve([start, leave, approach, end]) => fractions
                .map(|along| {
                    let mix = |one, other| interpolate(one, other, along);
                    let middle = mix(leave, approach);
                    mix(mix(mix(start, leave), middle), mix(middle, mix(approach, end)))
                })
                .collect(),
        }
    }
}

fn interpolate(one: Point, other: Point, along: f32) -> Point {
    (one.0 + (other.0 - one.0) * along, one.1 + (other.1 - one.1) * along)
}
