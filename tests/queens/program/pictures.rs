//! `queens show` and `queens draw`, as users run them.

use std::fs;
use std::path::PathBuf;

use queens::{Board, Square};
use tempfile::TempDir;

/// An empty folder to run the program in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Checks the exit code, and gives stdout and stderr.
    fn run(&self, arguments: &[&str], code: i32) -> (String, String) {
        let output = assert_cmd::cargo::cargo_bin_cmd!("queens").current_dir(&self.0).args(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments:?}: {stderr}");
        (stdout, stderr)
    }

    /// Runs a line of words that prints nothing on stdout, and gives stderr.
    fn line(&self, line: &str, code: i32) -> String {
        let (stdout, stderr) = self.run(&line.split(' ').collect::<Vec<_>>(), code);
        assert_eq!(stdout, "", "{line}");
        stderr
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn count_in(&self, name: &str, figure: &str) -> usize {
        self.text(name).matches(&format!("href=\"#{figure}\"")).count()
    }

    fn delays(&self, name: &str) -> Vec<u16> {
        let decoder = gif::Decoder::new(fs::File::open(self.path(name)).unwrap()).unwrap();
        decoder.into_iter().map(|frame| frame.unwrap().delay).collect()
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

/// A board of one square needs its size, since a lone symbol may be a comment or a full stop.
fn read_back(shown: &str, size: usize) -> Board {
    queens::board::Reader::new().size(size).boards(shown.as_bytes()).only().unwrap().board
}

#[test]
fn the_plain_board_reads_back() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["show", "1 3 0 2"], 0), (". Q . .\n. . . Q\nQ . . .\n. . Q .\n".to_owned(), String::new()));
    for text in ["Q", "_", "_ _", "Q.\n..", "..\nQQ", "_ _ _ _", "b4 d5", "#Q.\n##.\nQ.Q", "###\n###\n###", "-1 3 0 2"]
    {
        let (shown, _) = folder.run(&["show", text], 0);
        let board: Board = text.parse().unwrap();
        assert_eq!(read_back(&shown, board.size()), board, "{text}");
    }
}

#[test]
fn random_boards_read_back() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(8));
    for size in (1..=30).chain([100]) {
        let mut board = Board::new(size).unwrap();
        for _ in 0..size {
            let square = Square::new(random.usize(..size), random.usize(..size));
            // A square that is already taken stays as it is.
            let _ = if random.bool() { board.place(square) } else { board.block(square) };
        }
        fs::write(folder.path("board.txt"), format!("{board:#}")).unwrap();
        let (shown, _) = folder.run(&["show", "board.txt", "--size", &size.to_string()], 0);
        assert_eq!(read_back(&shown, size), board);
    }
}

#[test]
fn a_centre_queen_attacks_32_squares() {
    let (shown, _) = Folder::new().run(&["show", "e5", "--size", "9", "--attacks"], 0);
    assert_eq!(['Q', '1', '.'].map(|mark| shown.matches(mark).count()), [1, 32, 48]);
}

#[test]
fn an_invalid_board_is_shown_with_a_warning_that_quiet_silences() {
    let folder = Folder::new();
    assert!(folder.run(&["show", "0 1 2 3"], 0).1.contains("attack each other on a diagonal"));
    assert_eq!(folder.run(&["show", "0 1 2 3", "--quiet"], 0).1, "");
}

#[test]
fn the_extension_chooses_the_format_in_either_case() {
    let folder = Folder::new();
    for (name, magic) in [("a.svg", &b"<svg"[..]), ("b.PNG", b"\x89PNG"), ("c.gif", b"GIF89a")] {
        folder.line(&format!("draw 4 -o {name}"), 0);
        assert!(fs::read(folder.path(name)).unwrap().starts_with(magic), "{name}");
    }
    assert_eq!(folder.files(), 3);
}

#[test]
fn a_sheet_holds_the_solutions_that_were_asked_for() {
    let folder = Folder::new();
    for (flags, boards) in
        [("8", 92), ("8 --unique", 12), ("8 --limit 5", 5), ("8 --limit 99999999", 92), ("--from a1", 4)]
    {
        let note = folder.line(&format!("draw {flags} -o sheet.svg"), 0);
        assert_eq!(note, format!("wrote {boards} solutions to sheet.svg\n"));
        assert_eq!(folder.count_in("sheet.svg", "queen"), 8 * boards, "{flags}");
    }
}

