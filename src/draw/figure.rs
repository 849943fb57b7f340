//! The outlines that pictures are stamped with: the queen, a cross, a dot and the letters.
//!
//! An outline is written as in SVG, with absolute `M`, `L`, `Q`, `C` and `Z`, and with `O x y rx ry` for an ellipse.

use super::font;

/// The side of the box that a queen, a cross or a dot is designed in.
pub(super) const BOX: f32 = 100.0;

const QUEEN: &str = "\
    M 15.5 31 L 27 66 Q 50 60 73 66 L 84.5 31 L 83 30.5 L 65.5 52 L 68.5 21 L 67 20.5 L 56 49.5 L 50.8 16 L 49.2 16 \
    L 44 49.5 L 33 20.5 L 31.5 21 L 34.5 52 L 17 30.5 Z \
    O 16 30 5.5 5.5 O 32 20.5 5.5 5.5 O 50 16.5 5.5 5.5 O 68 20.5 5.5 5.5 O 84 30 5.5 5.5 \
    M 27.8 69 L 29.8 75 Q 50 70 70.2 75 L 72.2 69 Q 50 63 27.8 69 Z \
    M 28.8 78.2 L 23.5 84 Q 22 87 26 87.6 Q 50 90.5 74 87.6 Q 78 87 76.5 84 L 71.2 78.2 Q 50 73 28.8 78.2 Z";
const CROSS: &str = "M 32 32 L 68 68 M 68 32 L 32 68";
const DOT: &str = "O 50 50 9.5 9.5";

/// An outline that is filled, or traced with a round pen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Figure {
    Queen,
    Cross,
    #[cfg_attr(not(feature = "raster"), allow(dead_code, reason = "only the search is dotted"))]
    Dot,
    Glyph(char),
}

/// One step along an outline. Each holds its control points and its end, as x and y in turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Segment {
    Move([f32; 2]),
    Line([f32; 2]),
    Quadratic([f32; 4]),
    Cubic([f32; 6]),
    Close,
}

impl Figure {
    /// The width of the pen, or `None` if the figure is filled.
    pub(super) fn pen(self) -> Option<f32> {
        match self {
            Self::Queen | Self::Dot => None,
            Self::Cross => Some(7.0),
            Self::Glyph(_) => Some(font::PEN),
        }
    }

    pub(super) fn segments(self) -> Vec<Segment> {
        parse(match self {
            Self::Queen => QUEEN,
            Self::Cross => CROSS,
            Self::Dot => DOT,
            Self::Glyph(letter) => font::glyph(letter).outline,
        })
    }
}

fn parse(outline: &'static str) -> Vec<Segment> {
    let mut words = outline.split_whitespace();
    let mut segments = Vec::new();
    while let Some(command) = words.next() {
        match command {
            "M" => segments.push(Segment::Move(numbers(&mut words))),
            "L" => segments.push(Segment::Line(numbers(&mut words))),
            "Q" => segments.push(Segment::Quadratic(numbers(&mut words))),
            "C" => segments.push(Segment::Cubic(numbers(&mut words))),
            "O" => segments.extend(ellipse(numbers(&mut words))),
            "Z" => segments.push(Segment::Close),
            _ => unreachable!("{command} is no command of an outline"),
        }
    }
    segments
}

fn numbers<'a, const N: usize>(words: &mut impl Iterator<Item = &'a str>) -> [f32; N] {
    std::array::from_fn(|_| words.next().and_then(|word| word.parse().ok()).expect("a command has its numbers"))
}

/// Runs anticlockwise like the queen's crown: where opposite directions overlap, a fill leaves a hole.
fn ellipse([x, y, across, down]: [f32; 4]) -> [Segment; 6] {
    // The length of the handles with which a cubic curve best follows a quarter circle.
    const HANDLE: f32 = 0.552_3;
    let (left, right, top, bottom) = (x - across, x + across, y - down, y + down);
    let (dx, dy) = (HANDLE * across, HANDLE * down);
    [
        Segment::Move([left, y]),
        Segment::Cubic([left, y + dy, x - dx, bottom, x, bottom]),
        Segment::Cubic([x + dx, bottom, right, y + dy, right, y]),
        Segment::Cubic([right, y - dy, x + dx, top, x, top]),
        Segment::Cubic([x - dx, top, left, y - dy, left, y]),
        Segment::Close,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_figure_has_an_outline_of_its_own() {
        let glyphs = ('a'..='z').chain('0'..='9').chain([',', '+']).map(Figure::Glyph);
        let mut seen = Vec::new();
        for figure in glyphs.chain([Figure::Queen, Figure::Cross, Figure::Dot]) {
            let segments = figure.segments();
            assert!(matches!(segments[..], [Segment::Move(_), _, ..]), "{figure:?}");
            assert!(!seen.contains(&segments), "{figure:?}");
            seen.push(segments);
        }
    }
}
