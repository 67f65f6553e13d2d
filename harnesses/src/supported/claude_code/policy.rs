//! `allowedMcpServers` and `deniedMcpServers`.

use std::collections::HashMap;

use super::candidate::Candidate;
use super::settings::{Layer, Settings};
use super::{NAME, url_pattern, variables};
use crate::document::{Code, Diagnostic, Node};
use crate::host::Env;
use crate::model::entry::{Entry, Scope, State, Transport};
use crate::model::launch::Target;
use crate::model::offer::mangle;
use crate::model::placeholder;
use crate::model::written::Field;
use crate::reading::Reading;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Allowed,
    Denied,
}

pub enum Rule<'n> {
    Name(&'n str),
    Command(&'n Node),
    Url(&'n str),
}

impl List {
    pub fn key(self) -> &'static str {
        match self {
            Self::Allowed => "allowedMcpServers",
            Self::Denied => "deniedMcpServers",
        }
    }

    /// `None` for an item that Claude Code skips.
    pub fn rule(self, item: &Node) -> Option<Rule<'_>> {
        match ["serverName", "serverCommand", "serverUrl"].map(|key| item.get(key)) {
            [Some(name), None, None] => {
                let plain = |name: &&str| self == Self::Denied || mangle(name, "_-") == *name;
                name.as_str().filter(plain).map(Rule::Name)
            }
            [None, Some(words), None] => {
                let count = words.as_list()?.len();
                (count > 0 && words.strings().count() == count).then_some(Rule::Command(words))
            }
            [None, None, Some(url)] => url.as_str().map(Rule::Url),
            _ => None,
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Allowed => {
                "List objects with one key each: `serverCommand`, `serverUrl`, or a `serverName` \
                 of letters, digits, `-` and `_`"
            }
            Self::Denied => {
                "List objects with one key each: `serverName`, `serverCommand` or `serverUrl`"
            }
        }
    }
}

/// An item of a list, and the layer that holds it.
type Item<'s> = (&'s Layer, &'s Node);

/// One list over all layers, expanded. Of equal items, one that is not the project's is kept.
#[derive(Default)]
struct Rules<'s> {
    names: HashMap<&'s str, Item<'s>>,
    commands: HashMap<Vec<String>, Item<'s>>,
    urls: Vec<(String, Item<'s>)>,
}

impl<'s> Rules<'s> {
    fn new(list: List, items: impl Iterator<Item = Item<'s>>, env: &Env) -> Self {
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

    fn by_target(&self, list: List, candidate: &Candidate) -> Option<Item<'s>> {
        match candidate.target()? {
            Target::Stdio(process) => {
                self.commands.get(&Vec::from_iter(process.words().map(str::to_owned))).copied()
            }
            Target::Remote(remote) => {
                let (url, loosely) = (url::Url::parse(remote.url()).ok()?, list == List::Denied);
                let found =
                    self.urls.iter().find(|(it, _)| url_pattern::matches(it, &url, loosely));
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
        let (allowed, denied) = ([List::Allowed.key()], [List::Denied.key()]);
        let allowlist = settings.values(&allowed).filter(may_allow).rfind(is_in_force);
        Self {
            denied: Rules::new(List::Denied, settings.items(&denied), env),
            allowed: Rules::new(List::Allowed, settings.items(&allowed).filter(may_allow), env),
            allowlist: allowlist.map(|(_, list)| list),
        }
    }

    pub fn apply(&self, candidate: &mut Candidate) {
        let by_target = || self.denied.by_target(List::Denied, candidate);
        if let Some((_, item)) = self.denied.by_name(candidate).or_else(by_target) {
            return candidate
                .entry
                .halt(State::Blocked.because(Diagnostic::listed(List::Denied.key(), &item.at)));
        }
        let Some(allowlist) = self.allowlist.filter(|_| !skips_allowlist(&candidate.entry)) else {
            return;
        };
        match self.admission(candidate) {
            (_, Some((layer, _))) => candidate.entry.shaped_by_project |= layer.from_project,
            (key, None) => {
                let reason = Diagnostic::explanation(format!(
                    "no `{key}` in `allowedMcpServers` matches it"
                ))
                .at(&allowlist.at)
                .fix(format!("Add a `{key}` item for it to `allowedMcpServers`"));
                candidate.entry.halt(State::Blocked.because(reason));
            }
        }
    }

    /// The kind of item that decides, and the one that admits the server. Names decide only while
    /// no item speaks of its kind of target.
    fn admission(&self, candidate: &Candidate) -> (&'static str, Option<Item<'s>>) {
        let (key, unused) = match candidate.entry.transport {
            Some(Transport::Stdio) => ("serverCommand", self.allowed.commands.is_empty()),
            _ => ("serverUrl", self.allowed.urls.is_empty()),
        };
        if unused && candidate.plugin.is_none() {
            return ("serverName", self.allowed.by_name(candidate));
        }
        (key, self.allowed.by_target(List::Allowed, candidate))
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
        && !reaching.any(|it| placeholder::find_all(it.text()).iter().any(variables::is_reference))
}

/// Reports the parts of the server allow and deny lists that count for nothing.
pub fn report_skipped_items(reading: &mut Reading, root: &Node) {
    for list in [List::Allowed, List::Denied] {
        let key = list.key();
        let Some(node) = root.get(key) else { continue };
        let skipped: Vec<&Node> = match node.as_list() {
            Some(items) => items.iter().filter(|item| list.rule(item).is_none()).collect(),
            None => vec![node],
        };
        for item in skipped {
            let message = format!("{NAME} skips this part of `{key}`, so it matches no server");
            let fix = list.advice();
            reading.report(Diagnostic::new(Code::IgnoredLaunchKey, &item.at, message, fix));
        }
    }
}
