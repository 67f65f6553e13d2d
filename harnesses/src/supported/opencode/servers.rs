//! Merges the definitions of each name, and gives every definition its entry.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::definition::Definition;
use super::places::Places;
use super::templates::{Input, Templates};
use super::{NAME, launch};
use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::{Entry, Scope, State, Stop, Transport};
use crate::reading::Reading;

/// The definition in which an off switch would take effect.
pub struct OffSwitch {
    pub at: Location,
    pub scope: Scope,
    pub nested: bool,
    /// `enabled`, or version 2's `disabled`.
    pub key: &'static str,
    /// No source says whether the server is enabled, so a switch in any of them holds.
    pub anywhere: bool,
    /// The name comes from a placeholder, so a patch cannot address it.
    pub templated: bool,
}

pub struct Merger<'a> {
    pub templates: &'a Templates,
    /// `None` when one file is checked alone.
    pub places: Option<&'a Places<'a>>,
    /// Whether sources that toolscore cannot see may define servers.
    pub has_unseen_sources: bool,
}

impl Merger<'_> {
    pub fn add_entries(
        &self,
        reading: &mut Reading,
        definitions: &[&Definition],
    ) -> HashMap<String, OffSwitch> {
        let mut by_name: IndexMap<&str, Vec<&Definition>> = IndexMap::new();
        for definition in definitions {
            by_name.entry(&definition.name).or_default().push(definition);
        }
        let mut switches = HashMap::new();
        for (name, chain) in by_name {
            let winner = chain.iter().copied().rfind(|definition| definition.is_full());
            let merged = merge(&chain, |definition| definition.kept.as_ref());
            let mut added = HashSet::new();
            if let Some((winner, merged)) = winner.zip(merged.as_ref()) {
                let entry = self.winning_entry(reading, &chain, winner, merged);
                reading.add(entry);
                added.insert(&winner.node.at);
                switches.insert(name.to_owned(), self.off_switch(&chain, winner));
            }
            // A file that is reached by two ways is merged twice, and listed once.
            for loser in chain.iter().filter(|definition| added.insert(&definition.node.at)) {
                let stop = self.fate(reading, loser, winner.zip(merged.as_ref()));
                let entry = self.entry(reading, loser, &loser.node);
                reading.add(entry.halted(stop));
            }
        }
        switches
    }

    fn entry(&self, reading: &mut Reading, definition: &Definition, node: &Node) -> Entry {
        if self.templates.uses_in(node).next().is_some() {
            reading.remember_definition(node);
        }
        Entry::new(&definition.name, definition.scope, &self.templates.restore(node))
    }

    fn winning_entry(
        &self,
        reading: &mut Reading,
        chain: &[&Definition],
        winner: &Definition,
        merged: &Node,
    ) -> Entry {
        let node = as_given(chain, winner);
        let mut entry = self.entry(reading, winner, &node);
        let is_remote = launch::is_remote(merged);
        entry.transport = Some(if is_remote { Transport::Http } else { Transport::Stdio });
        for part in chain.iter().filter(|definition| definition.kept.is_some()) {
            entry.sources.insert(part.node.at.path.clone());
            entry.shaped_by_project |= part.scope == Scope::Project;
        }
        let last_switch = chain.iter().rev().find_map(|it| Some((it, it.enabled()?)));
        if let Some((setter, switch)) = last_switch.filter(|(_, it)| it.as_bool() == Some(false)) {
            entry.halt(switched_off(setter, switch));
        }
        if let Some(places) = self.places {
            self.follow_placeholders(reading, places, &mut entry, merged);
            entry.launch = entry.loads().then(|| launch::of(reading.host, merged));
        }
        entry
    }

    fn follow_placeholders(
        &self,
        reading: &mut Reading,
        places: &Places,
        entry: &mut Entry,
        merged: &Node,
    ) {
        let mut uses: Vec<_> = self.templates.uses_in(merged).collect();
        uses.sort_by_key(|found| &found.at);
        for found in uses {
            match &found.input {
                Input::Variable(_, path) => {
                    entry.shaped_by_project |=
                        path.as_ref().is_some_and(|it| places.is_in_project(it));
                }
                Input::File(path) => {
                    entry.sources.insert(path.as_path().into());
                    entry.shaped_by_project |= places.is_in_project(path);
                }
                Input::Unreadable(stop) => entry.halt(stop.clone()),
                // A variable that is set here was given with a default, which another rule reports.
                Input::Unset(name) if entry.loads() && reading.host.env.get(name).is_none() => {
                    let otherwise = format!("use `{{file:path}}`; {NAME} reads no `.env` file");
                    let problem = Diagnostic::unset_variable(
                        name,
                        &found.at,
                        "the placeholder becomes empty",
                        &otherwise,
                    );
                    reading.report(problem.server(&entry.name));
                }
                Input::Unset(_) => {}
            }
        }
    }

    /// Why a definition is not the one that loads.
    fn fate(
        &self,
        reading: &mut Reading,
        loser: &Definition,
        winner: Option<(&Definition, &Node)>,
    ) -> Stop {
        if let Some(flaw) = &loser.flaw {
            return flaw.clone();
        }
        let Some((winner, merged)) = winner else { return self.lone_switch(reading, loser) };
        let at = &winner.node.at;
        if !loser.is_full() {
            State::Merged.because(
                Diagnostic::explanation("only a switch for the definition in another file").at(at),
            )
        } else if merged.takes_from(&loser.node.at.path) {
            Stop::merged(winner.scope, at)
        } else {
            Stop::shadowed(winner.scope, at)
        }
    }

    fn lone_switch(&self, reading: &mut Reading, switch: &Definition) -> Stop {
        let at = &switch.node.at;
        if self.places.is_none() || self.has_unseen_sources {
            return State::Merged.because(
                Diagnostic::explanation("only a switch for a server defined elsewhere").at(at),
            );
        }
        let problem = Diagnostic::unmatched_switch("mcp", at).server(&switch.name);
        // An administrator bans a server whether or not this user has it.
        let is_ban = switch.scope == Scope::Managed;
        State::Unread.because(if is_ban { problem.clone() } else { reading.report(problem) })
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

fn merge<'d>(
    chain: &[&'d Definition],
    part: impl Fn(&'d Definition) -> Option<&'d Node>,
) -> Option<Node> {
    let mut parts = chain.iter().copied().filter_map(part);
    let mut merged = parts.next()?.clone();
    parts.for_each(|higher| merged.merge(higher));
    Some(merged)
}

/// The merged entry with the winner's ignored keys, which may hold secrets too, and without what
/// lower definitions gave for the other transport.
fn as_given(chain: &[&Definition], winner: &Definition) -> Node {
    let is_remote = launch::is_remote(&winner.node);
    let parts = merge(chain, |definition| match &definition.kept {
        _ if std::ptr::eq(definition, winner) => Some(&winner.node),
        Some(kept) if launch::is_remote(kept) == is_remote => Some(kept),
        _ => None,
    });
    Node { at: winner.node.at.clone(), ..parts.unwrap_or_else(|| winner.node.clone()) }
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
