//! The supervisor runs made-up workers, of which one misbehaves. `tests/queens/program/stress/` harms real ones.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use queens::Simd;

use super::judge::FAULTS_DESCRIBED;
use super::*;
use crate::hardware::sensors::Sensors;
use crate::hardware::topology::Location;
use crate::stress::fault::{Fault, Kind, Retest};
use crate::stress::kernels::memory::WrongWord;
use crate::stress::link::{Cause, Link, Message, News};
use crate::stress::piece::{Answer, Piece, Workload};
use crate::stress::schedule::Schedule;

const CPUS: [usize; 3] = [2, 5, 300];
const BAD: usize = 5;
const TWELFTHS_OF_11: u128 = 12 * 2680;

/// How the bad CPU ends a piece, given how many it has begun before. `None` is silence.
type Behaviour = fn(usize) -> Option<News>;

fn ended(answer: Answer, cpu: usize) -> Option<News> {
    let (took, cpu_time) = (Duration::ZERO, Duration::from_secs(1));
    Some(News::Message(Message::Ended { answer, took, cpu_time, pinned_to: Some(cpu) }))
}

fn counted(twelfths: u128, signature: u64) -> Option<News> {
    ended(Answer::Count { twelfths, signature }, BAD)
}

fn sound(_run: usize) -> Option<News> {
    counted(TWELFTHS_OF_11, 0)
}

fn died(cause: Cause) -> Option<News> {
    Some(News::Died(cause, "died".to_owned()))
}

/// Runs one piece for each shift.
struct MadeUpWorker {
    cpu: usize,
    behaviour: Behaviour,
    bad_runs: Rc<Cell<usize>>,
    orders_read: u64,
    is_silent: bool,
    news: VecDeque<News>,
}

impl Link for MadeUpWorker {
    fn send(&mut self, order: &Order) {
        let orders_read = self.orders_read + 1;
        self.orders_read = orders_read;
        if let (Order::Work(shift), false) = (order, self.is_silent) {
            let piece = Piece { workload: shift.workload, unit: 0 };
            self.news.push_back(News::Message(Message::Began { piece, orders_read, pinned_to: Some(self.cpu) }));
            let ending = match piece.workload {
                _ if self.cpu == BAD => (self.behaviour)(self.bad_runs.replace(self.bad_runs.get() + 1)),
                Workload::Memory => ended(Answer::Memory(Ok(0)), self.cpu),
                _ => ended(Answer::Count { twelfths: TWELFTHS_OF_11, signature: 0 }, self.cpu),
            };
            self.is_silent = ending.is_none();
            self.news.extend(ending);
        }
        self.news.extend((!self.is_silent).then_some(News::Message(Message::Idle { orders_read })));
    }

    fn receive(&mut self) -> Option<News> {
        self.news.pop_front()
    }

    fn cpu_time_if_runnable(&self) -> Option<Duration> {
        None
    }

    fn has_strayed(&self) -> bool {
        false
    }
}

fn settings(mode: Mode, cpus: &[usize], behaviour: Behaviour) -> Settings {
    let location =
        |&cpu: &usize| Location { cpu, core: Some(cpu / 2), package: Some(cpu / 256), ..Location::default() };
    let bad_runs = Rc::new(Cell::new(0));
    let dwell = Some(Duration::from_millis(2));
    Settings {
        cpus: cpus.iter().map(location).collect(),
        sensors: Sensors::default(),
        allowed_cpus: cpus.iter().map(location).collect(),
        schedule: Schedule::new(mode, None, dwell, vec![Workload::Scalar], (0..cpus.len()).collect(), None),
        units: 0..1,
        simd: Simd::Portable,
        memory_per_cpu: 1 << 20,
        max_celsius: None,
        min_speed: None,
        keep_going: false,
        patience: Duration::from_millis(100),
        launcher: Box::new(move |cpu| {
            let news = [News::Message(Message::Ready { could_pin: true })].into();
            let bad_runs = Rc::clone(&bad_runs);
            Ok(Box::new(MadeUpWorker { cpu, behaviour, bad_runs, orders_read: 0, is_silent: false, news }))
        }),
    }
}

