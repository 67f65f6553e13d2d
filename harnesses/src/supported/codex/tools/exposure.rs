//! In which form a server's tools reach the model.

use std::collections::HashMap;

use crate::document::{Diagnostic, Location, Node};
use crate::model::placeholder::is_name_character;
use crate::supported::codex::servers::Server;

pub const DIRECT_ONLY: [&str; 3] = ["features", "code_mode", "direct_only_tool_namespaces"];
const EXCLUDED: [&str; 3] = ["features", "code_mode", "excluded_tool_namespaces"];

/// From the model list built into Codex. A name may go on after any of them.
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

pub struct Model {
    /// It calls tools from scripts.
    pub scripts: bool,
    /// It may call tools from scripts as well as directly.
    also_scripts: bool,
    /// It can look tools up.
    searches: bool,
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

impl Default for Model {
    fn default() -> Self {
        Self {
            scripts: true,
            also_scripts: false,
            searches: true,
            direct_only: [].into(),
            excluded: [].into(),
        }
    }
}

impl Model {
    pub fn of(settings: &Node) -> Self {
        let name = settings.text("model").unwrap_or(SCRIPT_MODELS[0]);
        let name = without_vendor(name);
        let scripts = SCRIPT_MODELS.iter().any(|known| name.starts_with(known));
        let is_on = |feature| {
            let switch = settings.find(&["features", feature]);
            switch.and_then(|it| it.get("enabled").unwrap_or(it).as_bool()) == Some(true)
        };
        let namespaces = |path| {
            let listed = settings.find(path).into_iter().flat_map(Node::items);
            listed.filter_map(|it| Some((it.as_str()?.to_owned(), it.at.clone()))).collect()
        };
        Self {
            scripts: scripts || is_on("code_mode_only"),
            also_scripts: is_on("code_mode"),
            searches: scripts || name.starts_with(SEARCH_MODEL),
            direct_only: namespaces(&DIRECT_ONLY),
            excluded: namespaces(&EXCLUDED),
        }
    }

    pub fn can_defer(&self) -> bool {
        self.searches
    }

    /// Codex takes the first way that is open: deferred, from a script, directly.
    pub fn exposure(&self, server: Option<&Server>, namespace: &str) -> Exposure {
        let omitted = server.and_then(|it| it.definition.get("omit_tools_from"));
        let omits = |way| omitted.is_some_and(|list| list.strings().any(|word| word == way));
        let direct_only = self.direct_only.contains_key(namespace);
        let scriptable = !omits("code_mode") && !direct_only;
        let scripted = self.scripts && scriptable;
        let deferred =
            self.searches && !omits("deferred") && !direct_only && scripted == self.scripts;
        if let Some(at) = self.excluded.get(namespace).filter(|_| scripted) {
            let reason =
                Diagnostic::explanation("its server is listed in `excluded_tool_namespaces`");
            let reason = reason.at(at).fix("Take it off that list");
            return Exposure::Hidden { reason, announced: deferred };
        }
        let declared = self.also_scripts && scriptable && !self.excluded.contains_key(namespace);
        match omitted.filter(|_| omits("direct")) {
            _ if deferred => Exposure::Deferred,
            _ if scripted => Exposure::TypeScript,
            None if declared => Exposure::FullWithTypeScript,
            None => Exposure::Full,
            Some(list) => {
                let reason = Diagnostic::explanation(
                    "`omit_tools_from` leaves this model no way to call it",
                );
                let reason = reason.at(&list.at).fix("Take `direct` off that list");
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
