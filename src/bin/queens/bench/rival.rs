//! Rivals: other programs that are timed beside this one, and the check of what they print.

use regex_lite::{Regex, RegexBuilder};

use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

/// What programs put between the thousands of a number.
const SEPARATORS: [char; 3] = [',', '_', '\''];

pub(super) struct Rival {
    /// A line for the shell, with its placeholders.
    pub(super) command: String,
    pub(super) name: Option<String>,
    /// The pattern whose first group is the count in the rival's output.
    pub(super) answer: Option<Regex>,
}

/// Pairs commands with their names and patterns, in order. A single pattern serves for all.
pub(super) fn pair_up(commands: &[String], names: &[String], answers: &[Regex]) -> Outcome<Vec<Rival>> {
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
        answer: answers.get(number).or(answers.first()).cloned(),
    };
    Ok(commands.iter().enumerate().map(rival).collect())
}

/// Reads the value of `--answer`. As in grep, `^` and `$` match at the ends of each line.
pub(super) fn answer_pattern(text: &str) -> Result<Regex, String> {
    let pattern = RegexBuilder::new(text).multi_line(true).crlf(true).build().map_err(|error| error.to_string())?;
    if pattern.captures_len() < 2 {
        return Err(r"the pattern needs parentheses round the count, as in 'found (\d+)'".to_owned());
    }
    Ok(pattern)
}

/// Checks that the output gives the right count. An error says what is wrong, in words that go on from the command.
pub(super) fn check_answer(output: &str, answer: Option<&Regex>, n: usize, count: u128) -> Result<(), String> {
    if let Some(pattern) = answer {
        let group = pattern.captures(output).and_then(|groups| groups.get(1));
        let text = group.ok_or("printed nothing that matches --answer")?.as_str().trim();
        return match text.replace(SEPARATORS, "").parse::<u128>() {
            Ok(answer) if answer == count => Ok(()),
            Ok(answer) => Err(format!("did not print the count {count}, but {answer}")),
            Err(_) => Err("printed no whole number in the first group of --answer".to_owned()),
        };
    }
    let numbers = whole_numbers(output, n);
    if !numbers.contains(&count) {
        return Err(format!("did not print the count {count}"));
    }
    // Many counters print the published count beside their own, which may be wrong.
    match numbers.into_iter().find(|&number| number != count && number.abs_diff(count) <= count / 10) {
        Some(other) => Err(format!(
            "printed both the count {count} and {other}; say which is its answer with --answer, as in \
             --answer 'found (\\d+)'. Its last line"
        )),
        None => Ok(()),
    }
}

/// The whole numbers that stand alone in the output, with or without separators between their thousands.
fn whole_numbers(output: &str, n: usize) -> Vec<u128> {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || ".,_'-".contains(character);
    let mut numbers = Vec::new();
    for word in output.split(|character| !is_in_word(character)) {
        let word = word.trim_end_matches(['.', ',']).trim_matches('\'');
        match SEPARATORS.into_iter().find(|&separator| is_in_thousands(word, separator)) {
            Some(separator) => {
                numbers.extend(word.replace(separator, "").parse::<u128>());
                // `10,724` may also be a row of CSV, with the size and the count.
                numbers.extend(word.strip_prefix(&format!("{n},")).and_then(|count| count.parse::<u128>().ok()));
            }
            None => numbers.extend(word.split(',').filter_map(|field| field.parse::<u128>().ok())),
        }
    }
    numbers
}

fn is_in_thousands(word: &str, separator: char) -> bool {
    let mut groups = word.split(separator);
    word.chars().all(|character| character.is_ascii_digit() || character == separator)
        && groups.next().is_some_and(|first| first.len() <= 3)
        && groups.all(|group| group.len() == 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_must_stand_as_a_whole_number() {
        for output in ["724", "Q(10)=724.", "10,724", "n: 10\nfound 724, in 1.5s", "a,724,0.5", "{\"count\":\"724\"}"] {
            assert_eq!(check_answer(output, None, 10, 724), Ok(()), "{output}");
        }
        for output in ["", "7240", "1724", "724.5", "0.724", "-724", "1,724", "724,000", "724ms"] {
            assert!(check_answer(output, None, 10, 724).is_err(), "{output}");
        }
        assert_eq!(check_answer("14,772,512 solutions", None, 16, 14_772_512), Ok(()));
    }

    #[test]
    fn a_near_miss_beside_the_count_needs_a_pattern() {
        let check = |output| check_answer(output, None, 14, 365_596);
        for output in ["got 365595, expected 365596", "365,596\n402,155", "14,329037,365596"] {
            assert!(check(output).unwrap_err().contains("--answer"), "{output}");
        }
        for output in ["got 365596, expected 365596", "365596 in 402156 µs", "329036 365596"] {
            assert_eq!(check(output), Ok(()), "{output}");
        }
    }

    #[test]
    fn a_pattern_alone_decides_which_number_is_the_answer() {
        let pattern = answer_pattern(r"^got (\S+) ").unwrap();
        let check = |output| check_answer(output, Some(&pattern), 14, 365_596);
        assert_eq!(check("n = 14\r\ngot 365,596 in 365000 µs"), Ok(()));
        assert!(check("got 7 of 365596").unwrap_err().contains("but 7"));
        assert!(check("got none of 365596").unwrap_err().contains("no whole number"));
        assert!(check("365596").unwrap_err().contains("nothing that matches"));
        assert!(answer_pattern(r"\d+").is_err() && answer_pattern("(").is_err());
    }
}
