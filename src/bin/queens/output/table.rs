//! Tables for a terminal, for Markdown and for CSV. Whatever a cell holds, it stays text.

use std::fmt::Display;

use comfy_table::{CellAlignment, presets};

/// A whole table. To add rows to a file as they become known, use [`csv_row`].
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
}

pub(crate) struct Column {
    pub(crate) title: &'static str,
    pub(crate) is_right_aligned: bool,
    pub(crate) cells: Vec<String>,
}

/// Makes a table with a row for each item, one column after another. A cell of `None` is left blank.
pub(crate) struct TableBuilder<'a, Item> {
    items: &'a [Item],
    pub(crate) table: Table,
}

impl<'a, Item> TableBuilder<'a, Item> {
    pub(crate) fn new(items: &'a [Item]) -> Self {
        Self { items, table: Table::default() }
    }

    pub(crate) fn left<Cell: Display>(&mut self, title: &'static str, cell: impl Fn(&'a Item) -> Option<Cell>) {
        self.add(title, false, &|item| or_blank(cell(item)));
    }

    pub(crate) fn right<Cell: Display>(&mut self, title: &'static str, cell: impl Fn(&'a Item) -> Option<Cell>) {
        self.add(title, true, &|item| or_blank(cell(item)));
    }

    pub(crate) fn number(&mut self, title: &'static str, decimals: usize, cell: impl Fn(&'a Item) -> Option<f64>) {
        self.add(title, true, &|item| with_decimals(cell(item), decimals));
    }

    /// `cell` is `dyn`, so that this is not compiled again for every column.
    fn add(&mut self, title: &'static str, is_right_aligned: bool, cell: &dyn Fn(&'a Item) -> String) {
        self.table.columns.push(Column { title, is_right_aligned, cells: self.items.iter().map(cell).collect() });
    }
}

/// The cell for a number that may be missing.
pub(crate) fn with_decimals(number: Option<f64>, decimals: usize) -> String {
    or_blank(number.map(|number| format!("{number:.decimals$}")))
}

/// The cell for a value that may be missing.
pub(crate) fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl Table {
    /// The cells of the column with this title.
    pub(crate) fn cells(&self, title: &str) -> Option<&[String]> {
        Some(&self.columns.iter().find(|column| column.title == title)?.cells)
    }

    pub(crate) fn remove_empty_columns(&mut self) {
        self.columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
    }

    /// The titles, and then each row.
    fn lines(&self) -> impl Iterator<Item = Vec<&str>> {
        let rows = 0..self.columns.first().map_or(0, |column| column.cells.len());
        let rows = rows.map(|row| self.columns.iter().map(|column| column.cells[row].as_str()).collect());
        std::iter::once(self.columns.iter().map(|column| column.title).collect()).chain(rows)
    }

    /// Aligned columns, without borders or a final line break.
    pub(crate) fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).add_rows(self.lines().map(|line| line.into_iter().map(one_line)));
        for (shown, column) in table.column_iter_mut().zip(&self.columns) {
            shown.set_padding((0, 2));
            shown.set_cell_alignment(if column.is_right_aligned { CellAlignment::Right } else { CellAlignment::Left });
        }
        table.trim_fmt()
    }

    pub(crate) fn markdown(&self) -> String {
        let cell = |text: &str| format!(" {} |", markdown_text(text));
        let mut lines: Vec<String> = self.lines().map(|line| line.into_iter().map(cell).collect()).collect();
        lines.insert(1, self.columns.iter().map(|it| if it.is_right_aligned { "--:|" } else { "---|" }).collect());
        lines.iter().map(|line| format!("|{line}\n")).collect()
    }

    pub(crate) fn csv(&self) -> String {
        self.lines().map(csv_row).collect()
    }
}

/// One line of a CSV file, with its line break.
pub(crate) fn csv_row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let cells = cells.into_iter().map(|cell| spreadsheet_text(cell.as_ref()));
    writer.write_record(cells).expect("writing to memory succeeds");
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory succeeds")).into_owned()
}

/// The text without line breaks, escape sequences or other control characters.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The text with everything escaped that Markdown could take for markup.
pub(crate) fn markdown_text(text: &str) -> String {
    let text = one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let escaped = |character| "\\`*_[]|~$".contains(character).then_some('\\').into_iter().chain([character]);
    text.chars().flat_map(escaped).collect()
}

/// The text, marked as text where a spreadsheet would run it as a formula.
fn spreadsheet_text(text: &str) -> String {
    let text = one_line(text);
    let is_negative_number = text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_formulas_stay_text_on_one_line_a_row() {
        let mut columns = TableBuilder::new(&[("=a|b <i>\"x\"\n*y*, z", 7), ("plain", 123)]);
        columns.left("=a|b", |row| Some(row.0));
        columns.right("n", |row| Some(row.1));
        let table = columns.table;
        assert_eq!(table.text(), "=a|b                  n\n=a|b <i>\"x\" *y*, z    7\nplain               123");
        let markdown = "| =a\\|b | n |\n|---|--:|\n| =a\\|b &lt;i&gt;\"x\" \\*y\\*, z | 7 |\n| plain | 123 |\n";
        assert_eq!(table.markdown(), markdown);
        assert_eq!(table.csv(), "'=a|b,n\n\"'=a|b <i>\"\"x\"\" *y*, z\",7\nplain,123\n");
    }

    #[test]
    fn a_negative_number_stays_a_number() {
        assert_eq!(csv_row(["-0.25", "-1+2", "-inf"]), "-0.25,'-1+2,'-inf\n");
    }
}
