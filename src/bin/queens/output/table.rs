//! Tables for a terminal, for Markdown and for CSV. Whatever a cell holds, it stays text.

use std::fmt::Display;

use comfy_table::{CellAlignment, presets};

/// A column's title, and which side its cells keep to.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Left(&'static str),
    Right(&'static str),
}

impl Column {
    fn title(&self) -> &str {
        let (Self::Left(title) | Self::Right(title)) = self;
        title
    }
}

/// A whole table. To add rows to a file as they become known, use [`csv_row`].
pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Vec<String>>,
}

/// Makes a table with a row for each item, one column after another. A cell of `None` is left blank.
pub(crate) struct TableBuilder<'a, Item> {
    items: &'a [Item],
    pub(crate) table: Table,
}

impl<'a, Item> TableBuilder<'a, Item> {
    pub(crate) fn new(items: &'a [Item]) -> Self {
        Self { items, table: Table { columns: Vec::new(), rows: vec![Vec::new(); items.len()] } }
    }

    pub(crate) fn left<Cell: Display>(&mut self, title: &'static str, cell: impl Fn(&'a Item) -> Option<Cell>) {
        self.table.add(Column::Left(title), &|row| or_blank(cell(&self.items[row])));
    }

    pub(crate) fn right<Cell: Display>(&mut self, title: &'static str, cell: impl Fn(&'a Item) -> Option<Cell>) {
        self.table.add(Column::Right(title), &|row| or_blank(cell(&self.items[row])));
    }

    pub(crate) fn number(&mut self, title: &'static str, decimals: usize, cell: impl Fn(&'a Item) -> Option<f64>) {
        self.table.add(Column::Right(title), &|row| with_decimals(cell(&self.items[row]), decimals));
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
    /// `cell` takes the number of a row. It is `dyn`, so that this is compiled once and not for every column.
    fn add(&mut self, column: Column, cell: &dyn Fn(usize) -> String) {
        self.columns.push(column);
        self.rows.iter_mut().enumerate().for_each(|(number, row)| row.push(cell(number)));
    }

    /// The cells of the column with this title.
    pub(crate) fn cells(&self, title: &str) -> Option<Vec<&str>> {
        let place = self.columns.iter().position(|column| column.title() == title)?;
        Some(self.rows.iter().map(|row| row[place].as_str()).collect())
    }

    /// Keeps only the columns that `keep` accepts, given their title and their cells.
    pub(crate) fn retain_columns(&mut self, keep: impl Fn(&str, &[&str]) -> bool) {
        for place in (0..self.columns.len()).rev() {
            let cells: Vec<_> = self.rows.iter().map(|row| row[place].as_str()).collect();
            if !keep(self.columns[place].title(), &cells) {
                self.columns.remove(place);
                self.rows.iter_mut().for_each(|row| drop(row.remove(place)));
            }
        }
    }

    pub(crate) fn remove_empty_columns(&mut self) {
        self.retain_columns(|_, cells| cells.iter().any(|cell| !cell.is_empty()));
    }

    /// Aligned columns, without borders or a final line break.
    pub(crate) fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(self.columns.iter().map(|column| one_line(column.title())));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|cell| one_line(cell))));
        for (column, kind) in table.column_iter_mut().zip(&self.columns) {
            column.set_padding((0, 2));
            if matches!(kind, Column::Right(_)) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }

    pub(crate) fn markdown(&self) -> String {
        let titles = markdown_row(self.columns.iter().map(Column::title));
        let rule = self.columns.iter().map(|column| if matches!(column, Column::Right(_)) { "--:|" } else { "---|" });
        format!("{titles}|{}\n{}", String::from_iter(rule), String::from_iter(self.rows.iter().map(markdown_row)))
    }

    pub(crate) fn csv(&self) -> String {
        csv_row(self.columns.iter().map(Column::title)) + &self.rows.iter().map(csv_row).collect::<String>()
    }
}

/// One row of a Markdown table, with its line break.
fn markdown_row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let cells: String = cells.into_iter().map(|cell| format!(" {} |", markdown_text(cell.as_ref()))).collect();
    format!("|{cells}\n")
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
        let rows = [["=a|b <i>\"x\"\n*y*, z", "7"], ["plain", "123"]].map(|row| row.map(str::to_owned).to_vec());
        let table = Table { columns: vec![Column::Left("=a|b"), Column::Right("n")], rows: rows.to_vec() };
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
