//! Bytes to lines of plain text, whichever system wrote them.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::error::{Parsed, ReadError, ReadErrorKind};
use super::settings::MAX_BYTES;

/// How much is read at once. A longer line is handed on in pieces, since it may be an array of a million boards.
const CHUNK: usize = 1 << 15;

/// A line without its end, or a part of a long line.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) ends_line: bool,
}

pub(super) struct Lines<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    chunk: Vec<u8>,
    cleaner: Cleaner,
    text: String,
    /// How much of `text` has been handed on.
    start: usize,
    has_ended: bool,
}

impl<R: Read> Lines<R> {
    /// Reads UTF-8, or the UTF-16 that a byte-order mark announces.
    pub(super) fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
        let (cleaner, text, start, has_ended) = Default::default();
        Self { input, chunk: vec![0; CHUNK], cleaner, text, start, has_ended }
    }

    pub(super) fn next(&mut self) -> Parsed<Option<Piece<'_>>> {
        let mut searched = self.start;
        let (end, ends_line) = loop {
            let fresh = &self.text[searched..];
            if let Some(end) = fresh.find('\n') {
                break (searched + end, true);
            } else if self.has_ended {
                return Ok(None);
            } else if let Some(end) = fresh.rfind([',', ';']).filter(|_| self.text.len() - self.start > CHUNK) {
                break (searched + end + 1, false);
            }
            self.text.drain(..std::mem::take(&mut self.start));
            searched = self.text.len();
            self.read_chunk()?;
        };
        let start = std::mem::replace(&mut self.start, end + usize::from(ends_line));
        Ok(Some(Piece { text: &self.text[start..end], ends_line }))
    }

    fn read_chunk(&mut self) -> Parsed<()> {
        if self.text.len() > MAX_BYTES {
            return Err(ReadError::too_long());
        }
        match self.input.read(&mut self.chunk) {
            Ok(0) => {
                self.has_ended = true;
                self.text.push('\n');
                Ok(())
            }
            Ok(length) => {
                let chunk = str::from_utf8(&self.chunk[..length]).expect("the decoder gives whole characters");
                self.cleaner.append(chunk, &mut self.text)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
            Err(error) => Err(ReadError::new(ReadErrorKind::Io(error.kind()), error)),
        }
    }
}

/// Drops what is not seen, and spells line ends, spaces and punctuation in one way each.
#[derive(Default)]
struct Cleaner {
    last: Option<char>,
    after_nul: bool,
    in_escape: bool,
}

impl Cleaner {
    fn append(&mut self, chunk: &str, text: &mut String) -> Parsed<()> {
        let is_plain = chunk.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
        if is_plain && !self.in_escape && self.last != Some('\r') {
            text.push_str(chunk);
            return Ok(());
        }
        for character in chunk.chars() {
            let after_nul = std::mem::replace(&mut self.after_nul, character == '\0');
            // A single NUL is nothing, so UTF-16 without a byte-order mark reads as the ASCII that it holds.
            if character == '\0' && !after_nul {
                continue;
            }
            let last = self.last.replace(character);
            // A colour's escape ends with a letter.
            if self.in_escape && !character.is_control() {
                self.in_escape = !character.is_ascii_alphabetic();
                continue;
            }
            self.in_escape = character == '\x1b';
            match character {
                '\n' if last == Some('\r') => {}
                '\n' | '\r' => text.push('\n'),
                '\x1a' | '\x1b' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {}
                '│' | '┃' | '║' => text.push('|'),
                '“' | '”' | '‘' | '’' => text.push('"'),
                '−' => text.push('-'),
                '→' => text.push_str("->"),
                _ if character.is_whitespace() && character != '\t' => text.push(' '),
                '\0'..='\x08' | '\x0e'..='\x1f' => {
                    let cause = format!("this is a binary file (it holds the byte {:#04x})", character as u8);
                    return Err(ReadError::new(ReadErrorKind::Binary, cause + ": save the board as text or CSV"));
                }
                _ => text.push(character),
            }
        }
        Ok(())
    }
}
