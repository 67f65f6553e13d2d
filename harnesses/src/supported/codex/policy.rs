//! An administrator's allow-lists, from `requirements.toml`.

use std::collections::HashMap;

use regex_lite::Regex;

use super::definition::ResolvedServer;
use super::layer;
use super::profile::SERVERS;
use crate::document::{Diagnostic, Location, Node, Syntax};
use crate::model::entry::{State, Stop};
use crate::reading::shape::{ANY_OBJECT, Shape, map, object};
use crate::reading::{Consequence, Reading};

const TABLES: Shape =
    object(&[(SERVERS, ANY_OBJECT), ("plugins", map(&object(&[(SERVERS, ANY_OBJECT)])))]);

#[derive(Default)]
pub struct Requirements {
    configured: Option<AllowList>,
    /// By plugin id. If any plugin has a list, the servers of plugins without one are blocked.
    plugins: HashMap<String, AllowList>,
    /// The administrator's `features.plugins`, which overrides the config's.
    pub plugins_feature: Option<Node>,
    unreadable: Option<Stop>,
}

struct AllowList {
    at: Location,
    servers: HashMap<String, AllowedServer>,
}

struct AllowedServer {
    at: Location,
    identity: Identity,
}

enum Identity {
    /// The program, and a matcher for each argument. `None` allows any arguments.
    Command(String, Option<Vec<Matcher>>),
    Url(Matcher),
}

enum Matcher {
    Exact(String),
    Prefix(String),
    Regex(Regex),
}

impl Requirements {
    pub fn read(reading: &mut Reading) -> Self {
        let file = layer::system_folder(reading.host).join("requirements.toml");
        let documents = [
            reading.load(&file, Syntax::Toml),
            layer::load_preference(reading, "requirements_toml_base64"),
        ];
        let mut requirements = Self::default();
        for document in documents.into_iter().flatten() {
            let fault = document.fault.or_else(|| requirements.apply(&document.root).err());
            if let Some(fault) = fault {
                let stop = reading.reject(&fault, Consequence::RefusesToStart);
                requirements.unreadable = fault.is_unreadable().then_some(stop);
            }
        }
        requirements
    }

    fn apply(&mut self, root: &Node) -> Result<(), Diagnostic> {
        if let Some(fault) = TABLES.fault(&[], root) {
            return Err(fault);
        }
        if let Some(table) = root.get(SERVERS) {
            self.configured = Some(AllowList::parse(table)?);
        }
        for (id, plugin) in root.members_of("plugins") {
            if let Some(table) = plugin.get(SERVERS).filter(|list| list.members().next().is_some())
            {
                self.plugins.insert(id.to_owned(), AllowList::parse(table)?);
            }
        }
        if let Some(feature) = root.find(&["features", "plugins"]) {
            self.plugins_feature = Some(feature.clone());
        }
        Ok(())
    }

    /// What keeps `server` from loading, if anything does.
    pub fn judge(&self, server: &ResolvedServer) -> Option<Stop> {
        if self.unreadable.is_some() {
            return self.unreadable.clone();
        }
        if let Some(list) = self.configured.as_ref().filter(|list| list.servers.is_empty()) {
            let text = "the administrator's allow-list is empty, which blocks every server";
            return Some(blocked(text, &list.at));
        }
        let Some(plugin) = &server.plugin else { return self.configured.as_ref()?.judge(server) };
        if let Some(list) = self.plugins.get(&plugin.id) {
            return list.judge(server);
        }
        let first_list = self.plugins.values().map(|list| &list.at).min()?;
        Some(blocked("its plugin is not on the administrator's allow-list", first_list))
    }
}

fn blocked(text: &str, at: &Location) -> Stop {
    let fix = "Ask your administrator to allow the server";
    State::Blocked.because(Diagnostic::explanation(text).at(at).fix(fix))
}

impl AllowList {
    fn parse(table: &Node) -> Result<Self, Diagnostic> {
        let mut servers = HashMap::new();
        for (name, rule) in table.members() {
            let Some(identity) = rule.get("identity").and_then(Identity::parse) else {
                let cause = "a malformed rule in the administrator's allow-list";
                let fix = "Give the server an `identity` with a valid `command` or `url`";
                return Err(Diagnostic::malformed(&rule.at, cause, fix));
            };
            servers.insert(name.to_owned(), AllowedServer { at: rule.at.clone(), identity });
        }
        Ok(Self { at: table.at.clone(), servers })
    }

    fn judge(&self, server: &ResolvedServer) -> Option<Stop> {
        let Some(allowed) = self.servers.get(&server.name) else {
            return Some(blocked("its name is not on the administrator's allow-list", &self.at));
        };
        let text = "its command or URL differs from the one that the administrator allows";
        (!allowed.identity.matches(&server.definition)).then(|| blocked(text, &allowed.at))
    }
}

impl Identity {
    fn parse(identity: &Node) -> Option<Self> {
        let Some(command) = identity.get("command") else {
            let url = identity.get("url")?;
            let exact = url.as_str().map(|url| Matcher::Exact(url.to_owned()));
            return exact.or_else(|| Matcher::parse(url)).map(Self::Url);
        };
        if let Some(program) = command.as_str() {
            return Some(Self::Command(program.to_owned(), None));
        }
        let arguments = command.get("args")?.as_list()?.iter().map(Matcher::parse);
        let program = command.text("executable")?.to_owned();
        Some(Self::Command(program, Some(arguments.collect::<Option<_>>()?)))
    }

    fn matches(&self, definition: &Node) -> bool {
        let text = |key| definition.text(key);
        match self {
            Self::Url(matcher) => text("url").is_some_and(|url| matcher.matches(url)),
            Self::Command(program, matchers) => {
                let given: Vec<&str> = definition.strings_of("args").collect();
                let fit = |matchers: &Vec<Matcher>| {
                    matchers.len() == given.len()
                        && matchers.iter().zip(&given).all(|(matcher, word)| matcher.matches(word))
                };
                text("command") == Some(program) && matchers.as_ref().is_none_or(fit)
            }
        }
    }
}

impl Matcher {
    fn parse(matcher: &Node) -> Option<Self> {
        let text = |key| matcher.text(key);
        match text("match")? {
            "exact" => Some(Self::Exact(text("value")?.to_owned())),
            "prefix" => Some(Self::Prefix(text("value")?.to_owned())),
            "regex" => {
                Regex::new(&format!(r"\A(?:{})\z", text("expression")?)).ok().map(Self::Regex)
            }
            _ => None,
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Exact(value) => text == value,
            Self::Prefix(value) => text.starts_with(value),
            Self::Regex(expression) => expression.is_match(text),
        }
    }
}
