//! Prints every solution on several threads, and writes their texts in order.
//!
//! Each batch gets a ticket when it is dealt. The thread whose ticket is next writes its text. Any other parks its text
//! and takes another batch, or waits if too much is parked, which is how a slow reader holds the search back.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::batch::Batch;
use super::dealer::Dealer;
use crate::count::threads::lock;
use crate::simd::Backend;
use crate::{Board, Counter, machine};

/// The calling thread does this many batches alone, since a listing that ends by then has no use for others.
const BATCHES_ALONE: u64 = 32;

/// A thread with this much text waits for its turn to write it.
const LONGEST_TEXT: usize = 2 << 20;

const MOST_PARKED_BYTES: usize = 16 << 20;
const MOST_SPARE_TEXTS: usize = 8;

/// Writes out what [`Solutions`](super::Solutions) goes through, on several threads. The bytes are the same on any number.
///
/// ```
/// use queens::Board;
/// use queens::solve::Listing;
///
/// let mut text = Vec::new();
/// Listing::new(&Board::new(4)?).write(&mut text, |columns, out| writeln!(out, "{columns:?}"))?;
/// assert_eq!(text, b"[1, 3, 0, 2]\n[2, 0, 3, 1]\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Listing<'a> {
    dealer: Dealer,
    threads: Option<usize>,
    limit: usize,
    separator: &'a [u8],
}

/// Prints one solution, given the column of each row's queen.
type Print<'a> = dyn FnMut(&[u32], &mut dyn Write) -> io::Result<()> + 'a;

impl<'a> Listing<'a> {
    /// The completions of `board`, in the lexicographic order of their columns.
    pub fn new(board: &Board) -> Self {
        Self { dealer: Dealer::new(board), threads: None, limit: usize::MAX, separator: b"" }
    }

    /// Of the completions that are rotations or reflections of each other, writes only the first.
    pub fn unique(mut self, unique: bool) -> Self {
        self.dealer.set_unique(unique);
        self
    }

    /// Uses up to this many threads. The default is every usable CPU.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Stops after this many solutions.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Writes these bytes between one solution and the next.
    pub fn separator(self, separator: &'a [u8]) -> Self {
        Self { separator, ..self }
    }

    /// Writes the solutions to `out` as they are found. Each thread has its own clone of `print`, which prints one
    /// solution from the column of each row's queen.
    ///
    /// # Errors
    /// `out` or `print` fails, which ends the search.
    pub fn write<P>(self, mut out: impl Write + Send, print: P) -> io::Result<()>
    where
        P: FnMut(&[u32], &mut dyn Write) -> io::Result<()> + Clone + Send,
    {
        let job = Job {
            dealer: Mutex::new((self.dealer, 0)),
            separator: self.separator,
            queue: Mutex::new(Queue { ending: (self.limit == 0).then_some(Ok(())), ..Queue::default() }),
            has_moved: Condvar::new(),
            outlet: Mutex::new(Outlet { out: &mut out, left: self.limit, unwanted: self.separator.len() }),
        };
        if job.work(&mut print.clone(), BATCHES_ALONE) {
            let threads = self.threads.unwrap_or_else(machine::usable_cpus).min(Counter::MAX_THREADS);
            thread::scope(|scope| {
                for _ in 1..threads {
                    let (job, mut print) = (&job, print.clone());
                    // Where the system refuses a thread, the others do its share.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || job.work(&mut print, u64::MAX));
                }
                job.work(&mut print.clone(), u64::MAX);
            });
        }
        lock(&job.queue).ending.take().unwrap_or(Ok(()))
    }
}

/// What the threads share.
struct Job<'a> {
    /// With the next ticket.
    dealer: Mutex<(Dealer, u64)>,
    separator: &'a [u8],
    queue: Mutex<Queue>,
    has_moved: Condvar,
    outlet: Mutex<Outlet<'a>>,
}

#[derive(Default)]
struct Queue {
    /// The ticket whose turn it is.
    turn: u64,
    parked: BTreeMap<u64, Text>,
    parked_bytes: usize,
    /// Texts that have been written, kept for their memory.
    spare: Vec<Text>,
    /// Set once the limit is reached, or something has failed.
    ending: Option<io::Result<()>>,
}

struct Outlet<'a> {
    out: &'a mut (dyn Write + Send),
    /// The solutions that are still wanted.
    left: usize,
    /// The bytes to leave out, which are the separator before the first solution.
    unwanted: usize,
}

#[derive(Default)]
struct Text {
    bytes: Vec<u8>,
    /// Where each solution ends.
    ends: Vec<usize>,
}

