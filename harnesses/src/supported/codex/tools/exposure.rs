//! In which form a server's tools reach the model.

use std::collections::HashMap;

use crate::document::{Diagnostic, Location, Node};
use crate::model::placeholder::is_name_character;
use crate::supported::codex::definition::ResolvedServer;

pub const DIRECT_ONLY: [&str; 3] = ["features", "code_mode", "direct_only_tool_namespaces"];
const EXCLUDED: [&str; 3] = ["features", "code_mode", "excluded_tool_namespaces"];

/// The models in Codex's built-in list that call tools from scripts. Each is a name's prefix.
const SCRIPT_MODELS: &[&str] = &[
    "gpt-6.3-astra",
    "gpt-6.2-astra",
    "gpt-6.2-sol",
    "gpt-6.1-sol",
    "gpt-6.1-terra",
    "gpt-6-astra",
    "gpt-6-sol",
    "gpt-6-luna",
    "gpt-5.6-sol",
    "gpt-5.6-terra",
    "gpt-5.6-luna",
    "gpt-daybreak-blue-latest",
    "gpt-daybreak-red-latest",
];
const SEARCH_MODEL: &str = "gpt-5.5";

pub struct ModelAbilities {
    pub name: String,
    /// The model calls tools from scripts.
    pub scripts: bool,
    /// It may call tools from scripts as well as directly.
    also_scripts: bool,
    /// It can look tools up.
    pub can_search: bool,
    /// Namespaces, with the place that lists each.
    direct_only: HashMap<String, Location>,
    excluded: HashMap<String, Location>,
}

pub enum Exposure {
    /// As JSON, with every request.
    Full,
    /// The same, with a TypeScript declaration in each description.
    FullWithTypeScript,
    /// As declarations inside the scripting tool, with every request.
    TypeScript,
    Deferred,
    /// `announced` if the model is still told of the server.
    Hidden {
        reason: Diagnostic,
        announced: bool,
    },
}

impl Default for ModelAbilities {
    fn default() -> Self {
        Self::of(&Node::empty_table(Location::default()))
    }
}

impl ModelAbilities {
    pub fn of(settings: &Node) -> Self {
        let name = settings.text("model").unwrap_or(SCRIPT_MODELS[0]);
        let name = without_vendor(name);
        let scripts = SCRIPT_MODELS.iter().any(|known| name.starts_with(known));
        let is_on = |feature| {
            let switch = settings.find(&["features", feature]);
            switch.and_then(|node| node.get("enabled").unwrap_or(node).as_bool()) == Some(true)
        };
        let namespaces = |path| {
            let listed = settings.find(path).into_iter().flat_map(Node::items);
            listed.filter_map(|item| Some((item.as_str()?.to_owned(), item.at.clone()))).collect()
        };
        Self {
            name: name.to_owned(),
            scripts: scripts || is_on("code_mode_only"),
            also_scripts: is_on("code_mode"),
            can_search: scripts || name.starts_with(SEARCH_MODEL),
            direct_only: namespaces(&DIRECT_ONLY),
            excluded: namespaces(&EXCLUDED),
        }
    }

    /// Codex takes the first form that the settings allow: deferred, from a script, or direct.
    pub fn exposure(&self, server: Option<&ResolvedServer>, namespace: &str) -> Exposure {
        let omitted = server.and_then(|server| server.definition.get("omit_tools_from"));
        let omits = |way| omitted.is_some_and(|list| list.strings().any(|word| word == way));
        let direct_only = self.direct_only.contains_key(namespace);
        let scriptable = !omits("code_mode") && !direct_only;
        let scripted = self.scripts && scriptable;
        let deferred =
            self.can_search && !omits("deferred") && !direct_only && scripted == self.scripts;
        if let Some(at) = self.excluded.get(namespace).filter(|_| scripted) {
            let text = "its server is listed in `excluded_tool_namespaces`";
            let reason = Diagnostic::explanation(text).at(at).fix("Take it off that list");
            return Exposure::Hidden { reason, announced: deferred };
        }
        let declared = self.also_scripts && scriptable && !self.excluded.contains_key(namespace);
        match omitted.filter(|_| omits("direct")) {
            _ if deferred => Exposure::Deferred,
            _ if scripted => Exposure::TypeScript,
            None if declared => Exposure::FullWithTypeScript,
            None => Exposure::Full,
            Some(list) => {
                let text = "`omit_tools_from` leaves this model no way to call it";
                let fix = "Take `direct` off that list";
                let reason = Diagnostic::explanation(text).at(&list.at).fix(fix);
                Exposure::Hidden { reason, announced: false }
            }
        }
    }
}

fn without_vendor(model: &str) -> &str {
    let is_vendor = |text: &str| text.chars().all(|c| is_name_character(c) || c == '-');
    match model.split_once('/') {
        Some((vendor, name)) if is_vendor(vendor) && !name.contains('/') => name,
        _ => model,
    }
}
