//! Finds and parses the Python files of a server.

use std::path::{Path, PathBuf};

use harnesses::Host;
use harnesses::document::{Location, text_of};
use ignore::{DirEntry, WalkBuilder};
use ruff_python_ast::ModModule;

use super::reading::{Gap, OTHER_INPUTS};
use super::syntax;
use crate::base::error::{Error, Result};

const MAX_BYTES: usize = 4 << 20;
const SKIPPED_FOLDERS: [&str; 6] =
    ["test", "tests", "venv", "site-packages", "node_modules", "__pycache__"];

pub struct File {
    /// The absolute path that an import names: without `.py` or `__init__.py`.
    pub module: PathBuf,
    /// Where its relative imports start.
    pub folder: PathBuf,
    pub tree: ModModule,
    pub lines: Lines,
}

pub struct Lines {
    whole: Location,
    breaks: Vec<usize>,
}

impl Lines {
    pub fn locate(&self, offset: usize) -> Location {
        let line = 1 + self.breaks.partition_point(|&at| at < offset);
        Location { line: line as u32, ..self.whole.clone() }
    }
}

/// The files that parse, and a gap for each that does not.
pub fn read(root: &Path, host: &Host) -> Result<(Vec<File>, Vec<Gap>)> {
    if !host.exists(root) {
        let message = format!("{} does not exist", root.display());
        return Err(Error::new(message, "Give --source a Python file or a folder of them"));
    }
    let (mut files, mut gaps) = (Vec::new(), Vec::new());
    for path in python_paths(root) {
        match path.and_then(|path| parse(&path, host)) {
            Ok(file) => files.push(file),
            Err(gap) => gaps.push(gap),
        }
    }
    if files.is_empty() {
        return Err(nothing_read(root, gaps.first()));
    }
    Ok((files, gaps))
}

fn nothing_read(root: &Path, first: Option<&Gap>) -> Error {
    let Some(Gap { at, cause, .. }) = first else {
        let message = format!("--source reads only Python, and {} has none", root.display());
        return Error::new(message, OTHER_INPUTS);
    };
    let line = if at.line > 0 { format!(":{}", at.line) } else { String::new() };
    let message = format!("{}{line}: {cause}", at.path.display());
    Error::new(message, "Correct the file, or use --server COMMAND or --tools FILE")
}

fn python_paths(root: &Path) -> impl Iterator<Item = std::result::Result<PathBuf, Gap>> {
    // Only the ignore files inside the folder count, so that every machine reads the same files.
    let walk = WalkBuilder::new(root)
        .parents(false)
        .git_global(false)
        .git_exclude(false)
        .require_git(false)
        .sort_by_file_path(Path::cmp)
        .filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry))
        .build();
    walk.filter_map(move |entry| match entry {
        Ok(entry) => {
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
            let is_python =
                path.extension().is_some_and(|extension| extension == "py") && !path.is_dir();
            is_python.then(|| Ok(path.to_owned()))
        }
        Err(error) => error.io_error().map(|cause| {
            let cause = format!("a folder in it cannot be listed: {}", cause.kind());
            Err(Gap::hiding_tools(Location::file(root), cause))
        }),
    })
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name: &str = &entry.file_name().to_string_lossy();
    if entry.file_type().is_some_and(|kind| kind.is_dir()) {
        let holds = |marker: &str| entry.path().join(marker).exists();
        return SKIPPED_FOLDERS.contains(&name) || holds("pyvenv.cfg") || holds("conda-meta");
    }
    name.starts_with("test_") || name.ends_with("_test.py") || name == "conftest.py"
}

fn parse(path: &Path, host: &Host) -> std::result::Result<File, Gap> {
    let unread = |cause: String| Gap::hiding_tools(Location::file(path), cause);
    let bytes =
        host.files.read(path).map_err(|error| unread(format!("it cannot be read: {error}")))?;
    if bytes.len() > MAX_BYTES {
        return Err(unread(format!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    // Python reads CRLF as LF, inside string literals too.
    let text = text_of(&bytes).replace("\r\n", "\n");
    let breaks = text.match_indices('\n').map(|(at, _)| at).collect();
    let lines = Lines { whole: Location::file(path), breaks };
    let tree = syntax::module(&text).map_err(|fault| {
        let at = fault.offset.map_or_else(|| Location::file(path), |offset| lines.locate(offset));
        Gap::hiding_tools(at, fault.cause)
    })?;
    let absolute = host.resolve(path);
    let folder = absolute.parent().unwrap_or(&absolute).to_owned();
    let is_package = absolute.ends_with("__init__.py");
    let module = if is_package { folder.clone() } else { absolute.with_extension("") };
    Ok(File { module, folder, tree, lines })
}
