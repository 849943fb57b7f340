//! The library's pictures, read back from their pixels.

use std::time::Duration;

use queens::draw::{Animation, DrawError, MAX_BOARDS, MAX_FRAMES, MAX_SIZE, Picture, Style, Until};
use queens::solve::Solutions;
use queens::{Board, Square};

type Rgb = [u8; 3];

const INK: Rgb = [0x1d, 0x24, 0x2f];
const RED: Rgb = [0xb8, 0x1d, 0x24];
const BLUE: Rgb = [0x1c, 0x55, 0xa8];
const BLOCKED: Rgb = [0x5d, 0x64, 0x70];
const DARK: Rgb = [0xcd, 0xb4, 0x8f];
const SIDE: usize = 30;

fn style() -> Style {
    Style::new().square(SIDE as u32)
}

fn empty(size: usize) -> Board {
    Board::new(size).unwrap()
}

/// A picture of one board, with squares of [`SIDE`] pixels.
#[derive(Clone)]
struct Image {
    width: usize,
    pixels: Vec<Rgb>,
}

impl Image {
    fn of(picture: &Picture) -> Self {
        let pixmap = tiny_skia::Pixmap::decode_png(&picture.to_png()).unwrap();
        assert_eq!((pixmap.width(), pixmap.height()), (picture.width(), picture.height()));
        let pixels = pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect();
        Self { width: pixmap.width() as usize, pixels }
    }

    /// The squares whose pixel at (`x`, `y`) has this colour.
    fn squares(&self, size: usize, (x, y): (usize, usize), colour: Rgb) -> Vec<Square> {
        // The first ink is the corner of the frame, which is two pixels thick.
        let corner = self.pixels.iter().position(|&pixel| pixel == INK).unwrap() + 2 * self.width + 2;
        let at = |square: &Square| corner + (square.row * SIDE + y) * self.width + square.column * SIDE + x;
        let squares = (0..size * size).map(|index| Square::new(index / size, index % size));
        squares.filter(|square| self.pixels[at(square)] == colour).collect()
    }

    fn queens(&self, size: usize, colour: Rgb) -> Vec<Square> {
        self.squares(size, (SIDE / 2, SIDE / 2 + 1), colour)
    }

    fn grounds(&self, size: usize, colour: Rgb) -> Vec<Square> {
        self.squares(size, (2, SIDE / 2), colour)
    }
}

/// Each frame as a viewer shows it, and its delay in hundredths of a second.
fn play(animation: &Animation) -> Vec<(Image, u16)> {
    let mut bytes = Vec::new();
    animation.write_gif(&mut bytes).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = Image { width, pixels: vec![[0; 3]; width * usize::from(decoder.height())] };
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            screen.pixels[(top + index / across) * width + left + index % across] = [pixel[0], pixel[1], pixel[2]];
        }
        frames.push((screen.clone(), frame.delay));
    }
    assert_eq!((frames.len(), decoder.repeat()), (animation.frames(), gif::Repeat::Infinite));
    frames
}

#[test]
fn a_diagram_shows_its_queens_and_blocked_squares_and_reddens_attackers() {
    let [first, second, safe, blocked] = [(0, 0), (0, 1), (3, 2), (4, 0)].map(|(row, column)| Square::new(row, column));
    let mut board = Board::from_queens(5, [first, second, safe]).unwrap();
    board.block(blocked).unwrap();
    let image = Image::of(&style().board(&board).unwrap());
    assert_eq!(image.queens(5, INK), [safe]);
    assert_eq!(image.queens(5, RED), [first, second]);
    assert_eq!(image.grounds(5, BLOCKED), [blocked]);
}

#[test]
fn a_line_joins_queens_that_attack_each_other() {
    let board = Board::from_queens(4, [Square::new(0, 0), Square::new(3, 3)]).unwrap();
    let image = Image::of(&style().board(&board).unwrap());
    assert_eq!(image.squares(4, (SIDE / 2, SIDE / 2), RED), [0, 1, 2, 3].map(|line| Square::new(line, line)));
}

#[test]
fn a1_is_dark_on_even_and_odd_boards() {
    for size in 1..=5 {
        let dark = Image::of(&style().board(&empty(size)).unwrap()).grounds(size, DARK);
        assert!(dark.contains(&Square::new(size - 1, 0)));
        assert_eq!(dark.len(), (size * size).div_ceil(2));
    }
}

#[test]
fn the_heat_map_of_a_centre_queen_shades_32_squares() {
    let board = Board::from_queens(9, [Square::new(4, 4)]).unwrap();
    let image = Image::of(&style().attacks(&board).unwrap());
    assert_eq!(image.grounds(9, [0xfd, 0xe3, 0xa0]).len(), 32);
    assert_eq!(image.grounds(9, [0xe4, 0xf3, 0xee]), board.free_squares().collect::<Vec<_>>());
}

#[test]
fn an_svg_needs_no_font_and_defines_all_that_it_uses() {
    let solutions: Vec<_> = Solutions::new(&empty(8)).unique(true).collect();
    let svg = Style::new().sheet(&solutions).unwrap().to_svg();
    assert_eq!(svg.matches("href=\"#queen\"").count(), 12 * 8);
    assert!(!svg.contains("<text") && svg.ends_with("</svg>\n"));
    for id in svg.split("href=\"#").skip(1).map(|rest| rest.split_once('"').unwrap().0) {
        assert_eq!(svg.matches(&format!("id=\"{id}\"")).count(), 1, "{id}");
    }
}

