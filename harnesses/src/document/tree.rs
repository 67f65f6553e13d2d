//! A parsed file: its tree, its fault, and the values that repeated keys hide.

use super::{Diagnostic, Key, Location, Node, Table};

#[derive(Clone)]
pub struct Document {
    /// Always a table. With a fault it is a lenient second reading, good for naming the servers
    /// and masking their secrets, but not for deciding what loads.
    pub root: Node,
    /// Why the harness does not accept the file.
    pub fault: Option<Diagnostic>,
    /// Keys given twice in one JSON object. `root` holds the last.
    pub repeats: Vec<Repeat>,
}

#[derive(Clone)]
pub struct Repeat {
    /// The keys from the root down to the repeated one.
    pub path: Vec<String>,
    pub lost: Node,
    pub winner: Location,
}

impl Document {
    pub fn of(root: Node) -> Self {
        Self { root, fault: None, repeats: Vec::new() }
    }

    pub fn failed(fault: Diagnostic) -> Self {
        Self { root: Node::empty_table(fault.at.clone()), fault: Some(fault), repeats: Vec::new() }
    }

    /// The root, if the harness accepts the file.
    pub fn accepted(&self) -> Option<&Node> {
        self.fault.is_none().then_some(&self.root)
    }
}

/// Each repeat holds a copy of its path, so the total size of those copies needs a limit.
const MAX_PATH_BYTES: usize = 16 << 20;

/// Collects the repeated keys of one JSON file.
#[derive(Default)]
pub(super) struct Repeats {
    pub found: Vec<Repeat>,
    path_bytes: usize,
}

impl Repeats {
    /// Puts `node` into `table`, and keeps the member that it replaces, if any.
    pub fn insert(&mut self, table: &mut Table, key: String, node: Node) {
        let winner = node.at.clone();
        if let Some(lost) = table.insert(key, node).filter(|_| self.path_bytes < MAX_PATH_BYTES) {
            let keys = winner.keys.to_vec();
            let path: Vec<String> = keys.iter().filter_map(Key::name).map(str::to_owned).collect();
            self.path_bytes +=
                path.iter().map(|key| size_of::<String>() + key.len()).sum::<usize>();
            self.found.push(Repeat { path, lost, winner });
        }
    }
}
