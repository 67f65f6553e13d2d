//! Pairs the servers of two snapshots, and compares each pair as far as both reports allow.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::edits::Differ;
use super::report::{Change, Edit, Kind, NotCompared};
use super::snapshot::{Server, ServerKey, Snapshot};
use super::tools;
use crate::base::redact::{Safe, safe};
use crate::report::installed::{EntryRow, Listing, State, Status};

#[derive(Default)]
pub struct Comparison {
    pub changes: Vec<Change>,
    pub not_compared: Vec<NotCompared>,
    /// The names of the servers whose tools were compared.
    pub compared: HashSet<Safe>,
    /// The servers about which one report knows more than the other.
    pub one_sided: Vec<ServerKey>,
    /// The names of the one-sided servers for which even config findings cannot be compared.
    pub incomparable: HashSet<Safe>,
}

pub fn compare(old: &Snapshot, new: &Snapshot) -> Comparison {
    let mut comparison = Comparison::default();
    let differ = Differ::new(old.release != new.release);
    let filtered_out = |side: &'static str| safe!("in {}, --harness or --only left it out", side);
    let keys: IndexSet<&ServerKey> = new.servers.keys().chain(old.servers.keys()).collect();
    for key in keys {
        let (before, after) = (old.servers.get(key), new.servers.get(key));
        let Some(server) = after.or(before) else { continue };
        let listed_in_old = before.is_some_and(|server| server.listing.is_some());
        let name = &server.entry.name;
        let mut pair =
            Pair { key, name, listed_in_old, differ: &differ, comparison: &mut comparison };
        let covers = |side: &Snapshot| side.covers(key.harness.as_ref(), Some(&key.name));
        match (before, after) {
            (Some(before), Some(after)) => pair.compare(before, after),
            _ if !covers(old) => pair.skip_entirely(filtered_out("OLD")),
            _ if !covers(new) => pair.skip_entirely(filtered_out("NEW")),
            (None, _) => pair.added_or_removed(server, Kind::ServerAdded),
            _ if new.unknown_count(key) > old.unknown_count(key) => {
                let reason = "in NEW, it was not found, but not every file could be read";
                pair.skip_entirely(reason.into());
            }
            _ => pair.added_or_removed(server, Kind::ServerRemoved),
        }
    }
    comparison
}

/// One server while it is being compared.
struct Pair<'a> {
    key: &'a ServerKey,
    name: &'a Safe,
    listed_in_old: bool,
    differ: &'a Differ,
    comparison: &'a mut Comparison,
}

