//! Servers against harnesses, grouped as a user thinks of them.

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::IndexMap;

use super::{EntryRow, HarnessRow, Installed, ServerRow, Spending, State, Status};
use crate::base::clusters::Clusters;
use crate::base::redact::Safe;

pub struct Matrix<'r> {
    pub columns: Vec<Column<'r>>,
    /// The costliest first.
    pub rows: Vec<Row<'r>>,
    /// The harnesses that have entries in the project, but are not on the machine.
    pub absent: Vec<&'r HarnessRow>,
}

pub struct Column<'r> {
    pub id: &'r Safe,
    pub harness: &'r HarnessRow,
}

/// The entries that share a name or a package.
pub struct Row<'r> {
    pub servers: Vec<&'r ServerRow>,
    /// The most used first.
    pub names: Vec<&'r Safe>,
    /// One for each column.
    pub cells: Vec<Cell<'r>>,
}

/// The entries of one row in one harness.
#[derive(Default)]
pub struct Cell<'r> {
    pub entries: Vec<&'r EntryRow>,
}

/// What became of an entry. Of a cell's entries, the one that comes first here stands for all.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Standing {
    Fails,
    NeedsLogin,
    /// toolscore would not start it, or gave up on it.
    Skipped,
    /// It loads, and its tools are not known.
    Unlaunched,
    Listed,
    Unknown,
    Untrusted,
    Unapproved,
    Blocked,
    Off,
    Invalid,
    Unread,
    Replaced,
}

impl<'r> Matrix<'r> {
    pub fn of(report: &'r Installed) -> Self {
        let configured: HashSet<&Safe> = report.entries().map(|entry| &entry.harness).collect();
        let is_present = |harness: &HarnessRow| harness.present != Some(false);
        // With no entry in any harness on the machine, as in CI, the project's files are the subject.
        let shows_all = !report.request.harnesses.is_empty()
            || !report.harnesses.iter().any(|(id, row)| is_present(row) && configured.contains(id));
        let (mut columns, mut absent) = (Vec::new(), Vec::new());
        for (id, harness) in &report.harnesses {
            let is_asked_for = configured.contains(id) || report.request.harnesses.contains(id);
            if is_present(harness) || shows_all && is_asked_for {
                columns.push(Column { id, harness });
            } else if is_asked_for {
                absent.push(harness);
            }
        }
        let rows = related(&report.servers).into_iter().map(|servers| Row::new(servers, &columns));
        let mut rows: Vec<Row> = rows.filter(|row| !row.names.is_empty()).collect();
        rows.sort_by_cached_key(|row| {
            let loads = row.entries().any(|entry| entry.enabled);
            let costs = row.cells.iter().filter_map(Cell::spending);
            Reverse((costs.map(|cost| cost.tokens_if_all_loaded).max(), loads))
        });
        Self { columns, rows, absent }
    }

    pub fn entries(&self) -> impl Iterator<Item = &'r EntryRow> {
        self.rows.iter().flat_map(Row::entries)
    }

    /// How many rows have an entry with one of these standings.
    pub fn count(&self, wanted: &[Standing]) -> usize {
        let has_one = |row: &&Row| row.entries().any(|entry| wanted.contains(&Standing::of(entry)));
        self.rows.iter().filter(has_one).count()
    }

    /// Whether a column's total leaves out a server that may cost something.
    pub fn is_partial(&self, column: usize) -> bool {
        use Standing::{NeedsLogin, Skipped, Unapproved, Unknown, Unlaunched, Untrusted};
        let is_open = |entry: &&EntryRow| {
            matches!(
                Standing::of(entry),
                NeedsLogin | Skipped | Unlaunched | Unknown | Untrusted | Unapproved
            )
        };
        self.columns[column].harness.unknown > 0
            || self.rows.iter().flat_map(|row| &row.cells[column].entries).any(is_open)
    }

    /// A column's tokens in every request. `None` if nothing is known of them.
    pub fn total(&self, column: usize) -> Option<usize> {
        let listed = self.columns[column].harness.spending().filter(|cost| cost.tokens > 0);
        listed.map(|cost| cost.tokens).or((!self.is_partial(column)).then_some(0))
    }
}

impl<'r> Row<'r> {
    fn new(servers: Vec<&'r ServerRow>, columns: &[Column]) -> Self {
        let mut cells: Vec<Cell> = columns.iter().map(|_| Cell::default()).collect();
        let mut uses: IndexMap<&Safe, usize> = IndexMap::new();
        for entry in servers.iter().flat_map(|server| &server.configured_in) {
            if let Some(column) = columns.iter().position(|column| *column.id == entry.harness) {
                cells[column].entries.push(entry);
                *uses.entry(&entry.name).or_default() += 1;
            }
        }
        uses.sort_by_key(|_, count| Reverse(*count));
        Self { servers, names: uses.into_keys().collect(), cells }
    }

    pub fn entries(&self) -> impl Iterator<Item = &'r EntryRow> {
        self.cells.iter().flat_map(|cell| cell.entries.iter().copied())
    }
}

impl Cell<'_> {
    pub fn standing(&self) -> Option<Standing> {
        self.entries.iter().copied().map(Standing::of).min()
    }

    /// The sum over the entries that were listed.
    pub fn spending(&self) -> Option<Spending> {
        self.entries.iter().filter_map(|entry| entry.spending()).reduce(Spending::plus)
    }
}

impl Standing {
    pub fn of(entry: &EntryRow) -> Self {
        let needs_login = entry.past_failure().map(|failure| failure.needs_auth);
        match entry.state {
            State::Loaded if entry.fails() || needs_login == Some(false) => Self::Fails,
            State::Loaded if entry.status == Status::NeedsAuth || needs_login == Some(true) => {
                Self::NeedsLogin
            }
            State::Loaded if entry.spending().is_some() => Self::Listed,
            State::Loaded if entry.status == Status::Skipped => Self::Skipped,
            State::Loaded => Self::Unlaunched,
            State::Pending if entry.awaits_trust => Self::Untrusted,
            State::Pending => Self::Unapproved,
            State::Unknown => Self::Unknown,
            State::Blocked => Self::Blocked,
            State::Disabled => Self::Off,
            State::Invalid => Self::Invalid,
            State::Unread => Self::Unread,
            State::Shadowed | State::Merged => Self::Replaced,
        }
    }
}

/// Groups the servers that a chain of shared names and packages connects. A host or a local program
/// connects nothing, since it can stand for many servers.
fn related(servers: &[ServerRow]) -> Vec<Vec<&ServerRow>> {
    let keys = servers.iter().enumerate().flat_map(|(index, server)| {
        let package = server.identity.iter().filter(|_| server.is_package());
        server.names.iter().chain(package).map(move |key| (index, key))
    });
    let mut clusters = Clusters::new(servers.len());
    clusters.join_by_key(keys);
    clusters.all().map(|cluster| cluster.iter().map(|index| &servers[*index]).collect()).collect()
}
