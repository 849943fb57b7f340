//! `queens cpu`

use crate::arguments::values::ReportFormat;
use crate::failure::Outcome;
use crate::hardware::description::Machine;
use crate::output::console::{print, print_json};

const EXAMPLES: &str = "\
Examples:
  queens cpu
  queens cpu --format json";

/// Describe the machine as the program sees it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// How to print the description
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let machine = Machine::detect();
        if self.format == ReportFormat::Json {
            return print_json(&machine);
        }
        let identity = machine.identity();
        let facts = [
            ("model", Some(machine.model)),
            ("cores", Some(machine.cores.to_string())),
            ("threads", Some(machine.threads.to_string())),
            ("usable threads", Some(machine.usable_threads.to_string())),
            ("quota", machine.quota.map(|quota| format!("{quota:.2} CPUs"))),
            ("vector levels", Some(machine.simd.join(", "))),
            ("governor", machine.governor),
            ("system", Some(machine.os)),
        ];
        let lines = facts
            .into_iter()
            .chain(identity)
            .filter_map(|(name, value)| Some(format!("{:<16}{}", name.to_lowercase(), value?)));
        print(lines.collect::<Vec<_>>().join("\n"))
    }
}
