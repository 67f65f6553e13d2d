//! One source of settings.

use std::path::PathBuf;

use super::settings::Settings;
use crate::document::Node;
use crate::model::entry::Scope;

/// One source, or one Markdown agent.
#[derive(Clone)]
pub struct Layer {
    pub settings: Settings,
    /// What `settings` were taken from. It is kept so that an edit can be tried on it.
    pub root: Node,
    /// The same with its placeholders as written.
    pub written: Node,
    pub scope: Scope,
    /// Set for a JSON file that is the user's or the project's to edit.
    pub file: Option<PathBuf>,
}
