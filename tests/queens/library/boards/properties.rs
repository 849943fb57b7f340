//! Random boards against plain definitions, and random texts against the readers.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use queens::board::{Base, BoardError, Notation, PrintError, Reader, Symmetry};
use queens::{Board, Square};

const NOTATIONS: [Notation; 7] = [
    Notation::List,
    Notation::Grid,
    Notation::Pairs,
    Notation::Squares,
    Notation::Fen,
    Notation::Index,
    Notation::Param,
];

/// The pieces of every notation, so that random texts get past the recognition. `&` stands between them.
const PIECES: &str = "0&1&2&3&4&10&-1&99999999999999999999999&1.0&Q&q&♛&.&_&-&·&#&\
    \x20& &,&;&\t&\n&\n&\r&[&]&(&)&{&}&|&/&\"&'&:&=&+&─&b4&aa1&x&é&n = &\
    letting & be &init = &diags = &row &col &None&True&np.int64(&array1d(&int(1..&\
    dtype=&![&\x1b&\\n&\u{feff}&\u{a0}&%&//&<-&title";

fn squares(size: usize) -> impl Iterator<Item = Square> {
    (0..size * size).map(move |index| Square::new(index / size, index % size))
}

fn attack(one: Square, other: Square) -> bool {
    let (rows, columns) = (one.row.abs_diff(other.row), one.column.abs_diff(other.column));
    one != other && (rows == 0 || columns == 0 || rows == columns)
}

/// Boards with queens anywhere and perhaps blocked squares, and boards with at most one queen in a row.
fn boards() -> impl Strategy<Value = Board> {
    prop_oneof![4 => 1..5_usize, 4 => 5..13_usize, 1 => 13..80_usize].prop_flat_map(|size| {
        let square = (0..size, 0..size).prop_map(|(row, column)| Square { row, column });
        let blocked = prop_oneof![Just(Vec::new()), vec(square.clone(), 0..4 * size)];
        let scattered = (vec(square, 0..2 * size), blocked).prop_map(move |(queens, blocked)| {
            let mut board = Board::from_queens(size, queens).unwrap();
            for square in blocked {
                assert_eq!(board.block(square).is_err(), board.has_queen(square));
            }
            board
        });
        let listed = vec(proptest::option::weighted(0.8, 0..size), size)
            .prop_map(|columns| Board::from_columns(columns).unwrap());
        prop_oneof![scattered, listed]
    })
}