impl Pair<'_> {
    fn added_or_removed(&mut self, server: &Server, kind: Kind) {
        let (entry, added) = (&server.entry, kind == Kind::ServerAdded);
        let state = (!entry.enabled).then(|| Safe::from(entry.state.word()));
        let fields = [("command", &entry.command), ("state", &state)];
        let edits = fields.into_iter().filter_map(|(at, value)| {
            let (old, new) = if added { (&None, value) } else { (value, &None) };
            self.differ.field(at, old, new)
        });
        self.record(Change::new(kind, edits));
        if entry.enabled && server.listing.is_none() {
            self.comparison.one_sided.push(self.key.clone());
        }
    }

    fn compare(&mut self, old: &Server, new: &Server) {
        let (before, after, differ) = (&old.entry, &new.entry, self.differ);
        // An entry that does not load may only switch the server off, and name no command.
        let mut version = None;
        if before.command.is_some() && after.command.is_some() {
            let [was, is] = [before, after].map(|entry| Some(entry.transport?.word().into()));
            let transport = differ.field("transport", &was, &is);
            let command = differ.field("command", &before.command, &after.command);
            version = configured_version(differ, before, after, command.is_none());
            self.record_edits(Kind::CommandChanged, [command, transport]);
        }
        let listings = old.listing.as_deref().zip(new.listing.as_deref());
        let reported = listings.into_iter().flat_map(|(old, new)| handshake(differ, old, new));
        self.record_edits(Kind::VersionChanged, [version].into_iter().chain(reported));

        if let Some((before, after)) = listings {
            let instructions =
                differ.field("instructions", &before.instructions, &after.instructions);
            self.record_edits(Kind::InstructionsChanged, [instructions]);
            tools::compare(differ, old, new).into_iter().for_each(|change| self.record(change));
            self.comparison.compared.insert(self.name.clone());
        } else if before.state == State::Unknown || after.state == State::Unknown {
            self.unlisted(old, new);
        } else if before.enabled != after.enabled {
            let kind = if after.enabled { Kind::ServerEnabled } else { Kind::ServerDisabled };
            let [before, after] = [before, after].map(|entry| Some(entry.state.word().into()));
            self.record_edits(kind, [differ.field("state", &before, &after)]);
        } else if after.enabled {
            self.unlisted(old, new);
        }
    }

    fn unlisted(&mut self, old: &Server, new: &Server) {
        let reason = match (why_unlisted(old), why_unlisted(new)) {
            (Some(old), Some(new)) if old == new => safe!("in both, {}", new),
            (Some(old), Some(new)) => safe!("in OLD, {}; in NEW, {}", old, new),
            (Some(old), None) => safe!("in OLD, {}", old),
            (None, new) => safe!("in NEW, {}", new.unwrap_or_default()),
        };
        let has_failed = |server: &Server| {
            server.entry.status == Status::Failed || server.entry.state == State::Unknown
        };
        let is_one_sided = old.listing.is_some() != new.listing.is_some();
        if is_one_sided && (has_failed(old) || has_failed(new)) {
            return self.skip_entirely(reason);
        }
        self.comparison.one_sided.extend(is_one_sided.then(|| self.key.clone()));
        self.skip_tools(reason);
    }

    fn skip_entirely(&mut self, reason: Safe) {
        self.comparison.one_sided.push(self.key.clone());
        self.comparison.incomparable.insert(self.name.clone());
        self.skip_tools(reason);
    }

    fn skip_tools(&mut self, reason: Safe) {
        let (harness, server) = (self.key.harness.clone(), self.name.clone());
        let listed_in_old = self.listed_in_old;
        self.comparison.not_compared.push(NotCompared { harness, server, reason, listed_in_old });
    }

    fn record_edits(&mut self, kind: Kind, edits: impl IntoIterator<Item = Option<Edit>>) {
        let change = Change::new(kind, edits.into_iter().flatten());
        if !change.edits.is_empty() {
            self.record(change);
        }
    }

    fn record(&mut self, change: Change) {
        let (harness, server) = (self.key.harness.clone(), Some(self.name.clone()));
        self.comparison.changes.push(Change { harness, server, ..change });
    }
}

fn configured_version(
    differ: &Differ,
    old: &EntryRow,
    new: &EntryRow,
    is_same_command: bool,
) -> Option<Edit> {
    if let (Some(old), Some(new)) = (&old.runs, &new.runs) {
        let [old, new] = [old, new].map(|runs| runs.first()?.version.clone());
        return differ.field("version", &old, &new);
    }
    // toolscore 0.1 knew the version of fewer kinds of server.
    let is_from_upgrade =
        is_same_command && differ.across_releases && old.version.is_none() != new.version.is_none();
    differ.field("version", &old.version, &new.version).filter(|_| !is_from_upgrade)
}

/// Compares what the server reports about itself. A tool list from a file has none of these fields,
/// so a missing one is not a change.
fn handshake(differ: &Differ, old: &Listing, new: &Listing) -> [Option<Edit>; 3] {
    let fields = [
        ("server_name", &old.server_name, &new.server_name),
        ("server_version", &old.server_version, &new.server_version),
        ("protocol_version", &old.protocol_version, &new.protocol_version),
    ];
    fields
        .map(|(at, old, new)| differ.field(at, old, new).filter(|_| old.is_some() && new.is_some()))
}

fn why_unlisted(server: &Server) -> Option<Safe> {
    let what = match server.entry.status {
        Status::Listed => return None,
        _ if server.entry.state == State::Unknown => "it is not known whether it loads",
        Status::Failed => "it failed",
        Status::NeedsAuth => "it needed authentication",
        Status::Skipped => "it was skipped",
        Status::NotLaunched => "it was not launched",
    };
    Some(server.entry.reason.as_ref().map_or(what.into(), |why| safe!("{} ({})", what, why)))
}
