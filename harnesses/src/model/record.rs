//! What a harness's conversation records say about MCP use.
//!
//! Records are private. These types are all that leaves a reader, and they have no place for a
//! prompt, an argument, a result or an error's text.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use crate::host::Host;

/// A file, folder or database of records, with its reader.
pub struct Source {
    pub path: PathBuf,
    /// The error is why the rest of the source could not be read, as a clause that quotes nothing.
    pub(crate) reader: fn(&Host, &Path, &mut Records) -> Result<(), &'static str>,
}

/// Everything that was read, with each conversation, request and call once.
#[derive(Default)]
pub struct Records {
    /// Nothing earlier is kept.
    since: Option<Timestamp>,
    /// Each conversation's folder. A fork is one; a resumed one or a subagent is not another.
    pub sessions: HashMap<Id, Option<Arc<str>>>,
    pub requests: HashSet<Id>,
    /// The times of the first and the last request or call.
    pub period: Option<(Timestamp, Timestamp)>,
    pub calls: HashMap<Id, Call>,
    /// By server, as it stands in its tools' names: the conversations that were offered it. `None`
    /// if no record tells what was offered.
    pub offered: Option<HashMap<String, HashSet<Id>>>,
    pub sources: usize,
    /// The sources that could not be read to their end, each with the cause.
    pub unreadable: BTreeMap<PathBuf, &'static str>,
    /// Single records that were damaged, too long or of an unknown type.
    pub passed_over: usize,
    texts: HashSet<Arc<str>>,
}

/// A hash of whatever stays the same in every copy of a record.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(u64);

pub struct Call {
    pub name: ToolName,
    pub project: Option<Arc<str>>,
    pub at: Timestamp,
    pub outcome: Outcome,
    /// The size of its result as stored.
    pub result_bytes: Option<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ToolName {
    /// The names in the config and in the server's list.
    Real { server: Arc<str>, tool: Arc<str> },
    /// `mcp__SERVER__TOOL`, with some punctuation replaced.
    Prefixed(Arc<str>),
    /// The two names with one character between them. It may also be a tool that is not from MCP.
    Joined(Arc<str>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The call has no result yet, or the format does not tell an error from a success.
    Unrecorded,
    Succeeded,
    Failed,
    /// The server never got it.
    Denied,
}

pub const MCP_PREFIX: &str = "mcp__";

impl Id {
    pub(crate) fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Records {
    pub fn new(since: Option<Timestamp>) -> Self {
        Self { since, ..Self::default() }
    }

    pub fn read(&mut self, host: &Host, source: &Source) {
        self.sources += 1;
        if let Err(cause) = (source.reader)(host, &source.path, self) {
            self.unreadable.insert(source.path.clone(), cause);
        }
    }

    /// Adds what another thread has read.
    pub fn merged(mut self, other: Self) -> Self {
        if other.requests.len() > self.requests.len() {
            return other.merged(self);
        }
        self.sessions.extend(other.sessions);
        self.requests.extend(other.requests);
        other.period.into_iter().flat_map(<[_; 2]>::from).for_each(|at| _ = self.covers(at));
        other.calls.into_iter().for_each(|(id, call)| self.call(id, call));
        if let Some(offered) = other.offered {
            let all = self.offered.get_or_insert_default();
            offered
                .into_iter()
                .for_each(|(server, ids)| all.entry(server).or_default().extend(ids));
        }
        self.sources += other.sources;
        self.unreadable.extend(other.unreadable);
        self.passed_over += other.passed_over;
        self
    }

    /// One shared copy of a name or a folder.
    pub(crate) fn text(&mut self, text: &str) -> Arc<str> {
        self.texts.get(text).cloned().unwrap_or_else(|| {
            let shared = Arc::from(text);
            self.texts.insert(Arc::clone(&shared));
            shared
        })
    }

    pub(crate) fn real_name(&mut self, server: &str, tool: &str) -> ToolName {
        ToolName::Real { server: self.text(server), tool: self.text(tool) }
    }

    /// Notes that a conversation went on at this time.
    pub(crate) fn session(&mut self, id: Id, project: Option<&Arc<str>>, at: Timestamp) {
        if self.is_wanted(at) {
            self.sessions.entry(id).or_insert_with(|| project.cloned());
        }
    }

    pub(crate) fn request(&mut self, id: Id, at: Timestamp) {
        if self.covers(at) {
            self.requests.insert(id);
        }
    }

    /// Of two copies of a call, the one that tells more is kept.
    pub(crate) fn call(&mut self, id: Id, call: Call) {
        let detail = |call: &Call| (call.outcome != Outcome::Unrecorded, call.project.is_some());
        let tells_as_much = self.calls.get(&id).is_none_or(|known| detail(&call) >= detail(known));
        if tells_as_much && self.covers(call.at) {
            self.calls.insert(id, call);
        }
    }

    /// Gives an earlier call its outcome.
    pub(crate) fn result(&mut self, id: Id, outcome: Outcome, bytes: Option<usize>) {
        if let Some(call) = self.calls.get_mut(&id) {
            call.finish(outcome, bytes);
        }
    }

    /// Notes the tools or namespaces that a conversation was offered. Only MCP's are kept.
    pub(crate) fn offer<'n>(&mut self, session: Id, names: impl Iterator<Item = &'n str>) {
        let offered = self.offered.get_or_insert_default();
        for name in names.filter_map(|name| name.strip_prefix(MCP_PREFIX)) {
            // A server's name may itself hold `__`, so every way to split the name is kept.
            let ends = name.match_indices("__").map(|(at, _)| at);
            for end in ends.chain((!name.contains("__")).then_some(name.len())) {
                offered.entry(name[..end].to_owned()).or_default().insert(session);
            }
        }
    }

    fn is_wanted(&self, at: Timestamp) -> bool {
        self.since.is_none_or(|since| at >= since)
    }

    /// Widens the period to a time, if that is wanted.
    fn covers(&mut self, at: Timestamp) -> bool {
        let is_wanted = self.is_wanted(at);
        if is_wanted {
            let (first, last) = self.period.unwrap_or((at, at));
            self.period = Some((first.min(at), last.max(at)));
        }
        is_wanted
    }
}

impl Call {
    pub(crate) fn new(name: ToolName, project: Option<&Arc<str>>, at: Timestamp) -> Self {
        Self {
            name,
            project: project.cloned(),
            at,
            outcome: Outcome::Unrecorded,
            result_bytes: None,
        }
    }

    pub(crate) fn finished(mut self, outcome: Outcome, bytes: Option<usize>) -> Self {
        self.finish(outcome, bytes);
        self
    }

    fn finish(&mut self, outcome: Outcome, bytes: Option<usize>) {
        self.outcome = outcome;
        self.result_bytes = bytes.and_then(|bytes| bytes.try_into().ok());
    }
}

impl Outcome {
    pub(crate) fn of(is_error: bool) -> Self {
        if is_error { Self::Failed } else { Self::Succeeded }
    }
}
