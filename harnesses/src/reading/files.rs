//! Reads files. What cannot be read is reported here, so that no reader can take it for absent.

use std::path::{Path, PathBuf};

use super::{Consequence, Reading};
use crate::document::{self, Document, Fault, Node, Syntax};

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
