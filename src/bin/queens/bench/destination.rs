//! Where the results of `bench` and `compare` go: one format to stdout, and all of them into a folder.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::arguments::values::TableFormat;
use crate::failure::{Failure, Outcome};
use crate::output::console::with_stdout;
use crate::output::files;

const FORMATS: [(TableFormat, &str); 4] =
    [(TableFormat::Json, "json"), (TableFormat::Text, "txt"), (TableFormat::Markdown, "md"), (TableFormat::Csv, "csv")];

#[derive(clap::Args)]
pub(super) struct Destination {
    /// How to print the table
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,

    /// Also write every format, and SVG charts, into this folder
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

/// A chart's file name, and the function that draws it from the results.
pub(super) type Chart<Results> = (&'static str, fn(&Results) -> String);

impl Destination {
    /// Makes the folder, and fails now if one of its files could not be written later.
    pub(super) fn prepare<Results>(&self, stem: &str, charts: &[Chart<Results>]) -> Outcome {
        let Some(folder) = &self.output_dir else { return Ok(()) };
        fs::create_dir_all(folder).map_err(|error| Failure::writing(folder, &error))?;
        let tables = FORMATS.iter().map(|(_, extension)| format!("{stem}.{extension}"));
        let mut names = tables.chain(charts.iter().map(|&(name, _)| name.to_owned()));
        names.try_for_each(|name| files::check_writable(&folder.join(name)))
    }

    /// Writes the files, and then prints. A failure of one does not stop the other.
    pub(super) fn deliver<Results>(
        &self,
        stem: &str,
        charts: &[Chart<Results>],
        results: &Results,
        table: impl Fn(TableFormat) -> String,
    ) -> Outcome {
        // The files come first, in case nobody is reading stdout.
        let saved = self.output_dir.as_ref().map_or(Ok(()), |folder| {
            let tables = FORMATS.iter().map(|&(format, extension)| (format!("{stem}.{extension}"), table(format)));
            let mut all = tables.chain(charts.iter().map(|&(name, draw)| (name.to_owned(), draw(results))));
            all.try_for_each(|(name, text)| files::replace(&folder.join(name), text.as_bytes()))
        });
        let printed = with_stdout(|stdout| stdout.write_all(table(self.format).as_bytes()));
        saved.and(printed)
    }

    /// Whether the user will see the table, with its warnings, in the same place as stderr.
    pub(super) fn shows_warnings(&self) -> bool {
        self.format == TableFormat::Text && io::stdout().is_terminal() && io::stderr().is_terminal()
    }
}
