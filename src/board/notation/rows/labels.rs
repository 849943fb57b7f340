//! What the words of a label mean.

use super::tokens::is_digits;
use crate::board::notation::entry::{Entry, Gap, Kind, Span};
use crate::board::notation::event::{Heading, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// `Solution`, which introduces a board even from a line above it.
    Title,
    /// `best`, after which `2413` is a board and no count.
    Board,
    /// A number without words.
    Ordinal,
    /// `solutions`, which may stand before boards or before their number.
    Plural,
    Size,
    Axis(Axis),
    List(Role),
    /// How long a list is.
    Length(Role),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Row,
    Column,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) heading: Heading,
    pub(super) meaning: Meaning,
    /// The row that it names, as `Q_1`, `q[1]`, `Row 1` and `1` do.
    pub(super) index: Option<Entry>,
    /// How many brackets are round it.
    pub(super) depth: usize,
}

/// The words of the latest label, in lower case, up to its first number.
#[derive(Default)]
pub(super) struct Name(String);

impl Name {
    pub(super) fn as_str(&self) -> &str {
        self.0.trim_end()
    }

    /// Reads the words of some entries. There must be at least one.
    pub(super) fn read(&mut self, span: Span, depth: usize, is_marked: bool) -> Label {
        self.0.clear();
        for &entry in span.entries {
            if entry.kind.has(Kind::NUMBER | Kind::DECIMAL) && !self.0.is_empty() {
                break;
            }
            for symbol in entry.symbol().into_iter().chain(span.text(entry).chars()).chain([' ']) {
                if symbol.is_alphabetic() {
                    self.0.push(symbol.to_ascii_lowercase());
                } else if !self.0.is_empty() && !self.0.ends_with(' ') {
                    self.0.push(' ');
                }
            }
        }
        let name = self.as_str();
        let meaning = meaning(name).unwrap_or_else(|| meaning_of_last_word(name, is_marked));
        // This is the FNV hash. Words before a mark are never the same as words without one.
        let words = name
            .bytes()
            .fold(u64::from(is_marked), |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let index = (is_marked && meaning != Meaning::Title).then(|| index(span, name)).flatten();
        Label { heading: Heading { words, place: span.entries[0].place, is_marked }, meaning, index, depth }
    }
}

fn meaning(name: &str) -> Option<Meaning> {
    Some(match name.strip_prefix("letting ").unwrap_or(name) {
        "solution" | "answer" | "result" | "board" => Meaning::Title,
        "" => Meaning::Ordinal,
        "best" | "q" | "qs" | "columns" | "cols" | "position" | "positions" | "state" | "sol" => Meaning::Board,
        "solutions" | "boards" | "queens" => Meaning::Plural,
        "n" | "size" | "board size" | "boardsize" => Meaning::Size,
        "row" | "r" | "y" => Meaning::Axis(Axis::Row),
        "col" | "column" | "c" | "x" => Meaning::Axis(Axis::Column),
        "block" | "blocks" | "blocked" | "blocked squares" | "blocked cells" => Meaning::List(Role::Blocked),
        "array d" => Meaning::List(Role::Matrix),
        "init" => Meaning::List(Role::Init),
        "diags" => Meaning::List(Role::Diagonals),
        "sumdiags" => Meaning::List(Role::Sums),
        "diffdiags" => Meaning::List(Role::Differences),
        "numdiags" => Meaning::Length(Role::Diagonals),
        "numsum" => Meaning::Length(Role::Sums),
        "numdiff" => Meaning::Length(Role::Differences),
        _ => return None,
    })
}

/// Of a longer label, only a few last words are sure: `solving for n` is a size, but `population size` is none.
fn meaning_of_last_word(name: &str, is_marked: bool) -> Meaning {
    let last = name.rsplit(' ').next().unwrap_or_default();
    match meaning(last) {
        Some(Meaning::Title | Meaning::Board) => Meaning::Board,
        Some(Meaning::Size) if last != "n" => Meaning::Other,
        Some(it @ (Meaning::Size | Meaning::Plural | Meaning::Axis(_) | Meaning::List(Role::Blocked))) if is_marked => {
            it
        }
        _ => Meaning::Other,
    }
}

fn index(span: Span, name: &str) -> Option<Entry> {
    let last = *span.entries.last()?;
    if last.kind == Kind::NUMBER {
        return (span.len() == 1 || matches!(name, "row" | "queen")).then_some(last);
    }
    let text = span.text(span.only()?).trim_end_matches(']');
    let digits = &text[text.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
    let value = digits.parse().ok().filter(|_| is_digits(digits) && text.starts_with(char::is_alphabetic))?;
    Some(Entry { kind: Kind::NUMBER, length: 0, value, ..last })
}

/// The axis that an entry names, as `row` and `x` do.
pub(super) fn axis(span: Span, entry: Entry) -> Option<Axis> {
    let is = |words: [&str; 2], letter| {
        entry.symbol().is_some_and(|symbol| symbol.eq_ignore_ascii_case(&letter))
            || words.iter().any(|word| span.text(entry).eq_ignore_ascii_case(word))
    };
    is(["row", "rows"], 'y').then_some(Axis::Row).or(is(["col", "column"], 'x').then_some(Axis::Column))
}

/// Where the label at the end of a phrase starts: it is the last entry, and the words that lead up to it.
pub(super) fn start(span: Span) -> usize {
    let leads_up = |pair: &&[Entry]| pair[0].kind == Kind::WORD && pair[1].gap < Gap::Tab;
    span.len().saturating_sub(1 + span.entries.windows(2).rev().take_while(leads_up).count())
}
