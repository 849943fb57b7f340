//! Holds a text to the way in which it introduces its boards.
//!
//! A failed board can look like anything: `Solution 2: timeout`, or `Solution 2` with nothing below. So words that are
//! skipped are remembered by their wording, and it is an error if the same wording introduces a board anywhere.

use std::collections::BTreeMap;

use crate::board::notation::error::{Fault, ReadError};

/// Each `words` that it is given is the text from the start of a label or a title onwards.
#[derive(Default)]
pub(crate) struct Introductions {
    usages: BTreeMap<String, Usage>,
    /// The wordings that have been skipped since the last board.
    titles: Vec<String>,
    has_seen_board: bool,
}

/// What the text has done with one wording. Each number is that of a line.
#[derive(Default)]
struct Usage {
    /// Where it was first the label of a board.
    label: Option<usize>,
    /// Where it stood above the first board, and above how many in all. What starts to appear later is a footer.
    title: Option<(usize, usize)>,
    /// Where it first stood with something other than a board.
    other_value: Option<usize>,
    /// Where it was skipped since the last board.
    waiting: Option<usize>,
    /// Where it first came again before any board had.
    unanswered: Option<usize>,
}

impl Introductions {
    /// Whether a board has stood beside this label.
    pub(super) fn has_label(&self, words: &str) -> bool {
        self.usages.get(&wording(words)).is_some_and(|usage| usage.label.is_some())
    }

    /// Notes words beside which no board stands. Without a value, they are a label whose board may come below.
    pub(super) fn skip(&mut self, words: &str, has_value: bool, line: usize) {
        let wording = wording(words);
        let usage = self.usages.entry(wording.clone()).or_default();
        usage.other_value = usage.other_value.or(has_value.then_some(line));
        match usage.waiting.replace(line) {
            Some(earlier) => usage.unanswered = usage.unanswered.or(Some(earlier)),
            None => self.titles.push(wording),
        }
    }

    /// Notes a board, or a part of one.
    pub(super) fn board(&mut self, words: Option<&str>, line: usize) {
        if let Some(words) = words {
            let usage = self.usages.entry(wording(words)).or_default();
            usage.label.get_or_insert(line);
            usage.unanswered = usage.unanswered.or(usage.waiting);
        }
        for title in self.titles.drain(..) {
            let usage = self.usages.entry(title).or_default();
            let first = usage.waiting.take().filter(|_| !self.has_seen_board).map(|line| (line, 0));
            usage.title = usage.title.or(first).map(|(line, boards)| (line, boards + 1));
        }
        self.has_seen_board = true;
    }

    /// At the end of the text, names the first line that introduces a board and has none.
    pub(crate) fn require_boards(&self) -> Result<(), ReadError> {
        let broken = self.usages.iter().filter_map(|(wording, usage)| {
            let title = usage.title.filter(|&(_, boards)| announces_board(wording, boards));
            let shown = usage.label.or(title.map(|(line, _)| line))?;
            // Without a colon, nothing marks the end of the label in `Solution 2 failed`.
            let is_same = |other: &String| other == wording || wording.ends_with('#') && other.starts_with(wording);
            let same = self.usages.range(wording.clone()..).take_while(|(other, _)| is_same(other));
            let other_value = usage.label.and_then(|_| same.filter_map(|(_, usage)| usage.other_value).min());
            Some((other_value.or(usage.unanswered).or(usage.waiting)?, shown))
        });
        let Some((line, shown)) = broken.min() else { return Ok(()) };
        let cause = format!("no board can be read here, though line {shown} introduces one with the same words");
        Err(Fault::at("", cause + ": correct this line, or remove it").placed(Some((line, 1))))
    }
}

/// Whether a title that stood above so many boards promises one. `Step 1` and `Step 2` may only lead up to a board.
fn announces_board(wording: &str, boards: usize) -> bool {
    let (name, rest) = wording.split_at(wording.find(['#', ':']).unwrap_or(wording.len()));
    ["solution", "answer", "result", "board"].contains(&name) || boards > 1 && ["#", "#:"].contains(&rest)
}

/// The letters up to a colon or a bracket, with `#` for numbers: `Solution 12:` and `Solution #3 =` are `solution#:`.
fn wording(words: &str) -> String {
    let mut wording = String::new();
    let mut is_in_number = false;
    let mut symbols = words.trim_start_matches(['=', ':', ' ']).chars().peekable();
    while let Some(symbol) = symbols.next() {
        let is_before_digit = symbols.peek().is_some_and(char::is_ascii_digit);
        match symbol {
            '\n' | '[' | '(' | '{' => break,
            ':' | '.' if is_in_number && is_before_digit => {}
            ':' | '=' => return wording + ":",
            ')' | '.' if wording == "#" => return wording + ":",
            '0'..='9' if !wording.ends_with('#') => wording.push('#'),
            _ if symbol.is_alphabetic() && !is_in_number => wording.extend(symbol.to_lowercase()),
            _ => {}
        }
        // A number takes its ending with it, as in `2nd` and `3ms`.
        is_in_number = symbol.is_ascii_digit() || is_in_number && symbol.is_alphabetic();
    }
    wording
}