#[test]
fn the_completions_of_a_board_keep_its_blocked_squares() {
    let folder = Folder::new();
    folder.run(&["draw", "--from", ".#..\n....\n....\n...#", "-o", "sheet.svg"], 0);
    assert_eq!(["queen", "cross"].map(|figure| folder.count_in("sheet.svg", figure)), [4, 2]);
}

#[test]
fn an_animation_has_a_frame_for_each_solution_or_step() {
    let folder = Folder::new();
    let cases =
        [("6", 4), ("4 --search", 13), ("4 --search --all", 33), ("3 --search", 11), ("30 --search --limit 7", 7)];
    for (flags, frames) in cases {
        folder.line(&format!("draw {flags} --delay 120ms --square 10 -o film.gif"), 0);
        let delays = folder.delays("film.gif");
        assert_eq!((delays.len(), delays[0]), (frames, 12), "{flags}");
    }
}

#[test]
fn a_failure_names_its_remedy_and_leaves_the_old_file() {
    let folder = Folder::new();
    let old = ["old.svg", "old.gif"];
    old.iter().for_each(|name| fs::write(folder.path(name), "old").unwrap());
    for (line, code, remedy) in [
        ("draw 11 -o old.svg", 2, "--limit"),
        ("draw 16 -o old.gif", 2, "--limit"),
        ("draw 1000 -o old.gif", 2, "--limit"),
        ("draw 16 --limit 5000000 -o old.gif", 2, "--limit"),
        ("draw 16 --from a1 -o old.svg", 2, "--limit"),
        ("draw 30 --search -o old.gif", 2, "--limit"),
        ("draw 8 --limit 0 -o old.svg", 2, "from 1"),
        ("draw 8 --square 900 -o old.svg", 2, "--square"),
        ("draw 8 --search -o old.svg", 2, ".gif"),
        ("draw 8 --delay 1s -o old.svg", 2, ".gif"),
        ("draw 8 --delay 5ms -o old.gif", 2, "20ms"),
        ("draw 8 --columns 3 -o old.gif", 2, ".svg"),
        ("draw 8 -o new.jpg", 2, ".png"),
        ("draw 0 -o old.svg", 2, "1 to 1000"),
        ("show --size 1001", 2, "1 to 1000"),
        ("show --size 8 -o old.gif", 2, "queens draw"),
        ("draw 3 -o old.svg", 1, "no solution"),
        ("draw --from 0,1,_,_ --search -o old.gif", 1, "attack each other"),
    ] {
        let message = folder.line(line, code);
        assert!(message.contains(remedy), "{line}: {message}");
    }
    assert_eq!((old.map(|name| folder.text(name)), folder.files()), (["old"; 2].map(String::from), 2));
}

#[test]
fn an_unwritable_path_fails_before_a_search_that_would_not_end() {
    let folder = Folder::new();
    fs::create_dir(folder.path("folder.svg")).unwrap();
    for name in ["missing/sheet.svg", "folder.svg"] {
        let message = folder.line(&format!("draw 1000 --limit 1 -o {name}"), 3);
        assert!(message.contains(&format!("cannot write {name}")) && !message.contains(".queens-"), "{message}");
    }
}

// Windows has no such modes.
#[cfg(unix)]
#[test]
fn a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::write(folder.path("old.svg"), "old").unwrap();
    folder.line("show 2413 -o new.svg", 0);
    assert_eq!(mode("new.svg"), mode("old.svg"));

    fs::set_permissions(folder.path("old.svg"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("old.svg", folder.path("link.svg")).unwrap();
    folder.line("show 2413 -o link.svg", 0);
    assert!(folder.path("link.svg").is_symlink());
    assert_eq!((folder.text("old.svg"), mode("old.svg")), (folder.text("new.svg"), 0o640));
}

#[test]
fn colour_can_be_forced_into_a_pipe_and_no_color_wins() {
    let is_coloured = |no_color| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_queens"));
        let run = command.args(["show", "1 3 0 2"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).assert();
        run.success().get_output().stdout.contains(&0x1b)
    };
    assert!(is_coloured(""));
    assert!(!is_coloured("1"));
}
