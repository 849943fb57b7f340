//! A line of JSON whose fields keep the order in which they were added. `json!` would sort them.

use std::fmt::{self, Display};

use serde::Serialize;

#[derive(Default)]
pub(crate) struct Object {
    fields: Vec<String>,
}

impl Object {
    pub(crate) fn add(&mut self, name: &str, value: impl Serialize) {
        self.add_json(name, serde_json::to_string(&value).expect("plain data can be written as JSON"));
    }

    /// Counts are strings, because they outgrow the doubles of most JSON readers.
    pub(crate) fn add_count(&mut self, name: &str, count: impl Into<u128>) {
        self.add(name, count.into().to_string());
    }

    /// For a value that displays as JSON already, such as another object.
    pub(crate) fn add_json(&mut self, name: &str, json: impl Display) {
        self.fields.push(format!(r#""{name}":{json}"#));
    }
}

impl Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{{{}}}", self.fields.join(","))
    }
}
