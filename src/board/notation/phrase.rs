//! Gathers a phrase: the entries between two brackets, labels or line ends.

use std::hint::select_unpredictable;

use super::{error::Place, row::*, settings::Settings, words};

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
    pub(super) start: Edge,
    /// What has stood since the last entry.
    pub(super) delimiter: Option<Gap>,
    pub(super) after_quote: bool,
}

impl Phrase {
    /// Adds the entries of a word, and returns its kind. `space` is the gap before it, unless that has a delimiter.
    pub(super) fn push_word(&mut self, word: &str, space: Gap, mut place: Place, settings: &Settings) -> Kind {
        let (after_quote, last) = (std::mem::take(&mut self.after_quote), self.entries.last());
        let mut gap = self.delimiter.take().map_or(space, |gap| if after_quote { Gap::Quoted } else { gap });
        let size = last.filter(|last| last.is_square()).map_or(0, |last| last.value as usize + self.entries.len());
        let (kind, value) = words::read(word, settings.size.unwrap_or(size), settings);
        let mut entry = Entry { text: word.into(), ..Entry::new(kind, value, gap, place) };
        let has_slash = kind == Kind::Joined && word.contains('/');
        match (kind, word) {
            // This letter is the unit of a time, except among other letters.
            (_, "s") if settings.cell('s').is_none() && !last.is_some_and(Entry::is_symbol) => entry.kind = Kind::Word,
            (Kind::Cells | Kind::Rule, _) => entry.width = word.chars().count() as u32,
            (Kind::Joined, _) => words::parts(word).for_each(|part| {
                self.push_word(part, gap, place, settings);
                (gap, place) = (Gap::Link, place.further(part.chars().count() + usize::from(has_slash)));
            }),
            _ => {}
        }
        self.entries.extend((kind != Kind::Joined).then_some(entry));
        kind
    }

    /// Adds numbers of one or two digits that each have `delimiter` or a bracket after them, and returns their bytes.
    /// Lists of solutions are nearly all such numbers, and a branch on their length would often be mispredicted.
    pub(super) fn push_short_numbers(&mut self, bytes: &[u8], delimiter: u8, place: Place) -> usize {
        let (mut at, gap) = (0, if delimiter == b' ' { Gap::Space } else { Gap::Sign(b',') });
        while let start = at + usize::from(delimiter == b',' && bytes.get(at) == Some(&b' '))
            && let Some(&[first @ b'0'..=b'9', second, third]) = bytes[start..].first_chunk()
            && let (is_long, [tens, units]) = (second.is_ascii_digit(), [first, second].map(|it| i64::from(it & 15)))
            && let end = select_unpredictable(is_long, third, second)
            && (end == delimiter || end == b']' || end == b')')
        {
            let value = select_unpredictable(is_long, 10 * tens + units, tens);
            self.entries.push(Entry::new(Kind::Number, value, gap, place.further(start)));
            at = start + 1 + usize::from(is_long) + usize::from(end == delimiter);
            self.delimiter = (end == b',').then_some(gap);
        }
        at
    }

    /// Adds a whole line if it is as `list` prints them, `1 3 0 2` or `.Q..`. Most lines of a large input are.
    pub(super) fn push_plain_line(&mut self, line: &str, place: Place) -> bool {
        let at = self.push_short_numbers(line.as_bytes(), b' ', place);
        let entry = |kind, value| Entry::new(kind, value, Gap::Space, place.further(at));
        let marks = || line.bytes().position(|it| it != b'.').zip(line.bytes().rposition(|it| it != b'.'));
        match line[at..].parse::<u8>() {
            Ok(last) if self.entries.len() > 2 => self.entries.push(entry(Kind::Number, last.into())),
            _ if marks().is_none_or(|(first, last)| line.as_bytes()[first..=last] != *b"Q") => self.entries.clear(),
            _ => self.entries.push(Entry { text: line.into(), width: line.len() as u32, ..entry(Kind::Cells, 0) }),
        }
        !self.entries.is_empty()
    }

    pub(super) fn push_delimiter(&mut self, gap: Gap, place: Place) {
        let is_first = self.entries.is_empty();
        let is_blank = match self.delimiter {
            _ if gap == Gap::Link || is_first && self.start == Edge::Close => false,
            // A bar at the start is a border, and a tab after a label is space.
            None => is_first && gap != Gap::Sign(b'|') && !(gap == Gap::Tab && self.start == Edge::Mark),
            Some(before) => before == gap,
        };
        self.entries.extend(is_blank.then(|| Entry::new(Kind::Nothing, 0, gap, place)));
        self.delimiter = self.delimiter.max(Some(gap));
    }

    /// At the end of a line, a tab may be only space, and a last comma only an end, unless the row has empty cells or
    /// the size calls for one.
    pub(super) fn settle_blanks(&mut self, size: Option<usize>) {
        let entries = &mut self.entries;
        let Some(last) = entries.last().filter(|_| self.delimiter.is_some() || entries[0].is_blank()) else { return };
        let is_tab_space = width(entries) > entries.len() || entries[1..].iter().any(|entry| entry.gap < Gap::Tab);
        let is_short = size > Some(3) && size == Some(entries.len() + 1) && last.gap >= Gap::Tab && !last.is_square();
        let is_sheet = is_short || entries.iter().any(Entry::is_blank) || entries.iter().all(Entry::is_symbol);
        let gap = self.delimiter.filter(|gap| is_sheet && !matches!(gap, Gap::Link | Gap::Sign(b'|')));
        entries.extend(gap.map(|gap| Entry::new(Kind::Nothing, 0, gap, last.place)));
        entries.retain(|entry| !(is_tab_space && entry.is_blank() && entry.gap == Gap::Tab));
    }

    /// Where the label at the end would start: it is the last entry, and the words that lead up to it.
    pub(super) fn label_start(&self) -> usize {
        let leads_up = |two: &&[Entry]| two[0].is_word() && two[1].gap < Gap::Tab;
        self.entries.len().saturating_sub(1 + self.entries.windows(2).rev().take_while(leads_up).count())
    }
}