impl Text {
    fn memory(&self) -> usize {
        size_of::<Self>() + self.bytes.capacity() + size_of::<usize>() * self.ends.capacity()
    }
}

/// One batch's text, while it is printed.
struct Printout<'a, 'b> {
    job: &'a Job<'b>,
    ticket: u64,
    text: Text,
}

/// What stops a thread once the listing has ended. The reason for that is in [`Queue::ending`].
fn ended() -> io::Error {
    io::Error::other("the listing has ended")
}

impl Job<'_> {
    /// Does up to so many batches, and says whether any are left.
    fn work(&self, print: &mut Print<'_>, batches: u64) -> bool {
        let (mut batch, unique_in) = (Batch::new(Backend::best()), lock(&self.dealer).0.unique_in.clone());
        let mut printout = Printout { job: self, ticket: 0, text: Text::default() };
        let mut do_batch = || {
            let mut dealer = lock(&self.dealer);
            if dealer.0.is_finished() || lock(&self.queue).ending.is_some() {
                return Ok(false);
            }
            dealer.0.deal(&mut batch);
            printout.ticket = dealer.1;
            dealer.1 += 1;
            drop(dealer);
            batch.complete();
            while batch.advance(unique_in.as_deref()) {
                self.separator.iter().for_each(|&byte| printout.text.bytes.push(byte));
                print(&batch.columns, &mut printout)?;
                printout.text.ends.push(printout.text.bytes.len());
            }
            printout.hand_in().map(|()| true)
        };
        (0..batches).all(|_| do_batch().map_err(|error| self.end(Err(error))).unwrap_or(false))
    }

    fn end(&self, ending: io::Result<()>) {
        lock(&self.queue).ending.get_or_insert(ending);
        self.has_moved.notify_all();
    }

    /// Waits until it is the ticket's turn, or the queue is otherwise ready.
    fn wait(&self, ticket: u64, is_ready: impl Fn(&Queue) -> bool) -> io::Result<MutexGuard<'_, Queue>> {
        let must_wait = |queue: &mut Queue| queue.ending.is_none() && queue.turn != ticket && !is_ready(queue);
        let queue = self.has_moved.wait_while(lock(&self.queue), must_wait).unwrap_or_else(PoisonError::into_inner);
        if queue.ending.is_none() { Ok(queue) } else { Err(ended()) }
    }

    /// Writes a text whose turn it is, and empties it.
    fn write(&self, text: &mut Text) -> io::Result<()> {
        let Outlet { out, left, unwanted } = &mut *lock(&self.outlet);
        let end = text.ends.get(*left - 1).copied().unwrap_or(text.bytes.len());
        if end > 0 {
            out.write_all(&text.bytes[std::mem::take(unwanted)..end])?;
            out.flush()?;
        }
        *left = left.saturating_sub(text.ends.len());
        text.bytes.clear();
        text.ends.clear();
        if *left == 0 {
            self.end(Ok(()));
            return Err(ended());
        }
        Ok(())
    }
}

impl Printout<'_, '_> {
    /// Parks the finished text, or writes it and those that were parked behind it.
    fn hand_in(&mut self) -> io::Result<()> {
        let Self { job, ticket, text } = self;
        let mut queue = job.wait(*ticket, |queue| queue.parked_bytes < MOST_PARKED_BYTES)?;
        if queue.turn != *ticket {
            let spare = queue.spare.pop().unwrap_or_default();
            queue.parked_bytes += text.memory();
            queue.parked.insert(*ticket, std::mem::replace(text, spare));
            return Ok(());
        }
        loop {
            drop(queue);
            job.write(text)?;
            queue = lock(&job.queue);
            queue.turn += 1;
            job.has_moved.notify_all();
            let Queue { turn, parked, parked_bytes, spare, .. } = &mut *queue;
            let Some(next) = parked.remove(turn) else { return Ok(()) };
            *parked_bytes -= next.memory();
            spare.push(std::mem::replace(text, next));
            spare.truncate(MOST_SPARE_TEXTS);
        }
    }
}

impl Write for Printout<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.text.bytes.len() + bytes.len() > LONGEST_TEXT {
            drop(self.job.wait(self.ticket, |_| false)?);
            self.job.write(&mut self.text)?;
        }
        self.text.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Printout<'_, '_> {
    /// Without this, the other threads would wait for ever for the turn of one that has panicked.
    fn drop(&mut self) {
        if thread::panicking() {
            self.job.end(Err(ended()));
        }
    }
}
