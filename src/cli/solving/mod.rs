//! The commands that find solutions.

use super::console::Console;
use super::failure::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self, _console: Console) -> Outcome {
        match self {}
    }
}
