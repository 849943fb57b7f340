//! Bytes to lines of plain text, whichever system wrote them.

use std::io::{self, Chain, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{error::*, settings::MAX_BYTES};

/// How much is read at once. A longer line is handed on in pieces, since it may be an array of a million boards.
const CHUNK: usize = 1 << 15;

pub(super) struct Lines<R> {
    input: Chain<DecodeReaderBytes<R, Vec<u8>>, &'static [u8]>,
    chunk: Vec<u8>,
    text: String,
    /// How much of `text` has been handed on.
    start: usize,
    /// The last character, unless a colour's escape is under way: then it is the escape character.
    previous: char,
}

impl<R: Read> Lines<R> {
    /// Reads UTF-8, or the UTF-16 that a byte-order mark announces.
    pub(super) fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
        Self { input: input.chain(b"\n"), chunk: vec![0; CHUNK], text: String::new(), start: 0, previous: ' ' }
    }

    /// The next line or piece of one, and whether it ends its line.
    pub(super) fn next(&mut self) -> Parsed<Option<(&str, bool)>> {
        let mut searched = self.start;
        loop {
            let (fresh, is_long) = (&self.text[searched..], self.text.len() - self.start > CHUNK);
            let end = memchr::memchr(b'\n', fresh.as_bytes()).or_else(|| fresh.rfind([',', ';']).filter(|_| is_long));
            if let Some(end) = end {
                let piece = &self.text[std::mem::replace(&mut self.start, searched + end + 1)..self.start];
                return Ok(Some(piece.strip_suffix('\n').map_or((piece, false), |line| (line, true))));
            }
            self.text.drain(..std::mem::take(&mut self.start));
            searched = self.text.len();
            require_within(searched, MAX_BYTES)?;
            match self.input.read(&mut self.chunk) {
                Ok(0) => return Ok(None),
                Ok(length) => append(&mut self.text, &self.chunk[..length], &mut self.previous)?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(ReadError::new(ReadErrorKind::Io(error.kind()), error)),
            }
        }
    }
}

/// Drops what is not seen, and spells line ends, spaces and punctuation in one way each.
fn append(text: &mut String, chunk: &[u8], previous: &mut char) -> Parsed<()> {
    let is_plain = chunk.iter().fold(*previous >= ' ', |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    let chunk = str::from_utf8(chunk).expect("the decoder gives UTF-8");
    if is_plain {
        text.push_str(chunk);
        return Ok(());
    }
    for character in chunk.chars() {
        match (std::mem::replace(previous, character), character) {
            // A colour's escape ends with a letter.
            ('\x1b', ' '..) if !character.is_ascii_alphabetic() => *previous = '\x1b',
            ('\x1b', ' '..) | ('\r', '\n') | (_, '\x1a' | '\x1b' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}') => {}
            (_, '\n' | '\r') => text.push('\n'),
            (_, '│' | '┃' | '║') => text.push('|'),
            (_, '“' | '”' | '‘' | '’') => text.push('"'),
            (_, '−') => text.push('-'),
            (_, '→') => text.push_str("->"),
            _ if character.is_whitespace() && character != '\t' => text.push(' '),
            (_, '\t' | ' '..) => text.push(character),
            _ => Err(ReadError::new(ReadErrorKind::Binary, "this is a binary file: save the board as UTF-8 text"))?,
        }
    }
    Ok(())
}
