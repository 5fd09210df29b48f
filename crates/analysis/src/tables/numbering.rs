//! Gives every board a *layer*, which is half the sum of its tiles, and a *place*, which is its
//! index in that layer.
//!
//! A layer's values can then be a plain array, with no keys to store, sort or hash. The cells are
//! split into two halves, and every *filling* of each half with tiles is listed by its sum. A layer
//! pairs each filling of the first half with each filling of the second that makes up the rest of
//! the sum.

use std::ops::Range;

use replay2048_core::PackedBoard;

use crate::tables::grid::each_bit;

/// Numbers the boards whose `cells` hold exponents below `radix`. Other cells are ignored.
pub(crate) struct Numbering {
    first: Half,
    second: Half,
    /// What each byte of a board adds to the halves' codes: the first's is in the high 32 bits.
    codes: Box<[[u64; 256]; 8]>,
    layers: usize,
}

struct Half {
    /// The fillings that have each sum, in rising order of sum.
    groups: Vec<Group>,
    /// By layer, how many groups are below it.
    groups_below: Vec<u32>,
    /// Each filling's group, and its rank in that group. The index is the filling's *code*: the
    /// number whose digits are its exponents.
    ranks: Vec<(u32, u32)>,
}

/// The fillings of one half that have the same sum.
struct Group {
    layer: usize,
    /// Each is the bits of a packed board that has only this half.
    fillings: Vec<u64>,
}

/// What a tile adds to a board's layer: half its value.
fn layers_of(exponent: u64) -> usize {
    (1 << exponent) >> 1
}

impl Half {
    fn new(cells: &[u64], radix: u64) -> Self {
        let mut by_code = vec![(0, 0)];
        for &cell in cells {
            let add = |exponent| {
                let added = move |&(layer, filling): &(usize, u64)| {
                    (layer + layers_of(exponent), filling | (cell * exponent))
                };
                by_code.iter().map(added)
            };
            by_code = (0..radix).flat_map(add).collect();
        }
        let mut layers: Vec<usize> = by_code.iter().map(|&(layer, _)| layer).collect();
        layers.sort_unstable();
        layers.dedup();
        let below = |layer| layers.partition_point(|&lower| lower < layer) as u32;
        let groups_below: Vec<_> = (0..=layers[layers.len() - 1]).map(below).collect();
        let mut groups: Vec<_> =
            layers.iter().map(|&layer| Group { layer, fillings: Vec::new() }).collect();
        let ranks = by_code.iter().map(|&(layer, filling)| {
            let group = groups_below[layer];
            let fillings = &mut groups[group as usize].fillings;
            fillings.push(filling);
            (group, fillings.len() as u32 - 1)
        });
        Self { ranks: ranks.collect(), groups, groups_below }
    }

    fn fillings(&self, layer: usize) -> &[u64] {
        let group = self.groups_below.get(layer).map(|&group| &self.groups[group as usize]);
        group.filter(|group| group.layer == layer).map_or(&[], |group| &group.fillings)
    }
}

impl Numbering {
    /// Boards past the first `layers` have no place.
    pub(crate) fn new(cells: u64, radix: u8, layers: usize) -> Self {
        let radix = u64::from(radix);
        let cells: Vec<u64> = each_bit(cells).collect();
        let (second, first) = cells.split_at(cells.len().div_ceil(2));
        let mut codes = Box::new([[0; 256]; 8]);
        for (half, unit) in [(first, 1 << 32), (second, 1)] {
            for (digit, cell) in (0..).zip(half) {
                let bit = cell.trailing_zeros() as usize;
                for (byte, code) in (0..).zip(&mut codes[bit / 8]) {
                    *code += (byte >> (bit % 8) & 0xF) * radix.pow(digit) * unit;
                }
            }
        }
        Self { first: Half::new(first, radix), second: Half::new(second, radix), codes, layers }
    }

    pub(crate) fn layers(&self) -> usize {
        self.layers
    }