/// Interrupts the test after this many phases.
fn run_for(mut phases: usize, settings: &Settings) -> Findings {
    let interrupt = Cancel::new();
    let mut observer = |updates: Vec<Update>, _| {
        phases = phases.saturating_sub(updates.iter().filter(|update| matches!(update, Update::Phase(_))).count());
        if phases == 0 {
            interrupt.cancel();
        }
        Ok(true)
    };
    run(settings, &mut observer, &interrupt)
}

fn assert_blamed(report: &Findings, kind: Kind, retest_passed: bool) {
    assert!(!report.faults.is_empty());
    let is_expected = |fault: &Fault| (fault.location.cpu, fault.symptom.kind, fault.attributed) == (BAD, kind, true);
    assert!(report.faults.iter().all(is_expected), "{:?}", report.faults);
    let Fault { retests, replay, .. } = &report.faults[0];
    assert!(retests.contains(&Retest { cpu: BAD, passed: Some(retest_passed) }), "{retests:?}");
    assert!(retests.iter().any(|retest| retest.cpu != BAD && retest.passed == Some(true)), "{retests:?}");
    assert!(replay.starts_with("queens stress --cpus 5 --workload "));
}

#[test]
fn in_every_mode_sound_cpus_are_credited_and_a_wrong_count_is_blamed_on_its_cpu() {
    for mode in [Mode::All, Mode::Cycle, Mode::Pulse, Mode::CyclePulse] {
        let report = run_for(60, &settings(mode, &CPUS, sound));
        assert_eq!(report.cpus_where(|cpu| cpu.checks > 0 && cpu.faults == 0), CPUS, "{mode}");
        let report = run_for(5000, &settings(mode, &CPUS, |run| counted(TWELFTHS_OF_11 + u128::from(run == 3), 0)));
        assert_blamed(&report, Kind::WrongCount, true);
        assert!(report.faults[0].headline().contains("CPU 5 (core 2, package 0)"));
    }
}

#[test]
fn a_wrong_signature_is_blamed_on_its_cpu_even_when_it_comes_first() {
    for cpus in [&[BAD][..], &[BAD, 7], &CPUS] {
        let report = run_for(5000, &settings(Mode::Cycle, cpus, |run| counted(TWELFTHS_OF_11, u64::from(run == 0))));
        let faults: Vec<_> = report.faults.iter().map(|fault| (fault.location.cpu, fault.symptom.kind)).collect();
        assert_eq!(faults, [(BAD, Kind::WrongSignature)], "{cpus:?}");
    }
}

#[test]
fn a_cpu_that_always_signs_wrongly_is_outvoted_if_there_is_a_third() {
    let always: Behaviour = |_| counted(TWELFTHS_OF_11, 1);
    assert_blamed(&run_for(5000, &settings(Mode::Cycle, &[BAD, 7, 300], always)), Kind::WrongSignature, false);
    let tie = run_for(5000, &settings(Mode::All, &[2, BAD], always));
    assert_eq!(tie.faults.iter().map(|fault| fault.symptom.kind).collect::<Vec<_>>(), [Kind::DisputedSignature; 2]);
}

#[test]
fn every_way_in_which_a_worker_can_fail_is_blamed_on_its_cpu() {
    let failures: [(Kind, Behaviour); 7] = [
        (Kind::Crash, |_| died(Cause::Exit)),
        (Kind::Crash, |_| died(Cause::FailedAllocation)),
        (Kind::Hang, |_| None),
        (Kind::Panic, |_| Some(News::Message(Message::Panicked("index out of bounds".to_owned())))),
        (Kind::Nonsense, |_| Some(News::Nonsense("\0".to_owned()))),
        (Kind::Nonsense, |_| Some(News::Message(Message::Idle { orders_read: u64::MAX }))),
        (Kind::Nonsense, |_| ended(Answer::Float(Ok(())), BAD)),
    ];
    for (kind, behaviour) in failures {
        assert_blamed(&run_for(5000, &settings(Mode::All, &CPUS, behaviour)), kind, false);
    }
}

#[test]
fn a_wrong_word_is_reported_with_its_offset_and_bits() {
    let wrong = |_| ended(Answer::Memory(Err(WrongWord { offset: Some(4104), expected: 0xff, actual: 0xdf })), BAD);
    let mut settings = settings(Mode::All, &CPUS, wrong);
    settings.schedule.workloads = vec![Workload::Memory];
    let report = run_for(5000, &settings);
    assert_blamed(&report, Kind::WrongMemory, false);
    let text = report.faults[0].to_string();
    assert!(text.contains("offset    0x1008") && text.contains("bits      0000000000000020"), "{text}");
}

