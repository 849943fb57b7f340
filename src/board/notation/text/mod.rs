//! From bytes to the part of a text that is the board.
//!
//! Whatever is no part of it (titles, comments, `np.array`) is overwritten with spaces and never cut out, so that every
//! byte keeps its place and an error can point into the text that the user wrote.

mod body;
mod clean;
mod decode;
mod prose;
mod tokens;

use std::ops::Range;

pub(super) use self::body::Body;
pub(super) use self::clean::clean;
pub(super) use self::decode::decode;
pub(super) use self::tokens::{Kind, Token, Tokens, is_quote, is_vacant, whole_number};

pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];

/// The lines that are not empty, whichever system ended them.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split('\n').flat_map(|line| line.split('\r')).filter(|line| !line.is_empty())
}

/// Where `part`, a slice of `text`, lies in it.
pub(super) fn range_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A copy of a text in which slices of the text are blanked.
struct Mask<'a> {
    text: &'a str,
    bytes: Vec<u8>,
}

impl<'a> Mask<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, bytes: text.into() }
    }

    fn hide(&mut self, part: &str) {
        self.bytes[range_of(part, self.text)].fill(b' ');
    }

    fn show(&mut self, part: &str) {
        self.bytes[range_of(part, self.text)].copy_from_slice(part.as_bytes());
    }

    fn finish(self) -> String {
        String::from_utf8(self.bytes).expect("only whole characters are blanked")
    }
}
