//! The process that loads one CPU. It takes orders on stdin, runs pieces, and says on stdout what came out.

#[cfg(unix)]
pub(super) mod unix;

use std::collections::HashMap;
use std::io;
use std::process;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use queens::{Engine, Exercise, Simd};

use super::kernels::float;
use super::kernels::memory::Region;
use super::kernels::vector::Level;
use super::link::{self, Message, ORDERS_LAST, Order, Shift};
use super::piece::{Answer, Piece, UNITS, Workload};
use crate::failure::{Failure, Outcome};
use crate::hardware::affinity;
use crate::hardware::processes::own_cpu_time;

const FLOAT_PRODUCTS: [u64; UNITS] = [1, 3, 9, 27];
const MEMORY_BYTES: [u64; UNITS] = [4 << 20, 16 << 20, 32 << 20, 64 << 20];

/// Until it has been timed, a piece is taken to be this many times longer than the one before it.
const GROWTH: u32 = 8;

/// Serves the supervisor until it closes stdin.
pub(super) fn serve(cpu: usize, simd: Simd, memory_bytes: u64) -> Outcome {
    // This comes first, so that every thread is pinned and the memory is the one nearest to the CPU.
    let could_pin = affinity::pin_to(cpu);
    #[cfg(unix)]
    unix::settle_in();
    std::panic::set_hook(Box::new(|panic| {
        say(&Message::Panicked(
            panic.payload().downcast_ref::<&str>().map_or_else(|| panic.to_string(), |&text| text.into()),
        ));
        process::exit(101);
    }));
    let region = Region::reserve(memory_bytes);
    let orders = listen().map_err(|error| Failure::system(format_args!("cannot start a thread: {error}")))?;
    say(&Message::Ready { could_pin });
    let since = (Instant::now(), own_cpu_time());
    Worker { cpu, simd, level: Level::new(simd), region, times: HashMap::new(), last: None, since }.obey(&orders)
}

fn say(message: &Message) {
    if link::send(&mut io::stdout(), message).is_err() {
        process::exit(0);
    }
}

/// Reads orders on a thread of its own, which ends the process when the supervisor is gone, even in mid-piece.
fn listen() -> io::Result<Receiver<Order>> {
    let (sender, orders) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let order = serde_json::from_str(&line).expect("the supervisor sends only orders");
            sender.send(order).expect("the worker takes orders for ever");
        }
        process::exit(0)
    })?;
    Ok(orders)
}

struct Worker {
    cpu: usize,
    simd: Simd,
    level: Level,
    region: Region,
    /// How long each piece took last time.
    times: HashMap<Piece, Duration>,
    last: Option<Piece>,
    /// When the last piece or wait ended, by the clock and in CPU time.
    since: (Instant, Duration),
}

impl Worker {
    fn obey(mut self, orders: &Receiver<Order>) -> ! {
        let mut orders_read = 0;
        let mut last_order = Instant::now();
        let mut current: Option<(Shift, Instant)> = None;
        loop {
            let is_over = current.as_ref().is_none_or(|(shift, ends)| !shift.carry_on && Instant::now() >= *ends);
            if is_over {
                say(&Message::Idle { orders_read });
                current = None;
            }
            let mut order = orders.try_recv().ok();
            if order.is_none() && (is_over || last_order.elapsed() >= ORDERS_LAST) {
                order = orders.recv().ok();
                self.since.0 = Instant::now();
            }
            for order in order.into_iter().chain(orders.try_iter()) {
                orders_read += 1;
                last_order = Instant::now();
                current = match order {
                    Order::Work(shift) => Some((shift.clone(), Instant::now() + shift.length)),
                    Order::Finish => current.map(|(shift, _)| (Shift { carry_on: false, ..shift }, Instant::now())),
                    Order::Renew => current,
                };
            }
            if let Some((shift, ends)) = &current {
                self.run_and_report(self.next_piece(shift, *ends), orders_read);
            }
        }
    }

    /// Goes up through the units, and back to the smallest when the next would outlast the shift. So a shift ends on
    /// time, and yet no work is dropped unchecked.
    fn next_piece(&self, shift: &Shift, ends: Instant) -> Piece {
        let larger = self.last.filter(|last| last.workload == shift.workload).and_then(|last| {
            let next = Piece { unit: last.unit + 1, ..last };
            let time = self.times.get(&next).copied().unwrap_or(GROWTH * self.times[&last]);
            (shift.units.contains(&next.unit) && Instant::now() + time <= ends).then_some(next)
        });
        larger.unwrap_or(Piece { workload: shift.workload, unit: shift.units.start })
    }

    fn run_and_report(&mut self, piece: Piece, orders_read: u64) {
        // Another program, or a change to the control group, can move a worker.
        if affinity::own_cpu() != Some(self.cpu) {
            affinity::pin_to(self.cpu);
        }
        say(&Message::Began { piece, orders_read, pinned_to: affinity::own_cpu() });
        let answer = self.run(piece);
        let before = std::mem::replace(&mut self.since, (Instant::now(), own_cpu_time()));
        let (took, cpu_time) = (self.since.0 - before.0, self.since.1 - before.1);
        say(&Message::Ended { answer, took, cpu_time, pinned_to: affinity::own_cpu() });
        self.times.insert(piece, took);
        self.last = Some(piece);
    }

    fn run(&mut self, piece: Piece) -> Answer {
        let n = || piece.n(self.simd).expect("a count has a board");
        let counted = match piece.workload {
            Workload::Scalar => Exercise::run_scalar(n()),
            Workload::Vector => Exercise::run(n(), Engine::Backtrack, self.simd),
            Workload::Join => Exercise::run(n(), Engine::Join, self.simd),
            Workload::Float => return Answer::Float(float::run(self.level, FLOAT_PRODUCTS[piece.unit])),
            Workload::Memory => return Answer::Memory(self.region.advance(self.level, MEMORY_BYTES[piece.unit])),
        };
        let Exercise { twelfths, signature, .. } = counted.expect("the board is small, and the CPU has the level");
        Answer::Count { twelfths, signature }
    }
}
