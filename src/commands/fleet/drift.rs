//! Finds releases of a package that list different tools on different machines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::digest::{ComparableTools, EntryDigest};
use super::machines::Machines;
use super::report::{ToolDrift, Variant};
use crate::base::redact::Safe;
use crate::report::fingerprint::{Fingerprint, Tools};

/// One tool list, and the machines that have it.
struct ListTally<'a> {
    tools: &'a Tools,
    machines: Machines<'a>,
}

/// The entries that should all have the same tools.
#[derive(Default)]
struct Group<'a> {
    machines: Machines<'a>,
    lists: BTreeMap<Fingerprint, ListTally<'a>>,
}

pub fn find<'a>(entries: impl Iterator<Item = (&'a Safe, &'a EntryDigest)>) -> Vec<ToolDrift> {
    let mut groups = BTreeMap::<_, Group>::new();
    for (machine, entry) in entries {
        if let Some(ComparableTools { conditions, list }) = &entry.tools {
            let group = groups.entry((&entry.identity, conditions, &entry.harness)).or_default();
            group.machines.add(machine);
            let empty = ListTally { tools: list, machines: Machines::default() };
            group.lists.entry(list.id).or_insert(empty).machines.add(machine);
        }
    }
    groups.retain(|_, group| group.lists.len() > 1 && group.machines.count() > 1);
    let rows = groups.into_iter().map(|((identity, conditions, harness), group)| ToolDrift {
        identity: identity.clone(),
        version: conditions.release.clone(),
        arguments: conditions.arguments.clone(),
        harness: harness.clone(),
        variants: variants(group.lists.into_values().collect()),
    });
    rows.collect()
}

fn variants(mut lists: Vec<ListTally>) -> Vec<Variant> {
    lists.sort_by_key(|list| Reverse(list.machines.count()));
    let Some(usual) = lists.first().map(|list| list.tools) else { return Vec::new() };
    let usual_names = names(usual);
    let variant = |ListTally { tools, machines }| {
        let own_names = names(tools);
        let changed = tools.each.iter().filter(|tool| {
            usual_names.contains(&tool.name) && usual.each.binary_search(tool).is_err()
        });
        Variant {
            tools_id: tools.id.text(),
            tools: tools.each.len(),
            added: own_names.difference(&usual_names).copied().cloned().collect(),
            removed: usual_names.difference(&own_names).copied().cloned().collect(),
            changed: changed.map(|tool| tool.name.clone()).collect(),
            machines: machines.count(),
            machine_ids: machines.ids(),
        }
    };
    lists.into_iter().map(variant).collect()
}

fn names(tools: &Tools) -> BTreeSet<&Safe> {
    tools.each.iter().map(|tool| &tool.name).collect()
}
