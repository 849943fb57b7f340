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
use std::path::{Path, PathBuf};

use super::ledger::Ledger;
use super::shard::Shard;
use super::{CheckpointError, Warn};
use crate::Engine;
use crate::count::driver::Stretch;
use crate::count::plan::Plan;
use crate::count::problem::{MAX_N, Problem};
use crate::count::verify::Method;
use crate::names::names;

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

names!(Role, "a section of a checkpoint", { Count => "count", Verify => "verify" });

/// Which count a section belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) role: Role,
    pub(super) problem: Problem,
    pub(super) method: Method,
    pub(super) units: u64,
    pub(super) shard: Shard,
}

/// A header's line and the lines below it, as they were read.
pub(super) struct Section {
    pub(super) header: Header,
    pub(super) path: PathBuf,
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
    pub(super) fn make_plan(&self) -> Box<dyn Plan> {
        self.method.engine.plan(self.method.plan, &self.problem)
    }

    fn line(&self) -> String {
        let Self { role, problem, method: Method { engine, plan }, units, shard } = self;
        let masks: Vec<_> = problem.rows().iter().map(|mask| format!("{mask:x}")).collect();
        let rows = if problem.is_empty_board() { "empty".to_owned() } else { masks.join(",") };
        format!("{role} n={} rows={rows} engine={engine} plan={plan} units={units} shard={shard}", problem.n())
    }

    /// `None` unless this release has the plan that the line names.
    fn parse(line: &str, role: Role) -> Option<Self> {
        let mut words = line.strip_prefix(&format!("{role} "))?.split(' ');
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
        engine.takes(n).then_some(Self { role, problem, method: Method { engine, plan }, units, shard })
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
        write!(formatter, " on the {} engine, plan {}", self.method.engine, self.method.plan)
    }
}

fn checksum(header: &str, line: &str) -> String {
    format!("{:08x}", crc32fast::hash(format!("{header}{line}").as_bytes()))
}

/// The line without its checksum, if that is right.
fn verified<'a>(header: &str, line: &'a str) -> Option<&'a str> {
    line.trim_end().rsplit_once(' ').filter(|(line, sum)| *sum == checksum(header, line)).map(|(line, _)| line)
}

/// The sections of the file at `path`, with the count's first. Their records are not read yet.
///
/// An empty file has none. It was made for the purpose, or by a count that was killed before its first save.
pub(super) fn sections(path: &Path, bytes: &[u8]) -> Result<Vec<Section>, CheckpointError> {
    let unusable = |why: &str| CheckpointError::Unusable(path.to_owned(), why.to_owned());
    let damaged =
        || unusable("has a damaged header, so nothing in it can be trusted; restore a copy, or count into a new file");
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines();
    let Some(first) = lines.next() else { return Ok(Vec::new()) };
    if !is_checkpoint(bytes) {
        return Err(unusable("is not a checkpoint; name another file"));
    }
    let version: u32 =
        first.split_once(MAGIC).and_then(|(_, rest)| rest.trim_end().parse().ok()).ok_or_else(damaged)?;
    if version > FORMAT_VERSION {
        return Err(unusable(&format!("has format version {version}, from a newer release; upgrade queens to use it")));
    }
    let begin = |role, line, first_line| {
        let header = Header::parse(line, role).ok_or_else(|| unusable(OTHER_PLAN));
        header.map(|header| Section { header, path: path.to_owned(), first_line, text: String::new() })
    };
    let header = lines.clone().next().and_then(|line| verified("", line)).filter(|_| version == FORMAT_VERSION);
    let mut sections = vec![begin(Role::Count, header.ok_or_else(damaged)?, 2)?];
    for (number, line) in (2..).zip(lines) {
        if let Some(line) = line.starts_with("verify ").then(|| verified("", line)).flatten() {
            // A second count that cannot be read might be one that refutes the first.
            sections.push(begin(Role::Verify, line, number)?);
        }
        sections.last_mut().expect("the count has a section").text.extend([line, "\n"]);
    }
    Ok(sections)
}

impl Section {
    /// The sound records. `warn` hears of those that are damaged.
    pub(super) fn ledger(&self, plan: &dyn Plan, warn: Warn<'_>) -> Result<Ledger, CheckpointError> {
        if self.header.units != plan.units() {
            return Err(CheckpointError::Unusable(self.path.clone(), OTHER_PLAN.to_owned()));
        }
        let mut ledger = Ledger::of_shard(self.header.shard, plan);
        let mut damaged = Vec::new();
        let header = self.header.line();
        let records = (self.first_line..).zip(self.text.lines()).skip(1);
        for (number, line) in records.filter(|(_, line)| !line.trim().is_empty()) {
            match verified(&header, line).and_then(parse_record) {
                Some(stretch) if ledger.awaits(&stretch.units) => ledger.record(&stretch),
                // Its checksum is right, so this is no accident, and the record that it overlaps is no more credible.
                Some(_) => {
                    let why =
                        format!("records units twice, or outside its shard, on line {number}; count into a new file");
                    return Err(CheckpointError::Unusable(self.path.clone(), why));
                }
                None => damaged.push(number),
            }
        }
        if let [first, others @ ..] = &damaged[..] {
            let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            warn(format!(
                "{} is damaged on line {first}{others}; the work recorded there is not believed, and counts as not done",
                self.path.display()
            ));
        }
        Ok(ledger)
    }
}

fn parse_record(line: &str) -> Option<Stretch> {
    let ["done", first, end, twelfths] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    let twelfths = twelfths.parse().ok().filter(|&twelfths| twelfths < TOO_MANY_TWELFTHS)?;
    Some(Stretch { units: first.parse().ok()?..end.parse().ok()?, twelfths })
}
