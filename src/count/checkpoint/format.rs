//! The text of a checkpoint.
//!
//! ```text
//! queens checkpoint 1
//! count n=18 rows=empty engine=join plan=1 units=<units> shard=1/1 <checksum>
//! done <first unit> <end> <twelfths> <checksum>
//! verify n=18 rows=empty engine=backtrack plan=2 units=<units> shard=1/1 <checksum>
//! done <first unit> <end> <twelfths> <checksum>
//! ```
//!
//! A section is a header and the records below it. The first is the count's, and any others are its verifications'.
//! A record's checksum also covers its header, so that no record is believed in another section or another file.

use std::fmt::{self, Write};

use super::ledger::Ledger;
use super::shard::Shard;
use crate::count::driver::Stretch;
use crate::count::plan::Plan;
use crate::count::problem::{MAX_N, Problem};
use crate::count::verify::Method;
use crate::{Engine, Error};

const MAGIC: &str = "queens checkpoint ";
const FORMAT_VERSION: u32 = 1;

/// More than any piece is worth, and so little that no number of pieces can overflow a sum.
const TOO_MANY_TWELFTHS: u128 = 1 << 100;

/// What a section is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Count,
    Verify,
}

impl Role {
    /// How the section's header starts.
    fn prefix(self) -> &'static str {
        match self {
            Self::Count => "count ",
            Self::Verify => "verify ",
        }
    }
}

/// Which count a section belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) role: Role,
    pub(super) problem: Problem,
    pub(super) engine: Engine,
    /// The version of the engine's plan.
    pub(super) plan: u32,
    pub(super) units: u64,
    pub(super) shard: Shard,
}

/// A whole file.
pub(super) struct Contents {
    /// Of the count.
    pub(super) header: Header,
    pub(super) count: Section,
    pub(super) verifications: Vec<(Header, Section)>,
}

/// A header's line and the lines below it, as they were read.
pub(super) struct Section {
    /// The number of the header's line in the file.
    first_line: usize,
    pub(super) text: String,
}

const OTHER_PLAN: &str = "names a plan that this release does not have; use the queens that made it";

/// Whether these bytes are meant to be a checkpoint, of any version and in any state.
pub(super) fn is_checkpoint(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).starts_with(MAGIC.as_bytes())
}

impl Header {
    pub(super) fn method(&self) -> Method {
        Method { engine: self.engine, plan: self.plan }
    }

    pub(super) fn make_plan(&self) -> Result<Box<dyn Plan>, Error> {
        self.engine.plan(self.plan, &self.problem)
    }

    fn line(&self) -> String {
        let Self { role, problem, engine, plan, units, shard } = self;
        let masks: Vec<_> = problem.rows().iter().map(|mask| format!("{mask:x}")).collect();
        let rows = if problem.is_empty_board() { "empty".to_owned() } else { masks.join(",") };
        format!(
            "{}n={} rows={rows} engine={engine} plan={plan} units={units} shard={shard}",
            role.prefix(),
            problem.n()
        )
    }

    /// `None` unless this release has the plan that the line names.
    fn parse(line: &str, role: Role) -> Option<Self> {
        let mut words = line.strip_prefix(role.prefix())?.split(' ');
        let mut value = |name: &str| words.next()?.strip_prefix(name)?.strip_prefix('=');
        let n = value("n")?.parse().ok().filter(|&n| n <= MAX_N)?;
        let masks: Vec<u32> = match value("rows")? {
            "empty" => vec![u32::MAX; n],
            masks => masks.split(',').map(|mask| u32::from_str_radix(mask, 16).ok()).collect::<Option<_>>()?,
        };
        let problem = (masks.len() == n).then(|| Problem::from_rows(&masks))?;
        let engine: Engine = value("engine")?.parse().ok()?;
        let plan = value("plan")?.parse().ok().filter(|&plan| engine.check_plan(plan, &problem).is_ok())?;
        let units = value("units")?.parse().ok()?;
        let shard = value("shard")?.parse().ok()?;
        engine.takes(n).then_some(Self { role, problem, engine, plan, units, shard })
    }

