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

pub struct ServerGroup {
    /// The entries that load come first.
    pub entries: Vec<EntryRef>,
}

/// What the entries of one group share. It is masked, so rotating a secret never regroups a report.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Instance {
        id: Safe,
        arguments: Safe,
    },
    /// An entry that says nothing of what it runs, such as a bare off switch.
    Name(String),
}

pub fn group(loadouts: &[Loadout], request: &Request, mask: &Mask) -> Vec<ServerGroup> {
    let entry = |at: &EntryRef| &loadouts[at.loadout].entries()[at.entry];
    let identity = |at: &EntryRef| loadouts[at.loadout].outcome(at.entry).identity.as_ref();
    let mut references = Vec::new();
    for (index, loadout) in loadouts.iter().enumerate() {
        references
            .extend((0..loadout.entries().len()).map(|entry| EntryRef { loadout: index, entry }));
    }
    references.retain(|at| request.covers(&entry(at).name));
    references.sort_by_key(|at| (!entry(at).loads(), identity(at).is_none()));

    let mut groups: IndexMap<Key, Vec<EntryRef>> = IndexMap::new();
    // An entry without an identity joins the first entry of the same name in its harness.
    let mut by_name: HashMap<(usize, &str), Key> = HashMap::new();
    for reference in references {
        let name = &entry(&reference).name;
        let namesake = (reference.loadout, name.as_str());
        let key = identity(&reference).map(|identity| instance_key(identity, mask));
        let key = key.or_else(|| by_name.get(&namesake).cloned());
        let key = key.unwrap_or_else(|| Key::Name(name.clone()));
        by_name.entry(namesake).or_insert_with(|| key.clone());
        groups.entry(key).or_default().push(reference);
    }
    groups.into_values().map(|entries| ServerGroup { entries }).collect()
}

fn instance_key(identity: &Identity, mask: &Mask) -> Key {
    let words: Vec<&str> = identity.instance.iter().map(String::as_str).collect();
    Key::Instance { id: mask.line(&identity.id()), arguments: mask.command_line(&words) }
}
