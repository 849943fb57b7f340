//! `.Q..` on a line for each row.

use std::io::{self, Write};

use super::print::Sink;
use crate::Square;

/// The largest grid that is printed or read.
pub(super) const MAX_SIZE: usize = 10_000;

pub(super) fn write(
    sink: &mut Sink<impl Write>,
    size: usize,
    queens: impl Iterator<Item = Square>,
    blocked: impl Iterator<Item = Square>,
) -> io::Result<()> {
    let (mut queens, mut blocked) = (queens.peekable(), blocked.peekable());
    for row in 0..size {
        if row > 0 {
            sink.byte(b'\n')?;
        }
        for square in (0..size).map(|column| Square { row, column }) {
            let queen = queens.next_if_eq(&square).map(|_| b'Q');
            sink.byte(queen.or_else(|| blocked.next_if_eq(&square).map(|_| b'#')).unwrap_or(b'.'))?;
        }
    }
    Ok(())
}
