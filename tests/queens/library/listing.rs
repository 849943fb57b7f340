//! Writing solutions out on several threads.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use queens::Board;
use queens::solve::{Listing, Solutions};

fn print(columns: &[u32], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&columns.iter().map(|&column| b'a' + column as u8).collect::<Vec<_>>())
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads_and_end_at_the_limit() {
    let board = Board::new(13).unwrap();
    for unique in [false, true] {
        let letters = |board: Board| board.columns().map(|column| b'a' + column.unwrap() as u8).collect();
        let all: Vec<Vec<u8>> = Solutions::new(&board).unique(unique).map(letters).collect();
        for (threads, limit) in [(1, usize::MAX), (2, usize::MAX), (7, usize::MAX), (3, 9000), (3, 1), (3, 0)] {
            let mut text = Vec::new();
            let listing = Listing::new(&board).unique(unique).separator(b", ");
            listing.threads(threads).limit(limit).write(&mut text, print).unwrap();
            assert!(text == all[..limit.min(all.len())].join(&b", "[..]), "{threads} threads, up to {limit}");
        }
    }
}

/// It takes so many bytes. Then it waits until nothing more is printed, and fails.
struct StalledReader<'a> {
    wanted: usize,
    printed: &'a AtomicUsize,
}

impl Write for StalledReader<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(wanted) = self.wanted.checked_sub(bytes.len()) {
            self.wanted = wanted;
            return Ok(bytes.len());
        }
        let mut printed = 0;
        while printed < 1 << 30 && printed != self.printed.load(Ordering::Relaxed) {
            printed = self.printed.load(Ordering::Relaxed);
            std::thread::sleep(Duration::from_millis(100));
        }
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_slow_reader_holds_the_search_back_and_its_error_ends_it() {
    // The longer text is more than a thread may hold for one batch.
    for (length, wanted) in [(100, 20 << 20), (20_000, 500 << 20)] {
        let (printed, text) = (AtomicUsize::new(0), vec![0; length]);
        let print = |_: &[u32], out: &mut dyn Write| {
            printed.fetch_add(length, Ordering::Relaxed);
            out.write_all(&text)
        };
        let reader = StalledReader { wanted, printed: &printed };
        let error = Listing::new(&Board::new(20).unwrap()).threads(3).write(reader, print).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::BrokenPipe);
        assert!(printed.into_inner() < wanted + (32 << 20));
    }
}
