//! What a plugin gives its servers: its folders, and the options that it asks its user for.

use std::collections::HashMap;
use std::path::PathBuf;

use super::installed::InstalledPlugin;
use crate::document::{Diagnostic, Location, Node};
use crate::host::Host;
use crate::model::entry::{State, Stop};
use crate::model::placeholder::{self, Form, Placeholder};
use crate::model::written::Written;
use crate::reading::javascript;
use crate::supported::claude_code::config::StartupConfig;
use crate::supported::claude_code::variables::PROJECT_DIR;

const OPTION_PREFIX: &str = "user_config.";

pub struct Plugin {
    pub installed: InstalledPlugin,
    data_folder: PathBuf,
    /// The manifest's `userConfig`. Without one, `${user_config.KEY}` stays as written.
    declared_options: Option<Node>,
    set_options: HashMap<String, Node>,
}

/// What replaces a placeholder, and where it is written if a file gives it.
pub struct PluginValue<'p> {
    pub text: String,
    pub set_at: Option<&'p Location>,
}

impl Plugin {
    pub fn new(
        host: &Host,
        config: &StartupConfig,
        installed: InstalledPlugin,
        manifest: Option<&Node>,
    ) -> Self {
        let path = ["pluginConfigs", &installed.id, "options"];
        // A project's settings cannot set an option.
        let tables = config.settings.values(&path).filter(|(layer, _)| !layer.from_project);
        let options = tables.flat_map(|(_, table)| table.members());
        let set_options = options.map(|(key, value)| (key.to_owned(), value.clone())).collect();
        let declared_options = manifest.and_then(|root| root.get("userConfig")).cloned();
        let data_folder = installed.data_folder(host, &config.places);
        Self { installed, data_folder, declared_options, set_options }
    }

    pub fn folder_variables(&self) -> [(&'static str, String); 2] {
        [("CLAUDE_PLUGIN_ROOT", &self.installed.folder), ("CLAUDE_PLUGIN_DATA", &self.data_folder)]
            .map(|(name, folder)| (name, folder.to_string_lossy().into_owned()))
    }

    /// The value of a placeholder that only plugins have.
    pub fn value(&self, host: &Host, wanted: &Placeholder) -> Option<PluginValue<'_>> {
        if wanted.form != Form::Braced || wanted.default.is_some() {
            return None;
        }
        if let Some(key) = wanted.name.strip_prefix(OPTION_PREFIX) {
            return self.option(key);
        }
        let project = (PROJECT_DIR, host.cwd.to_string_lossy().into_owned());
        let mut folders = self.folder_variables().into_iter().chain([project]);
        let (_, text) = folders.find(|(name, _)| *name == wanted.name)?;
        Some(PluginValue { text, set_at: None })
    }

    /// An option that is not required, and has neither a value nor a default, is empty.
    fn option(&self, key: &str) -> Option<PluginValue<'_>> {
        let declaration = self.declared_options.as_ref()?.get(key);
        let value = self.set_options.get(key).or_else(|| declaration?.get("default"));
        let text = value.map(javascript::to_string).unwrap_or_default();
        let is_known = value.is_some() || declaration?.flag("required") != Some(true);
        is_known.then_some(PluginValue { text, set_at: value.map(|node| &node.at) })
    }

    /// The stop for a definition that uses an option which has no value.
    pub fn missing_option(&self, written: &Written) -> Option<Stop> {
        let declared = self.declared_options.as_ref()?;
        let used = written.settings.iter().flat_map(|value| placeholder::find_all(value.text()));
        let mut keys = used.filter_map(|used| used.name.strip_prefix(OPTION_PREFIX));
        let key = keys.find(|key| self.option(key).is_none())?;
        let declaration = declared.get(key).unwrap_or(declared);
        let (state, reason) = if declaration.flag("sensitive") == Some(true) {
            let text = format!("its option `{key}` is kept with credentials, which are not read");
            (State::Unknown, Diagnostic::explanation(text).fix("Look the server up in `/mcp`"))
        } else {
            let text = format!("it needs the plugin's option `{key}`, which is not set");
            (State::Invalid, Diagnostic::explanation(text).fix("Configure the plugin in `/plugin`"))
        };
        Some(Stop { state, reason: reason.at(&declaration.at) })
    }
}
