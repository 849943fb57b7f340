//! The buffer through which the notations print.

use std::io::{self, Write};

use crate::Square;

/// Gathers ASCII on the stack, so that a writer behind a `dyn` is called once for many bytes.
pub(super) struct Sink<W> {
    out: W,
    buffer: [u8; 256],
    filled: usize,
}

impl<W: Write> Sink<W> {
    pub(super) fn new(out: W) -> Self {
        Self { out, buffer: [0; _], filled: 0 }
    }

    #[inline]
    pub(super) fn byte(&mut self, byte: u8) -> io::Result<()> {
        self.reserve(1)?[0] = byte;
        Ok(())
    }

    pub(super) fn text(&mut self, text: &str) -> io::Result<()> {
        self.write_all(text.as_bytes())
    }

    #[inline]
    pub(super) fn number(&mut self, mut number: u64) -> io::Result<()> {
        if number < 100 {
            // Without a branch on the length, which in a stream of solutions would be mispredicted all the time.
            let is_short = number < 10;
            let tens = b'0' + number as u8 / 10;
            let units = b'0' + number as u8 % 10;
            self.reserve(2)?.copy_from_slice(&[if is_short { units } else { tens }, units]);
            self.filled -= usize::from(is_short);
            return Ok(());
        }
        for digit in self.reserve(number.ilog10() as usize + 1)?.iter_mut().rev() {
            *digit = b'0' + (number % 10) as u8;
            number /= 10;
        }
        Ok(())
    }

    /// Writes each queen, or `[]` if there is none: an empty text is not a board.
    pub(super) fn joined(
        &mut self,
        separator: &str,
        mut queens: impl Iterator<Item = Square>,
        write: impl Fn(&mut Self, Square) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(first) = queens.next() else { return self.text("[]") };
        write(self, first)?;
        queens.try_for_each(|queen| self.text(separator).and_then(|()| write(self, queen)))
    }

    #[inline]
    fn reserve(&mut self, length: usize) -> io::Result<&mut [u8]> {
        if self.filled + length > self.buffer.len() {
            self.drain()?;
        }
        self.filled += length;
        Ok(&mut self.buffer[self.filled - length..self.filled])
    }

    pub(super) fn drain(&mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer[..std::mem::take(&mut self.filled)])
    }
}

impl<W: Write> Write for Sink<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(self.buffer.len());
        self.reserve(length)?.copy_from_slice(&bytes[..length]);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.drain()
    }
}
