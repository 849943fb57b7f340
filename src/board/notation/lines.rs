//! Bytes to lines of plain text, whichever system wrote them.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::error::{Parsed, ReadError, ReadErrorKind};
use super::settings::MAX_BYTES;

/// How much is read at once. A longer line is handed on in pieces, since it may be an array of a million boards.
const CHUNK: usize = 1 << 15;

pub(super) struct Lines<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    chunk: Vec<u8>,
    text: String,
    /// How much of `text` has been handed on.
    start: usize,
    after_return: bool,
    in_escape: bool,
    has_ended: bool,
}

impl<R: Read> Lines<R> {
    /// Reads UTF-8, or the UTF-16 that a byte-order mark announces.
    pub(super) fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
        let (text, start, after_return, in_escape, has_ended) = Default::default();
        Self { input, chunk: vec![0; CHUNK], text, start, after_return, in_escape, has_ended }
    }

    /// The next line or piece of one, and whether it ends its line.
    pub(super) fn next(&mut self) -> Parsed<Option<(&str, bool)>> {
        let mut searched = self.start;
        let (end, ends_line) = loop {
            let (fresh, is_long) = (&self.text[searched..], self.text.len() - self.start > CHUNK);
            match memchr::memchr(b'\n', fresh.as_bytes()).or_else(|| fresh.rfind([',', ';']).filter(|_| is_long)) {
                Some(at) => break (searched + at, fresh.as_bytes()[at] == b'\n'),
                None if self.has_ended => return Ok(None),
                None if self.text.len() > MAX_BYTES => return Err(ReadError::too_long()),
                None => drop(self.text.drain(..std::mem::take(&mut self.start))),
            }
            searched = self.text.len();
            let mut chunk = std::mem::take(&mut self.chunk);
            match self.input.read(&mut chunk) {
                Ok(0) => self.append("\n").map(|()| self.has_ended = true)?,
                Ok(length) => self.append(str::from_utf8(&chunk[..length]).expect("the decoder gives UTF-8"))?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(ReadError::new(ReadErrorKind::Io(error.kind()), error)),
            }
            self.chunk = chunk;
        };
        let start = std::mem::replace(&mut self.start, end + 1);
        Ok(Some((&self.text[start..end + usize::from(!ends_line)], ends_line)))
    }

    /// Drops what is not seen, and spells line ends, spaces and punctuation in one way each.
    fn append(&mut self, chunk: &str) -> Parsed<()> {
        let is_plain = chunk.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
        if is_plain && !self.in_escape && !self.after_return {
            self.text.push_str(chunk);
            return Ok(());
        }
        for character in chunk.chars() {
            let after_return = std::mem::replace(&mut self.after_return, character == '\r');
            self.in_escape &= !character.is_control();
            match character {
                // A colour's escape ends with a letter.
                _ if self.in_escape => self.in_escape = !character.is_ascii_alphabetic(),
                '\x1b' => self.in_escape = true,
                '\n' if after_return => {}
                '\n' | '\r' => self.text.push('\n'),
                '\x1a' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {}
                '│' | '┃' | '║' => self.text.push('|'),
                '“' | '”' | '‘' | '’' => self.text.push('"'),
                '−' => self.text.push('-'),
                '→' => self.text.push_str("->"),
                _ if character.is_whitespace() && character != '\t' => self.text.push(' '),
                '\t' | ' '.. => self.text.push(character),
                _ => {
                    let cause = format!("this is a binary file (it holds the byte {:#04x})", character as u8);
                    return Err(ReadError::new(ReadErrorKind::Binary, cause + ": save the board as UTF-8 text"));
                }
            }
        }
        Ok(())
    }
}
