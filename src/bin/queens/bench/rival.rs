//! Rivals: other programs that are timed beside this one, and the check of what they print.

use std::sync::LazyLock;

use regex_lite::{Regex, RegexBuilder};

use super::distinct;
use super::subject::Subject;
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

/// What programs put between the thousands of a number.
const SEPARATORS: [char; 3] = [',', '_', '\''];

pub(super) const GIVE_A_PATTERN: &str = r"say which is the answer with --answer, as in --answer 'found (\d+)'";

const NUMBER: &str = r"(?:\d{1,3}(?:[,_']\d{3})+\b|\d+)(?:(?:\.\d+)+(?:e[-+]?\d+)?)?";
static ANY_NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(NUMBER).expect("the pattern is valid"));

/// A number with a unit of time, and the character after that. A word before `=` or `:` is no unit: it names the next
/// number. The shell's `time` writes `0m1.5s`.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let unit = "[nuµμm]?s(?:ecs?)?|(?:nano|micro|milli)?seconds?|min(?:ute)?s?|h|hours?";
    Regex::new(&format!(r"(?i)(?:\d+m)?{NUMBER}[ \t]*(?:{unit})(?<after>[^\w=:]|$)")).expect("the pattern is valid")
});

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

/// Looks for the right count in the output, and says whether that is beyond doubt the rival's answer. An error says what
/// is wrong, in words that go on from the command.
pub(super) fn check_answer(
    output: &str,
    answer: Option<&Regex>,
    subject: &Subject,
    count: u128,
) -> Result<bool, String> {
    if let Some(pattern) = answer {
        let groups = pattern.captures_iter(output).filter_map(|groups| groups.get(1));
        let answers = distinct(groups.map(|group| group.as_str().trim().replace(SEPARATORS, "").parse::<u128>().ok()));
        return match answers[..] {
            [] => Err("printed nothing that matches --answer".to_owned()),
            [Some(answer)] if answer == count => Ok(true),
            [Some(answer)] => Err(format!("did not print the count {count}, but {answer}")),
            [Some(one), Some(other), ..] => Err(format!("printed both {one} and {other}, and --answer matches both")),
            _ => Err("printed no whole number in the first group of --answer".to_owned()),
        };
    }
    if !whole_numbers(output, subject.n).contains(&count) {
        return Err(format!("did not print the count {count}"));
    }
    let untimed = TIME.replace_all(output, " $after");
    let numbers = whole_numbers(&untimed, subject.n);
    // Many counters print the published count beside their own, which may be wrong.
    if let Some(other) = numbers.iter().find(|&&number| number != count && number.abs_diff(count) <= count / 10) {
        return Err(format!("printed both the count {count} and {other}; {GIVE_A_PATTERN}. Its last line"));
    }
    let known = [Some(count), Some(subject.n as u128), subject.threads.map(|threads| threads as u128)];
    let is_known = |text: &str| text.replace(SEPARATORS, "").parse().is_ok_and(|number| known.contains(&Some(number)));
    let is_accounted_for = |number: regex_lite::Match<'_>| match number.as_str().split_once('.') {
        // A counter that counts in floating point prints `7100.0`, where `2.0` is more likely a time.
        Some((whole, fraction)) => whole.len() < 3 || fraction.contains(|digit| digit != '0') || is_known(whole),
        None => is_known(number.as_str()) || number.as_str().split(',').all(is_known),
    };
    Ok(numbers.contains(&count) && ANY_NUMBER.find_iter(&untimed).all(is_accounted_for))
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

    /// The check of a rival that was given two threads.
    fn check(output: &str, answer: Option<&Regex>, n: usize) -> Result<bool, String> {
        let subject = Subject { n, threads: Some(2), ..Subject::default() };
        check_answer(output, answer, &subject, queens::published_solutions(n).unwrap())
    }

    #[test]
    fn a_count_is_checked_only_when_no_other_number_could_be_the_answer() {
        let times = ["14200 in 14512 us", "14200 in 14,512µs.", "14200\nreal\t0m1.005s", "14200 (3 Seconds, 1.5e-05)"];
        for output in times.into_iter().chain(["12x12, 2 threads: 14,200", "12,2,14200,0.5", "count=14200 ms=2.0"]) {
            assert_eq!(check(output, None, 12), Ok(true), "{output}");
        }
        let doubts = ["found 7100, known 14200", "found7100 of 14200", "7100.0 of 14200", "14200 -7", "7100 s=2 14200"];
        for output in doubts.into_iter().chain(["done in 14200 us", "7100 solutions, 14200 known", "7,100/14200"]) {
            assert_eq!(check(output, None, 12), Ok(false), "{output}");
        }
    }

    #[test]
    fn the_count_must_stand_as_a_whole_number() {
        for output in ["724", "Q(10)=724.", "10,724", "n: 10\nfound 724, in 1.5s", "a,724,0.5", "{\"count\":\"724\"}"] {
            assert_eq!(check(output, None, 10), Ok(true), "{output}");
        }
        for output in ["", "7240", "1724", "724.5", "0.724", "-724", "1,724", "724,000", "724ms"] {
            assert!(check(output, None, 10).is_err(), "{output}");
        }
        assert_eq!(check("14,772,512 solutions", None, 16), Ok(true));
    }

    #[test]
    fn a_near_miss_beside_the_count_needs_a_pattern() {
        let check = |output| check(output, None, 14);
        for output in ["got 365595, expected 365596", "365,596\n402,155", "14,329037,365596"] {
            assert!(check(output).unwrap_err().contains("--answer"), "{output}");
        }
        for output in ["got 365596, expected 365596", "365596 in 402156 µs", "329036 365596"] {
            assert!(check(output).is_ok(), "{output}");
        }
    }

    #[test]
    fn a_pattern_alone_decides_which_number_is_the_answer() {
        let pattern = answer_pattern(r"^got (\S+) ").unwrap();
        let check = |output| check(output, Some(&pattern), 14);
        assert_eq!(check("n = 14\r\ngot 365,596 in 365000 µs\ngot 365596 again"), Ok(true));
        assert!(check("got 365596 at first\ngot 7 at last").unwrap_err().contains("both 365596 and 7"));
        assert!(check("got 7 of 365596").unwrap_err().contains("but 7"));
        assert!(check("got none of 365596").unwrap_err().contains("no whole number"));
        assert!(check("365596").unwrap_err().contains("nothing that matches"));
        assert!(answer_pattern(r"\d+").is_err() && answer_pattern("(").is_err());
    }
}
