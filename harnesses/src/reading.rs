//! Collects what a reader finds, and does the steps that every reader shares.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use secrecy::SecretString;

use crate::document::{self, Document, Fault, Location, Node, Repeat, Syntax};
use crate::entry::{Entry, EntryId, Reason, Scope, State, Stop};
use crate::host::{Host, file_name};
use crate::problem::{Problem, ProblemKind};
use crate::written::Written;

/// One harness's configuration on one machine.
#[derive(Default)]
pub struct Setup {
    pub entries: Vec<Entry>,
    pub problems: Vec<Problem>,
    /// Why the harness would not start at all.
    pub refusal: Option<Reason>,
    /// The harness holds stored trust for this project, outside the project. Accepted prompts
    /// ([`Host::accept_prompts`]) never count.
    pub project_trusted: bool,
    /// The files looked for, and whether each exists.
    pub searched: Vec<(PathBuf, bool)>,
    /// Named values for the mask, beyond those of the entries: env files, expansions and the like.
    pub values: Vec<(String, SecretString)>,
    /// Definitions that were seen but are no entries here, such as other projects': for the mask.
    pub bystanders: Vec<Written>,
    /// What a reader of the report should know about this session, each a sentence.
    pub notes: Vec<String>,
}

impl Setup {
    /// Records a refusal to start that shows only once servers are launched.
    pub fn refuse(&mut self, problem: Problem) {
        self.refusal = Some(problem.reason());
        self.problems.push(problem);
        self.halt_if_refused();
    }

    fn halt_if_refused(&mut self) {
        if let Some(refusal) = &self.refusal {
            self.entries
                .iter_mut()
                .for_each(|entry| entry.halt(State::Invalid.because(refusal.clone())));
        }
    }

    pub fn unreadable_files(&self) -> usize {
        self.problems.iter().filter(|problem| problem.kind == ProblemKind::FileUnreadable).count()
    }
}

pub struct Reading<'h> {
    pub host: &'h Host,
    /// The harness's name, for messages.
    pub harness: &'static str,
    pub setup: Setup,
    /// The faults reported as [`ProblemKind::FileUnreadable`], since a file may be read twice.
    unreadable: HashSet<Location>,
    /// The files of [`Self::side_settings`] that are not well formed.
    unparsed: BTreeSet<Arc<Path>>,
}

/// What a harness does about a file with a fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consequence {
    SkipsFile,
    RefusesToStart,
}

/// Reading files. What cannot be read is reported here, so no reader can take it for absent.
impl Reading<'_> {
    /// A config file's bytes; `None` if there is none.
    pub(crate) fn bytes(&mut self, path: &Path) -> Option<Result<Vec<u8>, Fault>> {
        let found = self.host.read(path);
        self.setup.searched.push((path.to_owned(), found.is_some()));
        Some(found?.inspect_err(|fault| _ = self.unknown(fault)))
    }

    /// A config file; `None` if there is none. Pass one with a fault to [`Self::reject`].
    pub(crate) fn load(&mut self, path: &Path, syntax: Syntax) -> Option<Document> {
        let document = self.load_if_present(path, syntax);
        if document.is_none() {
            self.setup.searched.push((path.to_owned(), false));
        }
        document
    }

    /// The same for a file that is absent on most machines, and so no place worth telling about.
    pub(crate) fn load_if_present(&mut self, path: &Path, syntax: Syntax) -> Option<Document> {
        let document = self.load_stray(path, syntax)?;
        if let Some(fault) = document.fault.as_ref().filter(|fault| fault.unreadable) {
            self.unknown(fault);
        }
        Some(document)
    }

    /// The same for a file that the session does not read, so that no fault in it matters.
    pub(crate) fn load_stray(&mut self, path: &Path, syntax: Syntax) -> Option<Document> {
        let found = self.host.read(path)?;
        self.setup.searched.push((path.to_owned(), true));
        Some(found.map_or_else(Document::failed, |bytes| self.parse(path, &bytes, syntax)))
    }

    /// The root of a file that is present and sound. The harness skips one with a fault.
    pub(crate) fn load_sound(&mut self, path: &Path, syntax: Syntax) -> Option<Node> {
        let document = self.load_if_present(path, syntax)?;
        self.rejection(&document, Consequence::SkipsFile).is_none().then_some(document.root)
    }

    /// The same for settings or records that are no place to put a server, and of which it is not
    /// known what the harness makes of a fault.
    pub(crate) fn side_settings(&mut self, path: &Path, syntax: Syntax) -> Option<Node> {
        let document = self.load_if_present(path, syntax)?;
        self.setup.searched.pop();
        let Some(fault) = document.fault else { return Some(document.root) };
        self.unparsed.insert(fault.at.path);
        None
    }

    /// A small file, if it can be read. A folder is none: `.env` often holds a copy of Python.
    pub(crate) fn side_file(&mut self, path: &Path) -> Option<Vec<u8>> {
        match self.host.read_small(path)? {
            Err(_) if self.host.is_dir(path) => None,
            found => found.map_err(|fault| self.unknown(&fault)).ok(),
        }
    }

    /// The children of a folder that the harness takes files from.
    pub(crate) fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.host.list(folder).map_err(|fault| self.unknown(&fault)).unwrap_or_default()
    }

    pub(crate) fn parse(&mut self, path: &Path, bytes: &[u8], syntax: Syntax) -> Document {
        let document = Document::parse(path, bytes, syntax);
        if document.fault.is_some() {
            self.remember_loose_pairs(&document::text_of(bytes));
        }
        document
    }

    pub(crate) fn has_searched(&self, file: &Path) -> bool {
        self.setup.searched.iter().any(|(searched, _)| searched == file)
    }
}

