//! Where the results of `bench` and `compare` go: one format to stdout, and all of them into a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::arguments::values::TableFormat;
use crate::failure::{Failure, Outcome};
use crate::output::console::{Console, with_stdout};
use crate::output::files;

const FORMATS: [(TableFormat, &str); 4] =
    [(TableFormat::Json, "json"), (TableFormat::Text, "txt"), (TableFormat::Markdown, "md"), (TableFormat::Csv, "csv")];

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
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

    /// Whether the folder's file of this name is the existing `file`, by whatever path.
    pub(super) fn would_replace(&self, name: &str, file: &Path) -> bool {
        let replaced = self.output_dir.as_ref().and_then(|folder| fs::canonicalize(folder.join(name)).ok());
        replaced.is_some() && replaced == fs::canonicalize(file).ok()
    }

    /// Writes the files, and then prints. A failure of one does not stop the other.
    ///
    /// `table` is given the warnings to show. Stderr has had the first `said` of them, and gets the rest, but a reader
    /// who sees both streams together sees each warning once.
    pub(super) fn deliver<Results>(
        &self,
        stem: &str,
        charts: &[Chart<Results>],
        results: &Results,
        (warnings, said): (&[String], usize),
        table: fn(&Results, &[String], TableFormat) -> String,
        console: Console,
    ) -> Outcome {
        // The files come first, in case nobody is reading stdout.
        let saved = self.output_dir.as_ref().map_or(Ok(()), |folder| {
            let file = |&(format, extension)| (format!("{stem}.{extension}"), table(results, warnings, format));
            let charts = charts.iter().map(|&(name, draw)| (name.to_owned(), draw(results)));
            let mut all = FORMATS.iter().map(file).chain(charts);
            all.try_for_each(|(name, text)| files::replace(&folder.join(name), text.as_bytes()))
        });
        let is_seen_together =
            console.shares_stdout() && matches!(self.format, TableFormat::Text | TableFormat::Markdown);
        // Markdown is for copying elsewhere, so it keeps them all.
        let shown = if is_seen_together && self.format == TableFormat::Text { &warnings[said..] } else { warnings };
        let printed = with_stdout(|stdout| stdout.write_all(table(results, shown, self.format).as_bytes()));
        if !is_seen_together {
            warnings[said..].iter().for_each(|warning| console.warn(warning));
        }
        saved.and(printed)
    }
}
