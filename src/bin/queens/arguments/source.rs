//! Where BOARD comes from: stdin, a file, or the argument itself.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use queens::board::{ReadError, ReadErrorKind, Reader};

use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

pub(crate) enum Source<'a> {
    Stdin,
    File {
        path: &'a Path,
        length: u64,
    },
    /// The argument itself, with the reason why it is no file.
    Argument {
        text: &'a OsStr,
        refusal: io::Error,
    },
}

impl<'a> Source<'a> {
    pub(crate) fn of(argument: &'a OsStr) -> Outcome<Self> {
        if argument == "-" {
            return Ok(Self::Stdin);
        }
        let path = Path::new(argument);
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => Err(Failure::reading(path, &ErrorKind::IsADirectory.into())),
            Ok(metadata) => Ok(Self::File { path, length: metadata.len() }),
            // A board can fail as a path in many ways: it may be too long for one, or hold a character that none may.
            Err(refusal) => Ok(Self::Argument { text: argument, refusal }),
        }
    }

    pub(crate) fn open(&self) -> Outcome<Box<dyn Read + 'a>> {
        Ok(match *self {
            Self::Stdin => Box::new(io::stdin().lock()),
            Self::File { path, .. } => Box::new(File::open(path).map_err(|error| Failure::reading(path, &error))?),
            Self::Argument { text, .. } => Box::new(text.as_encoded_bytes()),
        })
    }

    /// Refuses a file that is too long to be one board, before any of it is read.
    pub(crate) fn require_room_for_one_board(&self) -> Outcome {
        match *self {
            Self::File { path, length } if length > Reader::MAX_BYTES as u64 => Err(Failure::usage(format_args!(
                "{}: the input is too large: a board's text is at most 1 GiB",
                one_line(&path.to_string_lossy())
            ))),
            _ => Ok(()),
        }
    }

    /// How a command ends that could not read this source.
    pub(crate) fn failure(&self, error: &ReadError) -> Failure {
        let path = match self {
            Self::Stdin => Path::new("stdin"),
            Self::File { path, .. } => path,
            Self::Argument { text, refusal } if refusal.kind() == ErrorKind::PermissionDenied => {
                return Failure::reading(Path::new(text), refusal);
            }
            Self::Argument { .. } if error.kind() == ReadErrorKind::SeveralBoards => return Failure::usage(error),
            Self::Argument { text, .. } => return neither_file_nor_board(&text.to_string_lossy(), error),
        };
        match error.kind() {
            ReadErrorKind::Io(kind) => Failure::reading(path, &io::Error::new(kind, error.cause())),
            _ => Failure::usage(format_args!("{}: {error}", one_line(&path.to_string_lossy()))),
        }
    }
}

fn neither_file_nor_board(argument: &str, error: &ReadError) -> Failure {
    let extension = Path::new(argument).extension().and_then(OsStr::to_str);
    let is_file_name = extension
        .is_some_and(|extension| extension.len() > 1 && extension.bytes().all(|byte| byte.is_ascii_lowercase()));
    if is_file_name {
        let name = start_of(argument, 200);
        return Failure::usage(format_args!("{name}: no such file, and not a board: check the path"));
    }
    Failure::usage(format_args!("`{}`: no such file, and not a board: {error}", start_of(argument, 40)))
}

/// The first characters of a user's text, on one line.
fn start_of(text: &str, longest: usize) -> String {
    one_line(&text.chars().take(longest).chain(text.chars().nth(longest).map(|_| '…')).collect::<String>())
}
