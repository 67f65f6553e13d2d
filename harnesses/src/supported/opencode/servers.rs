//! Merges the definitions of each name, and gives every definition its entry.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::definition::Definition;
use super::places::Places;
use super::templates::Templates;
use super::{inputs, launch};
use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::{Entry, Scope, State, Stop, Transport};
use crate::reading::Reading;

/// The definition in which an off switch would take effect.
pub struct OffSwitch {
    pub at: Location,
    pub scope: Scope,
    /// Whether the definition stands under `mcp.servers`.
    pub nested: bool,
    /// `enabled`, or version 2's `disabled`.
    pub key: &'static str,
    /// No source says whether the server is enabled, so a switch in any of them holds.
    pub anywhere: bool,
    /// The name comes from a placeholder, so a patch cannot address it.
    pub templated: bool,
}

/// The highest definition of a name that is more than a switch.
struct Winner<'d> {
    definition: &'d Definition,
    /// What all definitions of the name come to together.
    merged: Node,
}

pub struct Merger<'a, 'h> {
    pub reading: &'a mut Reading<'h>,
    pub templates: &'a Templates,
    /// `None` when one file is checked alone.
    pub places: Option<&'a Places<'a>>,
    /// Whether sources that toolscore cannot see may define servers.
    pub has_unseen_sources: bool,
}

impl Merger<'_, '_> {
    /// Takes the definitions lowest precedence first, and returns the switch of each winner.
    pub fn add_entries<'d>(
        mut self,
        definitions: impl Iterator<Item = &'d Definition>,
    ) -> HashMap<String, OffSwitch> {
        let mut by_name: IndexMap<&str, Vec<&Definition>> = IndexMap::new();
        for definition in definitions {
            by_name.entry(&definition.name).or_default().push(definition);
        }
        let mut switches = HashMap::new();
        for (name, chain) in by_name {
            let highest = chain.iter().copied().rfind(|definition| definition.is_full());
            let merged = merge(chain.iter().filter_map(|definition| definition.kept.as_ref()));
            let winner =
                highest.zip(merged).map(|(definition, merged)| Winner { definition, merged });
            let mut added = HashSet::new();
            if let Some(Winner { definition, merged }) = &winner {
                self.add_winner(&chain, definition, merged);
                added.insert(&definition.node.at);
                switches.insert(name.to_owned(), self.off_switch(&chain, definition));
            }
            // A file that is reached by two ways is merged twice, and listed once.
            for loser in chain.iter().filter(|definition| added.insert(&definition.node.at)) {
                let stop = self.loser_stop(loser, winner.as_ref());
                let entry = self.entry(loser, &loser.node);
                self.reading.add(entry.halted(stop));
            }
        }
        switches
    }

    fn entry(&mut self, definition: &Definition, node: &Node) -> Entry {
        inputs::entry(self.reading, self.templates, &definition.name, definition.scope, node)
    }

    fn add_winner(&mut self, chain: &[&Definition], winner: &Definition, merged: &Node) {
        let mut entry = self.entry(winner, &as_written(chain, winner));
        let is_remote = launch::is_remote(merged);
        entry.transport = Some(if is_remote { Transport::Http } else { Transport::Stdio });
        for part in chain.iter().filter(|definition| definition.kept.is_some()) {
            entry.sources.insert(part.node.at.path.clone());
            entry.shaped_by_project |= part.scope == Scope::Project;
        }
        let last_switch = chain.iter().rev().find_map(|part| Some((part, part.enabled()?)));
        if let Some((setter, switch)) = last_switch.filter(|(_, on)| on.as_bool() == Some(false)) {
            entry.stop_loading(switched_off(setter, switch));
        }
        if let Some(places) = self.places {
            inputs::follow(self.reading, self.templates, places, &mut entry, merged);
            entry.launch = entry.loads().then(|| launch::of(self.reading.host, merged));
        }
        self.reading.add(entry);
    }

    /// Why a definition is not the one that loads.
    fn loser_stop(&mut self, loser: &Definition, winner: Option<&Winner>) -> Stop {
        if let Some(stop) = &loser.stop {
            return stop.clone();
        }
        let Some(winner) = winner else { return self.lone_switch(loser) };
        let (scope, at) = (winner.definition.scope, &winner.definition.node.at);
        if !loser.is_full() {
            let text = "only a switch for the definition in another file";
            State::Merged.because(Diagnostic::explanation(text).at(at))
        } else if winner.merged.takes_from(&loser.node.at.path) {
            Stop::merged(scope, at)
        } else {
            Stop::shadowed(scope, at)
        }
    }

    /// The stop for a switch whose name no definition has.
    fn lone_switch(&mut self, switch: &Definition) -> Stop {
        let at = &switch.node.at;
        if self.places.is_none() || self.has_unseen_sources {
            let text = "only a switch for a server defined elsewhere";
            return State::Merged.because(Diagnostic::explanation(text).at(at));
        }
        let problem = Diagnostic::unmatched_switch("mcp", at).server(&switch.name);
        // An administrator bans a server whether or not this user has it.
        let is_ban = switch.scope == Scope::Managed;
        State::Unread.because(if is_ban { problem } else { self.reading.report(problem) })
    }

    fn off_switch(&self, chain: &[&Definition], winner: &Definition) -> OffSwitch {
        let setter = chain.iter().copied().rfind(|definition| definition.enabled().is_some());
        let holder = setter.unwrap_or(winner);
        let is_implied = setter.is_some() && holder.node.get("enabled").is_none();
        OffSwitch {
            at: holder.node.at.clone(),
            scope: holder.scope,
            nested: holder.nested,
            key: if is_implied { "disabled" } else { "enabled" },
            anywhere: setter.is_none(),
            templated: !self.templates.uses_at(&holder.node.at).is_empty(),
        }
    }
}

fn merge<'n>(mut parts: impl Iterator<Item = &'n Node>) -> Option<Node> {
    let mut merged = parts.next()?.clone();
    parts.for_each(|higher| merged.merge(higher));
    Some(merged)
}

/// The merged entry with the winner's ignored keys, which may hold secrets too, and without what
/// lower definitions gave for the other transport.
fn as_written(chain: &[&Definition], winner: &Definition) -> Node {
    let is_remote = launch::is_remote(&winner.node);
    let parts = chain.iter().copied().filter_map(|definition| match &definition.kept {
        _ if std::ptr::eq(definition, winner) => Some(&winner.node),
        Some(kept) if launch::is_remote(kept) == is_remote => Some(kept),
        _ => None,
    });
    Node { at: winner.node.at.clone(), ..merge(parts).unwrap_or_else(|| winner.node.clone()) }
}

fn switched_off(setter: &Definition, switch: &Node) -> Stop {
    if setter.scope == Scope::Managed {
        let reason = Diagnostic::explanation("switched off by the managed config").at(&switch.at);
        return State::Blocked.because(reason.fix("Ask your administrator to allow the server"));
    }
    match setter.node.get("disabled").filter(|_| setter.node.get("enabled").is_none()) {
        Some(disabled) => Stop::switched_off("disabled", disabled),
        None => Stop::switched_off("enabled", switch),
    }
}
