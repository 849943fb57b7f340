//! `1Q2/3Q/Q3/2Q1`: the first field of Forsyth–Edwards Notation, with runs of any length.

use std::io::{self, Write};

use super::print::Sink;
use crate::Square;

pub(super) fn write(sink: &mut Sink<impl Write>, size: usize, queens: impl Iterator<Item = Square>) -> io::Result<()> {
    let mut queens = queens.peekable();
    // A lone `1` would read back as a list.
    let closing = if size == 1 && queens.peek().is_none() { "/" } else { "" };
    for row in 0..size {
        if row > 0 {
            sink.byte(b'/')?;
        }
        let mut written = 0;
        loop {
            let queen = queens.next_if(|queen| queen.row == row);
            let column = queen.map_or(size, |queen| queen.column);
            if column > written {
                sink.number((column - written) as u64)?;
            }
            if queen.is_none() {
                break;
            }
            sink.byte(b'Q')?;
            written = column + 1;
        }
    }
    sink.text(closing)
}
