//! Where BOARD comes from: stdin, a file, or the argument itself.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use queens::Board;
use queens::board::{ReadError, Reader};

use crate::failure::{Failure, Outcome};

/// Enough to tell a binary file, such as `/dev/zero`, before the rest of it is read.
const FIRST_BYTES: u64 = 4096;

pub(super) fn read(argument: &OsStr, reader: Reader) -> Outcome<Board> {
    if argument == "-" {
        return read_stream(io::stdin().lock(), 0, Path::new("stdin"), reader);
    }
    let path = Path::new(argument);
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Err(Failure::reading(path, &ErrorKind::IsADirectory.into())),
        Ok(metadata) => {
            let file = File::open(path).map_err(|error| Failure::reading(path, &error))?;
            read_stream(file, metadata.len(), path, reader)
        }
        // A board can fail as a path in many ways: it may be too long for one, or hold a character that none may.
        Err(refusal) => reader.read_bytes(argument.as_encoded_bytes()).map_err(|error| match refusal.kind() {
            ErrorKind::PermissionDenied => Failure::reading(path, &refusal),
            _ => neither(&argument.to_string_lossy(), &error),
        }),
    }
}

fn read_stream(mut stream: impl Read, length: u64, name: &Path, reader: Reader) -> Outcome<Board> {
    let bad_input =
        |error: ReadError| Failure::usage(format_args!("{}: {error}", shown(&name.to_string_lossy(), usize::MAX)));
    Reader::check_length(length).map_err(bad_input)?;
    let mut bytes = Vec::with_capacity(length as usize);
    let mut read_more = |bytes: &mut Vec<u8>, most| {
        stream.by_ref().take(most).read_to_end(bytes).map_err(|error| Failure::reading(name, &error))
    };
    // A terminal would wait for a second end of input.
    if read_more(&mut bytes, FIRST_BYTES)? as u64 == FIRST_BYTES {
        Reader::check_start(&bytes).map_err(bad_input)?;
        read_more(&mut bytes, Reader::MAX_BYTES as u64 + 1 - FIRST_BYTES)?;
    }
    reader.read_bytes(&bytes).map_err(bad_input)
}

fn neither(argument: &str, error: &ReadError) -> Failure {
    let extension = Path::new(argument).extension().and_then(OsStr::to_str);
    let is_file_name = extension
        .is_some_and(|extension| extension.len() > 1 && extension.bytes().all(|byte| byte.is_ascii_lowercase()));
    if is_file_name {
        return Failure::usage(format_args!("{}: no such file, and not a board: check the path", shown(argument, 200)));
    }
    Failure::usage(format_args!("`{}`: no such file, and not a board: {error}", shown(argument, 40)))
}

/// The start of a user's text, on one line and without control characters.
fn shown(text: &str, longest: usize) -> String {
    let start = text.chars().take(longest).map(|symbol| if symbol.is_control() { ' ' } else { symbol });
    start.chain(text.chars().nth(longest).map(|_| '…')).collect()
}
