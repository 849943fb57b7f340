//! `queens bench` and `queens compare`. `docs/benchmarks.md` gives their method.
//!
//! - A [`request`] lists ways to count and [`rival`] programs. [`schedule`] makes rows of it, with a [`forecast`] for each.
//! - [`measure`] times it, in this process or through [`process`], and checks every count.
//! - [`score`] is the other kind of benchmark, whose work is the same on every machine.
//! - The [`record`] holds every raw time. [`tables`], [`plots`], [`baseline`] and [`compare`] work from records alone.

mod baseline;
mod command;
pub(crate) mod compare;
mod destination;
mod forecast;
mod measure;
mod notes;
mod plots;
mod process;
mod record;
mod request;
mod rival;
mod schedule;
mod score;
mod statistics;
mod subject;
mod tables;
#[cfg(test)]
mod tests;
mod warnings;

pub(crate) use self::command::Args;

/// The items in their order, each once.
fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
