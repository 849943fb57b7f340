//! The commands that read and examine a board, and the arguments through which every command reads and prints one.

mod printing;
mod reading;

pub(in crate::cli) use self::printing::{Printing, SolutionWriter};
pub(in crate::cli) use self::reading::{Reading, require_valid, size};
use super::console::Console;
use super::failure::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self, _console: Console) -> Outcome {
        match self {}
    }
}
