//! Rivals: other programs that are timed beside this one.

use super::answer::Answer;
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

pub(super) struct Rival {
    /// A line for the shell, with its placeholders.
    pub(super) command: String,
    pub(super) name: Option<String>,
    pub(super) answer: Answer,
}

/// Pairs commands with their names and patterns, in order. A single pattern serves for all.
pub(super) fn pair_up(commands: &[String], names: &[String], answers: &[Answer]) -> Outcome<Vec<Rival>> {
    if names.len() > commands.len() {
        return Err(Failure::usage("there are more names than rivals; give one --against-name for each --against"));
    }
    if answers.len() > 1 && answers.len() != commands.len() {
        return Err(Failure::usage("give one --answer for all rivals, or one for each --against"));
    }
    if let Some((_, name)) = names.iter().enumerate().find(|&(number, name)| names[..number].contains(name)) {
        let name = one_line(name);
        return Err(Failure::usage(format_args!("two rivals are called {name}; give each its own --against-name")));
    }
    let rival = |(number, command): (usize, &String)| Rival {
        command: command.clone(),
        name: names.get(number).cloned(),
        answer: answers.get(number).or(answers.first()).cloned().unwrap_or_default(),
    };
    Ok(commands.iter().enumerate().map(rival).collect())
}
