//! A definition on its way through the gates.

use std::path::PathBuf;
use std::rc::Rc;

use super::definition;
use super::plugins::Plugin;
use crate::document::Node;
use crate::model::entry::{Entry, Scope};
use crate::model::launch::Target;
use crate::reading::Reading;

pub struct Candidate {
    pub entry: Entry,
    pub definition: Node,
    pub plugin: Option<Rc<Plugin>>,
    pub options: Options,
}

/// What a session keeps of a definition.
#[derive(Default)]
pub struct Options {
    pub always_load: Option<bool>,
    /// The file and key path of a definition that its user may edit.
    pub editable_at: Option<(PathBuf, Vec<String>)>,
    /// The plugins' servers that would load in this one's place if it were switched off.
    pub stand_ins: Vec<String>,
}

impl Candidate {
    /// Judges the definition, and reports what is wrong with it.
    pub fn new(reading: &mut Reading, name: &str, scope: Scope, definition: &Node) -> Self {
        let always_load = definition.flag("alwaysLoad");
        Self {
            entry: definition::judge(reading, name, scope, definition),
            definition: definition.clone(),
            plugin: None,
            options: Options { always_load, ..Options::default() },
        }
    }

    /// What would be started or contacted, while the entry still loads.
    pub fn target(&self) -> Option<&Target> {
        Some(&self.entry.launch.as_ref()?.as_ref().ok()?.target)
    }
}
