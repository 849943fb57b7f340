//! `1 3 0 2`: the column of each row's queen.

use std::io::{self, Write};

use super::print::Sink;
use crate::Square;

pub(super) fn write(sink: &mut Sink<impl Write>, size: usize, queens: impl Iterator<Item = Square>) -> io::Result<()> {
    let mut queens = queens.peekable();
    for row in 0..size {
        if row > 0 {
            sink.byte(b' ')?;
        }
        match queens.next_if(|queen| queen.row == row) {
            Some(queen) => sink.number(queen.column as u64)?,
            None => sink.byte(b'_')?,
        }
    }
    Ok(())
}
