//! Writing that the supervisor does not wait for, since a terminal can be stopped and a disk can hang.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use crate::failure::{Failure, Outcome};

/// A disk that finishes no write for this long is given up.
const DISK_PATIENCE: Duration = Duration::from_secs(30);

type Job = Box<dyn FnOnce() -> io::Result<()> + Send>;

/// A thread that does jobs in order.
pub(super) struct Background {
    jobs: Sender<Job>,
    outcomes: Receiver<io::Result<()>>,
    /// The jobs whose outcome has not been collected.
    pub(super) open_jobs: usize,
}

impl Background {
    pub(super) fn start() -> Outcome<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let (done, outcomes) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || queue.iter().try_for_each(|job| done.send(job())));
        thread.map_err(|error| Failure::system(format_args!("cannot start a thread: {error}")))?;
        Ok(Self { jobs, outcomes, open_jobs: 0 })
    }

    pub(super) fn add(&mut self, job: impl FnOnce() -> io::Result<()> + Send + 'static) {
        self.open_jobs += usize::from(self.jobs.send(Box::new(job)).is_ok());
    }

    /// Collects outcomes until there is no open job, or one takes longer than `patience`. Returns the first error.
    pub(super) fn collect(&mut self, patience: Duration) -> io::Result<()> {
        let outcomes: Vec<_> = (0..self.open_jobs).map_while(|_| self.outcomes.recv_timeout(patience).ok()).collect();
        self.open_jobs -= outcomes.len();
        outcomes.into_iter().collect()
    }
}

/// A file that one run holds, and of which every addition is synced to the disk.
pub(super) struct SyncedFile {
    path: PathBuf,
    pub(super) file: Arc<File>,
    pub(super) writer: Background,
    /// The test's time when the disk last finished a write, or had none to do.
    last_progress: Duration,
    patience: Duration,
}

impl SyncedFile {
    /// Opens or makes the file, and locks it. The lock goes with the process, so a freeze leaves none behind.
    pub(super) fn open(path: &Path, options: &mut OpenOptions) -> Outcome<Self> {
        let file = options.create(true).open(path).map_err(|error| Failure::writing(path, &error))?;
        // Runs may share a terminal or /dev/null. Where the file system has no locks, the test goes on without one.
        if path.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Failure::system(format_args!(
                "{} is in use by another run; wait for that to end, or give this one another path",
                path.display()
            )));
        }
        // A new file's name is only safe once its folder is synced. Not every system can do that.
        let _ = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok()?.sync_all().ok());
        let (path, file, writer) = (path.to_owned(), Arc::new(file), Background::start()?);
        Ok(Self { path, file, writer, last_progress: Duration::ZERO, patience: DISK_PATIENCE })
    }

    pub(super) fn add(&mut self, text: String) {
        let (path, file) = (self.path.clone(), Arc::clone(&self.file));
        self.writer.add(move || {
            let written = (&*file).write_all(text.as_bytes()).and_then(|()| queens::sync_file(&file));
            written.map_err(|error| cannot_write(&path, error))
        });
    }

    /// Whether all that was added is on the disk, at this time in the test. It does not wait.
    pub(super) fn is_synced(&mut self, now: Duration) -> io::Result<bool> {
        let open_before = self.writer.open_jobs;
        self.writer.collect(Duration::ZERO)?;
        if self.writer.open_jobs < open_before.max(1) {
            self.last_progress = now;
        } else if now - self.last_progress >= DISK_PATIENCE {
            // The end of the test need not wait as long again.
            self.patience = Duration::ZERO;
            self.wait()?;
        }
        Ok(self.writer.open_jobs == 0)
    }

    /// Waits until all that was added is on the disk.
    pub(super) fn wait(&mut self) -> io::Result<()> {
        self.writer.collect(self.patience)?;
        let silence = format!("its disk has not answered for {} s", DISK_PATIENCE.as_secs());
        if self.writer.open_jobs == 0 { Ok(()) } else { Err(cannot_write(&self.path, silence)) }
    }
}

pub(super) fn cannot_write(path: &Path, reason: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("cannot write {}: {reason}", path.display()))
}
