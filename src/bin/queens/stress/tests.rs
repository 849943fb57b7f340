//! Faults are injected through the rig, into made-up CPUs that run real pieces.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use queens::{Cancel, Error};

use super::fault::{Fault, Kind, Retest};
use super::health::{Health, Status, compare_speeds};
use super::piece::{Answer, Workload};
use super::schedule::{Crew, Mode, Phase};
use super::supervisor::{self, End, Observer, Report};
use super::*;
use crate::machine::sensors::Reading;

const WORKLOADS: [Workload; 3] = [Workload::Scalar, Workload::Vector, Workload::Join];
const CPUS: [usize; 3] = [2, 5, 300];
const BAD: usize = 5;

/// Spoils the answers of the bad CPU, given how many it has made.
struct Saboteur {
    spoil: fn(usize, Answer) -> Answer,
    runs: AtomicUsize,
}

impl Rig for Saboteur {
    fn pin_to(&self, _cpu: usize) -> bool {
        true
    }

    fn is_on(&self, _cpu: usize) -> bool {
        true
    }

    fn run(&self, cpu: usize, piece: Piece, cancel: &Cancel) -> Result<Answer, Error> {
        let answer = piece.run(Simd::Auto, cancel)?;
        Ok(if cpu == BAD { (self.spoil)(self.runs.fetch_add(1, Ordering::Relaxed), answer) } else { answer })
    }
}

/// Interrupts the test once every CPU has checked or failed enough.
struct Enough(Cancel);

impl Observer for Enough {
    fn phase(&mut self, _phase: &Phase, _elapsed: Duration) -> io::Result<()> {
        Ok(())
    }

    fn status(&mut self, cpus: &[Status], _elapsed: Duration) -> io::Result<()> {
        if cpus.iter().all(|cpu| cpu.checks + cpu.faults >= 20) {
            self.0.cancel();
        }
        Ok(())
    }

    fn fault(&mut self, _fault: &Fault) -> io::Result<()> {
        Ok(())
    }
}

fn location(cpu: usize) -> Location {
    Location { cpu, core: Some(cpu / 2), package: Some(cpu / 256), kind: None }
}

fn settings(mode: Mode, cpus: &[usize], spoil: fn(usize, Answer) -> Answer) -> Settings {
    Settings {
        cpus: cpus.iter().map(|&cpu| (location(cpu), Sensors::default())).collect(),
        allowed_cpus: cpus.to_vec(),
        schedule: Schedule::new(mode, None, Some(Duration::from_millis(15)), WORKLOADS.to_vec(), cpus.len()),
        pieces: WORKLOADS
            .iter()
            .flat_map(|&workload| [0, 1].map(|unit| Piece { workload, unit, n: 8 + unit }))
            .collect(),
        simd: Simd::Portable,
        max_celsius: None,
        keep_going: false,
        patience: Duration::from_secs(60),
        rig: Arc::new(Saboteur { spoil, runs: AtomicUsize::new(0) }),
    }
}

fn run(settings: &Settings) -> Report {
    let interrupt = Cancel::new();
    supervisor::run(settings, &mut Enough(interrupt.clone()), &interrupt)
}

fn assert_blamed(report: &Report, kind: Kind, retest_passed: bool) {
    assert!(!report.is_pass() && !report.faults.is_empty());
    assert!(report.faults.iter().all(|fault| (fault.location.cpu, fault.kind) == (BAD, kind)), "{:?}", report.faults);
    let Fault { retests, replay, .. } = &report.faults[0];
    assert!(retests.contains(&Retest { cpu: BAD, passed: Some(retest_passed) }), "{retests:?}");
    assert!(retests.iter().any(|retest| retest.cpu != BAD && retest.passed == Some(true)), "{retests:?}");
    assert!(replay.starts_with("queens stress --cpus 5 --workload "));
}

#[test]
fn sound_cpus_pass_in_every_mode() {
    for mode in [Mode::All, Mode::Cycle, Mode::Pulse] {
        let report = run(&settings(mode, &CPUS, |_, answer| answer));
        assert!(report.is_pass() && report.cpus.iter().all(|cpu| cpu.checks >= 20), "{mode:?}: {:?}", report.faults);
    }
}

#[test]
fn a_wrong_count_is_blamed_on_its_cpu_in_every_mode() {
    for mode in [Mode::All, Mode::Cycle, Mode::Pulse] {
        let report = run(&settings(mode, &CPUS, |run, answer| Answer {
            twelfths: answer.twelfths + u128::from(run == 7),
            ..answer
        }));
        assert_blamed(&report, Kind::WrongCount, true);
        assert!(report.faults[0].to_string().starts_with("FAULT on CPU 5 (core 2, package 0) after "));
    }
}

