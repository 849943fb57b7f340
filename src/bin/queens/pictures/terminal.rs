//! A board as text: in colour for people, or plain so that it reads back as a grid.

use std::fmt;
use std::io::{self, Write};

use queens::board::AttackCounts;
use queens::draw::Colour;
use queens::{Board, Square};

/// Up to this size a square is three characters wide; beyond it two, so that 38 rows still fit in 80 columns.
const ROOMY_UP_TO: usize = 24;

pub(super) struct Terminal<'a> {
    board: &'a Board,
    attackers: AttackCounts<'a>,
    is_heat_map: bool,
}

/// What a square shows.
enum Content {
    Queen { attackers: usize },
    Blocked,
    Attackers(usize),
    Nothing,
}

impl<'a> Terminal<'a> {
    pub(super) fn new(board: &'a Board, is_heat_map: bool) -> Self {
        Self { board, attackers: board.attack_counts(), is_heat_map }
    }

    fn row(&self, row: usize) -> impl Iterator<Item = (Square, Content)> {
        (0..self.board.size()).map(move |column| {
            let square = Square::new(row, column);
            let content = match self.attackers.at(square) {
                attackers if self.board.has_queen(square) => Content::Queen { attackers },
                _ if self.board.is_blocked(square) => Content::Blocked,
                attackers @ 1.. if self.is_heat_map => Content::Attackers(attackers),
                _ => Content::Nothing,
            };
            (square, content)
        })
    }

    /// It has no ranks: a line such as `3 # . .` could as well be a number and a comment.
    pub(super) fn plain(&self, out: &mut dyn Write) -> io::Result<()> {
        for row in 0..self.board.size() {
            for (square, content) in self.row(row) {
                let mark = match content {
                    Content::Queen { .. } => 'Q',
                    Content::Blocked => '#',
                    Content::Attackers(count) => digit(count),
                    Content::Nothing => '.',
                };
                write!(out, "{}{mark}", if square.column == 0 { "" } else { " " })?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub(super) fn coloured(&self, out: &mut dyn Write) -> io::Result<()> {
        let size = self.board.size();
        let margin = size.to_string().len();
        let indent = if size <= ROOMY_UP_TO { " " } else { "" };
        let has_true_colour = std::env::var("COLORTERM").is_ok_and(|depth| matches!(&*depth, "truecolor" | "24bit"));
        let code = |colour| Code { colour, has_true_colour };
        for row in 0..size {
            write!(out, "{:>margin$} ", size - row)?;
            for (square, content) in self.row(row) {
                let bare = if self.is_heat_map { Colour::heat(0) } else { Colour::of_square(square, size) };
                let (mark, ink, ground) = match content {
                    Content::Queen { attackers } if self.is_heat_map => {
                        ('♛', Colour::of_queen(attackers), Colour::PAPER)
                    }
                    Content::Queen { attackers } => ('♛', Colour::of_queen(attackers), bare),
                    Content::Blocked => ('#', Colour::LIGHT, Colour::BLOCKED),
                    Content::Attackers(count) => (digit(count), Colour::heat(count).contrast(), Colour::heat(count)),
                    Content::Nothing => (if self.is_heat_map { '·' } else { ' ' }, Colour::LABEL, bare),
                };
                write!(out, "\x1b[38;{};48;{}m{indent}{mark} ", code(ink), code(ground))?;
            }
            writeln!(out, "\x1b[0m")?;
        }
        // A name of several letters is written downwards, to stay under its file.
        let names: Vec<_> = (0..size).map(Square::file_name).collect();
        for place in 0..names.last().map_or(0, String::len) {
            let letters = names.iter().map(|name| format!("{indent}{} ", name.get(place..=place).unwrap_or(" ")));
            writeln!(out, "{:margin$} {}", "", letters.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}

fn digit(count: usize) -> char {
    char::from_digit(count as u32, 10).unwrap_or('+')
}

/// A colour in an escape sequence: exact, or the nearest of xterm's 6 × 6 × 6 cube.
struct Code {
    colour: Colour,
    has_true_colour: bool,
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        const FIRST_OF_CUBE: usize = 16;
        if self.has_true_colour {
            let [red, green, blue] = self.colour.rgb();
            return write!(formatter, "2;{red};{green};{blue}");
        }
        let nearest = |value| (0..LEVELS.len()).min_by_key(|&level| LEVELS[level].abs_diff(value)).unwrap_or(0);
        let [red, green, blue] = self.colour.rgb().map(nearest);
        write!(formatter, "5;{}", FIRST_OF_CUBE + 36 * red + 6 * green + blue)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured_without_colours(board: &Board) -> String {
        let mut bytes = Vec::new();
        Terminal::new(board, false).coloured(&mut bytes).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        assert_eq!(text.matches("\x1b[0m\n").count(), board.size(), "every row resets its colours");
        text.split('\x1b')
            .map(|part| part.strip_prefix('[').map_or(part, |code| code.split_once('m').unwrap().1))
            .collect()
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