fn assert_round_trips(board: &Board) {
    // A lone digit or mark is a board only with its size.
    let plain = if board.size() == 1 { Reader::new().size(1) } else { Reader::new() };
    assert_eq!(plain.read(&board.to_string()).as_ref(), Ok(board), "{board}");
    for notation in NOTATIONS {
        let Ok(text) = board.display_as(notation).map(|printed| format!("{printed}\n")) else { continue };
        let reader = Reader::new().size(board.size());
        assert_eq!(reader.notation(notation).read(&text).as_ref(), Ok(board), "{notation}: {text}");
        if notation != Notation::Index {
            assert_eq!(reader.read(&text).as_ref(), Ok(board), "recognised {notation}: {text}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_printed_notation_reads_back_the_same(board in boards()) {
        assert_round_trips(&board);
    }

    #[test]
    fn attacks_agree_with_the_rules_of_chess(board in boards()) {
        let queens: Vec<Square> = board.queens().collect();
        let pairs = queens.iter().flat_map(|&one| queens.iter().map(move |&other| (one, other)));
        let pairs: Vec<_> = pairs.filter(|&(one, other)| one < other && attack(one, other)).collect();
        let mut found: Vec<_> = board.attacking_pairs().map(|attack| (attack.first, attack.second)).collect();
        found.sort_unstable();
        prop_assert_eq!(&found, &pairs);
        prop_assert_eq!(board.attacking_pair_count(), pairs.len() as u64);
        prop_assert_eq!(board.is_valid(), pairs.is_empty());

        let (counts, mut free) = (board.attack_counts(), Vec::new());
        for square in squares(board.size()) {
            let attackers: Vec<Square> = queens.iter().copied().filter(|&queen| attack(queen, square)).collect();
            prop_assert_eq!(counts.at(square), attackers.len());
            if attackers.is_empty() && !board.has_queen(square) && !board.is_blocked(square) {
                free.push(square);
            }
            prop_assert!(board.attackers(square).eq(attackers));
        }
        prop_assert_eq!(board.free_squares().collect::<Vec<_>>(), free);
    }

    #[test]
    fn a_symmetry_keeps_the_attacks_and_can_be_undone(board in boards(), symmetry in select(&Symmetry::ALL)) {
        let image = board.transformed(symmetry);
        prop_assert_eq!(image.attacking_pair_count(), board.attacking_pair_count());
        prop_assert_eq!(image.transformed(symmetry.inverse()), board);
    }

    #[test]
    fn no_bytes_make_a_reader_panic(bytes in vec(any::<u8>(), 0..40), text in ".{0,40}") {
        assert_read_or_refused(Reader::new(), &text);
        let _ = Reader::new().read_bytes(&bytes);
    }
}

/// The text is a board whose queens are on it, or a fault in one line that points into the text.
fn assert_read_or_refused(reader: Reader, text: &str) {
    match reader.read(text) {
        Ok(board) => assert!(board.queens().all(|queen| queen.row.max(queen.column) < board.size()), "{text:?}"),
        Err(error) => {
            assert!(!error.to_string().contains(char::is_control), "{text:?}");
            assert!(error.position().is_none_or(|(line, column)| line + column <= text.len() + 2), "{text:?}");
        }
    }
}

#[test]
fn no_mix_of_notations_makes_a_reader_panic() {
    let (mut random, pieces) = (fastrand::Rng::with_seed(8), PIECES.split('&').collect::<Vec<_>>());
    let board = Board::from_columns([1, 3, 0, 2]).unwrap();
    for _ in 0..100_000 {
        let notation = NOTATIONS[random.usize(..NOTATIONS.len())];
        let start = board.display_as(notation).ok().filter(|_| random.bool()).map(|printed| printed.to_string());
        let mut parts: Vec<String> = start.unwrap_or_default().chars().map(String::from).collect();
        for _ in 0..random.usize(1..if parts.is_empty() { 16 } else { 4 }) {
            parts.insert(random.usize(..=parts.len()), pieces[random.usize(..pieces.len())].to_owned());
        }
        let plain = Reader::new();
        let readers = [
            plain,
            plain,
            plain.notation(notation),
            plain.size(random.usize(..6)),
            plain.base(Base::One).notation(notation).size(random.usize(..6)),
        ];
        let (reader, text) = (readers[random.usize(..readers.len())], parts.concat());
        assert!(std::panic::catch_unwind(|| assert_read_or_refused(reader, &text)).is_ok(), "{reader:?} on {text:?}");
    }
}

#[test]
fn every_board_up_to_three_rows_reads_back_the_same() {
    assert_eq!(Reader::new().size(0).read(&Board::new(0).unwrap().to_string()).ok(), Board::new(0).ok());
    for size in 1..=3 {
        for mut digits in 0..3_u32.pow((size * size) as u32) {
            let mut board = Board::new(size).unwrap();
            for square in squares(size) {
                match digits % 3 {
                    1 => assert_eq!(board.place(square), Ok(true)),
                    2 => assert_eq!(board.block(square), Ok(true)),
                    _ => {}
                }
                digits /= 3;
            }
            assert_round_trips(&board);
        }
    }
}

#[test]
fn squares_with_names_like_words_read_back_the_same() {
    let size = 20_000;
    for column in 0..size {
        let board = Board::from_queens(size, [Square::new(size - 1 - column % 12, column)]).unwrap();
        let text = board.display_as(Notation::Squares).unwrap().to_string();
        assert_eq!(Reader::new().size(size).read(&text), Ok(board), "{text}");
    }
}

#[test]
fn a_centre_queen_on_nine_by_nine_attacks_32_squares() {
    let board = Board::from_queens(9, [Square::new(4, 4)]).unwrap();
    assert_eq!(squares(9).filter(|&square| board.attackers(square).count() == 1).count(), 32);
    assert_eq!(board.free_squares().count(), 81 - 32 - 1);
}

#[test]
fn a_square_goes_where_each_symmetry_says() {
    let images = Symmetry::ALL.map(|symmetry| symmetry.apply(Square::new(0, 1), 8).name(8).to_string());
    assert_eq!(images, ["b8", "h7", "g1", "a2", "g8", "b1", "a7", "h2"]);
    assert_eq!([0, 25, 26, 27, 701, 702].map(Square::file_name), ["a", "z", "aa", "ab", "zz", "aaa"]);
}

#[test]
fn a_board_refuses_what_it_cannot_hold() {
    let (mut board, corner) = (Board::new(4).unwrap(), Square::new(0, 0));
    assert!(matches!(board.place(Square::new(0, 4)), Err(BoardError::OffBoard { .. })));
    assert!(matches!(Board::from_columns([0, usize::MAX]), Err(BoardError::OffBoard { .. })));
    assert_eq!(Board::new(usize::MAX), Err(BoardError::TooLarge(usize::MAX)));
    assert_eq!(board.block(corner), Ok(true));
    assert_eq!(board.place(corner), Err(BoardError::QueenOnBlocked(corner)));
    assert_eq!(board.display_as(Notation::Fen).err(), Some(PrintError::BlockedSquares(Notation::Fen)));
    assert!(board.unblock(corner) && board.place(corner).unwrap() && board.place(Square::new(0, 3)).unwrap());
    assert_eq!(board.display_as(Notation::List).err(), Some(PrintError::SharedRow));
    assert!(board.columns().eq([Some(0), None, None, None]));
    assert!(board.remove(corner) && !board.remove(corner));
    assert_eq!(board.to_string(), "3 _ _ _");
}
