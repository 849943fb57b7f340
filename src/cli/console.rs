//! Stdout for results and stderr for everything else. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use super::failure::{Failure, Outcome};

/// Stderr, which `--quiet` silences.
#[derive(Clone, Copy)]
pub(super) struct Console {
    quiet: bool,
}

impl Console {
    pub(super) fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    pub(super) fn note(self, message: impl Display) {
        if !self.quiet {
            // A note that cannot be written is no reason to lose the result.
            let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
        }
    }

    pub(super) fn warn(self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    /// Whether stderr may be redrawn in place.
    pub(super) fn is_live(self) -> bool {
        !self.quiet && io::stderr().is_terminal() && !is_dumb_terminal()
    }
}

fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").map_or(cfg!(unix), |name| name == "dumb")
}

/// Whether stdout is a terminal whose user has not declined colour.
pub(super) fn stdout_takes_colour() -> bool {
    io::stdout().is_terminal()
        && !is_dumb_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes results through a buffer, and flushes it.
pub(super) fn with_stdout<T>(write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Outcome<T> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut stdout).and_then(|value| stdout.flush().map(|()| value)).map_err(Failure::from_stdout)
}

/// Writes one result, and ends its line.
pub(super) fn print(result: impl Display) -> Outcome {
    with_stdout(|stdout| writeln!(stdout, "{result}"))
}

/// Writes one result as a line of JSON.
pub(super) fn print_json(result: &impl serde::Serialize) -> Outcome {
    with_stdout(|stdout| writeln!(stdout, "{}", serde_json::to_string(result)?))
}
