//! Why a benchmark stopped before its end.

use crate::failure::Failure;

#[derive(Debug, thiserror::Error)]
pub(super) enum BenchError {
    #[error(transparent)]
    Count(#[from] queens::Error),
    #[error("`{command}` does not start ({reason}); give --against a command that runs in a shell")]
    DoesNotStart { command: String, reason: String },
    #[error("`{command}` {problem}")]
    WrongAnswer { command: String, problem: String },
}

impl From<BenchError> for Failure {
    fn from(error: BenchError) -> Self {
        match error {
            BenchError::Count(error) => error.into(),
            BenchError::DoesNotStart { .. } => Self::usage(error),
            BenchError::WrongAnswer { .. } => Self::wrong(error),
        }
    }
}