#[test]
fn a_lack_of_memory_blames_no_cpu() {
    for behaviour in [|_| died(Cause::System), (|_| died(Cause::FailedAllocation)) as Behaviour] {
        let report = run_for(5000, &settings(Mode::All, &[BAD], behaviour));
        assert_eq!((report.ended_by, report.faults.len(), report.cpus[0].faults), (End::SystemError, 0, 0));
    }
}

#[test]
fn work_that_ran_elsewhere_is_neither_credited_nor_blamed() {
    let moved = |_| ended(Answer::Count { twelfths: TWELFTHS_OF_11, signature: 0 }, 2);
    let report = run_for(20, &settings(Mode::All, &CPUS, moved));
    assert_eq!((report.cpus_where(|cpu| cpu.moved_pieces > 0), report.cpus[1].checks), (vec![BAD], 0));
    let wrong_count: Behaviour = |_| ended(Answer::Count { twelfths: 0, signature: 0 }, 2);
    let wrong_signature: Behaviour = |_| ended(Answer::Count { twelfths: TWELFTHS_OF_11, signature: 1 }, 2);
    for moved_and_wrong in [wrong_count, wrong_signature] {
        let report = run_for(5000, &settings(Mode::All, &CPUS, moved_and_wrong));
        assert_eq!((report.ended_by, report.faulty_cpus()), (End::Fault, vec![]));
    }
}

#[test]
fn keeping_going_counts_every_fault_and_describes_the_first_few() {
    let report = run_for(200, &Settings { keep_going: true, ..settings(Mode::All, &CPUS, |_| died(Cause::Signal)) });
    assert_blamed(&report, Kind::Crash, false);
    assert_eq!((report.ended_by, report.faults.len() as u64), (End::Interrupted, FAULTS_DESCRIBED));
    assert!(report.cpus[1].faults > FAULTS_DESCRIBED && report.cpus[0].checks >= 100);
}

/// Runs on a machine with one thermometer, which passes the limit at the time `hot`. `root` stands for its files.
///
/// Heating replaces the thermometer's file while it is being read, which Windows does not allow.
#[cfg(unix)]
fn run_until(hot: Duration, root: &std::path::Path, cpus: &[usize], is_logged: bool) -> Findings {
    crate::hardware::put(root, "sys/class/hwmon/hwmon0", &[("name", "k10temp"), ("temp1_input", "50000")]);
    let heat = || queens::replace_file(root.join("sys/class/hwmon/hwmon0/temp1_input"), b"91500");
    let settings = settings(Mode::All, cpus, sound);
    let settings = Settings { sensors: Sensors::find(root, &settings.cpus), max_celsius: Some(90.0), ..settings };
    run(&settings, &mut |_, now| (now >= hot).then(heat).transpose().map(|_| is_logged), &Cancel::new())
}

#[cfg(unix)]
#[test]
fn heat_stops_the_run_and_no_work_starts_while_the_log_hangs() {
    let report = run_until(Duration::ZERO, tempfile::tempdir().unwrap().path(), &CPUS, false);
    assert_eq!((report.ended_by, report.cpus[0].max_celsius), (End::MaxTemp, Some(91.5)));
    assert_eq!((report.too_hot.unwrap().sensor.as_str(), report.cpus[0].checks), ("k10temp (hwmon0)", 0));
}

#[cfg(unix)]
#[test]
fn clocks_that_never_answer_hold_up_neither_the_test_nor_the_heat_guard() {
    let root = tempfile::tempdir().unwrap();
    let clock = root.path().join("sys/devices/system/cpu/cpu7/cpufreq/scaling_cur_freq");
    std::fs::create_dir_all(clock.parent().unwrap()).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(clock).status().unwrap().success());
    let report = run_until(SAMPLE_EVERY, root.path(), &Vec::from_iter(0..256), true);
    assert!(report.ended_by == End::MaxTemp && report.cpus.iter().all(|cpu| cpu.checks > 0));
}
