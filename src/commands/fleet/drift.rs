//! One release of a package that shows different tools on different machines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::digest::EntryDigest;
use super::report::{ToolDrift, Variant};
use super::tally::Machines;
use crate::base::redact::Safe;
use crate::report::fingerprint::{Fingerprint, Tools};

type Lists<'a> = BTreeMap<Fingerprint, (&'a Tools, Machines<'a>)>;

pub fn find<'a>(uses: impl Iterator<Item = (&'a Safe, &'a EntryDigest)>) -> Vec<ToolDrift> {
    let mut groups = BTreeMap::<_, (Machines, Lists)>::new();
    for (machine, used) in uses {
        if let Some((conditions, tools)) = &used.tools {
            let (all, lists) =
                groups.entry((&used.identity, conditions, &used.harness)).or_default();
            all.add(machine);
            lists.entry(tools.id).or_insert((tools, Machines::default())).1.add(machine);
        }
    }
    let differing = groups.into_iter().filter(|(_, (all, lists))| all.count().min(lists.len()) > 1);
    differing
        .map(|((identity, conditions, harness), (_, lists))| ToolDrift {
            identity: identity.clone(),
            version: conditions.release.clone(),
            arguments: conditions.arguments.clone(),
            harness: harness.clone(),
            variants: variants(lists),
        })
        .collect()
}

fn variants(lists: Lists) -> Vec<Variant> {
    let mut lists: Vec<_> = lists.into_values().collect();
    lists.sort_by_key(|(_, machines)| Reverse(machines.count()));
    let Some(usual) = lists.first().map(|(tools, _)| *tools) else { return Vec::new() };
    let usual_names = names(usual);
    let variant = |(tools, machines): (&Tools, Machines)| {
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
