//! The verdict on what a rival printed.
//!
//! Many counters print the published count beside their own, so finding the right number proves nothing by itself. It
//! is the rival's answer only if the user's pattern points at it, or if no other number could be.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex, RegexBuilder};

use super::distinct;
use super::record::Fault;
use super::subject::Subject;

/// What programs put between the thousands of a number.
const SEPARATORS: [char; 3] = [',', '_', '\''];

/// Declares a pattern that ignores case, and is compiled when it is first used.
macro_rules! pattern {
    ($name:ident, $($part:literal),+) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(concat!("(?i)", $($part),+)).expect("it is valid"));
    };
}

pattern!(DIGITS, r"\d+(?:[,_'.]\d+)*(?:e[-+]?\d+)?");
pattern!(IN_THOUSANDS, r"^\d{1,3}(?:[,_']\d{3})+(?:\.\d+)?$");
// The shell's `time` writes `0m1.5s`. In `7 ms=2` the word is no unit, since it names the next number.
pattern!(
    TIME,
    r"(?:\d+m)?(?:\d{1,3}(?:[,_']\d{3})+|\d+)(?:\.\d+)?[ \t]*",
    r"(?:[nuµμm]?s(?:ecs?)?|(?:nano|micro|milli)?seconds?|min(?:ute)?s?|h|hours?)\b(?<names>[ \t]*[=:]| +\d+\.\d)?"
);
pattern!(SETTING_AFTER_WORD, r#"(?:\b|_)(?:(?<size>n|size|board|queens)|threads?)"?[ \t]*[=:]?[ \t]*(\d+)\b"#);
pattern!(SETTING_BEFORE_WORD, r"\b(\d+)[ \t-]?(?:(?<size>queens?)|threads?)\b");
pattern!(SQUARE, r"\b(\d+) ?(?<size>[x×]) ?(\d+)\b");
// What stands before the published count, or else after it.
pattern!(BEFORE_REFERENCE, r"(?:(?:expect|known|publish|correct|reference|oeis|should|want)[^\d,;]*|\bof *|/ *)$");
pattern!(AFTER_REFERENCE, r"^[ (]*(?:expected|known|published) *(?:[,;.)\r\n]|$)");
pattern!(VARIES, r"(?<number>\d+(?:\\\.\d+)?)|\s\s+|[^\S ]");

/// Where in its output a rival's count is.
#[derive(Clone)]
pub(super) enum Answer {
    OnlyNumber,
    /// In the first group of this pattern.
    Pattern(Regex),
    NotPrinted,
}

/// A whole number in the output.
struct Number {
    place: Range<usize>,
    /// `None` if it cannot be a count, because it is negative, rounded or part of a word.
    value: Option<u128>,
}

impl Answer {
    /// Reads the value of `--answer`. As in grep, `^` and `$` match at the ends of each line.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        match RegexBuilder::new(text).multi_line(true).crlf(true).build().map_err(|error| error.to_string())? {
            _ if text == "none" => Ok(Self::NotPrinted),
            pattern if pattern.captures_len() > 1 => Ok(Self::Pattern(pattern)),
            _ => Err(r"the pattern needs parentheses round the count, as in 'found (\d+)'".to_owned()),
        }
    }

    /// Judges an output that should give `count`. If it `was_cut`, its start is missing.
    ///
    /// Returns whether the count was checked. An error says what is the matter, in words that go on from the command.
    pub(super) fn judge(
        &self,
        output: &str,
        was_cut: bool,
        subject: &Subject,
        count: u128,
    ) -> Result<bool, (Fault, String)> {
        let wrong = |problem: &str| Err((Fault::Wrong, problem.to_owned()));
        match self {
            Self::NotPrinted => Ok(false),
            Self::Pattern(pattern) => match matches(pattern, output)[..] {
                [Some(answer)] if answer == count => Ok(true),
                [] => wrong("printed nothing that matches --answer"),
                [Some(answer)] => wrong(&format!("did not print the count {count}, but {answer}")),
                [Some(one), Some(other), ..] => {
                    wrong(&format!("printed both {one} and {other}, and --answer matches both"))
                }
                _ => wrong("printed no whole number in the first group of --answer"),
            },
            Self::OnlyNumber => {
                let numbers = possible_answers(output, subject, count);
                let counts = numbers.iter().filter(|number| number.value == Some(count)).count();
                match (counts, was_cut) {
                    (0, false) => wrong(&format!("did not print the count {count}")),
                    (_, false) if counts == numbers.len() => Ok(true),
                    _ => {
                        let flag = advice(output, &numbers, count).unwrap_or(r"--answer 'found (\d+)'".to_owned());
                        let remedy = format!("say which number is its answer, as in {flag}. Its last line");
                        Err((Fault::Ambiguous, format!("printed more than the count {count}; {remedy}")))
                    }
                }
            }
        }
    }
}