#[test]
fn a_wrong_signature_is_blamed_on_its_cpu_even_when_it_comes_first() {
    // In a cycle the first CPU has the pieces to itself, so its glitch is the only signature known.
    for cpus in [&[BAD][..], &[BAD, 2], &[2, BAD, 300]] {
        let report = run(&settings(Mode::Cycle, cpus, |run, answer| Answer {
            signature: answer.signature ^ u64::from(run == 0),
            ..answer
        }));
        assert!(
            matches!(&report.faults[..], [fault] if (fault.location.cpu, fault.kind) == (BAD, Kind::WrongSignature)),
            "{cpus:?}"
        );
    }
}

#[test]
fn a_cpu_that_always_signs_wrongly_is_outvoted() {
    let always: fn(usize, Answer) -> Answer = |_, answer| Answer { signature: !answer.signature, ..answer };
    assert_blamed(&run(&settings(Mode::Cycle, &[BAD, 2, 300], always)), Kind::WrongSignature, false);
    let tie = run(&settings(Mode::All, &[BAD, 2], always));
    assert!(
        !tie.is_pass()
            && tie.faults.iter().any(|fault| (fault.location.cpu, fault.kind) == (BAD, Kind::DisputedSignature))
    );
}

#[test]
fn a_panic_is_blamed_on_its_cpu() {
    let report =
        run(&settings(Mode::All, &CPUS, |run, answer| if run < 3 { answer } else { panic!("index out of bounds") }));
    assert_blamed(&report, Kind::Panic, false);
    assert_eq!(report.faults[0].actual, "a panic: index out of bounds");
}

#[test]
fn a_hang_is_blamed_on_its_cpu() {
    let hang_once = |run, answer| loop {
        if run != 3 {
            return answer;
        }
        std::thread::park();
    };
    assert_blamed(
        &run(&Settings { patience: Duration::from_secs(3), ..settings(Mode::Cycle, &CPUS, hang_once) }),
        Kind::Hang,
        true,
    );
}

#[test]
fn keeping_going_counts_every_fault_and_describes_the_first_few() {
    let report =
        run(&Settings { keep_going: true, ..settings(Mode::All, &CPUS, |_, answer| Answer { twelfths: 0, ..answer }) });
    assert_blamed(&report, Kind::WrongCount, false);
    assert_eq!((report.end, report.faults.len()), (End::Interrupted, 5));
    assert!(report.cpus[1].faults >= 20 && report.cpus[0].checks >= 20);
}

#[test]
fn a_run_in_which_a_cpu_checked_nothing_is_no_pass() {
    let (settings, interrupt) = (settings(Mode::All, &CPUS, |_, answer| answer), Cancel::new());
    interrupt.cancel();
    let report = supervisor::run(&settings, &mut Enough(interrupt.clone()), &interrupt);
    assert_eq!((report.is_pass(), report.untested()), (false, CPUS.to_vec()));
}

#[test]
fn a_cpu_at_the_temperature_limit_stops_the_run() {
    let root = crate::machine::fixture::tree([
        ("sys/class/hwmon/hwmon0/name", "k10temp"),
        ("sys/class/hwmon/hwmon0/temp1_input", "91500"),
    ]);
    let mut settings = Settings { max_celsius: Some(90.0), ..settings(Mode::All, &CPUS, |_, answer| answer) };
    settings.cpus[0].1 = Sensors::find(root.path(), &[location(2)]).remove(0);
    let report = run(&settings);
    assert_eq!((report.end, report.is_pass(), report.cpus[0].max_celsius), (End::MaxTemp, false, Some(91.5)));
}

#[test]
fn the_dwell_shrinks_so_that_each_of_256_cpus_meets_every_workload() {
    let schedule = Schedule::new(Mode::Cycle, Some(Duration::from_secs(60)), None, WORKLOADS.to_vec(), 256);
    assert_eq!(
        schedule.phase(767),
        Phase { workload: Workload::Join, crew: Crew::Only(255), ends: Duration::from_secs(60) }
    );
    assert_eq!(schedule.phase(schedule.next(3, Duration::from_secs(50))).crew, Crew::Only(2));
}

#[test]
fn a_cpu_that_slows_down_is_flagged() {
    let piece = Piece::new(Workload::Join, 0, Simd::Portable);
    let mut cpus = CPUS.map(|cpu| Health::new(location(cpu), Reading::default()));
    for (cpu, later) in cpus.iter_mut().zip([250, 500, 250]) {
        [250; 6]
            .into_iter()
            .chain([later; 6])
            .for_each(|milliseconds| cpu.passed(piece, Duration::from_millis(milliseconds)));
    }
    compare_speeds(&mut cpus);
    let [steady, slowed, _] =
        cpus.map(|cpu| (cpu.status.speed_against_start, cpu.status.speed_against_others, cpu.status.throttled));
    assert_eq!((steady.0, steady.2, slowed), (Some(1.0), false, (Some(0.5), Some(0.5), true)));
}
