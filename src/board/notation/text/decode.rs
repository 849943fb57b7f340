//! Bytes to text: UTF-8, the UTF-16 of spreadsheets and PowerShell, and Windows-1252.

use std::borrow::Cow;

use crate::board::ReadError;

/// Decodes a file, or the start of one, and refuses a binary file.
pub(in crate::board) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err(ReadError::new(
                "this is a binary file, a workbook or an archive: save the board as CSV or text",
            ));
        }
        [0xff, 0xfe, ..] | [1..=0xff, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes).into(),
        [0xfe, 0xff, ..] | [0, 1..=0xff, 0, _, ..] => utf16(bytes, u16::from_be_bytes).into(),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(error) if error.error_len().is_none() && error.valid_up_to() > 0 => String::from_utf8_lossy(bytes),
            Err(_) => bytes.iter().map(|&byte| windows_1252(byte)).collect(),
        },
    };
    // Tabs, line breaks, the end-of-file mark of DOS and the escapes of colours are found in text.
    match text.bytes().find(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)) {
        Some(byte) => Err(ReadError::new(format_args!(
            "this is a binary file (it holds the byte {byte:#04x}): give a board as text, as in `1 3 0 2`"
        ))),
        None => Ok(text),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|symbol| symbol.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Latin-1, and those of Windows's additions that can be part of a board.
fn windows_1252(byte: u8) -> char {
    match byte {
        0x85 => '…',
        0x91 | 0x92 => '\'',
        0x93 | 0x94 => '"',
        0x95 => '•',
        0x96 | 0x97 => '–',
        _ => byte.into(),
    }
}
