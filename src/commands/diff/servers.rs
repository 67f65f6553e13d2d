//! Pairs the servers of two snapshots, and compares each pair as far as both reports allow.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::edits::Editor;
use super::report::{Change, Edit, Gap, Kind};
use super::snapshot::{Key, Server, Snapshot};
use super::tools;
use crate::base::redact::{Safe, safe};
use crate::report::installed::{Listing, State, Status};

#[derive(Default)]
pub struct Outcome {
    pub changes: Vec<Change>,
    pub gaps: Vec<Gap>,
    /// The names of the servers whose tools were compared.
    pub compared: HashSet<Safe>,
    /// The servers of which one report saw more than the other.
    pub uneven: Vec<Key>,
    /// The names of those among them of which not even the configuration can be judged alike.
    pub obscured: HashSet<Safe>,
}

pub fn compare(old: &Snapshot, new: &Snapshot) -> Outcome {
    let mut outcome = Outcome::default();
    let editor = Editor::new(old.release != new.release);
    let keys: IndexSet<&Key> = new.servers.keys().chain(old.servers.keys()).collect();
    for key in keys {
        let (before, after) = (old.servers.get(key), new.servers.get(key));
        let Some(server) = after.or(before) else { continue };
        let listed_in_old = before.is_some_and(|server| server.listing.is_some());
        let name = &server.entry.name;
        let mut pair = Pair { key, name, listed_in_old, editor: &editor, outcome: &mut outcome };
        let covers = |side: &Snapshot| side.covers(key.harness.as_ref(), Some(&key.name));
        match (before, after) {
            (Some(before), Some(after)) => pair.compare(before, after),
            _ if !covers(old) => pair.obscure("in OLD, --harness or --only left it out".into()),
            _ if !covers(new) => pair.obscure("in NEW, --harness or --only left it out".into()),
            (None, _) => pair.alone(server, Kind::ServerAdded),
            _ if new.unknowns(key) > old.unknowns(key) => {
                pair.obscure("in NEW, it was not found, but not every file could be read".into());
            }
            _ => pair.alone(server, Kind::ServerRemoved),
        }
    }
    outcome
}

/// One server while it is being compared.
struct Pair<'a> {
    key: &'a Key,
    name: &'a Safe,
    listed_in_old: bool,
    editor: &'a Editor,
    outcome: &'a mut Outcome,
}

impl Pair<'_> {
    fn alone(&mut self, server: &Server, kind: Kind) {
        let (entry, added) = (&server.entry, kind == Kind::ServerAdded);
        let state = (!entry.enabled).then(|| Safe::from(entry.state.word()));
        let facts = [("command", &entry.command), ("state", &state)];
        let edits = facts.into_iter().filter_map(|(at, value)| {
            let (old, new) = if added { (&None, value) } else { (value, &None) };
            self.editor.field(at, old, new)
        });
        self.note(kind, None, edits.collect());
        if entry.enabled && server.listing.is_none() {
            self.outcome.uneven.push(self.key.clone());
        }
    }

    fn compare(&mut self, old: &Server, new: &Server) {
        let (before, after, editor) = (&old.entry, &new.entry, self.editor);
        let transport = {
            let [old, new] = [before, after]
                .map(|entry| entry.transport.map(|transport| transport.word().into()));
            editor.field("transport", &old, &new)
        };
        let command = editor.field("command", &before.command, &after.command);
        let is_same_command = command.is_none();
        // An entry that does not load may be a bare off switch, which names no command.
        let named = before.command.is_some() && after.command.is_some();
        if named {
            self.note_edits(Kind::CommandChanged, [command, transport]);
        }
        let asked = match (&before.runs, &after.runs) {
            (Some(old), Some(new)) => {
                let [old, new] =
                    [old, new].map(|runs| runs.first().and_then(|it| it.version.clone()));
                editor.field("version", &old, &new)
            }
            // toolscore 0.1 knew the version of fewer kinds of server.
            _ if is_same_command
                && editor.across_releases
                && before.version.is_none() != after.version.is_none() =>
            {
                None
            }
            _ => editor.field("version", &before.version, &after.version),
        };
        let asked = asked.filter(|_| named);
        let listings = old.listing.as_deref().zip(new.listing.as_deref());
        let told = listings.into_iter().flat_map(|(old, new)| handshake(editor, old, new));
        self.note_edits(Kind::VersionChanged, [asked].into_iter().chain(told));

        if let Some((before, after)) = listings {
            let instructions =
                editor.field("instructions", &before.instructions, &after.instructions);
            self.note_edits(Kind::InstructionsChanged, [instructions]);
            for (kind, tool, edits) in tools::compare(editor, old, new) {
                self.note(kind, tool, edits);
            }
            self.outcome.compared.insert(self.name.clone());
        } else if before.state == State::Unknown || after.state == State::Unknown {
            self.unlisted(old, new);
        } else if before.enabled != after.enabled {
            let kind = if after.enabled { Kind::ServerEnabled } else { Kind::ServerDisabled };
            let [before, after] = [before, after].map(|entry| Some(entry.state.word().into()));
            self.note_edits(kind, [editor.field("state", &before, &after)]);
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
        let broke = |server: &Server| {
            server.entry.status == Status::Failed || server.entry.state == State::Unknown
        };
        let is_uneven = old.listing.is_some() != new.listing.is_some();
        if is_uneven && (broke(old) || broke(new)) {
            return self.obscure(reason);
        }
        self.outcome.uneven.extend(is_uneven.then(|| self.key.clone()));
        self.gap(reason);
    }

    fn obscure(&mut self, reason: Safe) {
        self.outcome.uneven.push(self.key.clone());
        self.outcome.obscured.insert(self.name.clone());
        self.gap(reason);
    }

    fn gap(&mut self, reason: Safe) {
        let (harness, server) = (self.key.harness.clone(), self.name.clone());
        self.outcome.gaps.push(Gap { harness, server, reason, listed_in_old: self.listed_in_old });
    }

    fn note_edits(&mut self, kind: Kind, edits: impl IntoIterator<Item = Option<Edit>>) {
        let edits: Vec<Edit> = edits.into_iter().flatten().collect();
        if !edits.is_empty() {
            self.note(kind, None, edits);
        }
    }

    fn note(&mut self, kind: Kind, tool: Option<Safe>, edits: Vec<Edit>) {
        let (harness, server) = (self.key.harness.clone(), Some(self.name.clone()));
        self.outcome.changes.push(Change { kind, harness, server, tool, edits, finding: None });
    }
}

/// What the server says of itself. A tool list from a file says nothing, which is no change.
fn handshake(editor: &Editor, old: &Listing, new: &Listing) -> [Option<Edit>; 3] {
    let fields = [
        ("server_name", &old.server_name, &new.server_name),
        ("server_version", &old.server_version, &new.server_version),
        ("protocol_version", &old.protocol_version, &new.protocol_version),
    ];
    fields
        .map(|(at, old, new)| editor.field(at, old, new).filter(|_| old.is_some() && new.is_some()))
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
