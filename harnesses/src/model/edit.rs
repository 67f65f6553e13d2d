//! Changes to a loadout, and how a user would make them. Nothing here writes a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde_json::Value;

use super::entry::{Entry, EntryId};
use crate::document::{Dialect, Document, Node, Syntax, text_of};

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
    /// Keys to lay over a file: objects merge key by key, and anything else is replaced, so a list
    /// holds its present items too. A new key goes last. The patch holds no value of an entry.
    Merge { path: PathBuf, format: FileFormat, patch: Value },
    /// What to do where no file setting serves: an imperative sentence without a full stop.
    Step(String),
    /// A step towards deferral that has a price of its own, so that no plan relies on it.
    /// `variable` is the name and value that it sets, if that is all it does.
    Suggestion { step: String, variable: Option<(&'static str, &'static str)> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Json,
    Toml,
}

impl FileFormat {
    /// The file as [`Edit::Merge`] leaves it, without comments; `None` if it is not well formed.
    pub fn merge(self, path: &Path, present: &[u8], patch: &Value) -> Option<String> {
        match self {
            Self::Json => {
                let document = Document::parse(path, present, Syntax::Json(Dialect::JSONC));
                let mut root = document.fault.is_none().then_some(document.root)?;
                root.merge(&Node::from_json(&root.at, patch));
                Some(root.to_json().to_string())
            }
            // Not through a `Node`, which does not keep dates.
            Self::Toml => {
                let mut root: toml::Table = text_of(present).parse().ok()?;
                merge_tables(&mut root, toml::Table::try_from(patch).ok()?);
                toml::to_string(&root).ok()
            }
        }
    }
}

fn merge_tables(lower: &mut toml::Table, higher: toml::Table) {
    for (key, value) in higher {
        match (lower.get_mut(&key), value) {
            (Some(toml::Value::Table(lower)), toml::Value::Table(it)) => merge_tables(lower, it),
            (_, value) => _ = lower.insert(key, value),
        }
    }
}

/// The edits of one trim, with one patch for each file.
#[derive(Default)]
pub(crate) struct Edits(Vec<Edit>);

impl Edits {
    /// Sets the value at `keys` in the patch for `file`. TOML is told by the file's ending.
    pub fn set(&mut self, file: impl Into<PathBuf>, keys: &[&str], value: impl Into<Value>) {
        let file = file.into();
        let existing = self.0.iter_mut().find_map(|edit| match edit {
            Edit::Merge { path, patch, .. } if *path == file => Some(patch),
            _ => None,
        });
        if let Some(patch) = existing {
            return set_at(patch, keys, value.into());
        }
        let is_toml = file.extension().is_some_and(|ending| ending == "toml");
        let format = if is_toml { FileFormat::Toml } else { FileFormat::Json };
        let mut patch = Value::Null;
        set_at(&mut patch, keys, value.into());
        self.0.push(Edit::Merge { path: file, format, patch });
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
    pub(crate) fn suggest_variable(
        &mut self,
        name: &'static str,
        value: &'static str,
        purpose: &str,
    ) {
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

fn set_at(patch: &mut Value, keys: &[&str], value: Value) {
    let slot = keys.iter().fold(patch, |node, key| {
        if !node.is_object() {
            *node = Value::Null;
        }
        &mut node[*key]
    });
    *slot = value;
}
