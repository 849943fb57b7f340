//! BOARD and the flags that say how to read it, for every command that takes a board.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use clap::error::{ContextKind, ContextValue};
use queens::Board;
use queens::board::{Base, Found, Notation, ReadError, ReadErrorKind, Reader, Symbols};

use crate::arguments::choices;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::table::one_line;
use crate::output::units::plural;

// A later flag wins over an earlier one, so that one which an error names can always be added.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Reading a board")]
pub(crate) struct Reading {
    /// The board's notation [default: recognised from the content]
    #[arg(long, value_name = "NOTATION", value_parser = choices::notation(), ignore_case = true)]
    #[arg(overrides_with = "read_as")]
    read_as: Option<Notation>,

    /// The number of the first row and column in a list, pairs or an index
    #[arg(long, value_name = "0|1", value_parser = choices::base(), hide_possible_values = true)]
    #[arg(overrides_with = "base")]
    base: Option<Base>,

    /// The board's size, where its notation does not give it
    #[arg(long, value_name = "N", value_parser = size, overrides_with = "size")]
    pub(crate) size: Option<usize>,

    /// Further symbols for a queen in a grid
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    queen: Option<Symbols>,

    /// Further symbols for an empty square in a grid
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    empty: Option<Symbols>,

    /// Further symbols for a blocked square in a grid
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    blocked: Option<Symbols>,
}

impl Reading {
    /// The one board that BOARD holds, or without BOARD the empty board of N or `--size`.
    ///
    /// Declare BOARD as an `Option<OsString>` with `allow_hyphen_values = true`: `-1 3 0 2` is a board.
    pub(crate) fn board(self, board: Option<&OsStr>, n: Option<usize>, console: Console) -> Outcome<Board> {
        if let Some((n, size)) = n.zip(self.size).filter(|(n, size)| n != size) {
            return Err(Failure::usage(format_args!("N is {n}, but --size is {size}: give only one of them")));
        }
        let size = n.or(self.size);
        let Some(argument) = board else {
            let size =
                size.ok_or_else(|| Failure::usage("no board and no size: give a board, or a size as in --size 8"))?;
            return Board::new(size).map_err(Failure::usage);
        };
        let source = Source::of(argument)?;
        // A file that is too long is refused before any of it is read.
        if matches!(source, Source::File(path) if path.metadata().is_ok_and(|it| it.len() > Reader::MAX_BYTES as u64)) {
            let name = one_line(&argument.to_string_lossy());
            return Err(Failure::usage(format_args!(
                "{name}: the input is too large: a board's text is at most 1 GiB"
            )));
        }
        let mut boards = Self { size, ..self }.reader().boards(source.open()?);
        let found = boards.only().map_err(|error| source.failure(&error))?;
        say_what_was_read(&found, 1, boards.skipped_lines(), console);
        Ok(found.board)
    }

    /// The same for a command that has no N, where a bare number of up to three digits stands for it.
    pub(crate) fn board_or_size(self, board: Option<&OsStr>, console: Console) -> Outcome<Board> {
        let is_size = |text: &&str| text.len() <= 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        // With `--read-as`, the number is asked to be a board, such as the index of its one queen.
        let text = board
            .and_then(OsStr::to_str)
            .filter(is_size)
            .filter(|text| self.read_as.is_none() && !Path::new(text).is_file());
        let n = text.and_then(|text| text.parse().ok());
        self.board(board.filter(|_| n.is_none()), n, console)
    }

    pub(crate) fn reader(self) -> Reader {
        let reader = Reader::new()
            .queen_symbols(self.queen.unwrap_or_default())
            .empty_symbols(self.empty.unwrap_or_default())
            .blocked_symbols(self.blocked.unwrap_or_default());
        let reader = self.read_as.into_iter().fold(reader, Reader::notation);
        let reader = self.base.into_iter().fold(reader, Reader::base);
        self.size.into_iter().fold(reader, Reader::size)
    }
}

/// Warns of another possible reading. On a terminal, it also says how the first of the boards was understood.
pub(crate) fn say_what_was_read(first: &Found, boards: u64, skipped_lines: usize, console: Console) {
    if console.is_terminal() {
        let Found { board, notation, base, .. } = first;
        let what = if boards == 1 { "read".to_owned() } else { format!("read {boards} boards, the first") };
        let base = base.map(|base| format!(", counted from {base}")).unwrap_or_default();
        console.note(format_args!(
            "{what} as {notation}: {size} × {size}{base}, {}, {}; {} skipped",
            plural(board.queen_count(), "queen"),
            plural(board.blocked_count(), "blocked square"),
            plural(skipped_lines, "line"),
            size = board.size(),
        ));
    }
    if let Some(warning) = &first.warning {
        console.warn(warning);
    }
}

/// The error for a mistyped flag. Clap would take one for BOARD, which may start with a hyphen.
pub(crate) fn mistyped_flag(program: clap::Command) -> Option<clap::Error> {
    let without_hyphens = |arg: clap::Arg| if arg.is_positional() { arg.allow_hyphen_values(false) } else { arg };
    let error = program.mut_subcommands(|command| command.mut_args(without_hyphens)).try_get_matches().err()?;
    let Some(ContextValue::String(unknown)) = error.get(ContextKind::InvalidArg) else { return None };
    let is_flag = |argument: &str| {
        let name = argument.split('=').next().unwrap_or_default().trim_start_matches('-');
        name.starts_with(char::is_alphabetic) && name.chars().all(|symbol| symbol.is_alphanumeric() || symbol == '-')
    };
    let is_mistyped =
        |argument: &str| argument.starts_with(unknown) && is_flag(argument) && !Path::new(argument).exists();
    let is_found = std::env::args_os().any(|argument| argument.to_str().is_some_and(is_mistyped));
    (error.kind() == clap::error::ErrorKind::UnknownArgument && is_found).then_some(error)
}

/// Parses the size of a board, for N and `--size`.
pub(crate) fn size(text: &str) -> Result<usize, String> {
    let size = text.trim().parse().ok().filter(|&size| size <= Board::MAX_SIZE);
    size.ok_or_else(|| format!("a board's size is a whole number from 0 to {}", Board::MAX_SIZE))
}

/// Refuses a starting position whose queens attack each other: names the first pair, with exit code 1.
pub(crate) fn require_valid(board: &Board) -> Outcome {
    match board.attacking_pairs().next() {
        Some(attack) => Err(Failure::wrong(format_args!("{}: remove one of them", attack.describe(board.size())))),
        None => Ok(()),
    }
}

/// Where BOARD comes from.
pub(crate) enum Source<'a> {
    Stdin,
    File(&'a Path),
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
            Ok(_) => Ok(Self::File(path)),
            // A board can fail as a path in many ways: it may be too long for one, or hold a character that none may.
            Err(refusal) => Ok(Self::Argument { text: argument, refusal }),
        }
    }

    pub(crate) fn open(&self) -> Outcome<Box<dyn Read + 'a>> {
        Ok(match *self {
            Self::Stdin => Box::new(io::stdin().lock()),
            Self::File(path) => Box::new(File::open(path).map_err(|error| Failure::reading(path, &error))?),
            Self::Argument { text, .. } => Box::new(text.as_encoded_bytes()),
        })
    }

    /// How a command ends that could not read this source.
    pub(crate) fn failure(&self, error: &ReadError) -> Failure {
        let path = match self {
            Self::Stdin => Path::new("stdin"),
            Self::File(path) => path,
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
pub(crate) fn start_of(text: &str, longest: usize) -> String {
    one_line(&text.chars().take(longest).chain(text.chars().nth(longest).map(|_| '…')).collect::<String>())
}
