//! Collects what a reader finds, and does the steps that every reader shares.

pub(crate) mod described;
pub(crate) mod dotenv;
mod files;
pub(crate) mod javascript;
pub(crate) mod mcp_json;
pub(crate) mod records;
pub(crate) mod respelling;
pub(crate) mod shape;
pub(crate) mod state_db;
pub(crate) mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use secrecy::SecretString;

use crate::document::{self, Code, Diagnostic, Document, Location, Node, Repeat};
use crate::host::{Host, file_name};
use crate::model::entry::{Entry, EntryId, Scope, State, Stop};
use crate::model::written::Written;
pub(crate) use files::plugin_file;

/// One harness's configuration on one machine.
#[derive(Default)]
pub struct Setup {
    pub entries: Vec<Entry>,
    pub problems: Vec<Diagnostic>,
    /// Why the harness would not start at all.
    pub refusal: Option<Diagnostic>,
    /// The harness holds stored trust for this project, outside the project. Accepted prompts
    /// ([`Host::accept_prompts`]) never count.
    pub project_trusted: bool,
    /// The files looked for, and whether each exists.
    pub searched: Vec<(PathBuf, bool)>,
    /// Named values for the mask, beyond those of the entries: env files, expansions and the like.
    pub values: Vec<(String, SecretString)>,
    /// Definitions that were seen but did not become entries. The mask learns their secrets too.
    pub other_definitions: Vec<Written>,
    /// The harness's table of projects, each with its `mcpServers`. A server that is started here
    /// may print their secrets.
    pub projects: Option<Node>,
    /// What a reader of the report should know about this session, each a sentence.
    pub notes: Vec<String>,
}

impl Setup {
    /// Records a refusal to start that shows only once servers are launched.
    pub fn refuse(&mut self, problem: Diagnostic) {
        self.refusal = Some(problem.clone());
        self.problems.push(problem);
        self.halt_if_refused();
    }

    fn halt_if_refused(&mut self) {
        let stop = self.refusal.clone().map(|refusal| State::Invalid.because(refusal));
        self.entries.iter_mut().for_each(|entry| entry.stop_loading(stop.clone()));
    }

    /// The definitions in [`Self::projects`].
    pub fn definitions_in_projects(&self) -> impl Iterator<Item = Written> {
        let projects = self.projects.iter().flat_map(Node::members);
        let servers = projects.flat_map(|(_, project)| project.members_of("mcpServers"));
        servers.map(|(_, definition)| Written::of(definition))
    }

    pub fn unreadable_files(&self) -> usize {
        self.problems.iter().filter(|problem| problem.code == Code::FileUnreadable).count()
    }
}

/// A [`Setup`] while a harness's reader is filling it in.
pub struct Reading<'h> {
    pub host: &'h Host,
    /// The harness's name, for messages.
    pub harness: &'static str,
    pub setup: Setup,
    /// What was reported as [`Code::FileUnreadable`], by its place.
    unreadable: BTreeMap<Location, Stop>,
    /// The files of [`Self::side_settings`] that are not well formed.
    unparsed: BTreeSet<Arc<Path>>,
    /// What the parsed files took from the host's allowance, and give back at the end.
    borrowed_memory: usize,
}

/// What a harness does about a file with a fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Consequence {
    SkipsFile,
    RefusesToStart,
}

impl<'h> Reading<'h> {
    pub(crate) fn new(host: &'h Host, harness: &'static str) -> Self {
        let (setup, unreadable, unparsed) = Default::default();
        Self { host, harness, setup, unreadable, unparsed, borrowed_memory: 0 }
    }

    pub(crate) fn finish(mut self) -> Setup {
        for file in std::mem::take(&mut self.unparsed) {
            if self.setup.problems.iter().all(|problem| problem.at.path != file) {
                let name = file_name(&file);
                self.note(format!("`{name}` is not well formed, so what it sets counts as unset."));
            }
        }
        self.host.allowance.give_back(self.borrowed_memory);
        self.setup.halt_if_refused();
        self.setup
    }

    /// Reports a file that toolscore cannot make sense of, which the harness may well read.
    pub(crate) fn unknown(&mut self, fault: &Diagnostic) -> Stop {
        let (harness, cause) = (self.harness, &fault.message);
        let message = format!(
            "the file cannot be read ({cause}), so what {harness} takes from it is unknown"
        );
        let problem = Diagnostic::new(Code::FileUnreadable, &fault.at, message, &fault.fix);
        let stop = State::Unknown.because(problem.clone());
        // A file may be read twice.
        if self.unreadable.insert(fault.at.clone(), stop.clone()).is_none() {
            self.report(problem);
        }
        stop
    }

    /// The stop for whatever `file` would decide, if it could not be read.
    pub fn stop_if_unreadable(&self, file: &Path) -> Option<Stop> {
        let (at, stop) = self.unreadable.range(Location::file(file)..).next()?;
        (*at.path == *file).then(|| stop.clone())
    }

    /// Reports a file's fault, and returns the stop for whatever depends on the file.
    pub(crate) fn reject(&mut self, fault: &Diagnostic, consequence: Consequence) -> Stop {
        let problem = match consequence {
            _ if fault.is_unreadable() => return self.unknown(fault),
            Consequence::SkipsFile => {
                let outcome = format!("{} skips the whole file", self.harness);
                fault.leads_to(Code::FileRejected, &outcome)
            }
            Consequence::RefusesToStart => Diagnostic::refusal(self.harness, fault),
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
    pub(crate) fn invalid(&mut self, problem: Diagnostic) -> Stop {
        State::Invalid.because(self.report(problem))
    }

    /// Records a problem, and returns it as a reason. The first refusal stops every entry.
    pub(crate) fn report(&mut self, problem: Diagnostic) -> Diagnostic {
        if problem.code == Code::RefusesToStart {
            self.setup.refusal.get_or_insert_with(|| problem.clone());
        }
        self.setup.problems.push(problem.clone());
        problem
    }

    pub(crate) fn add(&mut self, entry: Entry) -> EntryId {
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
    pub(crate) fn report_repeats(&mut self, repeats: &[Repeat], table_path: &[&str], scope: Scope) {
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
                let problem = Diagnostic::repeated_key(&repeat.winner, message);
                let stop = State::Shadowed.because(self.report(problem.server(name)));
                self.add(Entry::new(name, scope, definition).halted(stop));
            }
        }
    }

    /// Tells the mask of a value that no entry holds as written.
    pub(crate) fn remember(&mut self, name: &str, value: &str) {
        self.setup.values.push((name.to_owned(), value.into()));
    }

    /// The same for whatever looks like a named value in text that does not parse.
    pub(crate) fn remember_loose_pairs(&mut self, text: &str) {
        for (name, value) in document::loose_pairs(text) {
            self.remember(name, value);
        }
    }

    pub(crate) fn remember_definition(&mut self, definition: &Node) {
        self.setup.other_definitions.push(Written::of(definition));
    }

    pub(crate) fn note(&mut self, sentence: impl Into<String>) {
        self.setup.notes.push(sentence.into());
    }
}
