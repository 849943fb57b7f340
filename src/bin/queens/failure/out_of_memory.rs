//! Ends the program with exit code 3 and a message when the system refuses memory. Rust's own answer is to abort.
//!
//! Large jobs compare their needs with the free memory before they start. This catches whatever that cannot foresee, in
//! every command. Nothing is saved on the way out, which checkpoints and output files survive as they do a kill.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::SYSTEM_REFUSED;

#[global_allocator]
static ALLOCATOR: ExitingAllocator = ExitingAllocator;

/// The system's allocator, except that it never returns a null pointer.
struct ExitingAllocator;

// SAFETY: every call goes to the system's allocator unchanged, and `granted` never unwinds.
unsafe impl GlobalAlloc for ExitingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller makes the promises that this call needs.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { System.realloc(block, layout, new_size) }, new_size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        exit(format_args!("{bytes} more bytes"));
    }
    block
}

/// Does the same for a new thread that cannot get the memory to set itself up. That memory bypasses the allocator.
#[cfg(unix)]
pub(crate) fn watch_thread_starts() {
    // Rust panics if it cannot map a thread's signal stack.
    let report_panic = std::panic::take_hook();
    let refusal = io::Error::from_raw_os_error(libc::ENOMEM).to_string();
    std::panic::set_hook(Box::new(move |panic| match panic.payload().downcast_ref::<String>() {
        Some(message) if message.ends_with(&refusal) => exit(format_args!("what a new thread needs")),
        _ => report_panic(panic),
    }));

    // glibc aborts if it cannot allocate the record of a thread-local destructor.
    extern "C" fn on_abort(signal: libc::c_int) {
        if io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
            exit(format_args!("what a new thread needs"));
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    // SAFETY: the handler allocates nothing, takes no lock, and never returns.
    unsafe { libc::signal(libc::SIGABRT, on_abort as extern "C" fn(libc::c_int) as libc::sighandler_t) };
}

/// Other systems report every failure to the thread that asked for the new one.
#[cfg(not(unix))]
pub(crate) fn watch_thread_starts() {}

/// Names what the system refused, and ends the process. It allocates nothing and takes no lock, since a signal
/// handler calls it.
#[cold]
fn exit(refused: fmt::Arguments<'_>) -> ! {
    const REMEDY: &str =
        "Ask for fewer threads or a smaller board, or raise the limit (see `ulimit -v` and `ulimit -d`)";
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    if IS_REPORTED.swap(true, Ordering::Relaxed) {
        // Threads tend to run out together. The first one needs a moment to print.
        std::thread::sleep(Duration::from_secs(2));
    } else {
        let mut line = io::Cursor::new([0; 256]);
        let _ = writeln!(line, "error: out of memory: the system refused {refused}. {REMEDY}");
        let line = &line.get_ref()[..line.position() as usize];
        #[cfg(unix)]
        // SAFETY: the pointer and the length are those of a slice.
        let _ = unsafe { libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len()) };
        #[cfg(not(unix))]
        let _ = io::stderr().write_all(line);
    }
    // An ordinary exit would run destructors, which may allocate.
    signal_hook::low_level::exit(SYSTEM_REFUSED.into())
}
