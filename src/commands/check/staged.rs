//! Reads what is being committed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use harnesses::host::{Disk, Files, MAX_FILE_BYTES, Metadata, normalize};

use super::discover::{behind_link, is_config};
use super::git;
use crate::base::error::{Error, Result};

const LINK_MODE: &str = "120000";
const MAX_LINKS: usize = 8;

pub struct Staged {
    /// The repository's top folder.
    pub root: PathBuf,
    /// The config files that the commit adds or changes.
    pub changed: Vec<PathBuf>,
    pub index: Index,
}

/// Every file as it will be committed. Unchanged files are needed too, such as a plugin's manifest
/// or the policy.
pub struct Index {
    folder: PathBuf,
    objects: BTreeMap<PathBuf, Object>,
    /// Where each staged link leads.
    links: BTreeMap<PathBuf, PathBuf>,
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
    let top = git::text(folder, &["rev-parse", "--show-toplevel"])?;
    let root = Disk::default().real_path(Path::new(top.trim_end_matches('\n')));
    let index = Index::new(folder, &root)?;
    let diff = ["diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"];
    let names = git::text(folder, &diff)?;
    let touched: HashSet<PathBuf> =
        names.split_terminator('\0').map(|name| root.join(name)).collect();
    let is_touched = |path: &Path| {
        let real = index.real_path(path);
        let is_file = index.objects.get(&real).is_some_and(|object| !object.is_link);
        let mut ancestors = path.ancestors();
        is_file && (touched.contains(&real) || ancestors.any(|path| touched.contains(path)))
    };
    // A plugin's manifest may name any JSON file of the plugin as the one with its servers.
    let names_touched_file = |path: &Path| {
        let is_named = |text: &str, file: &PathBuf| {
            file.file_name().is_some_and(|name| text.contains(&format!("{}\"", name.display())))
        };
        let text = path.ends_with("plugin.json").then(|| index.read(path).ok()).flatten();
        let text = String::from_utf8_lossy(text.as_deref().unwrap_or_default());
        let mut files = touched.iter().filter(|file| file.extension() == Some("json".as_ref()));
        text.contains("mcpServers") && files.any(|file| is_named(&text, file))
    };
    let paths =
        index.objects.keys().cloned().chain(index.links.keys().flat_map(|link| behind_link(link)));
    let configs = paths.filter(|path| is_config(&root, path));
    let changed = configs.filter(|path| is_touched(path) || names_touched_file(path)).collect();
    Ok(Staged { root, changed, index })
}

impl Index {
    fn new(folder: &Path, root: &Path) -> io::Result<Self> {
        let listing = git::text(folder, &["ls-files", "--stage", "--full-name", "-z", "--", ":/"])?;
        let object = |record: &str| {
            let (fields, name) = record.split_once('\t')?;
            let mut fields = fields.split(' ');
            let is_link = fields.next()? == LINK_MODE;
            Some((root.join(name), Object { id: fields.next()?.to_owned(), is_link }))
        };
        let objects: BTreeMap<_, _> = listing.split('\0').filter_map(object).collect();
        let links = objects.iter().filter(|(_, object)| object.is_link);
        let targets =
            git::link_targets(folder, links.clone().map(|(_, object)| object.id.as_str()))?;
        let links = links
            .zip(targets)
            .map(|((path, _), target)| (path.clone(), path.with_file_name(target)));
        Ok(Self { folder: folder.to_owned(), links: links.collect(), objects })
    }

    /// The paths below `folder`, relative to it.
    fn below(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let later = self.objects.range(folder.to_owned()..);
        later.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl Files for Index {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let object = self.objects.get(&self.real_path(path)).ok_or(io::ErrorKind::NotFound)?;
        let size = git::text(&self.folder, &["cat-file", "-s", &object.id])?.trim().parse();
        if size.is_ok_and(|size: u64| size > MAX_FILE_BYTES) {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(io::Error::other(format!("it is over the limit of {limit} MiB")));
        }
        git::bytes(&self.folder, &["cat-file", "blob", &object.id])
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let first = self.below(&self.real_path(path)).next().ok_or(io::ErrorKind::NotFound)?;
        Ok(Metadata { is_dir: first != "", size: 0, owner: None, mode: None })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let real = self.real_path(folder);
        let names: BTreeSet<_> = self.below(&real).filter_map(|path| path.iter().next()).collect();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let mut path = normalize(path);
        for _ in 0..MAX_LINKS {
            let link =
                path.ancestors().find_map(|ancestor| Some((ancestor, self.links.get(ancestor)?)));
            let Some((link, target)) = link else { break };
            path = normalize(&target.join(path.strip_prefix(link).unwrap_or(&path)));
        }
        path
    }

    fn openable(&self, _: &Path) -> Option<PathBuf> {
        None
    }
}
