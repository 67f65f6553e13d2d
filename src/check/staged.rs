//! Reads what is being committed. git inherits this process's variables, since a hook learns of
//! the index to use through `GIT_INDEX_FILE`.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use harnesses::host::{Disk, Files, MAX_FILE_BYTES, Metadata, normalize};

use super::discover::is_config;
use crate::error::{Error, Result};

const LINK_MODE: &str = "120000";
const MAX_LINKS: usize = 8;

pub struct Staged {
    /// The repository's top folder.
    pub root: PathBuf,
    /// The config files that the commit adds or changes.
    pub changed: Vec<PathBuf>,
    pub index: Index,
}

/// The files as they will be committed. A config may lean on others: a plugin's manifest, a policy.
pub struct Index {
    folder: PathBuf,
    objects: BTreeMap<PathBuf, Object>,
}

struct Object {
    id: String,
    is_link: bool,
}

pub fn read(folder: &Path) -> Result<Staged> {
    read_repository(folder).map_err(|error| {
        Error::new(error, "Run --staged inside a git repository, or name the files instead")
    })
}

fn read_repository(folder: &Path) -> io::Result<Staged> {
    let top = text(&git(folder, &["rev-parse", "--show-toplevel"])?);
    let root = Disk::default().real_path(Path::new(top.trim_end_matches('\n')));
    let index = Index::new(folder, &root)?;
    let diff = ["diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"];
    let names = text(&git(folder, &diff)?);
    let touched: HashSet<PathBuf> = names.split_terminator('\0').map(|it| root.join(it)).collect();
    let is_touched = |path: &&PathBuf| {
        let target = index.follow(path);
        target.is_some_and(|(target, _)| touched.contains(*path) || touched.contains(target))
    };
    let configs = index.objects.keys().filter(|path| is_config(&root, path));
    let changed = configs.filter(is_touched).cloned().collect();
    Ok(Staged { root, changed, index })
}

impl Index {
    fn new(folder: &Path, root: &Path) -> io::Result<Self> {
        let listing =
            text(&git(folder, &["ls-files", "--stage", "--full-name", "-z", "--", ":/"])?);
        let object = |record: &str| {
            let (fields, name) = record.split_once('\t')?;
            let mut fields = fields.split(' ');
            let is_link = fields.next()? == LINK_MODE;
            Some((root.join(name), Object { id: fields.next()?.to_owned(), is_link }))
        };
        let objects = listing.split('\0').filter_map(object).collect();
        Ok(Self { folder: folder.to_owned(), objects })
    }

    /// The staged file that `path` is or links to.
    fn follow(&self, path: &Path) -> Option<(&PathBuf, &Object)> {
        let mut path = normalize(path);
        for _ in 0..MAX_LINKS {
            let found = self.objects.get_key_value(&path)?;
            if !found.1.is_link {
                return Some(found);
            }
            path = normalize(&path.with_file_name(text(&self.content(found.1).ok()?)));
        }
        None
    }

    fn content(&self, object: &Object) -> io::Result<Vec<u8>> {
        let size = text(&git(&self.folder, &["cat-file", "-s", &object.id])?).trim().parse();
        if size.is_ok_and(|size: u64| size > MAX_FILE_BYTES) {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(io::Error::other(format!("it is over the limit of {limit} MiB")));
        }
        git(&self.folder, &["cat-file", "blob", &object.id])
    }

    /// The paths below `folder`, relative to it.
    fn below(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let later = self.objects.range(folder.to_owned()..);
        later.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl Files for Index {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.content(self.follow(path).ok_or(io::ErrorKind::NotFound)?.1)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let is_dir = self.below(path).next().ok_or(io::ErrorKind::NotFound)? != Path::new("");
        Ok(Metadata { is_dir, owner: None, mode: None })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names: BTreeSet<_> = self.below(folder).filter_map(|it| it.iter().next()).collect();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn openable(&self, _: &Path) -> Option<PathBuf> {
        None
    }
}

fn text(output: &[u8]) -> String {
    String::from_utf8_lossy(output).into_owned()
}

fn git(folder: &Path, args: &[&str]) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    // A repository's own config can name a program to run as its file monitor.
    command.args(["-c", "core.fsmonitor=false"]).args(args);
    let output = command.current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    if !output.status.success() {
        let said = text(&output.stderr);
        let first_line = said.lines().next().unwrap_or_default();
        return Err(io::Error::other(format!("git failed: {first_line}")));
    }
    Ok(output.stdout)
}