    /// The text of a section. The count's own comes first, so it starts with the file's first line.
    pub(super) fn text(&self, ledger: &Ledger) -> String {
        let header = self.line();
        let mut text = if self.role == Role::Count { format!("{MAGIC}{FORMAT_VERSION}\n") } else { String::new() };
        let _ = writeln!(text, "{header} {}", checksum("", &header));
        for Stretch { units, twelfths } in ledger.pieces() {
            let record = format!("done {} {} {twelfths}", units.start, units.end);
            let _ = writeln!(text, "{record} {}", checksum(&header, &record));
        }
        text
    }
}

/// Describes the count in a message.
impl fmt::Display for Header {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.shard != Shard::WHOLE {
            write!(formatter, "shard {} of ", self.shard)?;
        }
        write!(formatter, "n = {}", self.problem.n())?;
        if !self.problem.is_empty_board() {
            write!(formatter, " from a partial board ({})", checksum("", &format!("{:?}", self.problem.rows())))?;
        }
        write!(formatter, " on the {} engine, plan {}", self.engine, self.plan)
    }
}

fn checksum(header: &str, line: &str) -> String {
    format!("{:08x}", crc32fast::hash(format!("{header}{line}").as_bytes()))
}

/// The line without its checksum, if that is right.
fn verified<'a>(header: &str, line: &'a str) -> Option<&'a str> {
    line.trim_end().rsplit_once(' ').filter(|(line, sum)| *sum == checksum(header, line)).map(|(line, _)| line)
}

impl Contents {
    /// Reads the headers. An error says what is wrong, in words that go on from the file's name.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        const DAMAGED: &str =
            "has a damaged header, so nothing in it can be trusted; restore a copy, or count into a new file";
        if !is_checkpoint(bytes) {
            return Err("is not a checkpoint; name another file".to_owned());
        }
        let text = String::from_utf8_lossy(bytes);
        let mut lines = text.lines();
        let version: u32 =
            lines.next().and_then(|line| line.split_once(MAGIC)?.1.trim_end().parse().ok()).ok_or(DAMAGED)?;
        if version > FORMAT_VERSION {
            return Err(format!("has format version {version}, from a newer release; upgrade queens to use it"));
        }
        let line = lines.next().filter(|_| version == FORMAT_VERSION).ok_or(DAMAGED)?;
        let header = Header::parse(verified("", line).ok_or(DAMAGED)?, Role::Count).ok_or(OTHER_PLAN)?;
        let mut count = Section { first_line: 2, text: format!("{line}\n") };
        let mut verifications = Vec::new();
        for (number, line) in (3..).zip(lines) {
            if let Some(line) = line.starts_with(Role::Verify.prefix()).then(|| verified("", line)).flatten() {
                // A second count that cannot be read might be one that refutes the first.
                let header = Header::parse(line, Role::Verify).ok_or(OTHER_PLAN)?;
                verifications.push((header, Section { first_line: number, text: String::new() }));
            }
            verifications.last_mut().map_or(&mut count, |(_, section)| section).text.extend([line, "\n"]);
        }
        Ok(Self { header, count, verifications })
    }
}

impl Section {
    /// The sound records, and the line numbers of the damaged ones. `header` is the section's own.
    pub(super) fn ledger(&self, header: &Header, plan: &dyn Plan) -> Result<(Ledger, Vec<usize>), String> {
        if header.units != plan.units() {
            return Err(OTHER_PLAN.to_owned());
        }
        let mut ledger = Ledger::of_shard(header.shard, plan);
        let mut damaged = Vec::new();
        let header = header.line();
        let records = (self.first_line..).zip(self.text.lines()).skip(1);
        for (number, line) in records.filter(|(_, line)| !line.trim().is_empty()) {
            match verified(&header, line).and_then(parse_record) {
                Some(stretch) if ledger.awaits(&stretch.units) => ledger.record(&stretch),
                // Its checksum is right, so this is no accident, and the record that it overlaps is no more credible.
                Some(_) => {
                    return Err(format!(
                        "records units twice, or outside its shard, on line {number}; count into a new file"
                    ));
                }
                None => damaged.push(number),
            }
        }
        Ok((ledger, damaged))
    }
}

fn parse_record(line: &str) -> Option<Stretch> {
    let ["done", first, end, twelfths] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    let twelfths = twelfths.parse().ok().filter(|&twelfths| twelfths < TOO_MANY_TWELFTHS)?;
    Some(Stretch { units: first.parse().ok()?..end.parse().ok()?, twelfths })
}
