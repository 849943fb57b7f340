//! `queens shell-completions` and `queens man-page`, both generated from the definitions of the commands.

use std::fs;
use std::path::PathBuf;

use crate::failure::{Failure, Outcome};
use crate::output::console::with_stdout;

const EXAMPLES: &str = "\
Examples:
  queens shell-completions bash > ~/.local/share/bash-completion/completions/queens
  queens shell-completions fish > ~/.config/fish/completions/queens.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  queens man-page | man -l -
  queens man-page --output-dir ~/.local/share/man/man1";

/// Print a shell completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell that the script is for
    shell: clap_complete::Shell,
}

impl Args {
    pub(super) fn run(self, mut program: clap::Command) -> Outcome {
        // The generator panics on a failed write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "queens", &mut script);
        with_stdout(|stdout| stdout.write_all(&script))
    }
}

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub(super) struct ManArgs {
    /// Write queens.1, queens-count.1 and so on into this folder
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

impl ManArgs {
    pub(super) fn run(self, program: clap::Command) -> Outcome {
        match self.output_dir {
            None => with_stdout(|stdout| clap_mangen::Man::new(program).render(stdout)),
            Some(folder) => fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(program, &folder))
                .map_err(|error| Failure::writing(&folder, &error)),
        }
    }
}
