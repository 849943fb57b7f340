//! A run is a saved benchmark under a name of its own.

use std::path::PathBuf;

use crate::bench::record::Record;
use crate::failure::Outcome;
use crate::output::table::one_line;

pub(super) struct Run {
    pub(super) name: String,
    /// As the user gave it.
    pub(super) path: String,
    pub(super) record: Record,
}

pub(super) fn open(paths: &[PathBuf]) -> Outcome<Vec<Run>> {
    let opened = paths.iter().map(|path| Ok((path.display().to_string(), Record::open(path)?)));
    Ok(named(opened.collect::<Outcome<_>>()?))
}

/// Names each record by its label, or else by its CPU's model. Where that would not tell two apart, the path does.
pub(super) fn named(records: Vec<(String, Record)>) -> Vec<Run> {
    let name = |(path, record): &(String, Record)| {
        let is_shared = |is_alike: &dyn Fn(&Record) -> bool| records.iter().filter(|(_, it)| is_alike(it)).count() > 1;
        match &record.label {
            Some(label) if is_shared(&|other| other.name() == label) => format!("{label} ({path})"),
            None if is_shared(&|other| other.machine.model == record.machine.model) => path.clone(),
            _ => record.name().to_owned(),
        }
    };
    let names: Vec<String> = records.iter().map(|record| one_line(&name(record))).collect();
    names.into_iter().zip(records).map(|(name, (path, record))| Run { name, path, record }).collect()
}
