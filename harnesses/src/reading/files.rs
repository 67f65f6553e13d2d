//! Reads files. What cannot be read is reported here, so that no reader can take it for absent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use secrecy::SecretString;

use super::{Consequence, Reading};
use crate::document::{self, Diagnostic, Document, Node, Syntax};
use crate::host::normalize;

/// The JSON file that a plugin's manifest names as `path`. `None` if it lies outside the plugin's
/// `folder`, or is the `.mcp.json` there, which is checked by itself.
pub(crate) fn plugin_file(folder: &Path, path: &str) -> Option<PathBuf> {
    let (folder, file) = (normalize(folder), normalize(&folder.join(path)));
    (file.starts_with(&folder) && file != folder.join(".mcp.json") && path.ends_with(".json"))
        .then_some(file)
}

#[derive(Clone)]
struct Parsed {
    document: Document,
    /// For the mask: whatever looks like a named value in a file that does not parse.
    loose_pairs: Vec<(String, SecretString)>,
}

impl Reading<'_> {
    /// A config file's bytes; `None` if there is none.
    pub(crate) fn bytes(&mut self, path: &Path) -> Option<Result<Vec<u8>, Diagnostic>> {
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

    /// Like [`Self::load`], but an absent file is not listed among the places searched.
    pub(crate) fn load_if_present(&mut self, path: &Path, syntax: Syntax) -> Option<Document> {
        let document = self.load_ignored(path, syntax)?;
        if let Some(fault) = document.fault.as_ref().filter(|fault| fault.is_unreadable()) {
            self.unknown(fault);
        }
        Some(document)
    }

    /// Like [`Self::load_if_present`], for a file that the harness ignores. No fault is reported.
    pub(crate) fn load_ignored(&mut self, path: &Path, syntax: Syntax) -> Option<Document> {
        let host = self.host;
        let parsed = host.cached(path, &format!("{syntax:?}"), || {
            Some(match host.read(path)? {
                Ok(bytes) => self.parse_bytes(path, &bytes, syntax),
                Err(fault) => Parsed { document: Document::failed(fault), loose_pairs: Vec::new() },
            })
        });
        let parsed = Arc::unwrap_or_clone(parsed)?;
        self.setup.searched.push((path.to_owned(), true));
        self.setup.values.extend(parsed.loose_pairs);
        Some(parsed.document)
    }

    /// The root of a file that is present and has no fault. A fault is reported as a skipped file.
    pub(crate) fn load_valid(&mut self, path: &Path, syntax: Syntax) -> Option<Node> {
        let document = self.load_if_present(path, syntax)?;
        self.rejection(&document, Consequence::SkipsFile).is_none().then_some(document.root)
    }

    /// The root of a file of settings or records that holds no servers. What the harness does about
    /// a fault in it is not known, so a fault only earns a note.
    pub(crate) fn side_settings(&mut self, path: &Path, syntax: Syntax) -> Option<Node> {
        let document = self.load_if_present(path, syntax)?;
        self.setup.searched.pop();
        let Some(fault) = document.fault else { return Some(document.root) };
        self.unparsed.insert(fault.at.path);
        None
    }

    /// When checking a manifest: the file of servers that it names as `path`, if [`plugin_file`] gives one.
    pub(crate) fn load_plugin_file(
        &mut self,
        folder: &Path,
        path: &str,
        syntax: Syntax,
    ) -> Option<Document> {
        self.load_if_present(&plugin_file(folder, path)?, syntax)
    }

    /// A small file, if it can be read. A folder counts as absent: `.env` is often a virtualenv.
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
        let parsed = self.parse_bytes(path, bytes, syntax);
        self.setup.values.extend(parsed.loose_pairs);
        parsed.document
    }

    fn parse_bytes(&mut self, path: &Path, bytes: &[u8], syntax: Syntax) -> Parsed {
        let (document, memory) = Document::parse_within(path, bytes, syntax, &self.host.allowance);
        self.borrowed_memory += memory;
        let mut loose_pairs = Vec::new();
        if document.fault.is_some() {
            let text = document::text_of(document::head_bytes(bytes));
            let pairs = document::loose_pairs(&text).into_iter();
            loose_pairs.extend(pairs.map(|(name, value)| (name.to_owned(), value.into())));
        }
        Parsed { document, loose_pairs }
    }

    pub(crate) fn has_searched(&self, file: &Path) -> bool {
        self.setup.searched.iter().any(|(searched, _)| searched == file)
    }
}
