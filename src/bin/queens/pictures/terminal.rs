//! A board as text: in colour for people, or plain so that it reads back as a grid.

use std::io::{self, Write};

use queens::board::AttackCounts;
use queens::draw::Colour;
use queens::{Board, Square};

/// Up to this size a square is three characters wide; beyond it two, so that 38 rows still fit in 80 columns.
const ROOMY_UP_TO: usize = 24;

/// A coloured board shows its counts of completions only if its lines are then at most this long.
const COLUMNS: usize = 80;

/// What the squares are shaded by.
pub(super) enum Shading {
    None,
    Attackers,
    /// The count of each free square, in order.
    Completions(Vec<(Square, u128)>),
}

pub(super) struct Terminal<'a> {
    board: &'a Board,
    attackers: AttackCounts<'a>,
    shading: &'a Shading,
    /// The highest count of completions.
    most: u128,
}

/// What a square shows.
enum Content {
    Queen { attackers: usize },
    Blocked,
    Count(String, Colour),
    Nothing,
}

impl<'a> Terminal<'a> {
    pub(super) fn new(board: &'a Board, shading: &'a Shading) -> Self {
        let most = match shading {
            Shading::Completions(counts) => counts.iter().map(|&(_, count)| count).max().unwrap_or(0),
            _ => 0,
        };
        Self { board, attackers: board.attack_counts(), shading, most }
    }

    fn row(&self, row: usize) -> impl Iterator<Item = (Square, Content)> {
        (0..self.board.size()).map(move |column| {
            let square = Square::new(row, column);
            let content = match (self.attackers.at(square), self.shading) {
                (attackers, _) if self.board.has_queen(square) => Content::Queen { attackers },
                _ if self.board.is_blocked(square) => Content::Blocked,
                (count @ 1..10, Shading::Attackers) => Content::Count(count.to_string(), Colour::heat(count)),
                (count @ 10.., Shading::Attackers) => Content::Count("+".to_owned(), Colour::heat(count)),
                (0, Shading::Completions(counts)) => {
                    let count = counts[counts.partition_point(|&(other, _)| other < square)].1;
                    Content::Count(count.to_string(), Colour::of_completions(count, self.most))
                }
                _ => Content::Nothing,
            };
            (square, content)
        })
    }

    /// It has no ranks: a line such as `3 # . .` could as well be a number and a comment.
    pub(super) fn plain(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = self.most.to_string().len();
        for row in 0..self.board.size() {
            for (square, content) in self.row(row) {
                let mark = match &content {
                    Content::Queen { .. } => "Q",
                    Content::Blocked => "#",
                    Content::Count(count, _) => count,
                    Content::Nothing => ".",
                };
                write!(out, "{}{mark:>width$}", if square.column == 0 { "" } else { " " })?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub(super) fn coloured(&self, out: &mut dyn Write) -> io::Result<()> {
        let size = self.board.size();
        let margin = size.to_string().len();
        let indent = usize::from(size <= ROOMY_UP_TO);
        let digits = self.most.to_string().len();
        let has_counts = digits == 1 || margin + 1 + size * (indent + digits + 1) <= COLUMNS;
        let width = indent + if has_counts { digits } else { 1 };
        let is_heat_map = !matches!(self.shading, Shading::None);
        let has_true_colour = std::env::var("COLORTERM").is_ok_and(|depth| matches!(&*depth, "truecolor" | "24bit"));
        for row in 0..size {
            write!(out, "{:>margin$} ", size - row)?;
            for (square, content) in self.row(row) {
                let bare = if is_heat_map { Colour::heat(0) } else { Colour::of_square(square, size) };
                let (mark, ink, ground) = match content {
                    Content::Queen { attackers } if is_heat_map => ("♛", Colour::of_queen(attackers), Colour::PAPER),
                    Content::Queen { attackers } => ("♛", Colour::of_queen(attackers), bare),
                    Content::Blocked => ("#", Colour::LIGHT, Colour::BLOCKED),
                    Content::Count(ref count, shade) => (if has_counts { count } else { " " }, shade.contrast(), shade),
                    Content::Nothing => (if is_heat_map { "·" } else { " " }, Colour::LABEL, bare),
                };
                write_colour(out, "\x1b[38", ink, has_true_colour)?;
                write_colour(out, ";48", ground, has_true_colour)?;
                write!(out, "m{mark:>width$} ")?;
            }
            writeln!(out, "\x1b[0m")?;
        }
        // A name of several letters is written downwards, to stay under its file.
        let names: Vec<_> = (0..size).map(Square::file_name).collect();
        for place in 0..names.last().map_or(0, String::len) {
            let letters = names.iter().map(|name| format!("{:>width$} ", name.get(place..=place).unwrap_or(" ")));
            writeln!(out, "{:margin$} {}", "", letters.collect::<String>().trim_end())?;
        }
        if !has_counts {
            writeln!(out, "The darker, the more completions: up to {}", self.most)?;
        }
        Ok(())
    }
}

/// A colour in an escape sequence, after its `prefix`: exact, or the nearest of xterm's 6 × 6 × 6 cube.
fn write_colour(out: &mut dyn Write, prefix: &str, colour: Colour, has_true_colour: bool) -> io::Result<()> {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    const FIRST_OF_CUBE: usize = 16;
    if has_true_colour {
        let [red, green, blue] = colour.rgb();
        return write!(out, "{prefix};2;{red};{green};{blue}");
    }
    let nearest = |value| (0..LEVELS.len()).min_by_key(|&level| LEVELS[level].abs_diff(value)).unwrap_or(0);
    let [red, green, blue] = colour.rgb().map(nearest);
    write!(out, "{prefix};5;{}", FIRST_OF_CUBE + 36 * red + 6 * green + blue)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured_without_colours(board: &Board) -> String {
        let mut bytes = Vec::new();
        Terminal::new(board, &Shading::None).coloured(&mut bytes).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        assert_eq!(text.matches("\x1b[0m\n").count(), board.size(), "every row resets its colours");
        anstream::adapter::strip_str(&text).to_string()
    }

    #[test]
    fn the_coloured_board_has_ranks_and_files() {
        let text = coloured_without_colours(&Board::from_columns([1, 3, 0, 2]).unwrap());
        let lines: Vec<_> = text.lines().map(str::trim_end).collect();
        assert_eq!(lines, ["4     ♛", "3           ♛", "2  ♛", "1        ♛", "   a  b  c  d"]);
    }

    #[test]
    fn a_board_of_38_rows_fits_in_80_columns() {
        let text = coloured_without_colours(&Board::new(38).unwrap());
        assert!(text.lines().all(|line| line.chars().count() <= 80));
        assert!(text.ends_with(" a b c d e f g h i j k l\n"));
    }
}
