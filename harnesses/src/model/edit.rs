//! Changes to a loadout, and how a user would make them. Nothing here writes a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde_json::Value;

use super::entry::{Entry, EntryId};
use crate::document::{Key, Operation, Patch};

#[derive(Default)]
pub struct Trim {
    /// Servers that should no longer load, from any definition of that name.
    pub switch_off: Vec<EntryId>,
    pub hide: Vec<HiddenTool>,
    /// Let the harness defer every tool that it can.
    pub defer: bool,
}

pub struct HiddenTool {
    pub entry: EntryId,
    /// The server's own name for the tool.
    pub name: String,
    pub exposed_as: String,
}

impl Trim {
    /// The entries to switch off.
    pub(crate) fn servers<'e>(
        &self,
        entries: &'e [Entry],
    ) -> impl Iterator<Item = (EntryId, &'e Entry)> {
        self.switch_off.iter().filter_map(|id| Some((*id, entries.get(*id)?)))
    }

    pub(crate) fn exposed_names(&self) -> impl Iterator<Item = &str> {
        self.hide.iter().map(|tool| tool.exposed_as.as_str())
    }

    /// The servers' own names for the tools to hide.
    pub(crate) fn names_by_entry(&self) -> BTreeMap<EntryId, Vec<&str>> {
        let mut names: BTreeMap<EntryId, Vec<&str>> = BTreeMap::new();
        self.hide.iter().for_each(|tool| names.entry(tool.entry).or_default().push(&tool.name));
        names
    }
}

#[derive(PartialEq)]
pub enum Edit {
    /// All the changes to one file. Each sets a value, so a list holds its present items too. They
    /// hold no value of an entry.
    Patch { path: PathBuf, patches: Vec<Patch> },
    /// What to do by hand where no file has a setting for it: an imperative sentence without a full stop.
    Step(String),
    /// A step towards deferral that has a drawback, so that no plan relies on it.
    /// `variable` is the name and value that it sets, if that is all it does.
    Suggestion { step: String, variable: Option<(&'static str, &'static str)> },
}

/// The edits of one trim, with the patches of each file kept together.
#[derive(Default)]
pub(crate) struct Edits(Vec<Edit>);

impl Edits {
    /// Sets the value at `keys` in `file`.
    pub fn set(&mut self, file: impl Into<PathBuf>, keys: &[&str], value: impl Into<Value>) {
        let keys = keys.iter().copied().map(Key::from).collect();
        let patch = Patch { file: file.into(), keys, operation: Operation::Set(value.into()) };
        let same_file = self.0.iter_mut().find_map(|edit| match edit {
            Edit::Patch { path, patches } if *path == patch.file => Some(patches),
            _ => None,
        });
        match same_file {
            Some(patches) => patches.push(patch),
            None => self.0.push(Edit::Patch { path: patch.file.clone(), patches: vec![patch] }),
        }
    }

    /// Adds to the list at `keys`, which now holds `present`.
    pub fn extend<'a>(
        &mut self,
        file: &Path,
        keys: &[&str],
        present: impl IntoIterator<Item = &'a str>,
        added: impl IntoIterator<Item = &'a str>,
    ) {
        if let Some(list) = extended(present, added) {
            self.set(file, keys, list);
        }
    }

    pub fn step(&mut self, sentence: impl Into<String>) {
        self.0.push(Edit::Step(sentence.into()));
    }

    pub fn suggest(&mut self, sentence: impl Into<String>) {
        self.0.push(Edit::Suggestion { step: sentence.into(), variable: None });
    }

    /// Suggests setting a variable. `purpose` completes the sentence.
    pub fn suggest_variable(&mut self, name: &'static str, value: &'static str, purpose: &str) {
        let step = format!("Set `{name}={value}` {purpose}");
        self.0.push(Edit::Suggestion { step, variable: Some((name, value)) });
    }

    pub fn finish(self) -> Vec<Edit> {
        self.0
    }
}

/// A list of both, each item once; `None` if that adds nothing.
pub(crate) fn extended<'a>(
    present: impl IntoIterator<Item = &'a str>,
    added: impl IntoIterator<Item = &'a str>,
) -> Option<Value> {
    let mut items: IndexSet<&str> = present.into_iter().collect();
    let before = items.len();
    items.extend(added);
    (items.len() > before).then(|| items.into_iter().collect())
}
