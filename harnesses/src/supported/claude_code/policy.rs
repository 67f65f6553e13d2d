//! Blocks servers by `allowedMcpServers` and `deniedMcpServers`.

use std::collections::HashMap;

use super::policy_items::{PolicyList, Rule, url_matches};
use super::settings::{Layer, Settings};
use super::sources::Candidate;
use super::variables;
use crate::document::{Diagnostic, Node};
use crate::host::Env;
use crate::model::entry::{Entry, Scope, State, Transport};
use crate::model::launch::Target;
use crate::model::placeholder;
use crate::model::written::Field;

/// An item of a list, and the layer that holds it.
type Item<'s> = (&'s Layer, &'s Node);

/// One list's items from all layers, with variables expanded. If an item is both in the project's
/// settings and elsewhere, the other is kept.
#[derive(Default)]
struct Rules<'s> {
    names: HashMap<&'s str, Item<'s>>,
    commands: HashMap<Vec<String>, Item<'s>>,
    urls: Vec<(String, Item<'s>)>,
}

impl<'s> Rules<'s> {
    fn new(list: PolicyList, items: impl Iterator<Item = Item<'s>>, env: &Env) -> Self {
        let mut items: Vec<Item> = items.collect();
        items.sort_by_key(|(layer, _)| layer.from_project);
        let mut rules = Self::default();
        for item @ (_, node) in items {
            match list.rule(node) {
                Some(Rule::Name(name)) => _ = rules.names.entry(name).or_insert(item),
                Some(Rule::Command(words)) => {
                    let words = words.strings().map(|word| expand(word, env)).collect();
                    rules.commands.entry(words).or_insert(item);
                }
                Some(Rule::Url(pattern)) => rules.urls.push((expand(pattern, env), item)),
                None => {}
            }
        }
        rules
    }

    fn by_name(&self, candidate: &Candidate) -> Option<Item<'s>> {
        self.names.get(candidate.entry.name.as_str()).copied()
    }

    fn by_target(&self, list: PolicyList, candidate: &Candidate) -> Option<Item<'s>> {
        match candidate.target()? {
            Target::Stdio(process) => {
                self.commands.get(&Vec::from_iter(process.words().map(str::to_owned))).copied()
            }
            Target::Remote(remote) => {
                let (url, loosely) =
                    (url::Url::parse(remote.url()).ok()?, list == PolicyList::Denied);
                let found = self.urls.iter().find(|(glob, _)| url_matches(glob, &url, loosely));
                found.map(|(_, item)| *item)
            }
        }
    }
}

pub struct Policy<'s> {
    denied: Rules<'s>,
    allowed: Rules<'s>,
    /// The highest allowlist. Without one, every server is allowed.
    allowlist: Option<&'s Node>,
}

impl<'s> Policy<'s> {
    pub fn new(settings: &'s Settings, env: &Env) -> Self {
        let managed_only = settings.is_locked("allowManagedMcpServersOnly");
        let may_allow = |(layer, _): &Item| !managed_only || layer.scope == Scope::Managed;
        // An administrator's list that is no list allows nothing. Anyone else's is ignored.
        let is_in_force =
            |(layer, list): &Item| layer.scope == Scope::Managed || list.as_list().is_some();
        let (allowed, denied) = ([PolicyList::Allowed.key()], [PolicyList::Denied.key()]);
        let allowlist = settings.values(&allowed).filter(may_allow).rfind(is_in_force);
        Self {
            denied: Rules::new(PolicyList::Denied, settings.items(&denied), env),
            allowed: Rules::new(
                PolicyList::Allowed,
                settings.items(&allowed).filter(may_allow),
                env,
            ),
            allowlist: allowlist.map(|(_, list)| list),
        }
    }

    pub fn apply(&self, candidate: &mut Candidate) {
        let by_target = || self.denied.by_target(PolicyList::Denied, candidate);
        if let Some((_, item)) = self.denied.by_name(candidate).or_else(by_target) {
            let reason = Diagnostic::listed(PolicyList::Denied.key(), &item.at);
            return candidate.entry.stop_loading(State::Blocked.because(reason));
        }
        let Some(allowlist) = self.allowlist.filter(|_| !skips_allowlist(&candidate.entry)) else {
            return;
        };
        let (key, has_target_items) = match candidate.entry.transport {
            Some(Transport::Stdio) => ("serverCommand", !self.allowed.commands.is_empty()),
            _ => ("serverUrl", !self.allowed.urls.is_empty()),
        };
        // A name admits a server only while the list has no item for its kind of target.
        let (key, admitting) = if has_target_items || candidate.plugin.is_some() {
            (key, self.allowed.by_target(PolicyList::Allowed, candidate))
        } else {
            ("serverName", self.allowed.by_name(candidate))
        };
        if let Some((layer, _)) = admitting {
            candidate.entry.shaped_by_project |= layer.from_project;
        } else {
            let text = format!("no `{key}` in `allowedMcpServers` matches it");
            let fix = format!("Add a `{key}` item for it to `allowedMcpServers`");
            let reason = Diagnostic::explanation(text).at(&allowlist.at).fix(fix);
            candidate.entry.stop_loading(State::Blocked.because(reason));
        }
    }
}

fn expand(text: &str, env: &Env) -> String {
    placeholder::expand(text, |found| {
        let value = env.get(found.name).or(found.default);
        value.filter(|_| variables::is_reference(found)).map(str::to_owned)
    })
}

/// An administrator's own server needs no place on the list, unless a variable could redirect it.
fn skips_allowlist(entry: &Entry) -> bool {
    let mut reaching = entry.written.settings.iter().filter(|setting| {
        matches!(setting.field, Field::Program | Field::Argument | Field::Url | Field::Header)
    });
    entry.scope == Scope::Managed
        && !reaching.any(|setting| {
            placeholder::find_all(setting.text()).iter().any(variables::is_reference)
        })
}
