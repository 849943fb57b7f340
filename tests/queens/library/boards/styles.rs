//! Ways in which programs and logs print boards. Each is read rightly or refused, and hides no bad board.

use queens::Board;
use queens::board::Reader;
use queens::solve::Solutions;

const SIZE: i64 = 6;

/// Joins what `item` makes of each row and its column.
fn each(columns: &[i64], between: &str, item: impl Fn(usize, i64) -> String) -> String {
    columns.iter().enumerate().map(|(row, &column)| item(row, column)).collect::<Vec<_>>().join(between)
}

fn list(columns: &[i64], between: &str, base: i64) -> String {
    each(columns, between, |_, column| (column + base).to_string())
}

fn cells(column: i64, queen: &str, empty: &str, gap: &str) -> String {
    (0..SIZE).map(|at| if at == column { queen } else { empty }).collect::<Vec<_>>().join(gap)
}

fn square(row: usize, column: i64) -> String {
    let file = usize::try_from(column).map_or(column.to_string(), queens::Square::file_name);
    format!("{file}{}", SIZE - row as i64)
}

/// A name, the text before the boards, the board with a number from 1, and the text after them.
type Style = (&'static str, &'static str, fn(usize, &[i64]) -> String, &'static str);

#[rustfmt::skip]
const STYLES: [Style; 45] = [
    ("Go's log", "", |k, b| format!("2026/03/14 10:00:0{k} found [{}]", list(b, " ", 0)), "2026/03/14 10:00:09 done"),
    ("Go's map", "", |_, b| format!("map[{}]", each(b, " ", |r, c| format!("{r}:{c}"))), ""),
    ("Go's structs", "", |_, b| format!("[{}]", each(b, " ", |r, c| format!("{{{r} {c}}}"))), ""),
    ("Rust's Debug", "", |_, b| format!("Some(Board {{ n: 6, queens: [{}] }})", list(b, ", ", 0)), ""),
    ("Rust's dbg!", "", |_, b| format!("[src/main.rs:12:5] cols = [\n    {},\n]", list(b, ",\n    ", 0)), ""),
    ("Java's logger", "", |k, b| format!("10:00:00.12{k} [main] INFO  Solver - Solution {k}: [{}]", list(b, ", ", 0)), ""),
    ("Java's records", "", |_, b| format!("[{}]", each(b, ", ", |r, c| format!("Queen[row={r}, col={c}]"))), ""),
    ("Java's HashMap", "", |_, b| format!("{{{}}}", each(b, ", ", |r, c| format!("{r}={c}"))), ""),
    ("Python's logging", "", |k, b| format!("2026-03-14 10:00:00,12{k} - queens - INFO - found ({})", list(b, ", ", 0)), ""),
    ("Python's sentences", "", |k, b| format!("Solution {k}\n{}", each(b, "\n", |r, c| format!("Queen placed at row {r}, column {c}"))), ""),
    ("pandas' CSV", ",0,1,2,3,4,5\n", |k, b| format!("{},{}", k - 1, list(b, ",", 0)), ""),
    ("pandas' table", "   q0  q1  q2  q3  q4  q5\n", |k, b| format!("{}   {}", k - 1, list(b, "   ", 0)), ""),
    ("Node", "", |k, b| format!("{{ id: {k}, board: [ {} ] }}", list(b, ", ", 0)), "default: 1.204ms"),
    ("a JSON log", "", |k, b| format!(r#"{{"level":"info","ts":1773482400.{k},"msg":"found","cols":[{}]}}"#, list(b, ",", 0)), ""),
    ("logfmt", "", |k, b| format!(r#"level=info msg=found count={k} board="{}" ms=3"#, list(b, " ", 0)), ""),
    ("Ruby's hash", "", |_, b| format!("{{{}}}", each(b, ", ", |r, c| format!("{r}=>{c}"))), ""),
    ("PHP's print_r", "", |_, b| format!("Array\n(\n{}\n)", each(b, "\n", |r, c| format!("    [{r}] => {c}"))), ""),
    ("Perl's Dumper", "", |_, b| format!("$VAR1 = [{}];", list(b, ",", 0)), ""),
    ("Haskell", "", |_, b| format!("Just [{}]", each(b, ",", |r, c| format!("({},{})", r + 1, c + 1))), ""),
    ("OCaml", "", |_, b| format!("- : int array = [|{}|]", list(b, "; ", 0)), ""),
    ("Lisp", "", |_, b| format!("#({})", list(b, " ", 0)), "NIL"),
    ("Scala", "", |_, b| format!("List({})", each(b, ", ", |r, c| format!("({r},{c})"))), ""),
    ("Julia", "", |_, b| format!("6-element Vector{{Int64}}:\n {}\n", list(b, "\n ", 1)), ""),
    ("MATLAB", "", |_, b| format!("\nans =\n\n     {}\n", list(b, "     ", 1)), "Elapsed time is 0.012 seconds."),
    ("R's matrix", "", |_, b| format!("     [,1] [,2] [,3] [,4] [,5] [,6]\n{}", each(b, "\n", |r, c| format!("[{},]    {}", r + 1, cells(c, "1", "0", "    ")))), ""),
    ("Fortran", "", |k, b| format!(" Solution {k:11} : {}", each(b, "", |_, c| format!("{:12}", c + 1))), " Number of solutions:           4"),
    ("Mathematica", "", |k, b| format!("Out[{k}]= {{{}}}", list(b, ", ", 1)), ""),
    ("SQL", " id |   queens\n----+------------\n", |k, b| format!("  {k} | {{{}}}", list(b, ",", 0)), "(4 rows)"),
    ("a Markdown table", "| No | Columns |\n|---|---|\n", |k, b| format!("| {k} | {} |", list(b, " ", 0)), ""),
    ("YAML", "solutions:\n", |_, b| format!("  - [{}]", list(b, ", ", 0)), "count: 4"),
    ("XML", "<solutions>\n", |_, b| format!("  <board>{}</board>", list(b, " ", 0)), "</solutions>"),
    ("C with boxes", "", |k, b| format!("No. {k}\n-----\n{}\n", each(b, "\n", |_, c| format!("|{}|", cells(c, "Q", " ", "|")))), ""),
    ("C with tabs", "Enter number of Queens:6\n", |k, b| format!("\nSolution {k}:\n\n\t1\t2\t3\t4\t5\t6\n\n{}", each(b, "\n\n", |r, c| format!("{}\t{}", r + 1, cells(c, "Q", "-", "\t")))), ""),
    ("C++ with padding", "", |k, b| format!("{k}-\n{}\n", each(b, "\n", |_, c| format!(" {} ", cells(c, "1", "0", "  ")))), ""),
    ("C# with arrows", "", |k, b| format!("Solution {k} -> {}", list(b, " -> ", 0)), "Press any key to continue . . ."),
    ("emoji", "", |_, b| format!("{}\n", each(b, "\n", |_, c| cells(c, "👑", "⬜", ""))), ""),
    ("x for empty", "", |k, b| format!("--- Board {k} ---\n{}", each(b, "\n", |_, c| cells(c, "Q", "x", " "))), ""),
    ("ranks at the right", "", |_, b| format!("{}\na b c d e f\n", each(b, "\n", |r, c| format!("{}  {}", cells(c, "♛", "·", " "), SIZE - r as i64))), ""),
    ("chess moves", "", |k, b| format!("{k}) {}", each(b, ", ", |r, c| format!("Q{}", square(r, c)))), "4 solutions in 12ms"),
    ("Docker's log", "", |_, b| format!("solver-1  | {}", list(b, " ", 0)), "solver-1 exited with code 0"),
    ("the system's log", "", |k, b| format!("Mar 14 10:00:0{k} host queens[4242]: found {}", list(b, " ", 0)), ""),
    ("a sentence for each queen", "", |k, b| format!("Solution {k}:\n{}", each(b, "\n", |r, c| format!("Queen {r} is at column {c}"))), ""),
    ("ruled rows", "", |_, b| format!("{}\n", each(b, "\n", |_, c| format!("| {} |\n{}", cells(c, "Q", " ", " | "), "-".repeat(25)))), ""),
    ("a title of one letter", "", |k, b| format!("解 {k}\n{}", each(b, "\n", |_, c| cells(c, "♕", "□", " "))), "共 4 个解"),
    ("a genetic algorithm", "", |k, b| format!("Generation {}, fitness 15/15, best = [{}] ({k}.5 s)", 17 * k, list(b, ", ", 0)), ""),
];

fn text((_, before, form, after): Style, boards: &[Vec<i64>]) -> String {
    let boards: String = boards.iter().zip(1..).map(|(board, number)| form(number, board) + "\n").collect();
    format!("{before}{boards}{after}")
}

fn read(text: &str) -> Option<Vec<Board>> {
    Reader::new().boards(text.as_bytes()).map(|found| Some(found.ok()?.board)).collect()
}

fn solutions() -> (Vec<Board>, Vec<Vec<i64>>) {
    let boards: Vec<Board> = Solutions::new(&Board::new(SIZE as usize).unwrap()).collect();
    let columns = boards.iter().map(|board| board.queens().map(|queen| queen.column as i64).collect()).collect();
    (boards, columns)
}

#[test]
fn each_style_is_read_rightly_or_refused() {
    let (boards, columns) = solutions();
    let named = |is_named: &dyn Fn(Option<Vec<Board>>) -> bool| -> Vec<_> {
        STYLES.into_iter().filter(|&style| is_named(read(&text(style, &columns)))).map(|style| style.0).collect()
    };
    let (refused, misread) = (named(&|read| read.is_none()), named(&|read| read.is_some_and(|read| read != boards)));
    assert_eq!(refused, ["Perl's Dumper", "C++ with padding", "C# with arrows"]);
    assert!(misread.is_empty(), "{misread:?}");
}

#[test]
fn no_style_hides_a_bad_board() {
    let (_, good) = solutions();
    let first = &good[0];
    let bad = [
        vec![0, 1, 2, 3, 4, 5],
        vec![0; 6],
        vec![-1; 6],
        vec![-7; 6],
        [&first[..1], &first[..5]].concat(),
        [&first[..5], &[7]].concat(),
        [&first[..2], &[-1; 4]].concat(),
        [&[32767, 21845], &first[2..]].concat(),
        [first, &first[..1]].concat(),
        first[..5].to_vec(),
        first[..2].to_vec(),
    ];
    let mut passed = Vec::new();
    for (style, bad) in STYLES.into_iter().flat_map(|style| bad.iter().map(move |bad| (style, bad))) {
        for at in [0, 2, 4] {
            let text = text(style, &[&good[..at], std::slice::from_ref(bad), &good[at..]].concat());
            if read(&text).is_some_and(|boards| boards.iter().all(Board::is_solved)) {
                passed.push(format!("{}: {bad:?} at {at}", style.0));
            }
        }
    }
    assert!(passed.is_empty(), "{passed:#?}");
}
