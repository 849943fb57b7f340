//! The ways in which a command can end other than well, and their exit codes.

mod out_of_memory;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use queens::Error;
use queens::checkpoint::CheckpointError;

use crate::interrupt;

const READER_HAS_GONE: u8 = 0;
const ANSWER_IS_NO: u8 = 1;
const BAD_USAGE: u8 = 2;
pub(crate) const SYSTEM_REFUSED: u8 = 3;
const CANNOT_TELL: u8 = 4;

pub(super) type Outcome<T = ()> = Result<T, Failure>;

/// How a command ends that has tried to print its answer. `verdict` is how it ends if the printing went well.
///
/// A closed pipe alone is exit 0, but it must not hide a "no" that is already known.
pub(crate) fn with_verdict(printed: Outcome, verdict: Outcome) -> Outcome {
    match printed {
        Err(failure) if failure.code != READER_HAS_GONE => Err(failure),
        _ => verdict.and(printed),
    }
}

/// An exit code, and the one message that explains it.
#[derive(Debug)]
pub(super) struct Failure {
    code: u8,
    message: Option<String>,
}

impl Failure {
    fn error(code: u8, message: impl Display) -> Self {
        Self { code, message: Some(format!("error: {message}")) }
    }

    /// The answer is no, and the command has already said so.
    pub(super) fn no() -> Self {
        Self { code: ANSWER_IS_NO, message: None }
    }

    /// The answer is no, because something is wrong: a count, a set of shards, a CPU.
    pub(super) fn wrong(message: impl Display) -> Self {
        Self::error(ANSWER_IS_NO, message)
    }

    /// Bad usage or bad input.
    pub(super) fn usage(message: impl Display) -> Self {
        Self::error(BAD_USAGE, message)
    }

    /// The system refused.
    pub(super) fn system(message: impl Display) -> Self {
        Self::error(SYSTEM_REFUSED, message)
    }

    /// The evidence does not settle the answer, or a limit stopped the work before it was known.
    pub(super) fn cannot_tell(message: impl Display) -> Self {
        Self { code: CANNOT_TELL, message: Some(message.to_string()) }
    }

    /// A signal stopped the work.
    pub(super) fn interrupted() -> Self {
        Self { code: 128 + interrupt::signal(), message: None }
    }

    /// An input file could not be read. A missing one is bad input; anything else is the system's refusal.
    pub(super) fn reading(path: &Path, error: &io::Error) -> Self {
        let is_mistake = matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::IsADirectory);
        Self::error(
            if is_mistake { BAD_USAGE } else { SYSTEM_REFUSED },
            format_args!("cannot read {}: {error}", path.display()),
        )
    }

    /// A file could not be written.
    pub(super) fn writing(path: &Path, error: &io::Error) -> Self {
        Self::system(format_args!("cannot write {}: {error}", path.display()))
    }

    /// Stdout could not be written. A reader that has seen enough, such as `head`, is no error.
    pub(super) fn from_stdout(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { code: READER_HAS_GONE, message: None },
            _ => Self::system(format_args!("cannot write the output: {error}")),
        }
    }

    /// Prints the message, and gives the exit code.
    pub(super) fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            // There is nowhere left to report a failure of stderr.
            let _ = writeln!(io::stderr(), "{message}");
        }
        ExitCode::from(self.code)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::interrupted(),
            Error::WrongCount(_) => Self::wrong(format_args!("{error}; `queens stress` tests the CPU")),
            Error::ThreadStart(_) | Error::OutOfMemory { .. } => Self::system(error),
            _ => Self::usage(error),
        }
    }
}

impl From<CheckpointError> for Failure {
    fn from(error: CheckpointError) -> Self {
        match error {
            CheckpointError::Count(Error::WrongCount(_)) => {
                Self::wrong(format_args!("{error}; test the CPU with `queens stress`, and count again into a new file"))
            }
            CheckpointError::Count(error) => error.into(),
            CheckpointError::Read(path, error) => Self::reading(&path, &error),
            CheckpointError::Open(..) | CheckpointError::Write(..) | CheckpointError::InUse(_) => Self::system(error),
            CheckpointError::Disagreement(_) => {
                Self::wrong(format_args!("{error}, and test both machines with `queens stress`"))
            }
            _ => Self::usage(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_no_survives_a_closed_pipe_but_not_a_full_disk() {
        for (kind, code) in [(io::ErrorKind::BrokenPipe, 1), (io::ErrorKind::StorageFull, 3)] {
            let outcome = with_verdict(Err(Failure::from_stdout(kind.into())), Err(Failure::no()));
            assert_eq!(outcome.unwrap_err().code, code);
        }
    }
}