#[test]
fn each_frame_of_the_slides_shows_its_own_solution_and_no_other() {
    let solutions: Vec<_> = Solutions::new(&empty(7)).collect();
    let frames = play(&style().slides(&solutions).unwrap().delay(Duration::from_millis(250)));
    assert_eq!(frames.len(), 40);
    for ((image, delay), solution) in frames.iter().zip(&solutions) {
        assert_eq!((image.queens(7, INK), *delay), (solution.queens().collect(), 25));
    }
}

#[test]
fn the_search_of_4_places_and_takes_back_as_in_the_textbook() {
    let frames = play(&style().search(&empty(4), Until::FirstSolution, None).unwrap());
    let columns = |squares: Vec<Square>| squares.iter().map(|square| square.column.to_string()).collect::<String>();
    let story: Vec<_> =
        frames.iter().map(|(image, _)| columns(image.queens(4, INK)) + "/" + &columns(image.queens(4, RED))).collect();
    assert_eq!(story.join(" "), "/ 0/ 02/ 0/2 03/ 031/ 03/1 0/3 /0 1/ 13/ 130/ 1302/");
    assert!(frames[12].1 > frames[11].1, "the last frame lingers");
}

#[test]
fn the_queens_that_a_search_was_given_stay_and_are_blue() {
    let given = Square::new(2, 0);
    let frames = play(&style().search(&Board::from_queens(5, [given]).unwrap(), Until::End, None).unwrap());
    assert!(frames.len() > 8 && frames.iter().all(|(image, _)| image.queens(5, BLUE) == [given]));
}

#[test]
fn a_delay_is_kept_within_what_gif_and_browsers_allow() {
    let slides = style().slides(&[empty(1), empty(1)]).unwrap();
    let delays = [Duration::ZERO, Duration::from_millis(126), Duration::MAX];
    assert_eq!(delays.map(|delay| play(&slides.clone().delay(delay))[1].1), [2, 13, u16::MAX]);
}

#[test]
fn a_writer_that_fills_up_is_an_error_even_at_the_last_byte() {
    let animation = style().slides(&[empty(2)]).unwrap();
    let mut whole = Vec::new();
    animation.write_gif(&mut whole).unwrap();
    for room in [0, 900, whole.len() - 1] {
        assert!(animation.write_gif(&mut whole[..room]).is_err(), "{room}");
    }
}

#[test]
fn every_picture_can_be_drawn_at_odd_scales() {
    for (size, side) in [(1, 1), (1, 400), (2, 2), (3, 9), (3, 16), (27, 1), (101, 5), (703, 1)] {
        let mut board = Board::from_queens(size, [Square::new(0, 0), Square::new(size - 1, size - 1)]).unwrap();
        let _ = board.block(Square::new(0, size - 1));
        let (style, boards) = (Style::new().square(side), [board.clone(), empty(1)]);
        for picture in [style.board(&board), style.attacks(&board), style.sheet(&boards)] {
            assert!(picture.unwrap().to_png().starts_with(b"\x89PNG"));
        }
        assert_eq!(play(&style.slides(&boards).unwrap()).len(), 2);
        assert_eq!(play(&style.search(&empty(size), Until::End, Some(3)).unwrap()).len(), 3);
    }
}

#[test]
fn what_is_beyond_a_limit_is_refused() {
    let style = Style::new();
    assert!(style.board(&empty(MAX_SIZE)).is_ok() && style.sheet(&vec![empty(12); MAX_BOARDS]).is_ok());
    for size in [0, MAX_SIZE + 1] {
        assert_eq!(style.attacks(&empty(size)).unwrap_err(), DrawError::Size(size));
    }
    assert!(matches!(style.square(u32::MAX).board(&empty(MAX_SIZE)), Err(DrawError::TooManyPixels { .. })));
    let huge = style.square(u32::MAX).columns(usize::MAX).sheet(&vec![empty(MAX_SIZE); MAX_BOARDS]);
    assert!(matches!(huge, Err(DrawError::TooManyPixels { .. })));
    assert_eq!(style.sheet(&[]).unwrap_err(), DrawError::NoBoards);
    assert_eq!(style.sheet(&vec![empty(1); MAX_BOARDS + 1]).unwrap_err(), DrawError::TooManyBoards);
    assert_eq!(style.slides(&vec![empty(1); MAX_FRAMES + 1]).unwrap_err(), DrawError::TooManyFrames);
    let search = |frames| style.search(&empty(30), Until::FirstSolution, frames).map(|animation| animation.frames());
    assert_eq!(search(Some(MAX_FRAMES)), Ok(MAX_FRAMES));
    assert_eq!([None, Some(MAX_FRAMES + 1)].map(search), [const { Err(DrawError::TooManyFrames) }; 2]);
}

#[test]
fn the_end_of_an_animation_reads_back_from_its_name() {
    for (until, name) in [(Until::FirstSolution, "first-solution"), (Until::End, "end")] {
        assert_eq!((until.to_string().as_str(), name.parse()), (name, Ok(until)));
    }
}