/// Recording what was found.
impl<'h> Reading<'h> {
    pub(crate) fn new(host: &'h Host, harness: &'static str) -> Self {
        let (setup, unreadable, unparsed) = Default::default();
        Self { host, harness, setup, unreadable, unparsed }
    }

    pub(crate) fn finish(mut self) -> Setup {
        for file in std::mem::take(&mut self.unparsed) {
            if self.setup.problems.iter().all(|problem| problem.at.path != file) {
                let name = file_name(&file);
                self.note(format!("`{name}` is not well formed, so what it sets counts as unset."));
            }
        }
        self.setup.halt_if_refused();
        self.setup
    }

    /// Reports a file that toolscore cannot make sense of, which the harness may well read.
    pub(crate) fn unknown(&mut self, fault: &Fault) -> Stop {
        let (harness, cause) = (self.harness, &fault.cause);
        let message = format!(
            "the file cannot be read ({cause}), so what {harness} takes from it is unknown"
        );
        let problem = Problem::new(ProblemKind::FileUnreadable, &fault.at, message, &fault.fix);
        let is_new = self.unreadable.insert(fault.at.clone());
        State::Unknown.because(if is_new { self.report(problem) } else { problem.reason() })
    }

    /// Reports a file's fault, and returns the stop for whatever depends on the file.
    pub(crate) fn reject(&mut self, fault: &Fault, consequence: Consequence) -> Stop {
        let problem = match consequence {
            _ if fault.unreadable => return self.unknown(fault),
            Consequence::SkipsFile => {
                let outcome = format!("{} skips the whole file", self.harness);
                Problem::caused_by(ProblemKind::FileRejected, fault, &outcome)
            }
            Consequence::RefusesToStart => Problem::refusal(self.harness, fault),
        };
        self.invalid(problem)
    }

    /// The same for the fault of `document`, if it has one.
    pub(crate) fn rejection(
        &mut self,
        document: &Document,
        consequence: Consequence,
    ) -> Option<Stop> {
        Some(self.reject(document.fault.as_ref()?, consequence))
    }

    /// Records a problem, and returns it as the stop of an entry that it makes invalid.
    pub(crate) fn invalid(&mut self, problem: Problem) -> Stop {
        State::Invalid.because(self.report(problem))
    }

    /// Records a problem, and returns it as a reason. The first refusal stops every entry.
    pub fn report(&mut self, problem: Problem) -> Reason {
        let reason = problem.reason();
        if problem.kind == ProblemKind::RefusesToStart {
            self.setup.refusal.get_or_insert_with(|| reason.clone());
        }
        self.setup.problems.push(problem);
        reason
    }

    pub fn add(&mut self, entry: Entry) -> EntryId {
        self.setup.entries.push(entry);
        self.setup.entries.len() - 1
    }

    /// Adds every member of a table of servers as an entry that does not load.
    pub(crate) fn add_halted(&mut self, servers: &Node, scope: Scope, stop: &Stop) {
        for (name, definition) in servers.members() {
            self.add(Entry::new(name, scope, definition).halted(stop.clone()));
        }
    }

    /// Reports the servers that a repeated key hides in the table at `table_path`.
    pub fn report_repeats(&mut self, repeats: &[Repeat], table_path: &[&str], scope: Scope) {
        for repeat in repeats {
            let path: Vec<&str> = repeat.path.iter().map(String::as_str).collect();
            let hidden: Vec<(&str, &Node)> = match path.strip_prefix(table_path) {
                Some([name]) => vec![(name, &repeat.lost)],
                Some([_, .., key]) => {
                    self.remember_definition(&Node::holding(key, repeat.lost.clone()));
                    continue;
                }
                _ => {
                    let below = table_path.strip_prefix(path.as_slice());
                    let servers = below.and_then(|rest| repeat.lost.find(rest));
                    servers.into_iter().flat_map(Node::members).collect()
                }
            };
            let key = path.last().copied().unwrap_or_default();
            for (name, definition) in hidden {
                let line = definition.at.line;
                let message = format!(
                    "`{key}` is given twice and the last wins, so the server on line {line} is lost"
                );
                let problem = Problem::new(
                    ProblemKind::RepeatedKey,
                    &repeat.winner,
                    message,
                    "Merge the two, or rename one",
                );
                let reason = self.report(problem.server(name));
                self.add(
                    Entry::new(name, scope, definition).halted(State::Shadowed.because(reason)),
                );
            }
        }
    }

    /// Tells the mask of a value that no entry holds as written.
    pub fn remember(&mut self, name: &str, value: &str) {
        self.setup.values.push((name.to_owned(), value.into()));
    }

    /// The same for whatever looks like a named value in text that does not parse.
    pub fn remember_loose_pairs(&mut self, text: &str) {
        document::loose_pairs(text)
            .into_iter()
            .for_each(|(name, value)| self.remember(name, value));
    }

    pub fn remember_definition(&mut self, definition: &Node) {
        self.setup.bystanders.push(Written::of(definition));
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.setup.notes.push(sentence.into());
    }
}
