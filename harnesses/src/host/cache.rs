//! What several audits of one user have in common, so that each file is read once for all projects.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Host, Os, windows_spelling};
use crate::document::Node;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    result_type: TypeId,
    path: PathBuf,
    purpose: String,
}

/// Clones share their contents. Nothing is ever evicted, so a cache must not outlive a write.
#[derive(Clone, Default)]
pub struct Cache(Arc<Mutex<HashMap<Key, Arc<dyn Any + Send + Sync>>>>);

impl Host {
    /// What `work` makes of the file or folder at `path`, which must not depend on the working
    /// folder. `purpose` tells apart results of one type. Without a cache it runs each time.
    pub(crate) fn cached<T: Any + Send + Sync>(
        &self,
        path: &Path,
        purpose: &str,
        work: impl FnOnce() -> T,
    ) -> Arc<T> {
        let is_projects_own = path.starts_with(&self.cwd) && !self.home.starts_with(&self.cwd);
        let Some(Cache(results)) = self.cache.as_ref().filter(|_| !is_projects_own) else {
            return Arc::new(work());
        };
        let key =
            Key { result_type: TypeId::of::<T>(), path: path.into(), purpose: purpose.into() };
        let known =
            results.lock().ok().and_then(|results| results.get(&key)?.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let result = Arc::new(work());
            if let Ok(mut results) = results.lock() {
                results.insert(key, result.clone());
            }
            result
        })
    }

    /// The members of a file's table of projects whose keys name `folder`, in the file's order.
    pub(crate) fn stored_for<'n>(
        &self,
        projects: Option<&'n Node>,
        folder: &Path,
    ) -> Vec<(&'n str, &'n Node)> {
        let Some((at, table)) = projects.and_then(|node| Some((&node.at, node.as_table()?))) else {
            return Vec::new();
        };
        let folder = folder.to_string_lossy();
        let indexes = if self.os == Os::Windows {
            let by_spelling = self.cached(&at.path, &format!("{} projects", table.len()), || {
                let mut indexes: HashMap<String, Vec<usize>> = HashMap::new();
                for (index, key) in table.keys().enumerate() {
                    indexes.entry(windows_spelling(key)).or_default().push(index);
                }
                indexes
            });
            by_spelling.get(&windows_spelling(&folder)).cloned().unwrap_or_default()
        } else {
            Vec::from_iter(table.get_index_of(&*folder))
        };
        let members = indexes.into_iter().filter_map(|index| table.get_index(index));
        members.map(|(key, project)| (key.as_str(), project)).collect()
    }
}
