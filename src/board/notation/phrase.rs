//! Gathers a phrase: the entries between two brackets, labels or line ends.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::error::Place;
use super::row::{Entry, Gap, Value, width};
use super::settings::Settings;
use super::words::{self, NEAR_FILES, Word};

/// What stands at one end of a phrase.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Edge {
    #[default]
    Line,
    Open,
    Close,
    /// What ends a label, or a `;` or a `|` between the rows of an array.
    Mark,
}

#[derive(Default)]
pub(super) struct Phrase {
    pub(super) entries: Vec<Entry>,
    pub(super) texts: String,
    pub(super) start: Edge,
    /// What has stood since the last entry.
    pub(super) delimiter: Option<Gap>,
    pub(super) after_quote: bool,
}

impl Phrase {
    pub(super) fn restart(&mut self, start: Edge) {
        self.entries.clear();
        self.texts.clear();
        (self.start, self.delimiter, self.after_quote) = (start, None, false);
    }

    /// The text of an entry that keeps one.
    pub(super) fn text(&self, entry: &Entry) -> Option<&str> {
        let (Value::Fen(at) | Value::Stray(at) | Value::Word(at)) = entry.value else { return None };
        Some(&self.texts[at as usize..][..entry.length as usize])
    }

    pub(super) fn spelling(&self, entry: &Entry) -> Cow<'_, str> {
        self.text(entry).map_or_else(|| entry.spelling("").into(), Cow::from)
    }

    /// Adds the entries of a word. `space` is the gap before it, unless that has a delimiter.
    pub(super) fn push_word(&mut self, mut word: &str, space: Gap, mut place: Place, settings: &Settings) {
        let after_quote = std::mem::take(&mut self.after_quote);
        let mut gap = self.delimiter.take().map_or(space, |gap| if after_quote { Gap::Quoted } else { gap });
        let at = self.texts.len() as u32;
        // This letter is the unit of a time, except among other letters.
        let is_unit = word == "s" && !self.entries.last().is_some_and(Entry::is_symbol);
        let mut push = |value, length: usize, text: &str| {
            self.entries.push(Entry { value, gap, length: length as u32, place });
            self.texts.push_str(text);
            (gap, place) = (Gap::Touch, place.further(length));
        };
        match if is_unit { Word::Prose } else { words::read(word, settings) } {
            Word::Entry(value, length) => push(value, length, ""),
            Word::Prose => push(Value::Word(at), word.len(), word),
            Word::Stray => push(Value::Stray(at), word.len(), word),
            Word::Fen(ranks) => push(Value::Fen(at), ranks.len(), &ranks),
            Word::Cells => {
                while let Some(symbol) = word.chars().next() {
                    let rest = word.trim_start_matches(symbol);
                    push(Value::Cell(symbol), (word.len() - rest.len()) / symbol.len_utf8(), "");
                    word = rest;
                }
            }
            Word::Joined => {
                let slash = usize::from(word.contains('/'));
                for part in words::parts(word) {
                    self.push_word(part, gap, place, settings);
                    (gap, place) = (Gap::Link, place.further(part.chars().count() + slash));
                }
            }
        }
    }

    /// Adds numbers of one or two digits that each have `delimiter` after them, and returns their bytes. Long lists of
    /// solutions are nearly all such numbers, and a branch on their length would often be mispredicted.
    #[inline]
    pub(super) fn push_short_numbers(&mut self, bytes: &[u8], delimiter: u8, place: Place) -> usize {
        let (mut at, gap) = (0, if delimiter == b' ' { Gap::Space } else { Gap::Comma });
        while let Some(&[first @ b'0'..=b'9', second, third]) = bytes[at..].first_chunk()
            && let is_long = second.is_ascii_digit()
            && select_unpredictable(is_long, third, second) == delimiter
        {
            let [tens, units] = [first, second].map(|digit| i64::from(digit & 15));
            let value = Value::Number(select_unpredictable(is_long, 10 * tens + units, tens));
            self.entries.push(Entry { value, gap, length: 1 + u32::from(is_long), place: place.further(at) });
            at += 2 + usize::from(is_long);
        }
        at
    }

    /// Adds a whole line if it is as `list` prints them, `1 3 0 2` or `.Q..`. Most lines of a large input are.
    pub(super) fn push_plain_line(&mut self, line: &str, place: Place) -> bool {
        let (bytes, entry) =
            (line.as_bytes(), |value, gap, at, length| Entry { value, gap, length, place: place.further(at) });
        let dots = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte == b'.')).sum::<u32>();
        if let Some(at) = memchr::memchr(b'Q', bytes).filter(|_| dots(bytes) as usize + 1 == bytes.len()) {
            let runs = [('.', 0, at), ('Q', at, at + 1), ('.', at + 1, bytes.len())];
            for (symbol, start, end) in runs.into_iter().filter(|(_, start, end)| start < end) {
                let gap = if start == 0 { Gap::Wide } else { Gap::Touch };
                self.entries.push(entry(Value::Cell(symbol), gap, start, (end - start) as u32));
            }
            return true;
        }
        let at = self.push_short_numbers(bytes, b' ', place);
        match line[at..].parse::<u8>() {
            Ok(last) if self.entries.len() > 2 && bytes[at] != b'+' => {
                self.entries.push(entry(Value::Number(last.into()), Gap::Space, at, (line.len() - at) as u32));
            }
            _ => self.entries.clear(),
        }
        !self.entries.is_empty()
    }

    pub(super) fn push_delimiter(&mut self, gap: Gap, place: Place) {
        let is_first = self.entries.is_empty();
        let is_blank = match self.delimiter {
            _ if gap == Gap::Link || is_first && self.start == Edge::Close => false,
            // A bar at the start is a border, and a tab after a label is space.
            None => is_first && gap != Gap::Bar && !(gap == Gap::Tab && self.start == Edge::Mark),
            Some(before) => before == gap,
        };
        self.entries.extend(is_blank.then_some(Entry { value: Value::Blank, gap, length: 0, place }));
        self.delimiter = self.delimiter.max(Some(gap));
    }

    /// At the end of a line, a tab may be only space, and a last comma only an end, unless the row has empty cells.
    pub(super) fn settle_blanks(&mut self) {
        let (entries, is_blank) = (&mut self.entries, |entry: &Entry| entry.value == Value::Blank);
        let Some(&last) = entries.last().filter(|_| self.delimiter.is_some() || is_blank(&entries[0])) else { return };
        let is_tab_space = width(entries) > entries.len() || entries[1..].iter().any(|entry| entry.gap < Gap::Tab);
        let is_sheet = entries.iter().any(is_blank) || entries.iter().all(Entry::is_symbol);
        let gap = self.delimiter.filter(|gap| is_sheet && !matches!(gap, Gap::Link | Gap::Bar));
        entries.extend(gap.map(|gap| Entry { value: Value::Blank, gap, ..last }));
        entries.retain(|entry| !(is_tab_space && is_blank(entry) && entry.gap == Gap::Tab));
    }

    /// So many entries show a board that is wide enough for names of three letters.
    pub(super) fn settle_far_squares(&mut self) {
        let count = self.entries.len();
        for at in (0..count).take_while(|_| count > NEAR_FILES) {
            let square = self.text(&self.entries[at]).and_then(|word| words::square(word, count));
            self.entries[at].value = square.unwrap_or(self.entries[at].value);
        }
    }

    /// Where the label at the end would start: it is the last entry, and the words that lead up to it.
    pub(super) fn label_start(&self) -> usize {
        let leads_up = |two: &&[Entry]| two[0].is_word() && two[1].gap < Gap::Tab;
        self.entries.len().saturating_sub(1 + self.entries.windows(2).rev().take_while(leads_up).count())
    }
}
