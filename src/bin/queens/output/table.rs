//! Tables for a terminal, for Markdown and for CSV. Whatever a cell holds, it stays text.

use comfy_table::{CellAlignment, presets};

/// A column's title, and which side its cells keep to.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Left(&'static str),
    Right(&'static str),
}

impl Column {
    fn title(&self) -> &'static str {
        let (Self::Left(title) | Self::Right(title)) = self;
        title
    }
}

pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Vec<String>>,
}

impl Table {
    /// Aligned columns, without borders or a final line break.
    pub(crate) fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(self.columns.iter().map(Column::title));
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
        let titles: Vec<_> = self.columns.iter().map(|column| format!(" {} ", column.title())).collect();
        let rule = self.columns.iter().map(|column| if matches!(column, Column::Right(_)) { "--:" } else { "---" });
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| format!(" {} ", markdown_text(cell))).collect());
        let lines = [titles, rule.map(str::to_owned).collect()].into_iter().chain(rows);
        lines.map(|cells| format!("|{}|\n", cells.join("|"))).collect()
    }

    pub(crate) fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let titles = self.columns.iter().map(|column| column.title().to_owned()).collect();
        for row in [&titles].into_iter().chain(&self.rows) {
            writer.write_record(row.iter().map(|cell| spreadsheet_text(cell))).expect("every row has every column");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory succeeds")).into_owned()
    }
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
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hostile() -> Table {
        let rows = [["=a|b <i>\"x\"\n*y*, z", "7"], ["plain", "123"]].map(|row| row.map(str::to_owned).to_vec());
        Table { columns: vec![Column::Left("name"), Column::Right("n")], rows: rows.to_vec() }
    }

    #[test]
    fn text_is_aligned_and_keeps_to_one_line_a_row() {
        assert_eq!(hostile().text(), "name                  n\n=a|b <i>\"x\" *y*, z    7\nplain               123");
    }

    #[test]
    fn markup_in_a_cell_stays_text() {
        let expected = "| name | n |\n|---|--:|\n| =a\\|b &lt;i&gt;\"x\" \\*y\\*, z | 7 |\n| plain | 123 |\n";
        assert_eq!(hostile().markdown(), expected);
    }

    #[test]
    fn a_formula_in_a_cell_stays_text() {
        assert_eq!(hostile().csv(), "name,n\n\"'=a|b <i>\"\"x\"\" *y*, z\",7\nplain,123\n");
    }
}
