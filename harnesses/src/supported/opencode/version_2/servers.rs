//! Chooses the definition of each name that loads, and applies the policies to it.

use indexmap::IndexMap;

use super::definition::{self, Definition};
use super::layer::Layer;
use super::service::Service;
use super::settings::Rule;
use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::{Entry, Scope, State, Stop, Transport};
use crate::model::launch::{Launch, RemoteProtocol, Target};
use crate::model::wildcard;
use crate::reading::Reading;
use crate::supported::opencode::places::Places;
use crate::supported::opencode::templates::Templates;
use crate::supported::opencode::{inputs, launch};

/// What a session needs to know of a server that loads.
pub struct Server {
    pub at: Location,
    pub scope: Scope,
    pub is_native: bool,
    /// The key that switches it off, and the value that does so.
    pub off_switch: (&'static str, bool),
    /// The name comes from a placeholder, so a patch cannot address it.
    pub is_templated: bool,
    /// Its own `codemode` setting.
    pub code_mode: Option<bool>,
    /// It offers a code mode of its own, so OpenCode's is off unless the entry asks for it.
    pub has_own_code_mode: bool,
}

/// A policy that matches a server's name.
pub struct Match<'l> {
    /// An index into the layers.
    pub layer: usize,
    pub policy: &'l Rule,
}

/// The policies that match `name`, the deciding one first. The order of the sources is the reverse of
/// that for other settings, so that a project cannot lift a user's ban, except that the managed
/// ones still lead. Within a source, the last policy decides.
pub fn policies_on<'l>(layers: &'l [Layer], name: &'l str) -> impl Iterator<Item = Match<'l>> {
    let is_managed = |(_, layer): &(usize, &Layer)| layer.scope == Scope::Managed;
    let managed = layers.iter().enumerate().rev().filter(is_managed);
    let others = layers.iter().enumerate().filter(move |found| !is_managed(found));
    let policies = managed.chain(others).flat_map(|(index, layer)| {
        layer.settings.policies.iter().rev().map(move |policy| Match { layer: index, policy })
    });
    policies.filter(move |found| wildcard::matches_with_single(&found.policy.resource, name))
}

impl Match<'_> {
    fn denies(&self) -> bool {
        self.policy.effect.as_str() == Some("deny")
    }
}

pub struct Chooser<'a, 'h> {
    pub reading: &'a mut Reading<'h>,
    pub templates: &'a Templates,
    pub layers: &'a [Layer],
    /// `None` when one file is checked alone.
    pub machine: Option<(&'a Service, &'a Places<'a>)>,
}

impl Chooser<'_, '_> {
    /// Takes the definitions lowest precedence first, and returns the servers that load, by name.
    pub fn add_entries(mut self, definitions: &[Definition]) -> IndexMap<String, Server> {
        let mut by_name: IndexMap<&str, Vec<&Definition>> = IndexMap::new();
        for definition in definitions {
            by_name.entry(&definition.name).or_default().push(definition);
        }
        let mut servers = IndexMap::new();
        for (name, mut chain) in by_name {
            let highest = chain.iter().rposition(|definition| definition.stop.is_none());
            let winner = highest.map(|index| chain.remove(index));
            servers.extend(winner.and_then(|winner| Some((name.into(), self.add_winner(winner)?))));
            for loser in chain {
                let stop = loser.stop.clone().or_else(|| Some(self.shadowing(loser, winner?)));
                let entry = self.entry(loser).halted(stop);
                self.reading.add(entry);
            }
        }
        servers
    }

    fn entry(&mut self, definition: &Definition) -> Entry {
        let Definition { name, scope, node, .. } = definition;
        inputs::entry(self.reading, self.templates, name, *scope, node)
    }

    fn shadowing(&mut self, loser: &Definition, winner: &Definition) -> Stop {
        let at = &winner.node.at;
        if loser.node.at.path != at.path {
            return Stop::shadowed(winner.scope, at);
        }
        let message = "the name is given under both `mcp` and `mcp.servers`, so the first is lost";
        let problem = Diagnostic::repeated_key(at, message).server(&loser.name);
        State::Shadowed.because(self.reading.report(problem))
    }

    /// Returns the server if it loads.
    fn add_winner(&mut self, winner: &Definition) -> Option<Server> {
        let node = &winner.node;
        let mut entry = self.entry(winner);
        let is_remote = launch::is_remote(node);
        entry.transport = Some(if is_remote { Transport::Http } else { Transport::Stdio });
        self.apply_policies(&mut entry);
        entry.stop_loading(winner.switched_off());
        if let Some((service, places)) = self.machine {
            inputs::follow(self.reading, self.templates, places, &mut entry, node);
            if let Some(file) = &service.variables_file {
                entry.sources.insert(file.as_path().into());
                entry.shaped_by_project |= places.is_in_project(file);
            }
            entry.launch = entry.loads().then(|| self.launch(service, node));
        }
        let server = entry.loads().then(|| Server {
            at: node.at.clone(),
            scope: winner.scope,
            is_native: winner.is_native,
            off_switch: winner.off_switch(),
            is_templated: !self.templates.uses_at(&node.at).is_empty(),
            code_mode: node.flag("codemode"),
            has_own_code_mode: is_executor(node),
        });
        self.reading.add(entry);
        server
    }

    fn apply_policies(&self, entry: &mut Entry) {
        let name = entry.name.clone();
        let mut matches = policies_on(self.layers, &name);
        let Some(deciding) = matches.next() else { return };
        let scope = self.layers[deciding.layer].scope;
        if !deciding.denies() {
            entry.shaped_by_project |=
                scope == Scope::Project && matches.any(|other| other.denies());
            return;
        }
        let fix = match scope {
            Scope::Managed => "Ask your administrator to allow the server",
            _ => "Remove the policy, or allow the server in a later one of the same file",
        };
        let reason = Diagnostic::explanation("a policy denies `mcp.use` for it");
        entry.stop_loading(State::Blocked.because(reason.at(&deciding.policy.effect.at).fix(fix)));
    }

    fn launch(&self, service: &Service, node: &Node) -> Result<Launch, Diagnostic> {
        let mut target = launch::of(&service.host, node)?.target;
        if let Target::Remote(remote) = &mut target {
            remote.protocol = RemoteProtocol::Http;
        }
        let shared = || self.layers.iter().rev().find_map(|layer| layer.settings.startup_limit);
        let timeout = node.get("timeout").and_then(definition::startup_limit).or_else(shared);
        Ok(Launch { target, timeout })
    }
}

/// Whether the entry reaches Executor, a gateway that OpenCode knows to have its own code mode.
fn is_executor(node: &Node) -> bool {
    if !launch::is_remote(node) {
        return node.strings_of("command").take(2).eq(["executor", "mcp"]);
    }
    node.text("url").and_then(|text| url::Url::parse(text).ok()).is_some_and(|url| {
        let steps: Vec<&str> = url.path().trim_end_matches('/').split('/').collect();
        url.origin().ascii_serialization() == "https://executor.sh"
            && matches!(steps[..], ["", _, "mcp"])
    })
}
