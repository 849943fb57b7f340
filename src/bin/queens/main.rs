//! The `queens` program: a file for each command, and what they share. It uses only the library's public API.

mod arguments;
mod bench;
mod boards;
mod completions;
mod count;
mod cpu;
mod estimate;
mod failure;
mod hardware;
mod interrupt;
mod merge;
mod output;
mod pictures;
mod solving;
mod stress;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::failure::Outcome;
use self::output::console::Console;

const EXAMPLES: &str = "\
Examples:
  queens count 16                 Count the solutions of the 16 × 16 board
  queens solve 8                  Find one solution
  queens solve --from 'b4 d5'     Complete a puzzle
  queens bench                    Make a benchmark table
  queens bench --score            Score this machine, in half a minute
  queens stress --duration 1m     Test the CPU for a minute

Exit codes:
  0 done, 1 the answer is no, 2 bad usage or input, 3 the system refused,
  4 cannot tell, 128 + signal interrupted";

/// Counts, solves and draws the N-Queens problem, and benchmarks and stress-tests CPUs with it
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 120, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print nothing on stderr but errors
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Count(count::Args),
    Solve(solving::solve::Args),
    List(solving::list::Args),
    Check(boards::check::Args),
    Moves(boards::moves::Args),
    Show(pictures::show::Args),
    Draw(pictures::draw::Args),
    Bench(bench::arguments::Args),
    Compare(bench::compare::Args),
    Stress(stress::Args),
    Estimate(estimate::Args),
    Merge(merge::Args),
    Cpu(cpu::Args),
    ShellCompletions(completions::Args),
    ManPage(completions::ManArgs),
}

impl Cli {
    fn run(self) -> Outcome {
        let console = Console { quiet: self.quiet };
        match self.command {
            Command::Count(args) => args.run(console),
            Command::Solve(args) => args.run(console),
            Command::List(args) => args.run(console),
            Command::Check(args) => args.run(console),
            Command::Moves(args) => args.run(console),
            Command::Show(args) => args.run(console),
            Command::Draw(args) => args.run(console),
            Command::Bench(args) => args.run(console),
            Command::Compare(args) => args.run(console),
            Command::Stress(args) => args.run(console),
            Command::Estimate(args) => args.run(console),
            Command::Merge(args) => args.run(console),
            Command::Cpu(args) => args.run(),
            Command::ShellCompletions(args) => args.run(Self::command()),
            Command::ManPage(args) => args.run(Self::command()),
        }
    }
}

fn main() -> ExitCode {
    interrupt::keep_children_waitable();
    let cli = arguments::parse::<Cli>();
    let is_count = matches!(cli, Ok(Cli { command: Command::Count(_) | Command::Merge(_), .. }));
    let outcome = match cli {
        Ok(cli) => cli.run(),
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => help.print().map_err(failure::Failure::from_stdout),
    };
    let code = outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS);
    if is_count {
        interrupt::pass_on_ctrl_c();
    }
    code
}
