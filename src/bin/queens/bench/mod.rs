//! `queens bench` and `queens compare`. `docs/benchmarks.md` gives their method.
//!
//! - A [`request`] lists ways to count and [`rival`] programs. [`schedule`] makes rows of it, with a [`forecast`] for each.
//! - [`measure`] times it, in this process or through [`process`], and checks every count.
//! - [`score`] is the other kind of benchmark, whose work is the same on every machine.
//! - The [`record`] holds every raw time, and [`results`] works out a table of rows from it alone.
//! - [`tables`] and [`plots`] show that table, and [`compare`] sets several side by side. Every [`verdict`] has one rule.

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
mod results;
mod rival;
mod schedule;
mod score;
mod statistics;
mod subject;
mod tables;
#[cfg(test)]
mod tests;
mod verdict;
mod warnings;

use std::collections::HashMap;
use std::hash::Hash;

pub(crate) use self::command::Args;

/// The values of each key, with the keys in the order in which they first come.
fn grouped<Key: Clone + Eq + Hash, Value>(pairs: impl IntoIterator<Item = (Key, Value)>) -> Vec<(Key, Vec<Value>)> {
    let mut places = HashMap::new();
    let mut groups: Vec<(Key, Vec<Value>)> = Vec::new();
    for (key, value) in pairs {
        let place = *places.entry(key.clone()).or_insert(groups.len());
        match groups.get_mut(place) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// The items in their order, each once.
fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    grouped(items.into_iter().map(|item| (item, ()))).into_iter().map(|(item, _)| item).collect()
}
