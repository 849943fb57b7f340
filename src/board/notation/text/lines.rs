//! Bytes to lines of text, whichever system ended them.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::board::notation::error::{Fault, Parsed, ReadErrorKind};
use crate::board::notation::settings::MAX_BYTES;

/// A line that is longer than this is handed on in pieces, since it may be an array of a million boards.
const PIECE: usize = 1 << 16;

pub(crate) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    /// Whether the last line ended in a carriage return, to which a line feed may belong.
    after_return: bool,
    after_nul: bool,
}

impl<R: Read> Lines<R> {
    /// Reads UTF-8, or the UTF-16 that a byte-order mark announces.
    pub(crate) fn new(input: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
        Self { input: BufReader::new(text), line: Vec::new(), after_return: false, after_nul: false }
    }

    /// Adds the next line and a `\n` to `text`, or else the next piece of a long line. Returns whether there was one.
    pub(super) fn append_to(&mut self, text: &mut String) -> Parsed<bool> {
        let piece_end = loop {
            let chunk = match self.input.fill_buf() {
                Ok([]) if self.line.is_empty() => return Ok(false),
                Ok([]) => break None,
                Ok(chunk) => chunk,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Fault::new(ReadErrorKind::Io(error.kind()), error)),
            };
            let length = chunk.iter().position(|&byte| byte < b' ').unwrap_or(chunk.len());
            let control = chunk.get(length).copied();
            self.line.extend_from_slice(&chunk[..length]);
            self.input.consume(length + usize::from(control.is_some()));
            if text.len() + self.line.len() > MAX_BYTES {
                let cause = "the input is too large: a board's text is at most 1 GiB";
                return Err(Fault::new(ReadErrorKind::TooLarge, cause));
            }
            let is_second_nul = std::mem::replace(&mut self.after_nul, control == Some(0)) && length == 0;
            match control {
                Some(b'\n') if self.after_return && self.line.is_empty() => self.after_return = false,
                Some(end @ (b'\n' | b'\r')) => {
                    self.after_return = end == b'\r';
                    break None;
                }
                // Tabs, form feeds, the end-of-file mark of DOS and the escapes of colours are found in text.
                Some(byte @ (9..=12 | 26 | 27)) => self.line.push(byte),
                // A single NUL is nothing, so UTF-16 without a byte-order mark reads as the ASCII that it holds.
                Some(0) if !is_second_nul => {}
                Some(byte) => {
                    let cause = format!("this is a binary file (it holds the byte {byte:#04x})");
                    return Err(Fault::new(ReadErrorKind::Binary, cause + ": save the board as text or CSV"));
                }
                None if self.line.len() > PIECE && !b"#%$/".contains(&self.line[0]) => {
                    let start = self.line.len() - length;
                    if let Some(end) = self.line[start..].windows(3).rposition(ends_item) {
                        break Some(start + end + 2);
                    }
                }
                None => {}
            }
        };
        let piece = self.line.drain(..piece_end.unwrap_or(self.line.len()));
        text.push_str(str::from_utf8(piece.as_slice()).expect("the decoder gives UTF-8, which is cut only at ASCII"));
        text.extend(piece_end.is_none().then_some('\n'));
        Ok(true)
    }
}

/// Whether an item of an array ends with the second of three bytes.
fn ends_item(bytes: &[u8]) -> bool {
    matches!(bytes, [b']' | b'}' | b')' | b'"' | b'\'', b',' | b';', _] | [b']' | b')', b' ', b'[' | b'('])
        || matches!(bytes, [_, b';', b'0'..=b'9'] | [b';', b' ', b'0'..=b'9'])
}
