//! Finds the board among the titles, comments and labels of a text.

use super::prose::Prose;
use super::{Mask, Tokens, lines, whole_number};
use crate::board::notation::error::{Fault, Parsed};
use crate::board::notation::{fen, grid, param};

/// What a text holds. The slices are of that text.
pub(in crate::board) struct Body<'a> {
    mask: Mask<'a>,
    prose: Prose,
    /// The lines that are bare board.
    bare_lines: usize,
    /// Those of them that could be the rows of a grid below a labelled value.
    bare_rows: usize,
    /// Whether a labelled value was left open, so that the bare lines are the rest of it.
    is_continued: bool,
    /// What follows each label, where it could be a board.
    labelled: Vec<&'a str>,
    /// What follows each label, where it could be a list without spaces.
    digit_runs: Vec<&'a str>,
    /// A title below a bare line. It is a footer, unless more of the board follows.
    footer: Option<&'a str>,
    /// The first reason why the text cannot be one board.
    fault: Option<Fault>,
    /// The last title above the board, which may name the columns of a table.
    pub(in crate::board) heading: Option<&'a str>,
    /// The first word that no notation has.
    pub(in crate::board) first_word: Option<&'a str>,
    /// The size in a line such as `n = 8`.
    pub(in crate::board) size: Option<usize>,
    /// Whether a label is one of CSPLib's.
    pub(in crate::board) is_param: bool,
}

impl<'a> Body<'a> {
    pub(in crate::board) fn new(text: &'a str, size: Option<usize>) -> Self {
        let mut body = Self {
            mask: Mask::new(text),
            prose: Prose::new(size),
            bare_lines: 0,
            bare_rows: 0,
            is_continued: false,
            labelled: Vec::new(),
            digit_runs: Vec::new(),
            footer: None,
            fault: None,
            heading: None,
            first_word: None,
            size: None,
            is_param: false,
        };
        lines(text).for_each(|line| body.add(line));
        body
    }

    /// Whether nothing in the text could be a board.
    pub(in crate::board) fn is_missing(&self) -> bool {
        self.bare_lines == 0 && self.labelled.is_empty() && self.digit_runs.len() != 1 && self.fault.is_none()
    }

    /// The text with all but the board blanked.
    pub(in crate::board) fn into_text(mut self) -> Parsed<String> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let labelled_rows = self.labelled.len() > 2 && self.labelled.iter().all(|value| grid::could_be_row(value));
        let has_bare_board = self.bare_lines > 0 && !self.is_continued;
        let rival = match self.labelled[..] {
            // Programs print `Solution: [1, 3, 0, 2]` above its grid.
            [_] if has_bare_board && self.bare_rows > 1 => return Ok(self.mask.finish()),
            [first, ..] if has_bare_board => Some(first),
            [_, second, ..] if !labelled_rows => Some(second),
            _ => None,
        };
        if let Some(rival) = rival {
            let message =
                "is one of several things here that could be the board: remove the others, or put # before them";
            return Err(Fault::quoting(rival, message));
        }
        let values = if self.labelled.is_empty() && !has_bare_board { self.digit_runs } else { self.labelled };
        values.into_iter().for_each(|value| self.mask.show(value));
        Ok(self.mask.finish())
    }

    fn add(&mut self, whole_line: &'a str) {
        if whole_line.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b',' | b'_' | b'.' | b'[' | b']' | b'\t'))
        {
            return self.add_bare(whole_line);
        }
        if let Some(cell) = self.prose.bad_cell(whole_line) {
            self.fault
                .get_or_insert_with(|| Fault::quoting(cell, "is neither a number nor a square: correct this cell"));
        }
        let line = self.prose.before_comment(whole_line);
        self.mask.hide(whole_line);
        if let Some(position) = fen::find(line) {
            self.mask.show(position);
            return self.add_bare(position);
        }
        self.first_word = self.first_word.or_else(|| self.prose.words(line).next());
        let fields = self.prose.fields(line);
        if fields.is_empty() && self.prose.is_title(line) {
            *if self.bare_lines == 0 { &mut self.heading } else { &mut self.footer } = Some(line);
        } else if fields.is_empty() {
            self.mask.show(line);
            self.add_bare(line);
        }
        for field in fields {
            let (value, is_open) = field.trimmed();
            self.is_param |= field.is_named(&param::LISTS) && (value.is_empty() || value.starts_with('['));
            if let Some(number) = whole_number(value) {
                if field.is_named(&["n", "size"]) {
                    self.size = usize::try_from(number).ok();
                } else if (4..=9).contains(&value.len()) && field.is_named(&["solution", "queens", "board"]) {
                    self.digit_runs.push(value);
                }
            } else if self.prose.could_be_board(value) && value != "{" {
                self.is_continued |= is_open && self.bare_lines == 0;
                self.labelled.push(value);
            }
        }
    }

    fn add_bare(&mut self, line: &'a str) {
        if line.starts_with(|first: char| first.is_ascii_digit()) || Tokens::new(line).any(|token| token.is_entry()) {
            if let Some(title) = self.footer.take() {
                let message = "stands in the middle of the board: give one board at a time, and start a comment with #";
                self.fault.get_or_insert_with(|| Fault::quoting(title.trim(), message));
            }
            self.bare_lines += 1;
            if !self.labelled.is_empty() && line.trim().len() > 2 && grid::could_be_row(line) {
                self.bare_rows += 1;
            }
        }
    }
}
