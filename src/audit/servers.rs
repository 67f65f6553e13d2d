//! Groups the entries that are one server, across harnesses, scopes and names.

use std::collections::HashMap;

use harnesses::model::entry::EntryId;
use indexmap::IndexMap;

use super::identity::Identity;
use super::loadout::Loadout;
use super::request::Request;
use crate::base::redact::{Mask, Safe};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryRef {
    pub loadout: usize,
    pub entry: EntryId,
}

pub struct Server {
    /// Those that load come first.
    pub entries: Vec<EntryRef>,
}

/// Masked, so that rotating a secret never regroups a report.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Instance(Safe, Safe),
    /// An entry that says nothing of what it runs, such as a bare off switch.
    Name(String),
}

pub fn group(loadouts: &[Loadout], request: &Request, mask: &Mask) -> Vec<Server> {
    let mut entries: Vec<_> = loadouts
        .iter()
        .enumerate()
        .flat_map(|(at, loadout)| {
            let described = loadout
                .entries()
                .iter()
                .zip(loadout.outcomes.iter().map(|outcome| &outcome.identity))
                .enumerate();
            described.map(move |(entry, both)| (EntryRef { loadout: at, entry }, both))
        })
        .filter(|(_, (entry, _))| request.covers(&entry.name))
        .collect();
    entries.sort_by_key(|(_, (entry, identity))| (!entry.loads(), identity.is_none()));

    let mut groups: IndexMap<Key, Vec<EntryRef>> = IndexMap::new();
    let mut by_name: HashMap<(usize, &str), Key> = HashMap::new();
    for (reference, (entry, identity)) in entries {
        let namesake = (reference.loadout, entry.name.as_str());
        let key = identity.as_ref().map(|identity| instance_key(identity, mask));
        let key = key.or_else(|| by_name.get(&namesake).cloned());
        let key = key.unwrap_or_else(|| Key::Name(entry.name.clone()));
        by_name.entry(namesake).or_insert_with(|| key.clone());
        groups.entry(key).or_default().push(reference);
    }
    groups.into_values().map(|entries| Server { entries }).collect()
}

fn instance_key(identity: &Identity, mask: &Mask) -> Key {
    let words: Vec<&str> = identity.instance.iter().map(String::as_str).collect();
    Key::Instance(mask.line(&identity.id()), mask.command_line(&words))
}
