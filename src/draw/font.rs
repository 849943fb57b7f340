//! A small font of pen strokes, so that a picture looks the same on a machine that has no fonts.
//!
//! The baseline is y = 0. Digits and tall letters reach up to −10, small letters to −7, and tails down to 3.

/// The height of a digit.
pub(super) const HEIGHT: f32 = 10.0;
pub(super) const PEN: f32 = 1.3;
/// The room between the centre lines of two letters' strokes.
const SPACING: f32 = 2.5;

pub(super) struct Glyph {
    width: f32,
    pub(super) outline: &'static str,
}

impl Glyph {
    /// From the start of this letter to the start of the next.
    pub(super) fn advance(&self) -> f32 {
        self.width + SPACING
    }
}

pub(super) fn width(text: &str) -> f32 {
    text.chars().map(|letter| glyph(letter).advance()).sum::<f32>() - SPACING
}

/// Anything that the font lacks is a space. All digits are equally wide, so that a counter does not jitter.
pub(super) fn glyph(letter: char) -> Glyph {
    let (width, outline) = match letter {
        '0' => (5.6, "M 0 -5 C 0 -11.8 5.6 -11.8 5.6 -5 C 5.6 1.8 0 1.8 0 -5 Z"),
        '1' => (5.6, "M 0.7 -8.2 L 3.1 -10 L 3.1 0 M 0.7 0 L 5.3 0"),
        '2' => (5.6, "M 0.2 -8.3 C 1.2 -11 5.4 -10.6 5.3 -7.3 C 5.2 -5 2.4 -3 0.1 0 L 5.6 0"),
        '3' => (
            5.6,
            "M 0.4 -9 C 2.2 -11 5.2 -10 5.2 -7.7 Q 5.1 -5.4 2.2 -5.3 Q 5.6 -5.3 5.6 -2.7 C 5.6 0.3 1.8 0.9 0 -1.1",
        ),
        '4' => (5.6, "M 4.3 0 L 4.3 -10 L -0.2 -2.8 L 5.9 -2.8"),
        '5' => (5.6, "M 5.1 -10 L 0.9 -10 L 0.5 -5.6 C 3 -7.1 5.6 -5.8 5.6 -3.1 C 5.6 0.2 1.9 0.9 0.1 -1"),
        '6' => (5.6, "M 4.8 -9.7 C 1.6 -11 0 -8 0 -3.1 O 2.8 -3.1 2.8 3.2"),
        '7' => (5.6, "M 0 -10 L 5.6 -10 L 1.8 0"),
        '8' => (5.6, "O 2.8 -7.7 2.5 2.4 O 2.8 -2.6 2.8 2.7"),
        '9' => (5.6, "M 0.8 -0.3 C 4 1 5.6 -2 5.6 -6.9 O 2.8 -6.9 2.8 3.2"),
        'a' => {
            (5.0, "M 0.6 -6.4 C 2.6 -7.6 5 -7.2 5 -4.6 L 5 0 M 5 -4 C 1.6 -4.2 0 -3.4 0 -1.8 C 0 0.7 3.8 0.6 5 -1.8")
        }
        'b' => (5.4, "M 0 -10 L 0 0 O 2.7 -3.5 2.7 3.6"),
        'c' => (4.7, "M 4.7 -6.3 C 2.6 -8 0 -6.6 0 -3.5 C 0 -0.4 2.6 1 4.7 -0.7"),
        'd' => (5.4, "M 5.4 -10 L 5.4 0 O 2.7 -3.5 2.7 3.6"),
        'e' => (5.4, "M 0 -3.7 L 5.4 -3.7 C 5.4 -8.3 0 -8.2 0 -3.5 C 0 -0.2 2.8 0.8 5 -0.6"),
        'f' => (3.4, "M 3.8 -10 Q 1.3 -10.5 1.3 -7.8 L 1.3 0 M -0.3 -6.8 L 3.5 -6.8"),
        'g' => (5.4, "M 5.4 -7 L 5.4 0 C 5.4 3.2 2.4 3.5 0.6 2.4 O 2.7 -3.7 2.7 3.4"),
        'h' => (5.0, "M 0 -10 L 0 0 M 0 -4.4 C 0.6 -7.8 5 -8.1 5 -4.6 L 5 0"),
        'i' => (0.4, "M 0.2 -7 L 0.2 0 O 0.2 -9.7 0.15 0.15"),
        'j' => (1.2, "M 1 -7 L 1 1.2 Q 1 3.1 -0.8 3 O 1 -9.7 0.15 0.15"),
        'k' => (4.5, "M 0 -10 L 0 0 M 4.2 -7 L 0 -2.8 M 1.6 -4.2 L 4.7 0"),
        'l' => (1.3, "M 0.1 -10 L 0.1 -1.6 Q 0.1 0.1 1.6 0"),
        'm' => (
            8.4,
            "M 0 -7 L 0 0 M 0 -4.6 C 0.5 -7.8 4.2 -8 4.2 -4.8 L 4.2 0 M 4.2 -4.6 C 4.7 -7.8 8.4 -8 8.4 -4.8 L 8.4 0",
        ),
        'n' => (5.0, "M 0 -7 L 0 0 M 0 -4.4 C 0.6 -7.8 5 -8.1 5 -4.6 L 5 0"),
        'o' => (5.6, "O 2.8 -3.5 2.8 3.6"),
        'p' => (5.4, "M 0 -7 L 0 3 O 2.7 -3.5 2.7 3.6"),
        'q' => (5.4, "M 5.4 -7 L 5.4 3 O 2.7 -3.5 2.7 3.6"),
        'r' => (3.1, "M 0 -7 L 0 0 M 0 -4 Q 0.7 -7.3 3.5 -7"),
        's' => (4.5, "M 4.2 -6.5 C 2.4 -7.6 0.2 -7 0.2 -5.3 C 0.2 -3.1 4.5 -4.1 4.5 -1.8 C 4.5 0.2 1.8 0.6 0 -0.6"),
        't' => (3.6, "M 1.2 -9 L 1.2 -2 Q 1.2 0.5 3.7 -0.1 M -0.3 -6.8 L 3.6 -6.8"),
        'u' => (5.0, "M 5 -7 L 5 0 M 5 -2.6 C 4.4 0.8 0 1.1 0 -2.4 L 0 -7"),
        'v' => (5.2, "M 0 -7 L 2.6 0 L 5.2 -7"),
        'w' => (8.2, "M 0 -7 L 2 0 L 4.1 -6.6 L 6.2 0 L 8.2 -7"),
        'x' => (5.0, "M 0 -7 L 5 0 M 5 -7 L 0 0"),
        'y' => (5.2, "M 0 -7 L 2.7 0 M 5.2 -7 L 2.3 1.2 Q 1.7 3.1 0.1 3"),
        'z' => (4.8, "M 0.2 -7 L 4.8 -7 L 0 0 L 4.8 0"),
        ',' => (0.6, "M 0.6 -0.6 L -0.1 1.7"),
        '+' => (5.6, "M 0 -4.5 L 5.6 -4.5 M 2.8 -7.3 L 2.8 -1.7"),
        _ => (2.2, ""),
    };
    Glyph { width, outline }
}