fn whole_value(text: &str) -> Option<u128> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    whole.replace(SEPARATORS, "").parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// The different values that the pattern's first group takes.
fn matches(pattern: &Regex, output: &str) -> Vec<Option<u128>> {
    let values = pattern.captures_iter(output).filter_map(|groups| Some(whole_value(groups.get(1)?.as_str().trim())));
    let mut values: Vec<_> = values.collect();
    values.dedup();
    values
}

/// The whole numbers of the output, apart from times with their units, and n or the threads beside a word that says so.
fn possible_answers(output: &str, subject: &Subject, count: u128) -> Vec<Number> {
    let is_setting = |found: &Captures<'_>| {
        let setting = if found.name("size").is_some() { Some(subject.n) } else { subject.threads };
        let values = found.iter().skip(1).flatten().filter_map(|group| group.as_str().parse().ok());
        setting.is_some_and(|setting| distinct::<usize>(values) == [setting])
    };
    let mut text = blanked(output.trim_end(), &TIME, &|found| found.name("names").is_none());
    // A word names one number only, so in `found 1 threads: 1` the first is left.
    for setting in [&SQUARE, &SETTING_AFTER_WORD, &SETTING_BEFORE_WORD] {
        text = blanked(&text, setting, &is_setting);
    }

    let mut numbers = Vec::new();
    for digits in DIGITS.find_iter(&text) {
        let is_in_word = text[..digits.start()].ends_with(|it: char| it.is_ascii_alphabetic() || "-.".contains(it))
            || text[digits.end()..].starts_with(|it: char| it.is_ascii_alphabetic());
        // Other commas divide the fields of CSV, as that in `10,724` may.
        let is_one = IN_THOUSANDS.is_match(digits.as_str()) && digits.as_str() != format!("{},{count}", subject.n);
        let mut start = digits.start();
        for field in digits.as_str().split(|character| character == ',' && !is_one) {
            let is_whole = field.replace(SEPARATORS, "").parse().is_ok_and(|value: f64| value == value.trunc());
            let value = whole_value(field).filter(|_| !is_in_word);
            numbers.extend(is_whole.then_some(Number { place: start..start + field.len(), value }));
            start += field.len() + 1;
        }
    }
    numbers
}

/// The text with some matches of the pattern struck out. Everything else keeps its place.
fn blanked(text: &str, pattern: &Regex, applies: &dyn Fn(&Captures<'_>) -> bool) -> String {
    let blank = |found: &Captures<'_>| if applies(found) { "#".repeat(found[0].len()) } else { found[0].to_owned() };
    pattern.replace_all(text, blank).into_owned()
}

/// An `--answer` that finds the likeliest number in this output. It avoids one that is called the expected count, since
/// that would pass any answer.
fn advice(output: &str, numbers: &[Number], count: u128) -> Option<String> {
    const MOST_CONTEXT: usize = 200;
    let line_start = |number: &Number| output[..number.place.start].rfind('\n').map_or(0, |place| place + 1);
    let is_own = |number: &&Number| {
        !BEFORE_REFERENCE.is_match(&output[line_start(number)..number.place.start])
            && !AFTER_REFERENCE.is_match(&output[number.place.end..])
    };
    let counts = numbers.iter().filter(|number| number.value == Some(count));
    let number = counts.chain(numbers.iter().filter(|number| number.value.is_some())).find(is_own)?;

    let (before, after) = (&output[..number.place.start], output[number.place.end..].trim_end());
    let (line_before, line_after) = (&before[line_start(number)..], after.lines().next().unwrap_or_default());
    let group = if output[number.place.clone()].parse::<u128>().is_ok() { r"(\d+)" } else { r"(\S*\d)" };
    let general = |text: &str| {
        let any = |found: &Captures<'_>| if found.name("number").is_some() { r"[\d.]+" } else { r"\s+" };
        VARIES.replace_all(&regex_lite::escape(text), any).replace(|it: char| it == '\'' || it.is_control(), ".")
    };
    let contexts = [
        ("^", line_before, "", ""),
        ("^", line_before, line_after, "$"),
        (r"\A", before, "", ""),
        ("^", line_before, after, r"\s*\z"),
    ];
    contexts.into_iter().filter(|(_, before, after, _)| before.len() + after.len() <= MOST_CONTEXT).find_map(
        |(start, before, after, end)| {
            let text = format!("{start}{}{group}{}{end}", general(before), general(after));
            let Ok(Answer::Pattern(pattern)) = Answer::parse(&text) else { return None };
            let value = number.value.filter(|_| matches(&pattern, output) == [number.value])?;
            Some(format!("--answer '{text}', which reads {value}"))
        },
    )
}
