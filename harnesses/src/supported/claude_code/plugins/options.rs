//! The options that a plugin asks its user for: `${user_config.KEY}`.

use std::collections::HashMap;

use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::{State, Stop};
use crate::model::placeholder;
use crate::model::written::Written;
use crate::reading::javascript;
use crate::supported::claude_code::settings::Settings;

pub const PREFIX: &str = "user_config.";

pub struct UserOptions {
    /// The manifest's `userConfig`. Without one, the placeholders stay as written.
    declared: Option<Node>,
    set: HashMap<String, Node>,
}

impl UserOptions {
    /// A project's settings cannot set an option.
    pub fn read(settings: &Settings, id: &str, manifest: Option<&Node>) -> Self {
        let path = ["pluginConfigs", id, "options"];
        let tables = settings.values(&path).filter(|(layer, _)| !layer.from_project);
        let set = tables.flat_map(|(_, table)| table.members());
        Self {
            declared: manifest.and_then(|it| it.get("userConfig")).cloned(),
            set: set.map(|(key, value)| (key.to_owned(), value.clone())).collect(),
        }
    }

    /// An option's value, and where that is written. An optional one without any is empty.
    pub fn value(&self, key: &str) -> Option<(String, Option<&Location>)> {
        let declaration = self.declared.as_ref()?.get(key);
        match self.set.get(key).or_else(|| declaration?.get("default")) {
            Some(value) => Some((javascript::to_string(value), Some(&value.at))),
            None => declaration?.switch("required", true).is_none().then(|| (String::new(), None)),
        }
    }

    /// The stop for a definition that uses an option which has no value.
    pub fn missing(&self, written: &Written) -> Option<Stop> {
        let declared = self.declared.as_ref()?;
        let used = written.settings.iter().flat_map(|it| placeholder::find_all(it.text()));
        let mut keys = used.filter_map(|found| found.name.strip_prefix(PREFIX));
        let key = keys.find(|key| self.value(key).is_none())?;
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
