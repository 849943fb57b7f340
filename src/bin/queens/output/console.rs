//! Stdout for results and stderr for everything else. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use same_file::Handle;

use crate::failure::{Failure, Outcome};

/// Stderr, which `--quiet` silences.
#[derive(Clone, Copy)]
pub(crate) struct Console {
    pub(crate) quiet: bool,
}

impl Console {
    pub(crate) fn note(self, message: impl Display) {
        if !self.quiet {
            // A note that cannot be written is no reason to lose the result.
            let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
        }
    }

    pub(crate) fn warn(self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    /// Whether a person is reading the notes, and not a script.
    pub(crate) fn is_terminal(self) -> bool {
        !self.quiet && io::stderr().is_terminal()
    }

    /// Whether the notes land among the results, on one terminal or in one log.
    pub(crate) fn shares_stdout(self) -> bool {
        let is_one_file = Handle::stdout().is_ok_and(|stdout| Handle::stderr().is_ok_and(|stderr| stdout == stderr));
        (!self.quiet && is_one_file) || (self.is_terminal() && io::stdout().is_terminal())
    }

    /// Whether stderr may be redrawn in place.
    pub(crate) fn is_live(self) -> bool {
        let is_dumb = std::env::var_os("TERM").map_or(cfg!(unix), |name| name == "dumb");
        self.is_terminal() && !is_dumb
    }
}

/// Writes results through a buffer, and flushes it.
pub(crate) fn with_stdout<T>(write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Outcome<T> {
    buffered(io::stdout().lock(), write)
}

/// The same through a handle of the caller's choice, such as one that translates colour codes for a Windows console.
pub(crate) fn buffered<T>(stdout: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Outcome<T> {
    let mut stdout = BufWriter::with_capacity(1 << 16, stdout);
    write(&mut stdout).and_then(|value| stdout.flush().map(|()| value)).map_err(Failure::from_stdout)
}

/// Writes one result, and ends its line.
pub(crate) fn print(result: impl Display) -> Outcome {
    with_stdout(|stdout| writeln!(stdout, "{result}"))
}

/// Writes one result as a line of JSON.
pub(crate) fn print_json(result: &impl serde::Serialize) -> Outcome {
    print(serde_json::to_string(result).map_err(Failure::system)?)
}
