//! What one row of a benchmark times.

use queens::{Engine, Reduction};
use serde::{Deserialize, Serialize};

use super::distinct;
use crate::output::table::one_line;
use crate::output::units;

/// The `engine` of a row that times a rival.
pub(super) const EXTERNAL: &str = "external";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Subject {
    pub(super) n: usize,
    pub(super) engine: String,
    /// The version of the engine's plan. `None` for a rival.
    pub(super) plan: Option<u32>,
    /// `None` for a rival.
    pub(super) simd: Option<String>,
    /// `None` for a rival that chooses its own.
    pub(super) threads: Option<usize>,
    /// `None` unless the backtracker was told how many rows to split.
    pub(super) split_rows: Option<usize>,
    /// `None` for all but the backtracker.
    pub(super) symmetry: Option<String>,
    /// A rival's command, with its placeholders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) command: Option<String>,
    /// The name that the user gave to a rival.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
}

impl Subject {
    /// Fills in what the records of version 0.1.0 leave out, since that version had only one way to do it.
    pub(super) fn fill_in_defaults(&mut self) {
        if self.engine != EXTERNAL {
            self.plan.get_or_insert(1);
        }
        if self.engine.parse() == Ok(Engine::Backtrack) {
            self.symmetry.get_or_insert_with(|| Reduction::Full.to_string());
        }
    }

    /// The engine, or a rival's name, or else its command.
    pub(super) fn name(&self) -> &str {
        self.name.as_deref().or(self.command.as_deref()).unwrap_or(&self.engine)
    }

    /// The symmetry, unless it is the default.
    pub(super) fn lesser_symmetry(&self) -> Option<&str> {
        self.symmetry.as_deref().filter(|symmetry| symmetry.parse() != Ok(Reduction::Full))
    }

    /// The name and the settings, as in `backtrack, avx2, split 2, symmetry none`, without size and threads.
    pub(super) fn method(&self, shown: Shown) -> String {
        let parts = [
            Some(one_line(self.name())),
            self.plan.filter(|_| shown.plan).map(|plan| format!("plan {plan}")),
            self.simd.clone().filter(|_| shown.simd),
            self.split_rows.map(|rows| format!("split {rows}")),
            self.symmetry.as_ref().filter(|_| shown.symmetry).map(|symmetry| format!("symmetry {symmetry}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The method and the threads.
    pub(super) fn method_and_threads(&self, shown: Shown) -> String {
        let threads = self.threads.map(|threads| format!(", {}", units::plural(threads, "thread")));
        self.method(shown) + &threads.unwrap_or_default()
    }

    /// Enough to find the row in its table.
    pub(super) fn description(&self) -> String {
        let shown = Shown { plan: self.plan > Some(1), simd: true, symmetry: self.lesser_symmetry().is_some() };
        format!("n = {}, {}", self.n, self.method_and_threads(shown))
    }
}

/// The settings that a table or a chart must show to tell its rows apart.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub(super) plan: bool,
    pub(super) simd: bool,
    pub(super) symmetry: bool,
}

impl Shown {
    pub(super) fn among<'a>(subjects: impl Iterator<Item = &'a Subject> + Clone) -> Self {
        let some_engine_has_two = |setting: fn(&Subject) -> Option<String>| {
            let settings = distinct(subjects.clone().map(|subject| (&subject.engine, setting(subject))));
            settings.len() > distinct(subjects.clone().map(|subject| &subject.engine)).len()
        };
        Self {
            plan: some_engine_has_two(|subject| subject.plan.map(|plan| plan.to_string())),
            simd: some_engine_has_two(|subject| subject.simd.clone()),
            symmetry: subjects.clone().any(|subject| subject.lesser_symmetry().is_some()),
        }
    }
}
