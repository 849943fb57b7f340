//! Stopping a listing, the solution that needs no search, and the names of the enums.

use queens::solve::{Halt, Solutions, Solver, Staircases};
use queens::{Board, Cancel};

#[test]
fn a_cancelled_listing_can_be_told_from_a_finished_one() {
    let board = Board::new(6).unwrap();
    let cancel = Cancel::new();
    let mut finished = Solutions::new(&board).cancel_with(&cancel);
    let mut cancelled = finished.clone();
    assert_eq!(finished.by_ref().count(), 4);
    assert!(cancelled.next().is_some());

    cancel.cancel();
    assert_eq!(cancelled.next(), None);
    assert!(!cancelled.is_finished());
    assert!(finished.is_finished());
}

#[test]
fn the_staircases_are_the_default_solution_of_every_size() {
    for n in 0..300 {
        let columns = Staircases::new(n).unwrap();
        assert_eq!(columns.as_ref().map(Staircases::len), (n != 2 && n != 3).then_some(n));
        let board = columns.map(|columns| Board::from_columns(columns).unwrap());
        assert!(board.as_ref().is_none_or(Board::is_solved), "{n}");
        assert_eq!(board, Solver::new(&Board::new(n).unwrap()).run().unwrap());
    }
}

#[test]
fn a_halt_reads_back_from_its_name() {
    for (halt, name) in [(Halt::Solved, "solved"), (Halt::Exhausted, "exhausted"), (Halt::Paused, "paused")] {
        assert_eq!((halt.to_string().as_str(), name.parse()), (name, Ok(halt)));
    }
    assert!("done".parse::<Halt>().unwrap_err().to_string().contains("solved, exhausted, paused"));
}

#[test]
#[cfg(feature = "raster")]
fn the_end_of_an_animation_reads_back_from_its_name() {
    use queens::draw::Until;
    for (until, name) in [(Until::FirstSolution, "first-solution"), (Until::End, "end")] {
        assert_eq!((until.to_string().as_str(), name.parse()), (name, Ok(until)));
    }
}