    pub(crate) fn layer(&self, number: usize) -> Layer<'_> {
        let mut len = 0;
        let groups = self.first.groups.iter().take_while(|group| group.layer <= number);
        let spans = groups.map(|group| {
            let seconds = self.second.fillings(number - group.layer);
            let start = len;
            len += group.fillings.len() * seconds.len();
            Span { start, seconds }
        });
        Layer { numbering: self, number, spans: spans.collect(), len }
    }

    /// The layer of a board whose exponents are below the radix, and its place there. For many
    /// boards of one layer, [`Layer::place`] is quicker.
    pub(crate) fn locate(&self, board: PackedBoard) -> (usize, usize) {
        let [(first_group, first), (second_group, second)] = self.ranks(board);
        let (earlier, rest) = self.first.groups.split_at(first_group as usize);
        let seconds = &self.second.groups[second_group as usize];
        let layer = rest[0].layer + seconds.layer;
        let places_of =
            |group: &Group| group.fillings.len() * self.second.fillings(layer - group.layer).len();
        let start: usize = earlier.iter().map(places_of).sum();
        (layer, start + first as usize * seconds.fillings.len() + second as usize)
    }

    #[inline(always)]
    fn ranks(&self, board: PackedBoard) -> [(u32, u32); 2] {
        let bytes = board.0.to_le_bytes().into_iter().zip(self.codes.iter());
        let code: u64 = bytes.map(|(byte, codes)| codes[usize::from(byte)]).sum();
        [self.first.ranks[(code >> 32) as usize], self.second.ranks[code as u32 as usize]]
    }
}

/// The boards that have one sum.
pub(crate) struct Layer<'a> {
    numbering: &'a Numbering,
    pub(crate) number: usize,
    /// One for each group of first halves.
    spans: Vec<Span<'a>>,
    pub(crate) len: usize,
}

/// The places of a layer whose first halves are in one group, and the second halves that go with
/// them.
struct Span<'a> {
    start: usize,
    seconds: &'a [u64],
}

impl Layer<'_> {
    /// The place of a board that is in this layer.
    #[inline(always)]
    pub(crate) fn place(&self, board: PackedBoard) -> usize {
        let [(group, first), (_, second)] = self.numbering.ranks(board);
        let span = &self.spans[group as usize];
        span.start + first as usize * span.seconds.len() + second as usize
    }

    pub(crate) fn board(&self, place: usize) -> PackedBoard {
        let (first, seconds) = self.run_from(place);
        PackedBoard(first | seconds[0])
    }

    /// Visits each of these places in turn, with its board.
    #[inline]
    pub(crate) fn for_each(&self, places: Range<usize>, mut visit: impl FnMut(usize, PackedBoard)) {
        let mut start = places.start;
        while start < places.end {
            let (first, seconds) = self.run_from(start);
            for (place, second) in (start..places.end).zip(seconds) {
                visit(place, PackedBoard(first | second));
            }
            start += seconds.len();
        }
    }

    /// The first half at a place, and the second halves that go with it from there on.
    #[inline]
    fn run_from(&self, place: usize) -> (u64, &[u64]) {
        let group = self.spans.partition_point(|span| span.start <= place) - 1;
        let Span { start, seconds } = self.spans[group];
        let (first, second) = ((place - start) / seconds.len(), (place - start) % seconds.len());
        (self.numbering.first.groups[group].fillings[first], &seconds[second..])
    }
}

/// How many places each layer has, counted without listing any board.
pub(crate) fn layer_lengths(cells: u32, radix: u8) -> Vec<u64> {
    let mut lengths = vec![1];
    for _ in 0..cells {
        let mut next = vec![0; lengths.len() + layers_of(u64::from(radix) - 1)];
        for exponent in 0..radix.into() {
            let higher = next[layers_of(exponent)..].iter_mut();
            higher.zip(&lengths).for_each(|(higher, length)| *higher += length);
        }
        lengths = next;
    }
    lengths
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_board_has_one_place() {
        let lengths = layer_lengths(5, 6);
        let numbering = Numbering::new(0x1000_0010_0101_0001, 6, lengths.len());
        let mut boards = HashSet::new();
        for (number, &length) in lengths.iter().enumerate() {
            let layer = numbering.layer(number);
            assert_eq!(layer.len as u64, length);
            layer.for_each(0..layer.len, |place, board| {
                assert_eq!((numbering.locate(board), layer.place(board)), ((number, place), place));
                assert_eq!(layer.board(place), board);
                boards.insert(board);
            });
        }
        assert_eq!(boards.len(), 6usize.pow(5));
    }
}
