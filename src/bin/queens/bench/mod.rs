//! `queens bench` and `queens compare`. `docs/benchmarks.md` gives their method.
//!
//! - A [`request`] lists ways to count and *rivals*, which are other programs. [`schedule`] makes rows of it, with a
//!   [`forecast`] for each.
//! - [`measure`] times it, in this process or through [`process`], and checks every count and [`answer`].
//! - [`score`] is the other kind of benchmark, whose work is the same on every machine.
//! - The [`record`] holds every raw time, and [`results`] works out a table of [`row`]s from it alone.
//! - [`tables`] and [`plots`] show that table, and [`compare`] sets several side by side.
//! - A row's [`verdict`] says how it compares with an earlier one, and a [`gate`] turns those into an exit code.

mod answer;
pub(crate) mod arguments;
mod command;
pub(crate) mod compare;
mod destination;
mod forecast;
mod gate;
mod measure;
mod notes;
mod plots;
mod process;
mod record;
mod request;
mod results;
mod row;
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
use std::hash::{BuildHasher, Hash};

/// The values of each key, with the keys in the order in which they first come.
fn grouped<Key: Eq + Hash, Value>(pairs: impl IntoIterator<Item = (Key, Value)>) -> Vec<(Key, Vec<Value>)> {
    // The map holds hashes and not keys, so that it is compiled once for all types of key.
    let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut groups: Vec<(Key, Vec<Value>)> = Vec::new();
    for (key, value) in pairs {
        let alike = places.entry(places.hasher().hash_one(&key)).or_default();
        if let Some(&place) = alike.iter().find(|&&place| groups[place].0 == key) {
            groups[place].1.push(value);
        } else {
            alike.push(groups.len());
            groups.push((key, vec![value]));
        }
    }
    groups
}

/// The items in their order, each once.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
