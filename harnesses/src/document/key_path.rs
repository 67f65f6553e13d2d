//! The way from a file's root down to one of its values.

use std::sync::Arc;

/// One step down: into a table by a member's name, or into a list by an item's index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Name(Box<str>),
    Index(usize),
}

/// A file can hold millions of values, so each path stores only its last key and shares the rest
/// with its parent. The default is the root's path, which is empty.
#[derive(Clone, Debug, Default)]
pub struct KeyPath(Option<Arc<Link>>);

#[derive(Debug)]
struct Link {
    parent: KeyPath,
    key: Key,
}

impl KeyPath {
    pub fn join(&self, key: impl Into<Key>) -> Self {
        Self(Some(Arc::new(Link { parent: self.clone(), key: key.into() })))
    }

    /// The keys, from the root down.
    pub fn to_vec(&self) -> Vec<Key> {
        let links = std::iter::successors(self.0.as_deref(), |link| link.parent.0.as_deref());
        let mut keys: Vec<Key> = links.map(|link| link.key.clone()).collect();
        keys.reverse();
        keys
    }
}

impl Key {
    /// A path as people write it: `mcpServers.notes.args[1]`.
    pub fn dotted(keys: &[Self]) -> String {
        let part = |key: &Self| match key {
            Self::Name(name) => format!(".{name}"),
            Self::Index(index) => format!("[{index}]"),
        };
        keys.iter().map(part).collect::<String>().trim_start_matches('.').to_owned()
    }

    pub fn name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub fn index(&self) -> Option<usize> {
        if let Self::Index(index) = self { Some(*index) } else { None }
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}
