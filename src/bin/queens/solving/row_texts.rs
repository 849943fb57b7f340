//! Prints solutions from a table. A solution's text is the texts of its rows, and each depends only on that row's queen.

use std::io::{self, Write};

use queens::Square;

use crate::arguments::printing::Printing;

/// The most rows that have a table. The vector search takes no more, and the plain one is slower than any printing.
const MOST_ROWS: usize = 32;

/// More than a solution's text takes. It is a power of two, so that a remainder stands in for a check of the bounds.
const LINE: usize = 2048;

/// Each text is shorter than `WIDTH`, and that many bytes are copied for it, which takes one instruction or a few.
#[derive(Clone)]
pub(super) struct RowTexts<const WIDTH: usize> {
    /// For each row and column. The last byte is the text's length.
    texts: Vec<[[u8; WIDTH]; MOST_ROWS]>,
    line: Box<[u8; 2 * LINE]>,
    /// The length of what every solution starts with, such as `{"n":8,"columns":[`. That stays in the line.
    opening: usize,
}

impl<const WIDTH: usize> RowTexts<WIDTH> {
    /// `None` if the board has too many rows or too few, or a text is too long.
    pub(super) fn new(printing: Printing, size: usize) -> Option<Self> {
        let mut texts = vec![[[0; WIDTH]; MOST_ROWS]; Some(size).filter(|size| (2..=MOST_ROWS).contains(size))?];
        let text_of = |row, column| {
            let mut text = Vec::new();
            printing.write_row(&mut text, Square { row, column }, size).ok().map(|()| text)
        };
        let (first, second) = (text_of(0, 0)?, text_of(0, 1)?);
        let opening = first.iter().zip(&second).take_while(|(first, second)| first == second).count();
        let mut line = Box::new([0; _]);
        line[..opening].copy_from_slice(&first[..opening]);
        for (row, column) in (0..size * size).map(|index| (index / size, index % size)) {
            let text = text_of(row, column)?;
            let text = text.strip_prefix(if row == 0 { &first[..opening] } else { &[] })?;
            let (length, room) = texts[row][column].split_last_mut()?;
            room.get_mut(..text.len())?.copy_from_slice(text);
            *length = text.len() as u8;
        }
        Some(Self { texts, line, opening })
    }

    pub(super) fn print(&mut self, columns: &[u32], out: &mut dyn Write) -> io::Result<()> {
        let (line, mut end) = (&mut *self.line, self.opening);
        for (texts, &column) in self.texts.iter().zip(columns) {
            let text = texts[column as usize % MOST_ROWS];
            line[end % LINE..][..WIDTH].copy_from_slice(&text);
            end += usize::from(text[WIDTH - 1]);
        }
        out.write_all(&line[..end])
    }
}
